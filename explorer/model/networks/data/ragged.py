"""Sequences of different lengths, and batches of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Ragged:
    ids: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, sequences: Sequence[np.ndarray | Sequence[int]]) -> "Ragged":
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        flat = np.concatenate([np.zeros(0, np.int32), *sequences])
        return cls(flat, lengths.cumsum() - lengths, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> np.ndarray:
        return self.ids[self.starts[index] : self.starts[index] + self.lengths[index]]

    def padded(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids as (rows, longest), padded with each row's last token, and the lengths."""
        lengths = self.lengths[rows]
        offsets = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        return self.ids[self.starts[rows, None] + offsets].astype(np.int64), lengths

    def by_length(self, size: int, tokens: int, rows: np.ndarray | None = None) -> list[np.ndarray]:
        """Return batches of similar length, of at most `size` rows and about `tokens` tokens."""
        rows = np.arange(len(self)) if rows is None else rows
        rows = rows[np.argsort(-self.lengths[rows], kind="stable")]
        batches = []
        start = 0
        while start < len(rows):
            count = min(size, max(tokens // int(self.lengths[rows[start]]), 1))
            batches.append(rows[start : start + count])
            start += count
        return batches
