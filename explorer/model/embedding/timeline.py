"""The directions of the most frequent words' vectors, at some moments of their training."""

from typing import NamedTuple

import numpy as np

MOMENTS = 20
MOST_BYTES = 24_000_000


class Timeline(NamedTuple):
    epochs: np.ndarray  # (moments,) done by then
    unit: np.ndarray  # (moments, words, dim) float16


def words_in_timeline(dim: int) -> int:
    return min(MOST_BYTES // (2 * MOMENTS * dim), 10_000)


class Recorder:
    """Records snapshots of the vectors during training.

    Most of the movement comes early, so the snapshots' times are spaced cubically.
    """

    def __init__(self, epochs: int, earlier: Timeline | None = None) -> None:
        self._marks = epochs * np.linspace(0, 1, MOMENTS)[:-1] ** 3
        self._frames = (
            dict(zip(earlier.epochs.tolist(), earlier.unit, strict=True)) if earlier else {}
        )

    def is_due(self, done: float) -> bool:
        last = max(self._frames, default=-1)
        return bool(((last < self._marks) & (self._marks <= done)).any())

    def add(self, done: float, vectors: np.ndarray) -> None:
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        if np.isfinite(lengths).all():
            self._frames[done] = (vectors / np.maximum(lengths, 1e-30)).astype(np.float16)

    def until(self, done: float) -> Timeline:
        epochs = sorted(epoch for epoch in self._frames if epoch <= done)
        return Timeline(
            np.array(epochs, float), np.stack([self._frames[epoch] for epoch in epochs])
        )
