"""Laying word vectors out by t-SNE, with the positions reported as they converge."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, run, uninterruptible
from explorer.model.compute.devices import cpu_cores
from explorer.model.embedding.pca import principal_plane
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import LAID_OUT, Converging, MapSettings
from explorer.model.maps.tsne.descent import among, descend
from explorer.model.maps.tsne.neighbours import Search, nearest_among, nearest_within

_MOST_THREADS = 8
_PLACED_BY = 5  # neighbours
_PLACED_AT_ONCE = 512  # words, on each thread
_SCATTER = 0.15  # on the map, so that words with the same neighbours do not hide each other


def lay_out_by_tsne(vectors: Vectors, rows: np.ndarray, settings: MapSettings) -> Work[np.ndarray]:
    """Return the t-SNE positions of these rows.

    The first rows are optimised together, and the rest are placed among their neighbours.
    """
    yield from uninterruptible(compile_kernels, _("Preparing"))
    threads = min(cpu_cores(), _MOST_THREADS)
    random = np.random.default_rng(settings.seed)
    dims = settings.dims
    most = LAID_OUT[dims]
    first = rows[:most]
    unit = vectors.unit(first)
    start = principal_plane(vectors, first[:20_000], (1, 2, 3)[:dims]).place(unit)
    start += random.normal(0, start.std() / 100 or 1, start.shape)  # equal vectors must part
    # Weighting this many neighbours by rank has about the effect of that perplexity.
    count = min(max(settings.neighbours // 2, 2), len(first) // 3)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads, "kernel") as pool:
        neighbours = yield from nearest_within(unit, count, pool, threads)
        ticker = Ticker()
        for fraction, y in descend(neighbours, start, pool, threads):
            if ticker.due() or fraction == 1:
                yield Converging("t-SNE", fraction, y)
        places = [y]
        for fraction, more in _placed(vectors, rows[most:], unit, y, pool, threads):
            places.append(more + random.normal(0, _SCATTER, more.shape).astype(np.float32))
            yield Progress(_("Placing the rarer words"), fraction)
    return np.concatenate(places)


def _placed(
    vectors: Vectors,
    rows: np.ndarray,
    unit: np.ndarray,
    y: np.ndarray,
    pool: Executor,
    threads: int,
) -> Iterator[tuple[float, np.ndarray]]:
    others = Search(unit, 0)

    def place(start: int) -> np.ndarray:
        own = vectors.unit(rows[start : start + _PLACED_AT_ONCE])
        return among(y[nearest_among(own, others, _PLACED_BY)])

    starts = range(0, len(rows), _PLACED_AT_ONCE)
    for at in range(0, len(starts), threads):
        yield at / len(starts), np.concatenate(list(pool.map(place, starts[at : at + threads])))


@cache
def compile_kernels() -> None:
    points = np.eye(4, dtype=np.float32)
    with ThreadPoolExecutor(1) as pool:
        next(descend(run(nearest_within(points, 2, pool, 1)), points[:, :2], pool, 1))
