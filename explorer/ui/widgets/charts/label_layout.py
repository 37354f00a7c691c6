"""Choosing which points get a label, and on which side, so that no two labels touch."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Protocol

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetrics

from explorer.ui.widgets.charts.cloud_view import Camera

Placed = dict[int, tuple[float, float, int, int]]  # point → its label's box, relative to the point
NAME_PITCH = 0.85  # of the lines in a region's name, as a share of the usual
_CELL = 3  # pixels; the grain at which taken space is recorded
_GAP = 6  # between a point and its label
# Where a label may stand off from its point, nearest first: in lines across, and in lines down.
_STAND_OFFS = sorted(
    ((across, down / 2) for across in (0, 1, 2, 4, 6, 9, 12) for down in range(-20, 21)),
    key=lambda offset: offset[0] ** 2 + offset[1] ** 2,
)


class Measure(Protocol):
    def __call__(self, text: str, *, is_bold: bool) -> tuple[int, int]:
        """Return the width and height of a label."""


class _Taken:
    """An occupancy grid for labels: an integer for each row of cells, with a bit for each cell."""

    def __init__(self, height: int) -> None:
        self._lines = [0] * (height // _CELL + 3)

    def take(self, box: tuple[float, ...], only_if_free: bool = False) -> bool:
        left, top, width, height = box
        first, last = max(int(left / _CELL), 0), int((left + width) / _CELL)
        bits = (2 << last) - (1 << first)
        lines = range(
            max(int(top / _CELL), 0), min(int((top + height) / _CELL) + 1, len(self._lines))
        )
        if only_if_free and any(self._lines[at] & bits for at in lines):
            return False
        for at in lines:
            self._lines[at] |= bits
        return True


def label_measure(font: QFont) -> Measure:
    bold = QFont(font)
    bold.setBold(True)
    metrics = (QFontMetrics(font), QFontMetrics(bold))

    @lru_cache(4096)
    def measure(text: str, is_bold: bool) -> tuple[int, int]:
        return metrics[is_bold].horizontalAdvance(text) + 4, metrics[is_bold].height()

    return measure


def axis_names(view: Camera, measure: Measure) -> list[tuple[str, QRectF]]:
    """Return the text and box at each labelled end of a 3D scene's axes."""
    if view.scene.dims == 2 or not view.scene.axes:
        return []
    found = []
    for axis, ends in zip(view.scene.axes, view.axis_lines(), strict=True):
        for text, end in zip(axis.poles or ("", axis.title), ends, strict=True):
            if not text:
                continue
            size = measure(text, is_bold=False)
            corner = np.minimum(end - np.divide(size, 2), np.subtract(view.size, size)).clip(0)
            found.append((text, QRectF(corner[0], corner[1], *size)))
    return found


def label_regions(view: Camera, measure: Measure, line: int) -> dict[int, QRectF]:
    """Return boxes for regions' names, largest first, clear of each other and of lit points."""
    scene = view.scene
    if (scale := view.region_scale(line)) is None:
        return {}
    taken = _Taken(view.size[1])
    for x, y in view.on_screen(np.array(list(scene.lit), int)).tolist():
        if 0 <= x < view.size[0] and 0 <= y < view.size[1]:
            taken.take((x - line, y - line / 2, 2 * line, line))
    boxes = {}
    for region, centre in view.regions_in_sight(line).items():
        lines = scene.region_lines(scale, region)
        size = (
            max(measure(text, is_bold=True)[0] for text in lines) + 4,
            NAME_PITCH * line * len(lines) + 4,
        )
        for down in (0, -0.6, 0.6):
            corner = centre + np.multiply(size, (-0.5, down - 0.5))
            box = (*np.minimum(corner, np.subtract(view.size, size)).clip(0).tolist(), *size)
            if taken.take(box, only_if_free=True):
                boxes[region] = QRectF(*box)
                break
    return boxes


def label_view(
    view: Camera, measure: Measure, line: int, needs_all: bool, names: Iterable[QRectF] = ()
) -> Placed:
    """Return the box of each label that has room.

    Lit points come first, and may stand off. The others get a label if there is room beside them,
    or with `needs_all` anywhere near. They keep clear of the regions' `names`, and appear only once
    those are of the finest scale.
    """
    scene = view.scene
    width, height = view.size
    has_edge_axes = bool(scene.axes) and scene.dims == 2
    order = list(
        dict.fromkeys([*scene.lit, *([] if view.is_far(line) else view.worth_labelling())])
    )
    ends = [box for _text, box in axis_names(view, measure)]
    edges = [(0, height - line, width, line), (0, 0, line, height)] if has_edge_axes else []
    placed = _place_labels(
        view.on_screen(np.array(order, int)),
        view.size,
        len(order) if needs_all else len(scene.lit),
        lambda at: measure(scene.label(order[at]), is_bold=at < len(scene.lit)),
        [
            *edges,
            *[(x - 5, y - 5, 10, 10) for x, y in _corners_in(view)],
            *[(box.x(), box.y(), box.width(), box.height()) for box in (*names, *ends)],
        ],
    )
    return {order[at]: box for at, box in placed.items()}


def _corners_in(view: Camera) -> list[list[float]]:
    screen = view.on_screen(len(view.scene.keys) + np.arange(len(view.scene.corners)))
    return screen[((screen >= 0) & (screen < view.size)).all(axis=1)].tolist()


def _place_labels(
    screen: np.ndarray,
    size: tuple[int, int],
    important: int,
    measure: Callable[[int], tuple[int, int]],
    covered: Iterable[tuple[float, ...]],
) -> Placed:
    """Place labels greedily, in order, covering none of the first `important` points.

    `screen` is (points, 2) in pixels, and `measure` gives a label's width and height.
    """
    visible = np.flatnonzero(((screen >= 0) & (screen < size)).all(axis=1)).tolist()
    points = screen.tolist()
    taken = _Taken(size[1])
    placed = {}
    dots = [(x - _CELL, y - _CELL, 2 * _CELL - 1, 2 * _CELL - 1) for x, y in points]
    for box in (*covered, *(dots[at] for at in visible if at < important)):
        taken.take(box)
    for at in visible:
        (x, y) = points[at]
        (width, height) = measure(at)
        for dx, dy in _offsets(width, height, at < important):
            left, top = x + dx, y + dy
            fits = left >= 0 and top >= 0 and left + width <= size[0] and top + height <= size[1]
            if fits and taken.take((left, top, width, height), only_if_free=True):
                taken.take(dots[at])
                placed[at] = (dx, dy, width, height)
                break
    return placed


def _offsets(width: int, height: int, is_important: bool) -> Iterator[tuple[float, float]]:
    """Yield a label's offsets, nearest first. Only an important one may stand off its point."""
    for across, down in _STAND_OFFS[: None if is_important else 1]:
        gap = _GAP + across * height
        for dx in (gap, -width - gap):
            yield dx, down * (height + _CELL) - height / 2
