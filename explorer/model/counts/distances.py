"""How far apart the same words are in different representations."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np


def one_hot(row: int, size: int) -> np.ndarray:
    vector = np.zeros(size)
    vector[row] = 1
    return vector


def pair_cosines(vectors: Sequence[np.ndarray | None]) -> list[float | None]:
    """Return the cosine of every pair of vectors, in the order of `combinations`.

    A cosine is None where either vector is missing or all zeros.
    """
    units = [
        None
        if vector is None or not vector.any()
        else vector / np.linalg.norm(vector.astype(np.float64))
        for vector in vectors
    ]
    return [
        None if a is None or b is None else float(np.clip(a @ b, -1, 1))
        for a, b in combinations(units, 2)
    ]


def unit_distance(cosine: float) -> float:
    """Return the Euclidean distance between two unit vectors that have this cosine.

    At unit length, every representation can be compared with one-hot's distance of √2.
    """
    return float(np.sqrt(2 - 2 * cosine))
