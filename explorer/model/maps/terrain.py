"""What lies behind a map's points: their density, and the region of each place."""

from dataclasses import dataclass

import numpy as np

from explorer.model.maps.regions import INKS, Regions

_CELLS = 320  # along each side
_MARGIN = 0.06


@dataclass(frozen=True, eq=False)
class Terrain:
    corner: np.ndarray  # (2,) the lowest x and y
    side: float
    inks: np.ndarray  # (y, x, INKS) how much of each, summing to the density, from 0 to 1


def terrain_of(positions: np.ndarray, regions: Regions) -> Terrain:
    from scipy.ndimage import gaussian_filter

    low, high = positions.min(axis=0), positions.max(axis=0)
    spacing = len(positions) ** -0.5  # about that of the points, as a share of the side
    side = float((high - low).max()) * (1 + max(2 * _MARGIN, 7 * spacing)) or 1
    corner = (low + high - side) / 2
    x, y = ((positions - corner) * (_CELLS / side)).astype(int).T
    cells = (y * _CELLS + x) * INKS + regions.inks[regions.districts]
    counts = np.bincount(cells, minlength=_CELLS**2 * INKS).astype(np.float32)
    blur = max(_CELLS * spacing / (1 + 7 * spacing), 2)
    inks = gaussian_filter(counts.reshape(_CELLS, _CELLS, INKS), (blur, blur, 0))
    density = inks.sum(axis=2, keepdims=True)
    # It levels off, so that one tight cluster does not make all others pale.
    return Terrain(corner, side, inks / (density + np.median(density[y, x])))
