"""Choosing which points get a label, and on which side, so that no two labels touch."""

from collections.abc import Callable, Iterable

import numpy as np

_CELL = 3  # pixels; the grain at which taken space is recorded
_GAP = 6  # between a point and its label


class _Taken:
    """An integer for each line of cells, with a bit for each cell."""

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


def place_labels(
    screen: np.ndarray,
    size: tuple[int, int],
    important: int,
    measure: Callable[[int], tuple[int, int]],
    covered: Iterable[tuple[float, ...]],
) -> dict[int, tuple[float, float, int, int]]:
    """Point → its label's box, relative to the point. Points are served in order.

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


def _offsets(width: int, height: int, is_important: bool) -> list[tuple[float, float]]:
    """Beside the point if possible; a label that matters may also stand off above or below."""
    sides = (float(_GAP), float(-width - _GAP))
    return [(dx, -height / 2) for dx in sides] + [
        (dx, -height / 2 + direction * step * (height + _CELL))
        for step in (1, 2, 3, 4) * is_important
        for dx in sides
        for direction in (-1, 1)
    ]
