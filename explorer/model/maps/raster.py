"""Many points as an image, fast enough to follow the mouse.

Kernels draw a million points several times as fast as numpy, but take seconds to compile. A flat
map of an ordinary vocabulary is therefore drawn with numpy, and appears at once on a first start.
"""

from typing import NamedTuple

import numpy as np

from explorer.model.maps.colouring import DENSEST

NOTHING = np.iinfo(np.int32).max
MOST_FOR_NUMPY = 50_000  # points


class Raster(NamedTuple):
    pixels: np.ndarray  # (height, width) premultiplied ARGB
    first: np.ndarray  # (height, width) the lowest index of a point there, or NOTHING
    visible: int


def needs_kernels(points: int, dims: int) -> bool:
    return points > MOST_FOR_NUMPY or dims > 2


def _inks(colours: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """Return premultiplied ARGB colours, with the (levels, shades) shape of `opacity`."""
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
    """Return an image of the points, with the index of the first point at each pixel.

    `view` holds the scales of x and y, and then their offsets, in pixels. `colours` is (256, 4):
    red, green, blue and opacity, from 0 to 255. Points in 3-D have a `nearness` to the viewer, from
    0 to 1.
    """
    assert len(levels) == len(positions) and len(colours) == 256  # the kernels check no bounds
    opacity = colours[:, 3, None] / 255
    if nearness is None:
        inks = _inks(colours, opacity * (1 - 0.25 * 0.7 ** np.arange(-1, DENSEST)))
    else:
        inks = _inks(colours, (opacity * np.linspace(0.1, 1.9, DENSEST + 1)).clip(max=1))
    if needs_kernels(len(positions), 2 if nearness is None else 3):
        return _with_kernels(positions, view, size, levels, inks, nearness)
    return _with_numpy(positions, view, size, levels, inks)


def _with_numpy(
    positions: np.ndarray,
    view: np.ndarray,
    size: tuple[int, int],
    levels: np.ndarray,
    inks: np.ndarray,
) -> Raster:
    """Draw each point as 2×2 pixels.

    Where points overlap, the first gives the colour, and their number gives its opacity.
    """
    width, height = size
    x, y = (positions[:, at] * view[at] + view[2 + at] for at in range(2))
    indices = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height)).astype(np.int32)
    x, y = x[indices].astype(np.intp), y[indices].astype(np.intp)
    first = np.full(height * width, NOTHING, np.int32)
    np.minimum.at(first, y * width + x, indices)
    stride = width + 1  # a margin takes what falls over the right and bottom edges
    covered = (y * stride + x + np.array([[0], [1], [stride], [stride + 1]])).ravel()
    top = np.full((height + 1) * stride, NOTHING, np.int32)
    np.minimum.at(top, covered, np.tile(indices, 4))
    depth = np.bincount(covered)[covered].clip(max=DENSEST)
    pixels = np.zeros(len(top), np.uint32)
    pixels[covered] = inks[levels[top[covered]], depth]
    pixels = pixels.reshape(height + 1, stride)[:height, :width].copy()
    return Raster(pixels, first.reshape(height, width), len(indices))


def _with_kernels(
    positions: np.ndarray,
    view: np.ndarray,
    size: tuple[int, int],
    levels: np.ndarray,
    inks: np.ndarray,
    nearness: np.ndarray | None,
) -> Raster:
    from explorer.model.maps.raster_kernels import gather, paint, paint_in_depth  # brings numba

    positions = np.require(positions, np.float64, ["C", "W"])
    first = np.full(size[::-1], NOTHING, np.int32)
    hits = np.zeros(size[::-1], np.uint8)
    visible = gather(positions, view, first, hits)
    pixels = np.zeros(size[::-1], np.uint32)
    if nearness is None:
        paint(first, hits, levels, inks, pixels)
    else:
        shades = (nearness.clip(0, 1) * DENSEST).astype(np.uint8)
        paint_in_depth(positions, view, shades, levels, inks, np.zeros_like(hits), pixels)
    return Raster(pixels, first, visible)


def compile_kernels() -> None:
    inks = np.zeros((256, DENSEST + 1), np.uint32)
    for nearness in (None, np.zeros(1)):
        _with_kernels(np.zeros((1, 2)), np.ones(4), (2, 2), np.zeros(1, np.uint8), inks, nearness)
