"""Searching, sorting and plotting a vocabulary."""

from collections.abc import Sequence

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.vocabulary import Vocabulary

_SORTED_CHARACTERS = 24
_ZIPF_POINTS = 400
_BLOCK = 10_000


def matching_rows(vocabulary: Vocabulary, search: str, alphabetical: bool) -> np.ndarray:
    """Rows whose word contains `search`, in any case or script."""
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
    """Ranks from 1, evenly spaced on a log scale, and the counts at those ranks."""
    ranks = np.unique(np.geomspace(1, len(vocabulary.words), _ZIPF_POINTS).round().astype(int))
    return ranks, vocabulary.counts[ranks - 1]


def words_matching(words: Sequence[str], pattern: str) -> list[str]:
    try:
        search = regex.compile(pattern).search
        return [word for word in words if search(word, timeout=1)]
    except (regex.error, TimeoutError, OverflowError, RecursionError) as error:
        message = _("“{pattern}” does not work as a regular expression: {reason}.")
        raise WordscopeError(message.format(pattern=pattern, reason=error)) from None
