"""The graph of documents' nearest neighbours, and smoothing vectors over it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.model.base.progress import Work
from explorer.model.documents.neighbours import find_neighbours
from explorer.model.documents.sphere import unit

NEIGHBOURS = 15
_POINTS_TO_A_NEIGHBOUR = 5  # in a small corpus, more neighbours would blur all topics into one


@dataclass(frozen=True, eq=False)
class Graph:
    """The distinct vectors of documents, and their neighbours.

    Copies of a text are one point. Otherwise they would be each other's only neighbours.
    """

    points: np.ndarray  # (points, dim) centred, then unit
    of_rows: np.ndarray  # (documents with a vector,) the point of each
    neighbours: np.ndarray  # (points, twice as many as are joined) the nearest first


def find_graph(vectors: np.ndarray, features: Any) -> Work[Graph]:
    """Return the graph of the documents with these vectors and these sparse TF-IDF features."""
    seen: dict[bytes, int] = {}
    of_rows = np.array([seen.setdefault(vector.tobytes(), len(seen)) for vector in vectors])
    seen.clear()
    firsts = np.unique(of_rows, return_index=True)[1]
    points = vectors[firsts]
    points -= points.mean(axis=0)
    points = unit(points)
    count = 2 * min(NEIGHBOURS, len(points) // _POINTS_TO_A_NEIGHBOUR)
    return Graph(points, of_rows, (yield from find_neighbours(points, features[firsts], count)))


def smooth(points: np.ndarray, neighbours: np.ndarray, times: int) -> np.ndarray:
    """Return unit vectors, each replaced `times` over by the mean of itself and its neighbours.

    A point is joined to the first half of those that it lists, passing over any −1, with the weight
    1 / rank. The graph is then made symmetric. This is a low-pass filter, as in Zhang et al.
    (2019), "Attributed graph clustering via adaptive graph convolution".
    """
    from scipy.sparse import csr_array, eye_array

    size = len(points)
    ranks = np.cumsum(neighbours >= 0, axis=1, dtype=np.float32)
    is_joined = (neighbours >= 0) & (ranks <= neighbours.shape[1] // 2)
    starts = np.append(0, is_joined.sum(axis=1).cumsum())
    joined = csr_array((1 / ranks[is_joined], neighbours[is_joined], starts), (size, size))
    mean = (joined + joined.T + eye_array(size, dtype=np.float32)).tocsr()
    mean.data /= np.repeat(mean.sum(axis=1), np.diff(mean.indptr))
    for _time in range(times):
        points = mean @ points
    return unit(points)
