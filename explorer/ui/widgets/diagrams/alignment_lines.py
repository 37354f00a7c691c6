"""Two sentences, one above the other, joined by the weights of attention."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)

from explorer.model.analyses.trace.figures import AttentionLinks
from explorer.model.base.language import _
from explorer.model.results.colours import Key
from explorer.model.results.figures import Grid
from explorer.ui.widgets.charts.heat_drawing import HeatDrawing
from explorer.ui.widgets.figure import (
    LARGEST_ZOOM,
    SMALLEST_ZOOM,
    Diagram,
    Figure,
    Rows,
    write_centred,
    zoom_to_fit,
)
from explorer.ui.widgets.theme import colours, named, translucent

_FAINTEST = 0.03
_LINES = 4.4  # of text, in its height


@dataclass(frozen=True, eq=False)
class AlignmentDrawing(Diagram):
    """The keys above and the queries below, with a curve for each weight."""

    part: AttentionLinks

    def needs(self, font: QFont, width: float) -> QSizeF:
        widest = max(_widths(row, font).sum() for row in (self.part.keys, self.part.queries))
        return QSizeF(max(widest, 1), _LINES * QFontMetricsF(font).height())

    def rows(self) -> Rows:
        return HeatDrawing(Grid(self.part.alpha, self.part.queries, self.part.keys)).rows()

    def legend(self) -> list[Key]:
        return [
            Key(_("this step; the thicker, the more weight"), "accent", "line"),
            Key(_("other steps"), "point", "line"),
        ]

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        line = QFontMetricsF(font).height()
        above, below = (
            _centres(row, font, size.width()) for row in (self.part.keys, self.part.queries)
        )
        top, bottom = 1.2 * line, size.height() - 1.2 * line
        painter.setBrush(Qt.BrushStyle.NoBrush)
        pairs = np.argwhere(self.part.alpha > _FAINTEST).tolist()
        for i, j in sorted(pairs, key=lambda pair: pair[0] == self.part.step):
            weight = float(self.part.alpha[i, j])
            is_current = i == self.part.step
            colour = colours().accent if is_current else colours().point
            strength = 0.25 + 0.75 * weight if is_current else 0.6 * weight
            width = (1 + (4 if is_current else 1.5) * weight) * line / 16
            painter.setPen(QPen(translucent(colour, strength), width))
            path = QPainterPath(QPointF(above[j], top))
            middle = (top + bottom) / 2
            path.cubicTo(above[j], middle, below[i], middle, below[i], bottom)
            painter.drawPath(path)
        for token, x in zip(self.part.keys, above, strict=True):
            write_centred(painter, QPointF(x, line * 0.55), token, named("text"))
        for at, (token, x) in enumerate(zip(self.part.queries, below, strict=True)):
            ink = named("accent" if at == self.part.step else "text")
            write_centred(painter, QPointF(x, size.height() - line * 0.55), token, ink)


class AlignmentLines(Figure):
    """Attention weights as lines. Sentences that do not fit scroll with the current step."""

    source_picked = Signal(int)
    target_picked = Signal(int)
    part: AttentionLinks | None = None

    def show_part(self, part: AttentionLinks | None) -> None:
        self.part = part
        self.update()

    def drawing(self) -> AlignmentDrawing | None:
        return AlignmentDrawing(self.part) if self.part else None

    def minimumSizeHint(self) -> QSize:
        return QSize(100, round(SMALLEST_ZOOM * _LINES * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.part:
            zoom, size, shift = self._placement(self.part)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(zoom, zoom)
                painter.translate(-shift, 0)
                AlignmentDrawing(self.part).draw(painter, size)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if shown := self.part:
            zoom, size, shift = self._placement(shown)
            is_target = event.position().y() > self.height() / 2
            centres = _centres(
                shown.queries if is_target else shown.keys, self.font(), size.width()
            )
            nearest = int(np.abs(centres - shift - event.position().x() / zoom).argmin())
            (self.target_picked if is_target else self.source_picked).emit(nearest)

    def _placement(self, shown: AttentionLinks) -> tuple[float, QSizeF, float]:
        """Return the zoom, the size to draw at, and how far that is scrolled to the left."""
        room = QSizeF(self.size())
        needed = AlignmentDrawing(shown).needs(self.font(), room.width())
        zoom = min(max(zoom_to_fit(needed, room), SMALLEST_ZOOM), LARGEST_ZOOM)
        size = (room / zoom).expandedTo(needed)
        seen = room.width() / zoom
        current = _centres(shown.queries, self.font(), size.width())[shown.step]
        return zoom, size, min(max(current - seen / 2, 0), size.width() - seen)


def _widths(tokens: Sequence[str], font: QFont) -> np.ndarray:
    return np.array(list(map(QFontMetricsF(font).horizontalAdvance, tokens))) + 6


def _centres(tokens: Sequence[str], font: QFont, width: float) -> np.ndarray:
    widths = _widths(tokens, font)
    return (widths.cumsum() - widths / 2) * width / max(widths.sum(), 1)
