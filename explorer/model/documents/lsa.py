"""Latent semantic analysis: Deerwester et al. (1990), "Indexing by latent semantic analysis"."""

from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.documents.graph import unit

DIM = 100
_MOST_TERMS = 50_000


class LatentAxes(NamedTuple):
    columns: np.ndarray  # (fitted terms,) among all the terms
    axes: np.ndarray  # (fitted terms, dim)


def latent_vectors(weights: Any) -> tuple[np.ndarray, LatentAxes]:
    """Return the unit LSA vectors of the rows of a TF-IDF matrix, and the axes that give them."""
    from sklearn.utils.extmath import randomized_svd

    df = np.bincount(weights.indices, minlength=weights.shape[1])
    # A term of one document relates it to no other, but a handful of documents may have no others.
    fewest = 2 if weights.shape[0] > DIM and df.max() > 1 else 1
    columns = np.sort(np.argsort(-df, kind="stable")[: min((df >= fewest).sum(), _MOST_TERMS)])
    fitted = weights[:, columns]
    with threadpool_limits(1, "blas"):  # the sums would be rounded differently on more threads
        axes = randomized_svd(fitted, min(DIM, *fitted.shape), n_iter=4, random_state=0)[2].T
    axes = np.ascontiguousarray(axes)
    vectors = unit(fitted @ axes)
    # Nothing is known of a document that shares no term, so it is taken for an average one.
    vectors[~vectors.any(axis=1)] = unit(vectors.mean(axis=0, keepdims=True))
    return vectors, LatentAxes(columns, axes)
