"""Which tokens count as words, and how often each occurs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_SMALL_CORPUS_TOKENS = 100_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that pass the punctuation and stop-word filters, most frequent first.

    The first `size` of them reach the minimum count, and are the ones that models learn.
    """

    words: list[str]
    counts: np.ndarray  # (words,) int64
    ranks: np.ndarray  # (types,) int32: the word that each of the corpus's types counts as, or −1
    min_count: int

    @classmethod
    def of(cls, types: Sequence[str], counts: np.ndarray, tokenizer: Tokenizer) -> "Vocabulary":
        seen: dict[str, int] = {}
        merged = map(tokenizer.merged, types)
        ids = np.array(
            [seen.setdefault(w, len(seen)) if tokenizer.keeps(w) else -1 for w in merged]
        )
        totals = np.bincount(ids[ids >= 0], counts[ids >= 0], len(seen)).astype(np.int64)
        order = np.argsort(-totals, kind="stable")
        words = list(seen)
        ranks = np.append(np.argsort(order), -1)[ids].astype(np.int32)
        automatic = 1 if totals.sum() < _SMALL_CORPUS_TOKENS else 5
        minimum = tokenizer.settings.min_count or automatic
        return cls([words[index] for index in order], totals[order], ranks, minimum)

    @cached_property
    def size(self) -> int:
        return int((self.counts >= self.min_count).sum())

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    @property
    def kept_tokens(self) -> int:
        return int(self.counts[: self.size].sum())

    def require_words(self, corpus_name: str) -> None:
        if not self.size:
            raise WordscopeError(
                _(
                    "No word in {name} reaches the minimum count of {minimum:,}: the most "
                    "frequent, “{word}”, has a count of {count:,}. "
                    "Lower the minimum count (--min-count), or add text."
                ).format(
                    name=corpus_name,
                    minimum=self.min_count,
                    word=self.words[0],
                    count=self.counts[0],
                )
            )
