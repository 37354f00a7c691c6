"""Telling words that carry meaning from those that only hold a sentence together."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from explorer.model.base.scripts import simplified
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.word_lists import COMMON_WORDS

_FUNCTION_WORDS = frozenset(COMMON_WORDS)
_FEWEST_CONTENT_WORDS = 20


def has_content(word: str) -> bool:
    is_wordlike = (len(word) > 1 and word[0].isalpha()) or bool(HAN.match(word))
    return is_wordlike and simplified(word.lower()) not in _FUNCTION_WORDS


def content_rows(words: Sequence[str], count: int) -> np.ndarray:
    """Return the rows of the first `count` content words, or of any words in a tiny vocabulary."""
    found = list(islice((row for row, word in enumerate(words) if has_content(word)), count))
    if len(found) < min(count, _FEWEST_CONTENT_WORDS):
        return np.arange(min(count, len(words)))
    return np.array(found)
