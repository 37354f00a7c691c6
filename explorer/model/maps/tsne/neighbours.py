"""Each point's exact nearest neighbours, from one block of the matrix product at a time."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.compute.simd import LANES, inlined, kernel, load, maximum, minimum, total, zeros

_BLOCK = 512  # so that a block of cosines is still in the cache when it is scanned
_STRIDE = 2 * LANES  # cosines that are passed over with one test


class Search:
    """A set of points, and the nearest neighbours found for each so far, the nearest first."""

    def __init__(self, unit: np.ndarray, count: int) -> None:
        self.size = len(unit)
        self.blocks = -(-self.size // _BLOCK)
        self.unit = np.zeros((self.blocks * _BLOCK, unit.shape[1]), np.float32)
        self.unit[: self.size] = unit
        cosines = np.full((len(self.unit), count), -np.inf, np.float32)
        # The last of `cosines` again, side by side. Nothing beats that of a row of padding.
        floors = np.full(len(self.unit), np.inf, np.float32)
        floors[: self.size if count else 0] = -np.inf
        self.best = (cosines, np.zeros(cosines.shape, np.int32), floors, self.size)

    @property
    def neighbours(self) -> np.ndarray:
        return self.best[1][: self.size]


def nearest_within(unit: np.ndarray, count: int, pool: Executor, threads: int) -> Work[np.ndarray]:
    """Return the (points, count) indices of each point's neighbours, the nearest first.

    Each block of cosines is computed once, and serves both its rows and its columns.
    """
    search = Search(unit, count)
    blocks = range(search.blocks)
    ticker = Ticker()
    for turn in blocks:
        # As in a tournament, no block has two games in a round, so threads share no row.
        pairs = [(a, b) for a in blocks if a <= (b := (turn - a) % len(blocks))]
        shares = [pairs[thread::threads] for thread in range(threads)]
        list(pool.map(lambda share: meet(search, search, share), shares))
        if ticker.due():
            yield Progress(_("Finding neighbours"), turn / len(blocks))
    return search.neighbours


def nearest_among(unit: np.ndarray, others: Search, count: int) -> np.ndarray:
    """Return the (points, count) indices of each point's nearest neighbours in `others`.

    `others` must keep no neighbours of its own.
    """
    search = Search(unit, count)
    meet(search, others, [(a, b) for a in range(search.blocks) for b in range(others.blocks)])
    return search.neighbours


def meet(down: Search, across: Search, pairs: Sequence[tuple[int, int]]) -> None:
    """Compute the cosines of these pairs of blocks, and update both searches' neighbours."""
    cosines = np.empty((_BLOCK, _BLOCK), np.float32)
    for a, b in pairs:
        rows, columns = (slice(at * _BLOCK, (at + 1) * _BLOCK) for at in (a, b))
        np.matmul(down.unit[rows], across.unit[columns].T, out=cosines)
        _scan(cosines, down.best, rows.start, across.best, columns.start, down is across)


Best = tuple[np.ndarray, np.ndarray, np.ndarray, int]


@kernel
def _scan(cosines: np.ndarray, down: Best, top: int, across: Best, left: int, same: bool) -> None:
    row_floors, column_floors = down[2], across[2]
    width = min(_BLOCK, across[3] - left)
    for row in range(min(_BLOCK, down[3] - top)):
        i = top + row
        for start in range(0, width, _STRIDE):
            excess = zeros()
            for at in range(start, start + _STRIDE, LANES):
                floors = minimum(load(column_floors, left + at), row_floors[i])
                excess = maximum(excess, load(cosines, row * _BLOCK + at) - floors)
            if total(excess) > 0:
                for column in range(start, min(start + _STRIDE, width)):
                    j = left + column
                    cosine = cosines[row, column]
                    if cosine > row_floors[i] and (j > i or not same):
                        _insert(down, i, j, cosine)
                    if cosine > column_floors[j] and j > i:
                        _insert(across, j, i, cosine)


@inlined
def _insert(best: Best, point: int, neighbour: int, cosine: float) -> None:
    cosines, neighbours, floors, _size = best
    last = at = cosines.shape[1] - 1
    while at > 0 and cosines[point, at - 1] < cosine:
        cosines[point, at] = cosines[point, at - 1]
        neighbours[point, at] = neighbours[point, at - 1]
        at -= 1
    cosines[point, at] = cosine
    neighbours[point, at] = neighbour
    floors[point] = cosines[point, last]
