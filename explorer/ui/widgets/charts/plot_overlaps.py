"""Lines that coincide share their stretch as stripes, and dots that coincide share one disc.

Nothing is moved. The lines only take turns at being on top, so any number of them can be seen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.ui.widgets.theme import named

# All are in pixels.
_NEAR = 1.5  # between two lines, of which one then hides most of the other
_SHORTEST = 12  # of a shared stretch; lines that only cross hide nothing
_STRIPE = 8
_WIDTH = 3.5
_SHARED_DOT = 11


class PlacedLine(NamedTuple):
    """A solid line in pixels. A point that is not finite breaks it."""

    x: np.ndarray
    y: np.ndarray
    colour: str
    dot_size: float  # 0 for a line without dots


class _Dot(NamedTuple):
    centre: QPointF
    size: float
    colours: list[str]


@dataclass(frozen=True)
class Overlaps:
    """What must be painted over a plot's lines, so that none hides another."""

    stripes: list[tuple[str, list[QPointF]]]
    dots: list[_Dot]
    area: QRectF

    @classmethod
    def among(cls, lines: Sequence[PlacedLine], area: QRectF) -> "Overlaps":
        lines = [line for line in lines if len(line.x)]
        if len(lines) < 2:
            return cls([], [], area)
        return cls(list(_stripes(lines, area)), list(_dots(lines, area)), area)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self.area)
        for colour, points in self.stripes:
            pen = QPen(named(colour), _WIDTH, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.drawPolyline(points)
        painter.restore()  # a disc at the edge needs all its sectors
        painter.setPen(Qt.PenStyle.NoPen)
        for centre, size, colours in self.dots:
            box = QRectF(centre.x() - size / 2, centre.y() - size / 2, size, size)
            angle = 360 * 16 // len(colours)  # Qt counts sixteenths of a degree
            for at, colour in enumerate(colours):
                painter.setBrush(named(colour))
                painter.drawPie(box, 90 * 16 + at * angle, angle)


def _stripes(lines: Sequence[PlacedLine], area: QRectF) -> Iterator[tuple[str, list[QPointF]]]:
    """Yield the pieces of each line in which it has its turn among those that run with it."""
    # With every corner among the columns, each segment is an exact piece of each line.
    x = np.concatenate([np.arange(area.left(), area.right()), *(line.x for line in lines)])
    x = np.unique(x[(area.left() <= x) & (x <= area.right())])
    y = np.array([_heights(line, x) for line in lines])  # (lines, columns)
    lengths = np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))  # (lines, segments)
    travelled = lengths.cumsum(axis=1)
    for own, line in enumerate(lines):
        gaps = np.abs(y - y[own])
        # distance = vertical gap × cos(slope), and cos(slope) = Δx / length
        is_near = np.maximum(gaps[:, 1:], gaps[:, :-1]) * np.diff(x) <= _NEAR * lengths[own]
        sharing = is_near.sum(axis=0)
        # All who share a stretch measure along the first of them, so that their turns agree.
        along = travelled[is_near.argmax(axis=0), np.arange(len(sharing))]
        has_turn = along // _STRIPE % np.maximum(sharing, 1) == is_near[:own].sum(axis=0)
        for start, end in _runs(sharing > 1):
            if lengths[own, start:end].sum() >= _SHORTEST:
                for first, last in _runs(has_turn[start:end]):
                    piece = slice(start + first, start + last + 1)
                    yield line.colour, list(map(QPointF, x[piece].tolist(), y[own, piece].tolist()))


def _heights(line: PlacedLine, x: np.ndarray) -> np.ndarray:
    """Return the line's y in each column, or NaN where it is absent."""
    order = np.flatnonzero(np.isfinite(line.x))
    order = order[np.argsort(line.x[order], kind="stable")]
    if not len(order):
        return np.full(len(x), np.nan)
    y = np.where(np.isfinite(line.y), line.y, np.nan)
    return np.interp(x, line.x[order], y[order], left=np.nan, right=np.nan)


def _runs(is_set: np.ndarray) -> list[list[int]]:
    """Return the start and the end of each run of True."""
    return np.flatnonzero(np.diff(is_set, prepend=False, append=False)).reshape(-1, 2).tolist()


def _dots(lines: Sequence[PlacedLine], area: QRectF) -> Iterator[_Dot]:
    """Yield every dot, as a stripe may have covered it. Those in one place make a single disc."""
    dotted = [line for line in lines if line.dot_size]
    if not dotted:
        return
    owners = np.concatenate([np.full(len(line.x), at) for at, line in enumerate(dotted)])
    x = np.concatenate([line.x for line in dotted])
    y = np.concatenate([line.y for line in dotted])
    is_left = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
    for at in range(len(x)):
        if is_left[at]:
            is_here = is_left & (owners != owners[at])
            is_here &= np.hypot(x - x[at], y - y[at]) <= 2 * _NEAR
            is_here[at] = True
            is_left &= ~is_here
            here = [dotted[owner] for owner in np.unique(owners[is_here])]
            size = _SHARED_DOT if len(here) > 1 else here[0].dot_size
            yield _Dot(QPointF(x[at], y[at]), size, [line.colour for line in here])
