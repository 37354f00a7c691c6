"""The loops that draw a very large map, or one in space. `raster.py` calls them."""

import numpy as np

from explorer.model.compute.simd import kernel
from explorer.model.maps.colouring import DENSEST, NONE


@kernel
def gather(positions: np.ndarray, view: np.ndarray, first: np.ndarray, hits: np.ndarray) -> int:
    """Record each pixel's first point and number of points, and return how many are visible."""
    (height, width) = first.shape
    visible = 0
    for index in range(len(positions) - 1, -1, -1):
        x, y = positions[index, 0] * view[0] + view[2], positions[index, 1] * view[1] + view[3]
        if 0 <= x < width and 0 <= y < height:
            row = np.uint32(y)
            column = np.uint32(x)
            first[row, column] = index
            hits[row, column] = min(hits[row, column] + 1, DENSEST)
            visible += 1
    return visible


@kernel
def paint(
    first: np.ndarray, hits: np.ndarray, levels: np.ndarray, inks: np.ndarray, pixels: np.ndarray
) -> None:
    """Draw each point as 2×2 pixels.

    Where points overlap, the first gives the colour, and their number gives its opacity.
    """
    for y in range(1, first.shape[0]):
        for x in range(1, first.shape[1]):
            count = np.intp(hits[y, x] + hits[y - 1, x] + hits[y, x - 1] + hits[y - 1, x - 1])
            if count:
                top = min(first[y, x], first[y - 1, x], first[y, x - 1], first[y - 1, x - 1])
                pixels[y, x] = inks[levels[top], min(count, np.intp(DENSEST))]


@kernel
def paint_in_depth(
    positions: np.ndarray,
    view: np.ndarray,
    shades: np.ndarray,
    levels: np.ndarray,
    inks: np.ndarray,
    front: np.ndarray,
    pixels: np.ndarray,
) -> None:
    """Draw points in 3-D. The nearest is on top, but a grey one never hides a coloured one."""
    (height, width) = pixels.shape
    for index in range(len(positions)):
        x, y = positions[index, 0] * view[0] + view[2], positions[index, 1] * view[1] + view[3]
        if 0 <= x < width - 1 and 0 <= y < height - 1:
            rank = np.uint8(shades[index] + (DENSEST + 1) * (levels[index] != NONE))
            for row in range(np.intp(y), np.intp(y) + 2):
                for column in range(np.intp(x), np.intp(x) + 2):
                    if rank >= front[row, column]:
                        front[row, column] = rank
                        pixels[row, column] = inks[levels[index], shades[index]]
