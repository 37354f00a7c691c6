"""The two halves of t-SNE's gradient. With w_ij = 1 / (1 + |y_i − y_j|²) and Z = Σ_{i≠j} w_ij,

∂KL/∂y_i = 4 (Σ_j p_ij w_ij (y_i − y_j) − Σ_j w_ij² (y_i − y_j) / Z).
"""

from concurrent.futures import Executor
from functools import lru_cache

import numpy as np
from scipy import fft
from scipy.sparse import csr_array

from explorer.model.compute.simd import LANES, element, kernel, load, total, zeros

_SPACING = 0.5  # of the grid, at most; w changes little over that
_FEWEST_CELLS = 48  # along the longer side
_MOST_CELLS = 1024
_FAR = 1e7  # where padding lies, to push nothing
_AT_ONCE = 512  # points


def rank_weights(count: int) -> np.ndarray:
    """Return the weights of a point's `count` neighbours, the nearest first."""
    return 1 / (np.arange(count, dtype=np.float32) + 3)


def affinities(neighbours: np.ndarray) -> csr_array:
    """Return the symmetric affinities P, which sum to 1.

    They depend on the neighbours' ranks alone, so no point needs a search for its bandwidth.
    """
    points, count = neighbours.shape
    weights = rank_weights(count)
    weights = np.tile(weights / (2 * points * weights.sum()), points)
    starts = np.arange(points + 1, dtype=np.int32) * count
    one_way = csr_array((weights, neighbours.ravel(), starts), (points, points))
    return one_way + one_way.T


def attraction(p: csr_array, y: np.ndarray) -> np.ndarray:
    force = np.empty_like(y)
    _attract(p.indptr, p.indices, p.data, y, force)
    return force


def repulsion(y: np.ndarray, threads: int) -> np.ndarray:
    """Return the repulsive force on each point in 2-D.

    The points are spread on a grid, where the sums over all pairs are convolutions.
    """
    low = np.array([y[:, 0].min(), y[:, 1].min()])
    extent = max(float(y[:, 0].max() - low[0]), float(y[:, 1].max() - low[1]), 1e-6)
    finer = 2 ** np.floor(np.log2(extent / _FEWEST_CELLS))
    coarser = 2 ** np.ceil(np.log2(extent / _MOST_CELLS))
    spacing = float(max(min(_SPACING, finer), coarser))
    # Twice as large, so that nothing wraps round; and in steps, so that its kernels serve a while.
    size = fft.next_fast_len(32 * (int(extent / spacing + 2) // 16 + 1), real=True)
    cells = size // 2
    density = np.zeros((cells, cells), np.float32)
    own = _spread(y, low, np.float32(spacing), density)
    spectrum = fft.fft(fft.rfft(density, size, 1, workers=threads), size, 0, workers=threads)
    w, slopes = _kernels(size, spacing)
    products = np.empty((2, *spectrum.shape), np.complex64)
    z = _multiply(spectrum, w, slopes, products) / size**2 - own
    fields = fft.ifft(products, axis=1, overwrite_x=True, workers=threads)[:, :cells]
    force = np.empty_like(y)
    _gather(y, low, np.float32(spacing), fft.irfft(fields, size, 2, workers=threads), force)
    return force / np.float32(z)


def repulsion_in_space(y: np.ndarray, pool: Executor) -> np.ndarray:
    """Return the repulsive forces in 3-D, summed over all pairs, as a grid would be too large."""
    lanes = np.full((3, -(-len(y) // LANES) * LANES), _FAR, np.float32)
    lanes[:, : len(y)] = y.T
    force = np.empty_like(y)
    starts = range(0, len(y), _AT_ONCE)
    z = sum(pool.map(lambda at: _repel(lanes, at, force[at : at + _AT_ONCE]), starts))
    return force / np.float32(z)


@lru_cache(2)
def _kernels(size: int, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the spectrum of w, which is real, and the imaginary spectra of w² Δx and w² Δy."""
    along = (fft.fftfreq(size) * size * spacing).astype(np.float32)
    dx, dy = along[:, None], along[None, :]
    w = 1 / (1 + dx**2 + dy**2)
    power = fft.rfft2(w).real.copy()
    power[:, 1 : (size + 1) // 2] *= 2  # for the half of the spectrum that is left out
    return power, fft.rfft2(np.stack([w * w * dx, w * w * dy])).imag.copy()


@kernel
def _attract(
    starts: np.ndarray, others: np.ndarray, p: np.ndarray, y: np.ndarray, force: np.ndarray
) -> None:
    dims = y.shape[1]
    for i in range(len(y)):
        fx = fy = fz = dz = np.float32(0)
        for edge in range(starts[i], starts[i + 1]):
            j = dims * element(others, edge)
            dx, dy = y[i, 0] - element(y, j), y[i, 1] - element(y, j + 1)
            if dims == 3:
                dz = y[i, 2] - element(y, j + 2)
            pull = element(p, edge) / (np.float32(1) + dx * dx + dy * dy + dz * dz)
            fx, fy, fz = fx + pull * dx, fy + pull * dy, fz + pull * dz
        force[i, dims - 1] = fz
        force[i, 0] = fx
        force[i, 1] = fy


@kernel
def _repel(lanes: np.ndarray, first: int, force: np.ndarray) -> float:
    """Store the repulsion on the points from `first` on in `force`, and return their Σ w.

    `lanes` holds the positions of all points, as (3, points).
    """
    points = lanes.shape[1]
    z = 0.0
    for i in range(len(force)):
        x0, y0, z0 = lanes[0, first + i], lanes[1, first + i], lanes[2, first + i]
        fx = fy = fz = ws = zeros()
        for j in range(0, points, LANES):
            dx, dy, dz = (
                x0 - load(lanes, j),
                y0 - load(lanes, points + j),
                z0 - load(lanes, 2 * points + j),
            )
            w = 1.0 / (1.0 + dx * dx + dy * dy + dz * dz)
            ws, w = ws + w, w * w
            fx, fy, fz = fx + w * dx, fy + w * dy, fz + w * dz
        force[i, 0], force[i, 1], force[i, 2] = total(fx), total(fy), total(fz)
        z += total(ws) - 1
    return z


@kernel
def _spread(y: np.ndarray, low: np.ndarray, spacing: float, density: np.ndarray) -> float:
    """Add the points to `density` with bilinear weights.

    It returns the grid's estimate of Σ w_ii, which must be left out of Z.
    """
    own = 0.0
    beside, diagonal = 1 / (1 + spacing**2), 1 / (1 + 2 * spacing**2)
    for i in range(len(y)):
        u, v = (y[i, 0] - low[0]) / spacing, (y[i, 1] - low[1]) / spacing
        row, column = np.uint32(u), np.uint32(v)
        a, b = u - row, v - column
        density[row, column] += (1 - a) * (1 - b)
        density[row, column + 1] += (1 - a) * b
        density[row + 1, column] += a * (1 - b)
        density[row + 1, column + 1] += a * b
        a, b = 2 * a * (1 - a), 2 * b * (1 - b)  # chances that two shares differ on an axis
        own += (1 - a) * (1 - b) + (a + b - 2 * a * b) * beside + a * b * diagonal
    return own


@kernel
def _multiply(
    spectrum: np.ndarray, w: np.ndarray, slopes: np.ndarray, products: np.ndarray
) -> float:
    """Store the density's spectrum times each of `slopes` in `products`.

    It returns Σ_ij w_ij times the number of cells, by Parseval's theorem.
    """
    power = 0.0
    for row in range(spectrum.shape[0]):
        for column in range(spectrum.shape[1]):
            value = spectrum[row, column]
            power += w[row, column] * (value.real * value.real + value.imag * value.imag)
            for axis in range(2):
                slope = slopes[axis, row, column]
                products[axis, row, column] = complex(-value.imag * slope, value.real * slope)
    return power


@kernel
def _gather(
    y: np.ndarray, low: np.ndarray, spacing: float, fields: np.ndarray, force: np.ndarray
) -> None:
    """Interpolate the force on each point from the grid.

    It uses the same weights as `_spread`, so that a point does not push itself.
    """
    for i in range(len(y)):
        u, v = (y[i, 0] - low[0]) / spacing, (y[i, 1] - low[1]) / spacing
        row, column = np.uint32(u), np.uint32(v)
        a, b = u - row, v - column
        for axis in range(2):
            near = (1 - b) * fields[axis, row, column] + b * fields[axis, row, column + 1]
            far = (1 - b) * fields[axis, row + 1, column] + b * fields[axis, row + 1, column + 1]
            force[i, axis] = (1 - a) * near + a * far
