"""The counted pairs, rearranged for training.

Pairs are grouped into square tiles of X, and shuffled within each. A tile's vectors fit in a
core's cache, and a pair needs only its place within the tile: eight bytes, with its log count.
"""

from dataclasses import dataclass

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, run
from explorer.model.compute.kernel_random import below, random_bits
from explorer.model.compute.simd import kernel
from explorer.model.compute.tasks import shared_tasks
from explorer.model.counts.cooccurrence import SparseRows

SIDE_BITS = 10
SIDE = 1 << SIDE_BITS


@dataclass(frozen=True, eq=False)
class Tiles:
    cells: np.ndarray  # (pairs,) int32: row within the tile × SIDE + column within it
    log_x: np.ndarray  # (pairs,) float32
    sizes: np.ndarray  # (bands, bands) int64 pairs in each tile, in the order that they are stored

    def runs(self, length: int) -> np.ndarray:
        """Return runs of at most `length` pairs, each of which lies within one tile.

        The array is (runs, 4): a run's start and end, and its tile's first row and first column.
        """
        sizes = self.sizes.ravel()
        pieces = -(-sizes // length)
        ends = sizes.cumsum()
        tile = np.repeat(np.arange(len(sizes)), pieces)
        piece = np.arange(len(tile)) - (pieces.cumsum() - pieces)[tile]
        start = (ends - sizes)[tile] + piece * length
        corner = np.divmod(tile, len(self.sizes))
        end = np.minimum(start + length, ends[tile])
        return np.stack([start, end, corner[0] * SIDE, corner[1] * SIDE], axis=1)


@kernel
def _arrange_band(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    band: int,
    key: np.uint64,
    sizes: np.ndarray,
    next_free: np.ndarray,
    spare_cells: np.ndarray,
    spare_values: np.ndarray,
) -> None:
    """Turn SIDE rows into tiles, in place: `columns` become cells, and `values` their logs."""
    first, last = band * SIDE, min((band + 1) * SIDE, len(starts) - 1)
    for at in range(starts[first], starts[last]):
        sizes[columns[at] >> SIDE_BITS] += 1
    total = 0
    for tile in range(len(sizes)):
        next_free[tile] = total
        total += sizes[tile]
    for row in range(first, last):
        for at in range(starts[row], starts[row + 1]):
            tile = columns[at] >> SIDE_BITS
            spare_cells[next_free[tile]] = (row - first) * SIDE + (columns[at] & (SIDE - 1))
            spare_values[next_free[tile]] = values[at]
            next_free[tile] += 1
    for tile in range(len(sizes)):
        source = next_free[tile] - sizes[tile]
        target = starts[first] + source
        for count in range(sizes[tile]):  # Fisher–Yates, inside out
            swap = target + below(random_bits(key, target + count), count + 1)
            columns[target + count] = columns[swap]
            values[target + count] = values[swap]
            columns[swap] = spare_cells[source + count]
            values[swap] = np.log(spare_values[source + count])


def arrange(x: SparseRows, seed: int, threads: int) -> Work[Tiles]:
    """Return the pairs of `x` as shuffled tiles. `x` is overwritten, as they reuse its arrays."""
    words = len(x.starts) - 1
    bands = -(-words // SIDE)
    sizes = np.zeros((bands, bands), np.int64)
    edges = x.starts[np.minimum(np.arange(bands + 1) * SIDE, words)]
    pairs = np.diff(edges)

    def work(band: int) -> None:
        spare = (
            np.empty(bands, np.int64),
            np.empty(pairs[band], np.int32),
            np.empty(pairs[band], np.float32),
        )
        _arrange_band(x.starts, x.columns, x.values, band, np.uint64(seed), sizes[band], *spare)

    # Each thread holds a copy of its band, and more of them would only wait for the largest band.
    useful = int(max(edges[-1], 1) // max(pairs.max(), 1))
    for band in shared_tasks(work, range(bands), min(threads, useful)):
        yield Progress(_("Shuffling pairs"), float(edges[band + 1] / edges[-1]))
    return Tiles(x.columns, x.values, sizes)


def compile_kernels() -> None:
    run(
        arrange(
            SparseRows(np.arange(2, dtype=np.int64), np.zeros(1, np.int32), np.ones(1, np.float32)),
            0,
            1,
        )
    )
