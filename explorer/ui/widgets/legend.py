"""What a figure's colours and marks mean. A legend has room of its own, and covers nothing."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.results.colours import Key, LegendEntry, Ramp
from explorer.ui.widgets.figure import draw_triangle
from explorer.ui.widgets.shading import blended
from explorer.ui.widgets.theme import named

_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_GAP = 4
_RAMP_STEPS = 32


def legend_boxes(entries: Sequence[LegendEntry], font: QFont, width: float) -> list[QRectF]:
    """Return the entries' boxes, which flow like words over as many lines as they need."""
    metrics = QFontMetricsF(font)
    line = metrics.height()
    boxes: list[QRectF] = []
    for entry in entries:
        extra = _mark_width(entry, metrics)
        room = QRectF(0, 0, max(width - extra - 2, 3 * line), 0)
        text = metrics.boundingRect(room, _WRAPPED, entry.name)
        box = QRectF(0, 0, extra + text.width() + 2, max(text.height(), line))
        if boxes and boxes[-1].right() + line + box.width() <= width:
            box.moveTo(boxes[-1].right() + line, boxes[-1].top())
        elif boxes:
            box.moveTop(max(placed.bottom() for placed in boxes))
        boxes.append(box)
    return boxes


def legend_height(entries: Sequence[LegendEntry], font: QFont, width: float) -> int:
    return round(
        max((box.bottom() + _GAP for box in legend_boxes(entries, font, width)), default=0)
    )


def draw_legend(
    painter: QPainter, entries: Sequence[LegendEntry], top: float, width: float
) -> None:
    metrics = QFontMetricsF(painter.font())
    painter.save()
    painter.translate(0, top + _GAP / 2)
    for entry, box in zip(entries, legend_boxes(entries, painter.font(), width), strict=True):
        extra = _mark_width(entry, metrics)
        if isinstance(entry, Ramp):
            _draw_ramp(painter, entry, QRectF(box.right() - extra, box.top(), extra, 0), metrics)
            text = box.adjusted(0, 0, -extra, 0)
        else:
            _draw_mark(painter, entry, QRectF(box.x(), box.y(), extra - _GAP, metrics.height()))
            text = box.adjusted(extra, 0, 0, 0)
        painter.setPen(named("text"))
        painter.drawText(text, _WRAPPED | Qt.TextFlag.TextDontClip, entry.name)
    painter.restore()


class Legend(QWidget):
    """A legend on one line, to stand beside the figure that it explains."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.entries: Sequence[LegendEntry] = ()

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        self.entries = entries
        self.setAccessibleName(", ".join(entry.name for entry in entries))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        boxes = legend_boxes(self.entries, self.font(), 1e6)
        width = boxes[-1].right() + 2 if boxes else 0
        return QSize(round(width), legend_height(self.entries, self.font(), 1e6))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_legend(painter, self.entries, 0, 1e6)


def _mark_width(entry: LegendEntry, metrics: QFontMetricsF) -> float:
    line = metrics.height()
    if isinstance(entry, Ramp):
        return sum(map(metrics.horizontalAdvance, (entry.low, entry.high))) + 3 * line + 4 * _GAP
    if entry.mark == "none":
        return 0
    return line * (0.7 if entry.mark in ("dot", "ring", "box", "up", "down") else 1.3) + _GAP


def _draw_mark(painter: QPainter, key: Key, box: QRectF) -> None:
    colour = named(key.colour)
    centre = box.center()
    radius = box.height() * 0.22
    styles = {"dashes": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
    painter.setPen(QPen(colour, 1.5, styles.get(key.mark, Qt.PenStyle.SolidLine)))
    painter.setBrush(named("surface") if key.mark == "ring" else colour)
    if key.mark in ("dot", "ring"):
        painter.drawEllipse(centre, radius, radius)
    elif key.mark == "word":
        painter.save()
        bold = painter.font()
        bold.setBold(True)
        painter.setFont(bold)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "Aa")
        painter.restore()
    elif key.mark in ("up", "down"):
        draw_triangle(painter, centre, 1.1 * radius, 1 if key.mark == "up" else -1, colour)
    elif key.mark == "box":
        painter.drawRect(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius))
    elif key.mark != "none":
        end = QPointF(box.right(), centre.y())
        painter.drawLine(QLineF(QPointF(box.left(), centre.y()), end))
        if key.mark == "arrow":
            barbs = [end + QPointF(-1.5 * radius, side * radius) for side in (-1, 1)]
            painter.drawPolyline([barbs[0], end, barbs[1]])


def _draw_ramp(painter: QPainter, ramp: Ramp, box: QRectF, metrics: QFontMetricsF) -> None:
    line = metrics.height()
    baseline = box.top() + metrics.ascent()
    left = box.left() + 2 * _GAP
    start = left + metrics.horizontalAdvance(ramp.low) + _GAP
    bar = QRectF(start, box.top() + line / 4, 3 * line, line / 2)
    shades = blended(tuple(named(colour).name() for colour in ramp.colours), _RAMP_STEPS)
    for at, shade in enumerate(shades):
        painter.fillRect(bar.adjusted(bar.width() * at / _RAMP_STEPS, 0, 0, 0), QColor(shade))
    painter.setPen(named("border"))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar)
    painter.setPen(named("muted"))
    painter.drawText(QPointF(left, baseline), ramp.low)
    painter.drawText(QPointF(bar.right() + _GAP, baseline), ramp.high)
