"""Vectors of unit length, and k-means among them."""

import numpy as np

_AT_A_TIME = 4096  # points


def unit(vectors: np.ndarray) -> np.ndarray:
    """Return the rows at unit length. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


def k_means(points: np.ndarray, weights: np.ndarray, centres: np.ndarray, most: int) -> np.ndarray:
    """Return the centres after up to `most` rounds of spherical k-means (Dhillon & Modha 2001)."""
    labels = np.full(len(points), -1)
    for _round in range(most):
        before, labels = labels, nearest(points, centres)
        if (before == labels).all():
            break
        moved = unit(sums(points, labels, weights, len(centres)))
        centres = np.where(moved.any(axis=1, keepdims=True), moved, centres)
    return centres


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the index of each point's nearest centre, by cosine."""
    blocks = (points[start : start + _AT_A_TIME] for start in range(0, len(points), _AT_A_TIME))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def sums(points: np.ndarray, labels: np.ndarray, weights: np.ndarray, count: int = 0) -> np.ndarray:
    """Return the weighted sum of the points with each label, for at least `count` labels."""
    from scipy.sparse import csc_array

    shape = (max(count, labels.max() + 1), len(labels))
    return csc_array((weights, labels, np.arange(len(labels) + 1)), shape) @ points
