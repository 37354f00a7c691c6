"""Rows of boxes joined by arrows. Each row opens up the lit box of the row above."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from explorer.model.base.language import _
from explorer.model.results.colours import Key
from explorer.model.results.flow import FlowBox, FlowChart
from explorer.ui.widgets.figure import (
    Diagram,
    Figure,
    Rows,
    draw_arrow_head,
    write_centred,
    zoom_to_fit,
)
from explorer.ui.widgets.theme import colours, named, translucent

# In lines of text
_BOX = 2.5
_BETWEEN_ROWS = 0.9
_ARROW = 0.7


@dataclass(frozen=True, eq=False)
class FlowDrawing(Diagram):
    """A flow chart's boxes and arrows."""

    chart: FlowChart

    def needs(self, font: QFont, width: float) -> QSizeF:
        line = QFontMetricsF(font).height()
        widest = max(sum(_widths(row, font)) + _ARROW * line * len(row) for row in self.chart.lines)
        return QSizeF(widest, _height(len(self.chart.lines)) * line)

    def rows(self) -> Rows:
        return [
            [_("Stage"), _("Value")],
            *((box.title, box.note) for row in self.chart.lines for box in row),
        ]

    def legend(self) -> Sequence[Key]:
        return self.chart.keys

    def places(self, font: QFont, size: QSizeF) -> list[list[QRectF]]:
        line = QFontMetricsF(font).height()
        found = []
        for at, boxes in enumerate(self.chart.lines):
            widths = _widths(boxes, font)
            spare = (size.width() - 2 - sum(widths)) / max(len(boxes) - 1, 1)
            gap = min(spare, max(spare * 0.4, _ARROW * line))
            more = (size.width() - 2 - sum(widths) - gap * (len(boxes) - 1)) / len(boxes)
            left = 1.0
            row = []
            for width in widths:
                row.append(
                    QRectF(left, 1 + at * (_BOX + _BETWEEN_ROWS) * line, width + more, _BOX * line)
                )
                left += width + more + gap
            found.append(row)
        return found

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        line = QFontMetricsF(painter.font()).height()
        places = self.places(painter.font(), size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colours().accent, 0.13))
        for boxes, (above, below) in zip(self.chart.lines, pairwise(places), strict=False):
            for opened in (place for box, place in zip(boxes, above, strict=True) if box.is_open):
                corners = [opened.bottomLeft(), opened.bottomRight()]
                painter.drawPolygon(QPolygonF([*corners, below[-1].topRight(), below[0].topLeft()]))
        for boxes, row in zip(self.chart.lines, places, strict=True):
            for one, other in pairwise(row):
                arrow = QLineF(one.right(), one.center().y(), other.left(), one.center().y())
                painter.setPen(QPen(named("point"), line / 14))
                painter.drawLine(arrow)
                draw_arrow_head(painter, arrow, named("point"), line / 3.3)
            for box, place in zip(boxes, row, strict=True):
                _draw_box(painter, box, place, line)


class Flow(Figure):
    picked = Signal(object)  # a box's key

    def __init__(self, name: str, rows: int) -> None:
        super().__init__(name)
        self._rows = rows
        self._boxes: FlowDrawing | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(200, round(_height(self._rows) * self.fontMetrics().height()) + 1)

    def show_part(self, chart: FlowChart | None) -> None:
        self._boxes = FlowDrawing(chart) if chart else None
        self.update()

    def drawing(self) -> FlowDrawing | None:
        return self._boxes

    def places(self) -> dict[object, QRectF]:
        """Return where each box is on the screen, by its key."""
        if (boxes := self._boxes) is None:
            return {}
        size = QSizeF(self.size())
        zoom = min(zoom_to_fit(boxes.needs(self.font(), size.width()), size), 1)
        rows = zip(boxes.chart.lines, boxes.places(self.font(), size / zoom), strict=True)
        pairs = (pair for row in rows for pair in zip(*row, strict=True))
        return {
            box.key: QRectF(place.topLeft() * zoom, place.size() * zoom) for box, place in pairs
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for key, place in self.places().items():
            if place.contains(event.position()):
                self.picked.emit(key)


def _height(rows: int) -> float:
    return rows * _BOX + (rows - 1) * _BETWEEN_ROWS + 0.2


def _widths(boxes: Sequence[FlowBox], font: QFont) -> list[float]:
    metrics = QFontMetricsF(font)
    widths = (max(map(metrics.horizontalAdvance, (box.title, box.note))) for box in boxes)
    return [max(width + 8, 1.5 * metrics.height()) for width in widths]


def _draw_box(painter: QPainter, box: FlowBox, place: QRectF, line: float) -> None:
    is_marked = box.is_lit or box.is_open
    painter.setPen(QPen(named("accent"), 2 if box.is_lit else 1) if is_marked else named("point"))
    painter.setBrush(named("accent_soft" if is_marked else "surface"))
    painter.drawRoundedRect(place, 5, 5)
    shift = QPointF(0, 0.52 * line if box.note else 0)
    write_centred(painter, place.center() - shift, box.title, named("text"))
    write_centred(painter, place.center() + shift, box.note, named(box.ink))
