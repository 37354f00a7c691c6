"""A million points as an image, fast enough to follow the mouse."""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.simd import kernel

NOTHING = np.iinfo(np.int32).max
_DENSEST = 31


class Raster(NamedTuple):
    pixels: np.ndarray  # (height, width) premultiplied ARGB
    first: np.ndarray  # (height, width) the lowest index of a point there, or NOTHING
    visible: int


@kernel
def _gather(positions: np.ndarray, view: np.ndarray, first: np.ndarray, hits: np.ndarray) -> int:
    (height, width) = first.shape
    visible = 0
    for index in range(len(positions) - 1, -1, -1):
        x, y = positions[index, 0] * view[0] + view[2], positions[index, 1] * view[1] + view[3]
        if 0 <= x < width and 0 <= y < height:
            row = np.uint32(y)
            column = np.uint32(x)
            first[row, column] = index
            hits[row, column] = min(hits[row, column] + 1, _DENSEST)
            visible += 1
    return visible


@kernel
def _paint(
    first: np.ndarray, hits: np.ndarray, levels: np.ndarray, inks: np.ndarray, pixels: np.ndarray
) -> None:
    """Each point covers two pixels by two. The first point gives the colour, and all the depth."""
    for y in range(1, first.shape[0]):
        for x in range(1, first.shape[1]):
            count = np.intp(hits[y, x] + hits[y - 1, x] + hits[y, x - 1] + hits[y - 1, x - 1])
            if count:
                top = min(first[y, x], first[y - 1, x], first[y, x - 1], first[y - 1, x - 1])
                pixels[y, x] = inks[levels[top], min(count, np.intp(_DENSEST))]


def inks_for(colours: np.ndarray) -> np.ndarray:
    """(levels, depths) from (levels, 4) red, green, blue and opacity, each from 0 to 255."""
    opacity = colours[:, 3, None] / 255 * (1 - 0.25 * 0.7 ** np.arange(-1, _DENSEST))
    red, green, blue = ((colours[:, at, None] * opacity).astype(np.uint32) for at in range(3))
    return (255 * opacity).astype(np.uint32) << 24 | red << 16 | green << 8 | blue


def rasterise(
    positions: np.ndarray,
    view: np.ndarray,
    size: tuple[int, int],
    levels: np.ndarray,
    inks: np.ndarray,
) -> Raster:
    """`view` holds the scales of x and y, and then their offsets, in pixels."""
    assert len(levels) == len(positions) and len(inks) == 256  # the kernels check no bounds
    first = np.full(size[::-1], NOTHING, np.int32)
    hits = np.zeros(size[::-1], np.uint8)
    visible = _gather(np.require(positions, np.float64, ["C", "W"]), view, first, hits)
    pixels = np.zeros(size[::-1], np.uint32)
    _paint(first, hits, levels, inks, pixels)
    return Raster(pixels, first, visible)


def compile_kernels() -> None:
    rasterise(
        np.zeros((1, 2)), np.ones(4), (2, 2), np.zeros(1, np.uint8), inks_for(np.zeros((256, 4)))
    )
