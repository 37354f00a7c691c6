"""Searching, sorting and plotting a vocabulary, and paging through a document."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.vocabulary import Vocabulary

_SORTED_CHARACTERS = 24
_ZIPF_POINTS = 400
_BLOCK = 10_000
_LONGEST_CELL = 32_767  # characters, in Excel
_PAGE_BYTES = 12_000
_PAGE_ENDS = (b"\n", "。".encode(), b" ")


def matching_rows(vocabulary: Vocabulary, search: str, alphabetical: bool) -> np.ndarray:
    """Return the rows whose word contains `search`, in any case or script."""
    words = vocabulary.words
    wanted = simplified(normalise(search.strip()))
    rows = np.arange(len(words))
    if wanted:
        fold = str if wanted.isascii() else simplified
        rows = np.array(
            [row for row, word in enumerate(words) if wanted in fold(word.lower())], int
        )
    if alphabetical and len(rows):
        # numpy sorts without the GIL, which `sorted` would keep for a third of a second.
        keys = [
            np.array(
                [words[row].lower() for row in rows[start : start + _BLOCK]],
                f"U{_SORTED_CHARACTERS}",
            )
            for start in range(0, len(rows), _BLOCK)
        ]
        rows = rows[np.argsort(np.concatenate(keys), kind="stable")]
    return rows


def zipf_points(vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """Return ranks from 1, evenly spaced on a log scale, and the counts at those ranks."""
    ranks = np.unique(np.geomspace(1, len(vocabulary.words), _ZIPF_POINTS).round().astype(int))
    return ranks, vocabulary.counts[ranks - 1]


def words_matching(words: Sequence[str], pattern: str, keep_case: bool = True) -> list[str]:
    try:
        search = regex.compile(pattern, 0 if keep_case else regex.IGNORECASE).search
        return [word for word in words if search(word, timeout=1)]
    except (regex.error, TimeoutError, OverflowError, RecursionError) as error:
        message = _("“{pattern}” does not work as a regular expression: {reason}.")
        raise WordscopeError(message.format(pattern=pattern, reason=error)) from None


def whole_texts(corpus: Corpus) -> dict[str, Callable[[int], str]]:
    """Return the column of text for an exported list of documents, if they suit a spreadsheet."""
    is_named = corpus.document_unit in ("file", "chapter") and not corpus.text_column
    # Excel would spill a whole book over the rows below, and its name leads to it.
    if is_named and np.diff(corpus.document_bytes).max() > _LONGEST_CELL:
        return {}
    return {_("Text"): corpus.document_text}


def page_count(corpus: Corpus, document: int) -> int:
    start, end = corpus.document_bytes[document : document + 2].tolist()
    return max(round((end - start) / _PAGE_BYTES), 1)


def page_with(corpus: Corpus, document: int, byte: int) -> int:
    page = min(
        (byte - int(corpus.document_bytes[document])) // _PAGE_BYTES,
        page_count(corpus, document) - 1,
    )
    return page - (byte < page_of(corpus, document, page)[0])


def page_of(corpus: Corpus, document: int, page: int) -> tuple[int, int]:
    """Return the byte offsets at which a page of a document starts and ends.

    A page ends with a line if it can, or else with a word or a character.
    """
    start, end = corpus.document_bytes[document : document + 2].tolist()

    def edge(number: int) -> int:
        if not 0 < number < page_count(corpus, document):
            return end if number else start
        at = start + number * _PAGE_BYTES
        ahead = corpus.text[at : at + _PAGE_BYTES // 4].tobytes()
        ends = [ahead.find(mark) + len(mark) for mark in _PAGE_ENDS if mark in ahead]
        return at + (ends or [next(i for i, byte in enumerate(ahead) if byte & 0xC0 != 0x80)])[0]

    return edge(page), edge(page + 1)
