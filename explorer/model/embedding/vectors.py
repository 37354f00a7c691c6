"""Words and their vectors, wherever they came from."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.model.text.lexicon import Lexicon, MissingWordError


class WordVector(NamedTuple):
    word: str  # as the vocabulary would spell it
    vector: np.ndarray
    row: int | None
    missing: MissingWordError | None = None  # why it has no row

    @property
    def unit(self) -> np.ndarray:
        return self.vector / (np.linalg.norm(self.vector) or np.float32(1))


class Vectors:
    """Words and their (words, dim) matrix of vectors. `vectors[word]` gives one word's vector."""

    def __init__(self, words: Sequence[str] | Lexicon, matrix: np.ndarray) -> None:
        self.lexicon = words if isinstance(words, Lexicon) else Lexicon(list(words))
        self.matrix = np.asarray(matrix, np.float32)  # (words, dim)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise ValueError(f"{len(self.words)} words, but a matrix of shape {self.matrix.shape}")

    @property
    def words(self) -> Sequence[str]:
        return self.lexicon.words

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vector_for(word).vector

    def __contains__(self, word: str) -> bool:
        return self.lexicon.find(word) is not None

    def vector_for(self, typed: str) -> WordVector:
        row = self.lexicon.row(typed)
        return WordVector(self.words[row], self.matrix[row], row)

    @cached_property
    def _lengths(self) -> np.ndarray:
        """The vectors' lengths. A zero vector counts as 1, which makes all its cosines 0."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return np.where(lengths > 0, lengths, np.float32(1))

    def unit(self, rows: Sequence[int] | np.ndarray | slice) -> np.ndarray:
        return self.matrix[rows] / self._lengths[rows, None]

    def cosines(self, direction: np.ndarray) -> np.ndarray:
        """Return the cosine of every word with `direction`."""
        unit = (direction / (np.linalg.norm(direction) or 1)).astype(np.float32)
        cosines = self.matrix @ unit
        cosines /= self._lengths
        return cosines.clip(-1, 1, out=cosines)
