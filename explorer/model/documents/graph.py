"""The graph of documents' nearest neighbours, and smoothing vectors over it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.compute.devices import cpu_cores

NEIGHBOURS = 15
_POINTS_TO_A_NEIGHBOUR = 20  # in a small corpus, more neighbours would blur all topics into one
_MOST_THREADS = 8


@dataclass(frozen=True, eq=False)
class Graph:
    """The distinct vectors of documents, and their neighbours.

    Copies of a text are one point. Otherwise they would be each other's only neighbours.
    """

    points: np.ndarray  # (points, dim) centred, then unit
    of_rows: np.ndarray  # (documents with a vector,) the point of each
    neighbours: np.ndarray  # (points, count) the nearest first


def find_graph(vectors: np.ndarray) -> Work[Graph]:
    """Return the graph of exact nearest neighbours, by the cosine of the centred vectors."""
    from explorer.model.maps.tsne.neighbours import nearest_within

    seen: dict[bytes, int] = {}
    of_rows = np.array([seen.setdefault(vector.tobytes(), len(seen)) for vector in vectors])
    seen.clear()
    points = vectors[np.unique(of_rows, return_index=True)[1]]
    points = unit(points - points.mean(axis=0))
    count = min(NEIGHBOURS, len(points) // _POINTS_TO_A_NEIGHBOUR)
    if not count:
        return Graph(points, of_rows, np.zeros((len(points), 0), np.int32))
    threads = min(cpu_cores(), _MOST_THREADS)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads, "kernel") as pool:
        compiling = nearest_within(points[:4], 1, pool, 1)
        yield from uninterruptible(lambda: list(compiling), _("Preparing"))
        neighbours = yield from nearest_within(points, count, pool, threads)
    return Graph(points, of_rows, neighbours)


def smooth(points: np.ndarray, neighbours: np.ndarray, times: int) -> np.ndarray:
    """Return unit vectors, each replaced `times` over by the mean of itself and its neighbours.

    Two points are joined if either lists the other, and a neighbour of −1 is none. This is a
    low-pass filter on the graph, as in Zhang et al. (2019), "Attributed graph clustering via
    adaptive graph convolution".
    """
    from scipy.sparse import csr_array, eye_array

    size = len(points)
    rows, places = np.nonzero(neighbours >= 0)
    joined = csr_array((np.ones(len(rows), bool), (rows, neighbours[rows, places])), (size, size))
    mean = (joined + joined.T + eye_array(size, dtype=bool)).tocsr().astype(np.float32)
    degrees = np.diff(mean.indptr)
    mean.data /= np.repeat(degrees, degrees)
    for _time in range(times):
        points = mean @ points
    return unit(points)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Return the rows at unit length. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]
