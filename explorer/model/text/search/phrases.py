"""Following a phrase, or any sequence of tokens, through a corpus."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.concordance import Occurrences, tokens_among
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_SPACED_RUN = regex.compile(r"[^\p{Han}\n ]+")
_OPEN, _CLOSE = "\x1e", "\x1f"  # they count as white space, so no token has them
_AT_A_TIME = 2000  # types, so that no call keeps the GIL for long


def keys_of(tokenizer: Tokenizer, tokens: list[str]) -> list[str]:
    """Return a search key for each token, such that a phrase is a substring of its joined keys.

    The words of a spaced language are bracketed, and so match only whole. Chinese is left bare, and
    matches however it was segmented.
    """
    blocks = (tokens[at : at + _AT_A_TIME] for at in range(0, len(tokens), _AT_A_TIME))
    return [key for block in blocks for key in _keys(tokenizer, block)]


def _keys(tokenizer: Tokenizer, tokens: list[str]) -> list[str]:
    spaced = (" ".join(tokenizer.words_of(token)) if "_" in token else token for token in tokens)
    text = _SPACED_RUN.sub(f"{_OPEN}\\g<0>{_CLOSE}", simplified("\n".join(spaced)))
    return [key or _OPEN + _CLOSE for key in text.replace(" ", "").split("\n")]


class _PhraseIndex:
    def __init__(self, corpus: Corpus) -> None:
        self.keys = keys_of(corpus.lexicon.tokenizer, corpus.types)
        self.joined = "\n".join(self.keys)
        self.starts = np.cumsum([0, *(len(key) + 1 for key in self.keys)])

    def is_always_a_token(self, key: str) -> bool:
        """Return whether a key only ever occurs as a whole token.

        A spaced word does, unless the dictionary has joined it to another.
        """
        is_spaced = key[0] == _OPEN and key.count(_OPEN) == 1 and key[-1] == _CLOSE
        return is_spaced and all(self.keys[kind] == key for kind, _at in self.holding(key))

    def holding(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield each type whose key contains the text, with the offset in that key."""
        at = -1
        while (at := self.joined.find(text, at + 1)) >= 0:
            kind = int(np.searchsorted(self.starts, at, side="right")) - 1
            yield kind, at - int(self.starts[kind])


_indices: WeakKeyDictionary[Corpus, _PhraseIndex] = WeakKeyDictionary()


def index_of(corpus: Corpus) -> _PhraseIndex:
    """Return the corpus's phrase index, which is built at the first call."""
    corpus = corpus.as_read
    if corpus not in _indices:
        _indices[corpus] = _PhraseIndex(corpus)
    return _indices[corpus]


def same_as(corpus: Corpus, token: str) -> np.ndarray:
    """Return a mask of the types that have the same search key as the token."""
    index = index_of(corpus)
    (key,) = keys_of(corpus.lexicon.tokenizer, [token])
    return _marked(corpus, [kind for kind, _at in index.holding(key) if index.keys[kind] == key])


def find_sequence(corpus: Corpus, query: str, tests: list[np.ndarray]) -> Occurrences:
    """Return the runs of tokens that pass `tests`, which has a mask of types for each position."""
    ids = corpus.token_ids
    rarest = int(np.argmin([corpus.type_counts[test].sum() for test in tests]))
    firsts = tokens_among(corpus, tests[rarest]) - rarest
    firsts = firsts[(firsts >= 0) & (firsts + len(tests) <= len(ids))]
    for at, is_wanted in enumerate(tests):
        if at != rarest:
            firsts = firsts[is_wanted[ids[firsts + at]]]
    return _in_one_document(
        Occurrences(corpus, (query,), firsts[:, None], None, firsts + len(tests) - 1)
    )


def find_phrase(corpus: Corpus, text: str) -> Occurrences:
    """Return the occurrences of a phrase, however it was segmented.

    From each place where it could start, the tokens are followed for as long as they agree.
    """
    index = index_of(corpus)
    ids = corpus.token_ids
    tokens = corpus.lexicon.tokenizer.tokenize(text) or [text]
    name = " ".join(text.split())
    keys = keys_of(corpus.lexicon.tokenizer, tokens)
    if all(map(index.is_always_a_token, keys)):  # then the search can start from the rarest
        return find_sequence(corpus, name, [same_as(corpus, token) for token in tokens])
    wanted = "".join(keys)
    opening = wanted[: wanted.index(_CLOSE) + 1] if wanted[0] == _OPEN else wanted[0]
    offsets: dict[int, list[int]] = {}  # in a key → the types that may start the phrase there
    for kind, at in index.holding(opening):
        if _agrees(index.keys[kind][at:], wanted):
            offsets.setdefault(at, []).append(kind)
    openers = [kind for kinds in offsets.values() for kind in kinds]
    places = tokens_among(corpus, _marked(corpus, openers))
    starts = [(places[np.isin(ids[places], kinds)], at) for at, kinds in offsets.items()]
    firsts = np.concatenate([np.empty(0, int), *(positions for positions, _at in starts)])
    before = np.repeat(np.array(list(offsets), int), [len(positions) for positions, _at in starts])
    lengths = np.diff(index.starts) - 1
    lasts = firsts.copy()
    matched = lengths[ids[firsts]] - before  # characters of `wanted`, or more
    while len(going := np.flatnonzero((matched >= 0) & (matched < len(wanted)))):
        lasts[going] += 1
        kinds = ids[lasts[going].clip(max=len(ids) - 1)].astype(np.int64)
        cases, case = np.unique(matched[going] * len(lengths) + kinds, return_inverse=True)
        pairs = (divmod(code, len(lengths)) for code in cases.tolist())
        agrees = np.array([_agrees(index.keys[kind], wanted[done:]) for done, kind in pairs])[case]
        is_on = agrees & (lasts[going] < len(ids))
        matched[going] = np.where(is_on, matched[going] + lengths[kinds], -1)
    found = np.flatnonzero(matched >= 0)
    found = found[np.lexsort((before[found], firsts[found]))]
    trims = np.stack([before, matched - len(wanted)], axis=1)[found]
    # Convert the trims from characters of the keys to characters of the text.
    for at in np.flatnonzero(trims.any(axis=1)).tolist():
        first, last = (index.keys[ids[edge[found[at]]]] for edge in (firsts, lasts))
        outside = (first[: trims[at, 0]], last[len(last) - trims[at, 1] :])
        trims[at] = [len(piece) - piece.count(_OPEN) - piece.count(_CLOSE) for piece in outside]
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
