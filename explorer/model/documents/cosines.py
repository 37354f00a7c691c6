"""The cosines of chosen pairs of documents, by their vectors and by their sparse features."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from explorer.model.base.progress import run
from explorer.model.compute.simd import kernel
from explorer.model.maps.tsne.neighbours import nearest_within

_AT_A_TIME = 128  # points


def joint_cosines(
    points: np.ndarray, features: Any, weight: float, others: np.ndarray
) -> np.ndarray:
    """Return cos(points) + weight · cos(features) of each row with the rows that `others` lists."""
    cosines = np.empty(others.shape, np.float32)
    starts, columns = features.indptr.astype(np.int64), features.indices.astype(np.int32)
    dense = np.zeros(features.shape[1], np.float32)
    _sparse_cosines(starts, columns, features.data, others, dense, cosines)
    cosines *= weight
    for start in range(0, len(points), _AT_A_TIME):
        rows = slice(start, start + _AT_A_TIME)
        cosines[rows] += np.einsum("ijk,ik->ij", points[others[rows]], points[rows])
    return cosines


@kernel
def _sparse_cosines(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    others: np.ndarray,
    dense: np.ndarray,
    cosines: np.ndarray,
) -> None:
    for row in range(len(others)):
        for at in range(starts[row], starts[row + 1]):
            dense[columns[at]] = values[at]
        for place in range(others.shape[1]):
            other = others[row, place]
            cosine = 0.0
            for at in range(starts[other], starts[other + 1]):
                cosine += dense[columns[at]] * values[at]
            cosines[row, place] = cosine
        for at in range(starts[row], starts[row + 1]):
            dense[columns[at]] = 0


@cache
def compile_kernels() -> None:
    from scipy.sparse import csr_array

    points = np.eye(4, dtype=np.float32)
    with ThreadPoolExecutor(1) as pool:
        joint_cosines(points, csr_array(points), 1, run(nearest_within(points, 2, pool, 1)))
