"""Finding a word, a phrase, a wildcard or a pattern among a corpus's tokens."""

from typing import NamedTuple

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.browsing import words_matching
from explorer.model.text.search.concordance import (
    Occurrences,
    hits,
    word_occurrences,
)
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.search.phrases import find_phrase, find_sequence, same_as
from explorer.model.text.tokenizing.chinese import HAN

_MOST_CHARACTERS = 500
_QUOTED = regex.compile(r'"(.+)"|“(.+)”|「(.+)」', regex.DOTALL)
_TERM = regex.compile(r"(?<!\S)/(?P<pattern>\S.*?)/(?!\S)|\S+")
_STAR = regex.compile("[*＊]")
# What lies between bars. A bar within quotation marks or a pattern belongs to those.
_ALTERNATIVE = regex.compile(
    r'(?:(?<![^\s|｜])(?:".+?"|“.+?”|「.+?」|/\S.*?/)(?![^\s|｜])|[^|｜])+', regex.DOTALL
)


def find(corpus: Corpus, query: str, where: str | None = None) -> Occurrences:
    """Return the occurrences of a query, in the documents that meet `where`.

    A word of the vocabulary is found with its aliases. In quotation marks, it is found only as
    written.
    """
    query = query.strip()
    if not 0 < len(query) <= _MOST_CHARACTERS:
        message = _("Type a word or a phrase, of up to {most} characters.")
        raise WordscopeError(message.format(most=_MOST_CHARACTERS))
    found = [_find_one(corpus, alternative) for alternative in _alternatives(corpus, query)]
    return (_united(query, found) if len(found) > 1 else found[0]).within(where)


def not_found(found: Occurrences, query: str, where: str | None = None) -> Uncounted:
    """Count what `find` passed over, if it took the query for one Chinese word."""
    is_pattern = _STAR.search(query) or any(term["pattern"] for term in _TERM.finditer(query))
    is_phrase = found.trims is not None  # which is found however it was segmented
    if is_pattern or is_phrase or len(_alternatives(found.corpus, query)) > 1:
        return Uncounted()
    return uncounted(found.corpus, query.strip(), where)


def _alternatives(corpus: Corpus, query: str) -> list[str]:
    """Return the queries that bars divide it into, unless it is a token of the text as it is."""
    parts = [part for piece in _ALTERNATIVE.findall(query) if (part := piece.strip())]
    is_whole = parts in ([], [query]) or corpus.lexicon.tokenizer.spelled(query) in corpus.types
    return [query] if is_whole else parts


def _find_one(corpus: Corpus, query: str) -> Occurrences:
    tokenize = corpus.lexicon.tokenizer.tokenize
    terms = list(_TERM.finditer(query))
    if quoted := _QUOTED.fullmatch(query):
        return find_phrase(corpus, quoted[quoted.lastindex or 0])
    if any(term["pattern"] or _STAR.search(term[0]) for term in terms):
        return find_sequence(
            corpus, query, [test for term in terms for test in _tests(corpus, term)]
        )
    if len(tokenize(query)) == 1:
        return _word(corpus, query)
    if len(tokenize(f"{query}.")) == 1:  # initials, typed without their last stop
        return _united(query, [_word(corpus, f"{query}."), find_phrase(corpus, query)])
    return find_phrase(corpus, query)


def _united(query: str, parts: list[Occurrences]) -> Occurrences:
    """Return all their hits in text order. Of those that start together, the longest stays."""
    firsts, lasts = np.concatenate([part.ends for part in parts], axis=1)
    trims = np.concatenate(
        [np.zeros((len(part), 2), int) if part.trims is None else part.trims for part in parts]
    )
    order = np.lexsort((trims[:, 1], -lasts, trims[:, 0], firsts))
    starts = np.stack([firsts, trims[:, 0]])[:, order]
    order = order[np.diff(starts, prepend=-1).any(axis=0)]
    found = Occurrences(
        parts[0].corpus, (query,), firsts[:, None], None, lasts, trims if trims.any() else None
    )
    return found[order]


def _word(corpus: Corpus, typed: str) -> Occurrences:
    """Return the occurrences of one typed word.

    An alias is found without the rest of its group. A token outside the vocabulary, such as a stop
    word, is sought as a phrase.
    """
    tokenizer = corpus.lexicon.tokenizer
    spelled = tokenizer.spelled(typed)
    if simplified(tokenizer.merged(spelled)) != simplified(spelled):
        return find_sequence(corpus, typed, [same_as(corpus, spelled)])
    try:
        return word_occurrences(corpus, typed)
    except MissingWordError:
        return find_phrase(corpus, typed)


def _tests(corpus: Corpus, term: regex.Match[str]) -> list[np.ndarray]:
    """Return a mask of the matching types for each token that a query's term stands for."""
    tokenizer = corpus.lexicon.tokenizer
    if not (term["pattern"] or _STAR.search(term[0])):
        return [same_as(corpus, token) for token in tokenizer.tokenize(term[0])]
    parts = [simplified(tokenizer.spelled(part)) for part in _STAR.split(term[0])]
    wildcard = f"^{'.*'.join(map(regex.escape, parts))}$" if any(parts) else r"[\p{L}\p{N}]"
    pattern = simplified(term["pattern"] or wildcard)
    types = corpus.types
    if HAN.search(pattern) and not corpus.settings.simplify:
        types = list(map(simplified, types))
    needed = "" if term["pattern"] else max(parts, key=len)
    candidates = [token for token in types if needed in token]
    matching = set(words_matching(candidates, pattern, corpus.settings.keep_case))
    return [np.fromiter((token in matching for token in types), bool)]


class ConcordanceLine(NamedTuple):
    document: int  # its number, from 0
    left: str
    match: str
    right: str


class _Hits(NamedTuple):
    total: int
    hits: list[ConcordanceLine]


class Found(_Hits):
    """The total number of hits, and the concordance lines.

    For a Chinese word, the attributes `inside` and `across` give the counts of `Uncounted`.
    """

    inside = 0
    across = 0


def search(
    corpus: Corpus, query: str, where: str | None = None, top: int | None = None
) -> Work[Found]:
    """Search a corpus, and return the number of hits and their concordance lines.

    `query` is a word, a phrase, a wildcard with * or a /pattern/, with | between alternatives.
    `where` holds conditions on the documents' columns. `top` limits the lines, but not the total.
    """

    def work() -> Found:
        found = find(corpus, query, where)
        numbers = corpus.document_numbers
        lines = [
            ConcordanceLine(int(numbers[hit.document]), *hit[1:4]) for hit in hits(found[:top])
        ]
        result = Found(len(found), lines)
        result.inside, result.across = not_found(found, query, where)
        return result

    return uninterruptible(work, _("Searching"))
