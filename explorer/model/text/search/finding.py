"""Finding a word, a phrase, a wildcard or a pattern among a corpus's tokens."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.text.columns import documents_meeting
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.browsing import words_matching
from explorer.model.text.search.concordance import (
    Occurrences,
    hits,
    tokens_among,
    word_occurrences,
)
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_MOST_CHARACTERS = 500
_QUOTED = regex.compile(r'"(.+)"|“(.+)”|「(.+)」', regex.DOTALL)
_TERM = regex.compile(r"(?<!\S)/(?P<pattern>\S.*?)/(?!\S)|\S+")
_STAR = regex.compile("[*＊]")
_SPACED_RUN = regex.compile(r"[^\p{Han}\n ]+")
_OPEN, _CLOSE = "\x1e", "\x1f"  # they count as white space, so no token has them
_AT_A_TIME = 2000  # types, so that no call keeps the GIL for long


def _keys(tokenizer: Tokenizer, tokens: list[str]) -> list[str]:
    """Spelled so that a phrase is a substring of its tokens' keys, joined.

    The words of a spaced language are bracketed, and so match only whole. Chinese is left bare, and
    matches however it was segmented.
    """
    spaced = (" ".join(tokenizer.words_of(each)) if "_" in each else each for each in tokens)
    text = _SPACED_RUN.sub(f"{_OPEN}\\g<0>{_CLOSE}", simplified("\n".join(spaced)))
    return [each or _OPEN + _CLOSE for each in text.replace(" ", "").split("\n")]


class _Index:
    def __init__(self, corpus: Corpus) -> None:
        types = corpus.types
        blocks = (types[at : at + _AT_A_TIME] for at in range(0, len(types), _AT_A_TIME))
        self.keys = [key for block in blocks for key in _keys(corpus.lexicon.tokenizer, block)]
        self.joined = "\n".join(self.keys)
        self.starts = np.cumsum([0, *(len(key) + 1 for key in self.keys)])

    def is_always_a_token(self, key: str) -> bool:
        """A spaced word is, unless the dictionary has joined it to another."""
        is_spaced = key[0] == _OPEN and key.count(_OPEN) == 1 and key[-1] == _CLOSE
        return is_spaced and all(self.keys[kind] == key for kind, _at in self.holding(key))

    def holding(self, text: str) -> Iterator[tuple[int, int]]:
        """Each type whose key has it, with where."""
        at = -1
        while (at := self.joined.find(text, at + 1)) >= 0:
            kind = int(np.searchsorted(self.starts, at, side="right")) - 1
            yield kind, at - int(self.starts[kind])


_indices: WeakKeyDictionary[Corpus, _Index] = WeakKeyDictionary()


def index_of(corpus: Corpus) -> _Index:
    """Made at the first call."""
    if corpus not in _indices:
        _indices[corpus] = _Index(corpus)
    return _indices[corpus]


def find(corpus: Corpus, query: str, where: str | None = None) -> Occurrences:
    """A word of the vocabulary comes with its aliases. In quotation marks, it is as written."""
    query = query.strip()
    if not 0 < len(query) <= _MOST_CHARACTERS:
        message = _("Type a word or a phrase, of up to {most} characters.")
        raise WordscopeError(message.format(most=_MOST_CHARACTERS))
    tokenizer = corpus.lexicon.tokenizer
    terms = list(_TERM.finditer(query))
    if quoted := _QUOTED.fullmatch(query):
        found = _phrase(corpus, quoted[quoted.lastindex or 0])
    elif any(each["pattern"] or _STAR.search(each[0]) for each in terms):
        found = _sequence(corpus, query, [t for each in terms for t in _tests(corpus, each)])
    elif len(tokenizer.tokenize(query)) == 1:
        found = _word(corpus, query)
    else:
        found = _phrase(corpus, query)
    return within(found, where)


def within(found: Occurrences, where: str | None) -> Occurrences:
    return found[documents_meeting(found.corpus, where)[found.documents]] if where else found


def _word(corpus: Corpus, typed: str) -> Occurrences:
    """An alias is found alone. What is no word, such as a stop word, is sought as it is."""
    tokenizer = corpus.lexicon.tokenizer
    spelled = tokenizer.spelled(typed)
    if simplified(tokenizer.merged(spelled)) != simplified(spelled):
        return _sequence(corpus, typed, [_same_as(corpus, spelled)])
    try:
        return word_occurrences(corpus, typed)
    except MissingWordError:
        return _phrase(corpus, typed)


def _same_as(corpus: Corpus, token: str) -> np.ndarray:
    index = index_of(corpus)
    (key,) = _keys(corpus.lexicon.tokenizer, [token])
    return _marked(corpus, [kind for kind, _at in index.holding(key) if index.keys[kind] == key])


def _tests(corpus: Corpus, term: regex.Match[str]) -> list[np.ndarray]:
    """For each token that the term stands for, which types will do."""
    tokenizer = corpus.lexicon.tokenizer
    if not (term["pattern"] or _STAR.search(term[0])):
        return [_same_as(corpus, token) for token in tokenizer.tokenize(term[0])]
    parts = [simplified(tokenizer.spelled(each)) for each in _STAR.split(term[0])]
    wildcard = f"^{'.*'.join(map(regex.escape, parts))}$" if any(parts) else r"[\p{L}\p{N}]"
    pattern = simplified(term["pattern"] or wildcard)
    types = corpus.types
    if HAN.search(pattern) and not corpus.settings.simplify:
        types = list(map(simplified, types))
    needed = "" if term["pattern"] else max(parts, key=len)
    matching = set(words_matching([each for each in types if needed in each], pattern))
    return [np.fromiter((each in matching for each in types), bool)]


def _sequence(corpus: Corpus, query: str, tests: list[np.ndarray]) -> Occurrences:
    ids = corpus.token_ids
    rarest = int(np.argmin([corpus.type_counts[each].sum() for each in tests]))
    firsts = tokens_among(corpus, tests[rarest]) - rarest
    firsts = firsts[(firsts >= 0) & (firsts + len(tests) <= len(ids))]
    for at, is_wanted in enumerate(tests):
        if at != rarest:
            firsts = firsts[is_wanted[ids[firsts + at]]]
    return _in_one_document(
        Occurrences(corpus, (query,), firsts[:, None], None, firsts + len(tests) - 1)
    )


def _phrase(corpus: Corpus, text: str) -> Occurrences:
    """From each place where it could start, the tokens are followed for as long as they agree."""
    index = index_of(corpus)
    ids = corpus.token_ids
    tokens = corpus.lexicon.tokenizer.tokenize(text) or [text]
    name = " ".join(text.split())
    keys = _keys(corpus.lexicon.tokenizer, tokens)
    if all(map(index.is_always_a_token, keys)):  # then the search can start from the rarest
        return _sequence(corpus, name, [_same_as(corpus, each) for each in tokens])
    wanted = "".join(keys)
    opening = wanted[: wanted.index(_CLOSE) + 1] if wanted[0] == _OPEN else wanted[0]
    offsets: dict[int, list[int]] = {}  # in a key → the types that may start the phrase there
    for kind, at in index.holding(opening):
        if _agrees(index.keys[kind][at:], wanted):
            offsets.setdefault(at, []).append(kind)
    openers = [kind for kinds in offsets.values() for kind in kinds]
    places = tokens_among(corpus, _marked(corpus, openers))
    starts = [(places[np.isin(ids[places], kinds)], at) for at, kinds in offsets.items()]
    firsts = np.concatenate([np.empty(0, int), *(each for each, _at in starts)])
    before = np.repeat(np.array(list(offsets), int), [len(each) for each, _at in starts])
    lengths = np.diff(index.starts) - 1
    lasts = firsts.copy()
    matched = lengths[ids[firsts]] - before  # characters of `wanted`, or more
    while len(going := np.flatnonzero((matched >= 0) & (matched < len(wanted)))):
        lasts[going] += 1
        kinds = ids[lasts[going].clip(max=len(ids) - 1)].astype(np.int64)
        cases, case = np.unique(matched[going] * len(lengths) + kinds, return_inverse=True)
        pairs = (divmod(each, len(lengths)) for each in cases.tolist())
        agrees = np.array([_agrees(index.keys[kind], wanted[done:]) for done, kind in pairs])[case]
        is_on = agrees & (lasts[going] < len(ids))
        matched[going] = np.where(is_on, matched[going] + lengths[kinds], -1)
    found = np.flatnonzero(matched >= 0)
    found = found[np.lexsort((before[found], firsts[found]))]
    trims = np.stack([before, matched - len(wanted)], axis=1)[found]
    for at in np.flatnonzero(trims.any(axis=1)).tolist():  # from those of keys to those of text
        first, last = (index.keys[ids[each[found[at]]]] for each in (firsts, lasts))
        outside = (first[: trims[at, 0]], last[len(last) - trims[at, 1] :])
        trims[at] = [len(each) - each.count(_OPEN) - each.count(_CLOSE) for each in outside]
    return _in_one_document(
        Occurrences(corpus, (name,), firsts[found, None], None, lasts[found], trims)
    )


def _marked(corpus: Corpus, kinds: list[int]) -> np.ndarray:
    is_marked = np.zeros(len(corpus.types), bool)
    is_marked[kinds] = True
    return is_marked


def _agrees(key: str, wanted: str) -> bool:
    return wanted.startswith(key) or key.startswith(wanted)


def _in_one_document(found: Occurrences) -> Occurrences:
    return found[found.ends[1] < found.corpus.document_tokens[found.documents + 1]]


class Line(NamedTuple):
    document: int  # its number, from 0
    left: str
    match: str
    right: str


class Found(NamedTuple):
    total: int
    hits: list[Line]


def search(
    corpus: Corpus, query: str, where: str | None = None, top: int | None = None
) -> Work[Found]:
    """The first `top` hits, or all."""

    def work() -> Found:
        found = find(corpus, query, where)
        numbers = corpus.document_numbers
        lines = [Line(int(numbers[each.document]), *each[1:4]) for each in hits(found[:top])]
        return Found(len(found), lines)

    return uninterruptible(work, _("Searching"))
