"""Rotary positions as dials: a pair of units of a query and of a key, before and after turning."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen, QPolygonF

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.results.colours import Key
from explorer.model.results.flow import Rotations
from explorer.ui.widgets.diagrams.flow.ink import lettering, tint, write
from explorer.ui.widgets.figure import Diagram, Figure, Rows, draw_arrow_head, zoom_to_fit
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import named

_COLOURS = ("purple", "green")  # of the query and the key
_LENGTHS = (1, 0.72)  # of their arrows, in radii. Only the directions are to scale.
_LEAST_DIAL = 4.6  # in lines of text
_TEXT_LINES = 1.9  # around a dial


@dataclass(frozen=True, eq=False)
class RotationsDrawing(Diagram):
    """Dials, from a pair that turns fast to one that turns slowly."""

    part: Rotations

    def needs(self, font: QFont, width: float) -> QSizeF:
        line = QFontMetricsF(font).height()
        rows = 1 if width >= len(self.part.pairs) * _LEAST_DIAL * line else 2
        least = -(-len(self.part.pairs) // rows) * _LEAST_DIAL * line
        legend = legend_height(self._keys(), lettering(font, is_small=True), max(width, least))
        return QSizeF(least, rows * (_LEAST_DIAL / 2 + _TEXT_LINES) * line + legend)

    def height_for(self, font: QFont, width: float) -> float:
        return self.needs(font, width).height() + width / (1.5 * len(self.part.pairs))

    def rows(self) -> Rows:
        yield [_("Name"), "m", "x_m", "x_{m+d/2}", "φ", "x′_m", "x′_{m+d/2}"]
        part = self.part
        for row, column in np.ndindex(part.angles.shape):
            before, after = part.before[row, column], part.after[row, column]
            numbers = [before.real, before.imag, part.angles[row, column], after.real, after.imag]
            yield [part.names[row], part.pairs[column], *numbers]

    def boxes(self, font: QFont, size: QSizeF) -> list[QRectF]:
        """Return each dial's box, in one row or in two, whichever makes the dials larger."""
        line = QFontMetricsF(font).height()
        count, text = len(self.part.pairs), _TEXT_LINES * line
        small = lettering(font, is_small=True)
        room = size.height() - legend_height(self._keys(), small, size.width())

        def arranged(rows: int) -> tuple[float, int, int]:
            columns = -(-count // rows)
            return min(size.width() / columns, room / rows - text), rows, columns

        diameter, rows, columns = arranged(2)
        if size.width() >= count * _LEAST_DIAL * line:
            diameter, rows, columns = max(arranged(1), arranged(2))
        width, height = size.width() / columns, diameter + text
        top = (room - rows * height) / 2
        places = (divmod(at, columns) for at in range(count))
        return [QRectF(column * width, top + row * height, width, height) for row, column in places]

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        boxes = self.boxes(font, size)
        for at, box in enumerate(boxes):
            self._draw_dial(painter, box, at, QFontMetricsF(font).height())
        painter.save()
        painter.setFont(lettering(font, is_small=True))
        draw_legend(painter, self._keys(), boxes[-1].bottom(), size.width())
        painter.restore()

    def _keys(self) -> list[Key]:
        """Return the legend, which is part of the picture since that is drawn inside the flow."""
        named_keys = zip(self.part.names, _COLOURS, strict=True)
        keys = [Key(name, colour, "arrow") for name, colour in named_keys]
        return [*keys, Key(_("direction before turning"), "muted", "dashes")]

    def _draw_dial(self, painter: QPainter, box: QRectF, at: int, line: float) -> None:
        part = self.part
        is_chosen = part.pairs[at] == part.chosen
        title = QRectF(box.left(), box.top(), box.width(), line)
        write(painter, title, f"m = {part.pairs[at]}", "text", is_small=True, is_bold=is_chosen)
        face = box.adjusted(0, line, 0, (1 - _TEXT_LINES) * line)
        radius = min(face.width(), face.height()) / 2 - 3
        painter.setPen(QPen(named("accent"), 1.5) if is_chosen else QPen(named("border")))
        painter.setBrush(named("window"))
        painter.drawEllipse(face.center(), radius, radius)
        for row, (colour, length) in enumerate(zip(_COLOURS, _LENGTHS, strict=True)):
            start, angle = cmath.phase(part.before[row, at]), float(part.angles[row, at])
            _draw_turn(painter, face.center(), length * radius, start, angle, colour)
        angles = zip("qk", part.angles[:, at], strict=True)
        turned = "  ".join(
            f"{name} +{fixed(angle, 2 if angle < 10 else 1)}" for name, angle in angles
        )
        words = QRectF(box.left(), face.bottom(), box.width(), 0.8 * line)
        write(painter, words, turned, "muted", is_small=True)


def _draw_turn(
    painter: QPainter, centre: QPointF, length: float, start: float, angle: float, colour: str
) -> None:
    """Draw an arrow before and after its turn, and the way between as a spiral."""

    def point(radius: float, direction: float) -> QPointF:
        return centre + QPointF(math.cos(direction), -math.sin(direction)) * radius

    swept = min(angle, 2 * math.tau + angle % math.tau)  # more than two whole turns would blur
    inner = 0.7 - 0.1 * swept / math.tau
    way = zip(np.linspace(inner, 0.7, 90), np.linspace(start, start + swept, 90), strict=True)
    painter.setPen(QPen(tint(colour, 0.45), 1.3))
    painter.drawPolyline(QPolygonF([point(share * length, towards) for share, towards in way]))
    painter.setPen(QPen(tint(colour, 0.7), 1.3, Qt.PenStyle.DashLine))
    painter.drawLine(centre, point(length, start))
    arrow = QLineF(centre, point(length - 1, start + angle))
    painter.setPen(QPen(named(colour), 2))
    painter.drawLine(arrow)
    draw_arrow_head(painter, arrow, named(colour))


class RotationDials(Figure):
    """The dials on the screen, where a click chooses a pair."""

    picked = Signal(int)  # m

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._drawing: RotationsDrawing | None = None
        self.setMinimumSize(60, 40)

    def show_part(self, part: Rotations | None) -> None:
        self._drawing = RotationsDrawing(part) if part else None
        self.update()

    def drawing(self) -> RotationsDrawing | None:
        return self._drawing

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawing and event.button() == Qt.MouseButton.LeftButton:
            font, size = self.font(), QSizeF(self.size())
            zoom = min(zoom_to_fit(self._drawing.needs(font, size.width()), size), 1)
            boxes = self._drawing.boxes(font, size / zoom)
            for pair, box in zip(self._drawing.part.pairs, boxes, strict=True):
                if box.contains(event.position() / zoom):
                    self.picked.emit(pair)
