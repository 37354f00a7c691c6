"""The plane in which some word vectors vary most."""

from dataclasses import dataclass

import numpy as np

from explorer.model.embedding.vectors import Vectors

_BLOCK = 8192  # rows that are normalised at a time, so that the matrix is never copied whole


@dataclass(frozen=True, eq=False)
class Plane:
    mean: np.ndarray  # (dim,)
    axes: np.ndarray  # (dim, 2), or (dim, 3) for a space
    shares: tuple[float, ...] = (0, 0)  # of the fitted words' variance, along each axis

    def place(self, points: np.ndarray) -> np.ndarray:
        return (points - self.mean) @ self.axes

    def place_words(self, vectors: Vectors, rows: np.ndarray) -> np.ndarray:
        return np.concatenate([self.place(vectors.unit(block)) for block in blocks(rows)])


def principal_plane(
    vectors: Vectors, rows: np.ndarray, components: tuple[int, ...] = (1, 2)
) -> Plane:
    """Return the plane of these principal components of the rows' vectors.

    PCA is fitted to unit vectors, since cosines compare only directions.
    """
    total = np.zeros(vectors.dim)
    products = np.zeros((vectors.dim, vectors.dim))
    for block in blocks(rows):
        unit = vectors.unit(block).astype(np.float64)
        total += unit.sum(axis=0)
        products += unit.T @ unit
    mean = total / len(rows)
    variances, directions = np.linalg.eigh(products / len(rows) - np.outer(mean, mean))
    axes = np.zeros((vectors.dim, len(components)))
    shares = [0.0] * len(components)
    for at, component in enumerate(components):
        if component <= vectors.dim:
            axes[:, at] = directions[:, -component]
            shares[at] = float(max(variances[-component], 0) / max(variances.sum(), 1e-12))
    largest = axes[np.abs(axes).argmax(axis=0), range(len(components))]
    return Plane(mean, axes * np.sign(largest), tuple(shares))  # an eigenvector's sign is arbitrary


def blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
