"""Choosing which points get a label, and on which side, so that no two labels touch."""

from collections.abc import Callable, Sequence

import numpy as np

_CELL = 3  # pixels; the grain at which taken space is recorded
_GAP = 6  # between a point and its label
_MOST_TRIED = 450


def place_labels(
    screen: np.ndarray,
    size: tuple[int, int],
    first: Sequence[int],
    measure: Callable[[int], tuple[int, int]],
) -> dict[int, tuple[float, float, int, int]]:
    """Point index → its label's box, relative to the point.

    The points in `first` are served first, and then the rest in order of index. `screen` is
    (points, 2) in pixels, and `measure` gives a label's width and height.
    """
    visible = np.flatnonzero(((screen >= 0) & (screen < size)).all(axis=1))
    taken = np.zeros((size[0] // _CELL + 2, size[1] // _CELL + 2), bool)
    first = [
        index for index in first if (screen[index] >= 0).all() and (screen[index] < size).all()
    ]
    for x, y in (screen[first] // _CELL).astype(int):
        taken[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2] = True
    placed = {}
    for rank, index in enumerate(dict.fromkeys([*first, *_spread_out(screen, visible, size)])):
        (x, y), (width, height) = screen[index].tolist(), measure(index)
        offsets = _offsets(width, height)
        for dx, dy in offsets if rank < len(first) else offsets[:2]:
            left, top = x + dx, y + dy
            if left < 0 or top < 0 or left + width > size[0] or top + height > size[1]:
                continue
            box = taken[
                int(left / _CELL) : int((left + width) / _CELL) + 1,
                int(top / _CELL) : int((top + height) / _CELL) + 1,
            ]
            if not box.any():
                box[:] = True
                column, line = int(x / _CELL), int(y / _CELL)
                taken[max(column - 1, 0) : column + 2, max(line - 1, 0) : line + 2] = True
                placed[index] = (dx, dy, width, height)
                break
    return placed


def _offsets(width: int, height: int) -> list[tuple[float, float]]:
    """Beside the point if possible; a label that matters may also stand off above or below."""
    sides = (float(_GAP), float(-width - _GAP))
    beside = [(dx, -height / 2) for dx in sides]
    return beside + [
        (dx, -height / 2 + direction * step * (height + _CELL))
        for step in (1, 2, 3, 4)
        for dx in sides
        for direction in (-1, 1)
    ]


def _spread_out(screen: np.ndarray, visible: np.ndarray, size: tuple[int, int]) -> list[int]:
    """Of a crowd, only the first point in each patch of the screen is worth trying."""
    if len(visible) <= _MOST_TRIED:
        return visible.tolist()
    patch = max((size[0] * size[1] / _MOST_TRIED / 3) ** 0.5, 1)
    x, y = (screen[visible] // (3 * patch, patch)).astype(int).T
    patches = x * (y.max() + 1) + y
    winners = np.full(patches.max() + 1, len(screen))
    np.minimum.at(winners, patches, visible)
    return np.sort(winners[winners < len(screen)]).tolist()
