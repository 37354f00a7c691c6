"""How far apart the same words are in different representations."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np


def one_hot(row: int, size: int) -> np.ndarray:
    vector = np.zeros(size)
    vector[row] = 1
    return vector


def pair_cosines(vectors: Sequence[np.ndarray | None]) -> list[float | None]:
    """For each pair, in order. None where a word has no vector, or one of zeros."""
    units = [
        None if each is None or not each.any() else each / np.linalg.norm(each.astype(np.float64))
        for each in vectors
    ]
    return [
        None if a is None or b is None else float(np.clip(a @ b, -1, 1))
        for a, b in combinations(units, 2)
    ]


def unit_distance(cosine: float) -> float:
    """Between two vectors of length 1. That scale lets one-hot's √2 be the yardstick for all."""
    return float(np.sqrt(2 - 2 * cosine))
