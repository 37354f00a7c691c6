"""Latent semantic analysis: Deerwester et al. (1990), "Indexing by latent semantic analysis"."""

from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.documents.sphere import unit

DIM = 256
_MOST_COLUMNS = 40_000
_ITERATIONS = 4
_MOST_DAMPING = 0.3
_RARE = 5  # documents; terms rarer than this are damped about alike


class LatentAxes(NamedTuple):
    columns: np.ndarray  # those of the matrix that were fitted
    axes: np.ndarray  # (columns, dim) what each adds to a document's vector


def latent_vectors(weights: Any) -> Work[tuple[np.ndarray, LatentAxes]]:
    """Return the unit LSA vectors of the rows of a TF-IDF matrix, and the axes that give them.

    The space is found by subspace iteration (Halko et al. 2011). Its axes are in no order, which
    changes no cosine.
    """
    stage = _("Placing the documents")
    df = np.bincount(weights.indices, minlength=weights.shape[1])
    # A term of one document relates it to no other, but a small corpus has room for them all.
    fewest = 2 if weights.shape[0] > DIM and df.max() > 1 else 1
    columns = np.sort(np.argsort(-df, kind="stable")[: min((df >= fewest).sum(), _MOST_COLUMNS)])
    fitted = weights[:, columns]
    # With far more terms than axes, each axis would go to one common word, such as "used". So
    # those are damped, the more the larger the vocabulary, towards correspondence analysis.
    power = np.clip(np.log2(len(columns) / (10 * DIM)) / 10, 0, _MOST_DAMPING)
    damping = ((df[columns] + _RARE) ** -power).astype(np.float32)
    damped = fitted.copy()
    damped.data *= damping[damped.indices]
    shape = (len(columns), min(DIM, *fitted.shape))
    axes = np.random.default_rng(0).standard_normal(shape, np.float32)

    def iterate() -> np.ndarray:
        with threadpool_limits(1, "blas"):  # more threads would round the sums differently
            return _orthonormal(damped.T @ (damped @ axes))

    for iteration in range(_ITERATIONS):
        axes = yield from uninterruptible(iterate, stage, iteration / _ITERATIONS)
    axes *= damping[:, None]
    vectors = yield from uninterruptible(lambda: unit(fitted @ axes), stage, 1)
    # Nothing is known of a document that shares no term, so it is taken for an average one.
    vectors[~vectors.any(axis=1)] = unit(vectors.mean(axis=0, keepdims=True))
    return vectors, LatentAxes(columns, axes)


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of the columns, without the directions that are only rounding."""
    exact = matrix.astype(float)
    squares, rotation = np.linalg.eigh(exact.T @ exact)
    kept = squares > 1e-13 * squares[-1]
    return (exact @ (rotation[:, kept] / np.sqrt(squares[kept]))).astype(np.float32)
