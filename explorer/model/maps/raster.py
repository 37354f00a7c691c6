"""A million points as an image, fast enough to follow the mouse."""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.simd import kernel
from explorer.model.maps.colouring import NONE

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


@kernel
def _paint_in_depth(
    positions: np.ndarray,
    view: np.ndarray,
    shades: np.ndarray,
    levels: np.ndarray,
    inks: np.ndarray,
    front: np.ndarray,
    pixels: np.ndarray,
) -> None:
    """The nearest point gives the colour, but a grey one hides none that is coloured."""
    (height, width) = pixels.shape
    for index in range(len(positions)):
        x, y = positions[index, 0] * view[0] + view[2], positions[index, 1] * view[1] + view[3]
        if 0 <= x < width - 1 and 0 <= y < height - 1:
            rank = np.uint8(shades[index] + (_DENSEST + 1) * (levels[index] != NONE))
            for row in range(np.intp(y), np.intp(y) + 2):
                for column in range(np.intp(x), np.intp(x) + 2):
                    if rank >= front[row, column]:
                        front[row, column] = rank
                        pixels[row, column] = inks[levels[index], shades[index]]


def _inks(colours: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """(levels, shades), as is the opacity."""
    red, green, blue = ((colours[:, at, None] * opacity).astype(np.uint32) for at in range(3))
    return (255 * opacity).astype(np.uint32) << 24 | red << 16 | green << 8 | blue


def rasterise(
    positions: np.ndarray,
    view: np.ndarray,
    size: tuple[int, int],
    levels: np.ndarray,
    colours: np.ndarray,
    nearness: np.ndarray | None = None,
) -> Raster:
    """`view` holds the scales of x and y, and then their offsets, in pixels.

    `colours` is (256, 4) red, green, blue and opacity, from 0 to 255. Points in space have a
    `nearness` to the viewer, from 0 to 1.
    """
    assert len(levels) == len(positions) and len(colours) == 256  # the kernels check no bounds
    positions = np.require(positions, np.float64, ["C", "W"])
    first = np.full(size[::-1], NOTHING, np.int32)
    hits = np.zeros(size[::-1], np.uint8)
    visible = _gather(positions, view, first, hits)
    pixels = np.zeros(size[::-1], np.uint32)
    opacity = colours[:, 3, None] / 255
    if nearness is None:
        inks = _inks(colours, opacity * (1 - 0.25 * 0.7 ** np.arange(-1, _DENSEST)))
        _paint(first, hits, levels, inks, pixels)
    else:
        inks = _inks(colours, (opacity * np.linspace(0.1, 1.9, _DENSEST + 1)).clip(max=1))
        shades = (nearness.clip(0, 1) * _DENSEST).astype(np.uint8)
        _paint_in_depth(positions, view, shades, levels, inks, np.zeros_like(hits), pixels)
    return Raster(pixels, first, visible)


def compile_kernels() -> None:
    point = (np.zeros((1, 2)), np.ones(4), (2, 2), np.zeros(1, np.uint8), np.zeros((256, 4)))
    rasterise(*point)
    rasterise(*point, np.zeros(1))
