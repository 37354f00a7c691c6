"""Each document's nearest neighbours, by its vector and then by the terms that they share."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.devices import cpu_cores
from explorer.model.documents.sphere import k_means

MOST_EXACT = 30_000  # points, beyond which only the cells near each are searched
MOST_THREADS = 8
_CELL = 500  # points, on average
_CELLS_OF_A_POINT = 12
_OVERLAP = 0.5  # the weight of the cosine by terms, beside that by vectors


def find_neighbours(points: np.ndarray, features: Any, count: int) -> Work[np.ndarray]:
    """Return the (points, count) indices of each unit vector's neighbours, the nearest first.

    They are those with the highest cosines. Their order also counts the cosine of their sparse
    `features`, since a vector loses the rare words that tie two short texts together.
    """
    if not count:
        return np.zeros((len(points), 0), np.int32)
    from explorer.model.documents.cosines import compile_kernels, joint_cosines
    from explorer.model.maps.tsne.neighbours import nearest_within

    yield from uninterruptible(compile_kernels, _("Preparing"))
    threads = min(cpu_cores(), MOST_THREADS)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads, "kernel") as pool:
        if len(points) <= MOST_EXACT:
            neighbours = yield from nearest_within(points, count, pool, threads)
        else:
            neighbours = yield from _nearest_by_cells(points, count, pool, threads)
    cosines = yield from uninterruptible(
        lambda: joint_cosines(points, features, _OVERLAP, neighbours), _("Finding neighbours"), 1
    )
    return np.take_along_axis(neighbours, np.argsort(-cosines, axis=1, kind="stable"), axis=1)


def _nearest_by_cells(
    points: np.ndarray, count: int, pool: Executor, threads: int
) -> Work[np.ndarray]:
    """Return approximate neighbours, from an inverted file (Jégou et al. 2011) of k-means cells.

    A point is filed under several cells, and searches those filed under its nearest.
    """
    from explorer.model.maps.tsne.neighbours import Search, nearest_among

    stage = _("Finding neighbours")
    sample = points[np.random.default_rng(0).permutation(len(points))[:MOST_EXACT]]

    def file() -> np.ndarray:
        start = sample[: len(points) // _CELL]
        centres = k_means(sample, np.ones(len(sample), np.float32), start, 5)
        return nearest_among(points, Search(centres, 0), min(_CELLS_OF_A_POINT, len(centres)))

    cells = yield from uninterruptible(file, stage)
    neighbours = np.empty((len(points), count), np.int32)

    def search(cell: int) -> None:
        own = np.flatnonzero(cells[:, 0] == cell)
        filed = np.flatnonzero((cells == cell).any(axis=1))
        if len(filed) <= count:
            filed = np.arange(len(points))
        found = filed[nearest_among(points[own], Search(points[filed], 0), count + 1)]
        itself_last = np.argsort(found == own[:, None], axis=1, kind="stable")
        neighbours[own] = np.take_along_axis(found, itself_last[:, :count], axis=1)

    used = np.unique(cells[:, 0]).tolist()
    for start in range(0, len(used), 2 * threads):
        yield Progress(stage, start / len(used))
        list(pool.map(search, used[start : start + 2 * threads]))
    return neighbours
