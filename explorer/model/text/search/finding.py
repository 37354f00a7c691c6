"""Finding a word, a phrase, a wildcard or a pattern among a corpus's tokens."""

from typing import NamedTuple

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
    word_occurrences,
)
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.search.phrases import find_phrase, find_sequence, same_as
from explorer.model.text.tokenizing.chinese import HAN

_MOST_CHARACTERS = 500
_QUOTED = regex.compile(r'"(.+)"|“(.+)”|「(.+)」', regex.DOTALL)
_TERM = regex.compile(r"(?<!\S)/(?P<pattern>\S.*?)/(?!\S)|\S+")
_STAR = regex.compile("[*＊]")


def find(corpus: Corpus, query: str, where: str | None = None) -> Occurrences:
    """A word of the vocabulary comes with its aliases. In quotation marks, it is as written."""
    query = query.strip()
    if not 0 < len(query) <= _MOST_CHARACTERS:
        message = _("Type a word or a phrase, of up to {most} characters.")
        raise WordscopeError(message.format(most=_MOST_CHARACTERS))
    tokenizer = corpus.lexicon.tokenizer
    terms = list(_TERM.finditer(query))
    if quoted := _QUOTED.fullmatch(query):
        found = find_phrase(corpus, quoted[quoted.lastindex or 0])
    elif any(each["pattern"] or _STAR.search(each[0]) for each in terms):
        found = find_sequence(corpus, query, [t for each in terms for t in _tests(corpus, each)])
    elif len(tokenizer.tokenize(query)) == 1:
        found = _word(corpus, query)
    else:
        found = find_phrase(corpus, query)
    return within(found, where)


def not_found(found: Occurrences, query: str, where: str | None = None) -> Uncounted:
    """Count what `find` passed over, if it took the query for one Chinese word."""
    is_pattern = _STAR.search(query) or any(each["pattern"] for each in _TERM.finditer(query))
    if is_pattern or found.trims is not None:  # a phrase is found however it was segmented
        return Uncounted()
    return uncounted(found.corpus, query.strip(), where)


def within(found: Occurrences, where: str | None) -> Occurrences:
    return found[documents_meeting(found.corpus, where)[found.documents]] if where else found


def _word(corpus: Corpus, typed: str) -> Occurrences:
    """An alias is found alone. What is no word, such as a stop word, is sought as it is."""
    tokenizer = corpus.lexicon.tokenizer
    spelled = tokenizer.spelled(typed)
    if simplified(tokenizer.merged(spelled)) != simplified(spelled):
        return find_sequence(corpus, typed, [same_as(corpus, spelled)])
    try:
        return word_occurrences(corpus, typed)
    except MissingWordError:
        return find_phrase(corpus, typed)


def _tests(corpus: Corpus, term: regex.Match[str]) -> list[np.ndarray]:
    """For each token that the term stands for, which types will do."""
    tokenizer = corpus.lexicon.tokenizer
    if not (term["pattern"] or _STAR.search(term[0])):
        return [same_as(corpus, token) for token in tokenizer.tokenize(term[0])]
    parts = [simplified(tokenizer.spelled(each)) for each in _STAR.split(term[0])]
    wildcard = f"^{'.*'.join(map(regex.escape, parts))}$" if any(parts) else r"[\p{L}\p{N}]"
    pattern = simplified(term["pattern"] or wildcard)
    types = corpus.types
    if HAN.search(pattern) and not corpus.settings.simplify:
        types = list(map(simplified, types))
    needed = "" if term["pattern"] else max(parts, key=len)
    matching = set(words_matching([each for each in types if needed in each], pattern))
    return [np.fromiter((each in matching for each in types), bool)]


class Line(NamedTuple):
    document: int  # its number, from 0
    left: str
    match: str
    right: str


class _Hits(NamedTuple):
    total: int
    hits: list[Line]


class Found(_Hits):
    """The total and the hits. For a Chinese word, also the counts of `Uncounted`, by name."""

    inside = 0
    across = 0


def search(
    corpus: Corpus, query: str, where: str | None = None, top: int | None = None
) -> Work[Found]:
    """The first `top` hits, or all."""

    def work() -> Found:
        found = find(corpus, query, where)
        numbers = corpus.document_numbers
        lines = [Line(int(numbers[each.document]), *each[1:4]) for each in hits(found[:top])]
        result = Found(len(found), lines)
        result.inside, result.across = not_found(found, query, where)
        return result

    return uninterruptible(work, _("Searching"))
