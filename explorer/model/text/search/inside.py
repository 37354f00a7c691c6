"""Where a Chinese word's characters stand in the text without being counted as that word."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from explorer.model.base.language import _
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.phrases import find_phrase, index_of, keys_of
from explorer.model.text.tokenizing.chinese import HAN

_LONGEST_WORD = 40  # characters, of those that the whole vocabulary is searched for


class Uncounted(NamedTuple):
    """How often a word's characters occur inside a longer word, or across several words."""

    inside: int = 0  # a longer word, as 义 is in 仁义
    across: int = 0  # two or more words, as 黛玉 is in 林黛 | 玉

    def lines(self) -> list[str]:
        """Return a line for each kind that there is."""
        messages = (_("{count:,} more inside longer words"), _("{count:,} more split across words"))
        return [
            text.format(count=count) for text, count in zip(messages, self, strict=True) if count
        ]


def as_written(word: str) -> str:
    """Return the query that finds these characters, however they were segmented."""
    return f'"{word}"'


def uncounted(corpus: Corpus, word: str, where: str | None = None) -> Uncounted:
    """Count the places that have a Chinese word's characters, and are left out of its count."""
    if not HAN.search(word) or (found := find_phrase(corpus, word)).trims is None:
        return Uncounted()
    found = found.within(where)
    assert found.trims is not None
    first, last = found.ends
    is_inside = (first == last) & found.trims.any(axis=1)
    # An alias such as 林黛玉 already counts as 黛玉.
    kinds, counts = np.unique(corpus.token_ids[first[is_inside]], return_counts=True)
    merged, own = corpus.lexicon.tokenizer.merged, corpus.lexicon.tokenizer.spelled(word)
    is_other = [merged(corpus.types[kind]) != own for kind in kinds.tolist()]
    return Uncounted(int(counts[np.array(is_other, bool)].sum()), int((first != last).sum()))


_inside: WeakKeyDictionary[Corpus, np.ndarray] = WeakKeyDictionary()


def inside_counts(corpus: Corpus) -> np.ndarray:
    """Return `Uncounted.inside` for every word of the vocabulary. The first call is slow."""
    corpus = corpus.as_read
    if corpus not in _inside:
        _inside[corpus] = count_inside(corpus, corpus.vocabulary.words)
    return _inside[corpus]


def count_inside(corpus: Corpus, words: Sequence[str]) -> np.ndarray:
    """Return how often each word stands inside longer words, in one pass over the types."""
    counts = [0] * len(words)
    tokenizer = corpus.lexicon.tokenizer
    chinese = [
        at for at, word in enumerate(words) if len(word) <= _LONGEST_WORD and HAN.search(word)
    ]
    if not chinese:
        return np.array(counts)
    rows: dict[str, list[int]] = {}  # 义 and 義 have one key
    for at, key in zip(chinese, keys_of(tokenizer, [words[at] for at in chinese]), strict=True):
        rows.setdefault(key, []).append(at)
    starts = {key[:end] for key in rows for end in range(1, len(key) + 1)}
    types = zip(corpus.types, index_of(corpus).keys, corpus.type_counts.tolist(), strict=True)
    for token, key, count in types:
        counted_as = tokenizer.merged(token)
        for start in range(len(key)):
            end = start + 1
            while end <= len(key) and (piece := key[start:end]) in starts:
                for at in rows.get(piece, ()) if piece != key else ():
                    if words[at] != counted_as:
                        counts[at] += count
                end += 1
    return np.array(counts)
