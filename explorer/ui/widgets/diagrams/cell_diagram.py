"""A recurrent cell, with one unit's values on its wires."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontInfo, QMouseEvent, QPainter, QPen, QTransform

from explorer.model.analyses.trace.figures import CellValues
from explorer.model.base.language import _
from explorer.model.base.numbers import compact, fixed
from explorer.model.results.colours import GATE_COLOURS, Key
from explorer.ui.widgets.diagrams.cell_drawings import DRAWINGS, HEIGHT, WIDTH, Node, Wire
from explorer.ui.widgets.figure import (
    SMALLEST_ZOOM,
    Drawing,
    Figure,
    Rows,
    draw_arrow_head,
    write_centred,
    zoom_to_fit,
)
from explorer.ui.widgets.theme import named

_DIMMED = 0.3
_DECADES = 6  # below 1, over which a gradient's wire thins out
_SHEET = QSizeF(WIDTH, HEIGHT)
_TEXT_PIXELS = (14, 18)  # on the sheet. The smaller the sheet is drawn, the larger its text.


class CellDiagram(Figure):
    picked = Signal(str)  # a stage
    part: CellValues | None = None

    def show_part(self, part: CellValues | None) -> None:
        self.part = part
        self.update()

    def drawing(self) -> "CellDrawing | None":
        return CellDrawing(self.part) if self.part else None

    def minimumSizeHint(self) -> QSize:
        return (_least_size(self.font()) * SMALLEST_ZOOM).toSize()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = _placement(QSizeF(self.size())).inverted()[0].map(event.position())
        for node in DRAWINGS[self.part.kind].nodes if self.part else ():
            if node.stage and _box(node).contains(at):
                self.picked.emit(node.stage)


@dataclass(frozen=True, eq=False)
class CellDrawing(Drawing):
    """The schematic of a cell, with a value on each wire."""

    part: CellValues

    def rows(self) -> Rows:
        return [[_("Name"), _("Value")], *self.part.values.items()]

    def legend(self) -> list[Key]:
        note = _("one unit's values; the larger, the thicker the wire")
        if self.part.is_backward:
            note = _("one unit's gradients; the larger, the thicker the wire")
        return [Key(note, "muted", "arrow")]

    def height_for(self, font: QFont, width: float) -> float:
        return width * HEIGHT / WIDTH

    def fits(self, font: QFont, size: QSizeF) -> bool:
        return zoom_to_fit(_least_size(font), size) >= 1

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        nodes, wires = DRAWINGS[self.part.kind]
        font = painter.font()
        wanted = round(QFontInfo(font).pixelSize() / zoom_to_fit(_SHEET, size))
        smaller = 3 if self.part.is_backward else 0  # a gradient has more digits
        font.setPixelSize(min(max(wanted, _TEXT_PIXELS[0]), _TEXT_PIXELS[1]) - smaller)
        painter.setFont(font)
        painter.setTransform(_placement(size), True)
        painter.setPen(named("border"))
        painter.setBrush(named("window"))
        painter.drawRoundedRect(QRectF(56, 10, WIDTH - 108, HEIGHT - 32), 16, 16)
        for wire in sorted(wires, key=self._is_lit):
            self._draw_wire(painter, wire)
        for node in nodes:
            self._draw_node(painter, node)
        for wire in wires:
            self._draw_value(painter, wire)

    def _is_lit(self, wire: Wire) -> bool:
        return self.part.stage is None or self.part.stage in wire.stages.split()

    def _ink(self, name: str, is_lit: bool) -> QColor:
        return _mixed(named(GATE_COLOURS.get(name, "muted")), 1 if is_lit else _DIMMED)

    def _draw_wire(self, painter: QPainter, wire: Wire) -> None:
        """Draw a wire, thicker for a value of larger magnitude."""
        points = [QPointF(*point) for point in wire.points]
        colour = self._ink(wire.value, self._is_lit(wire))
        size = abs(self.part.values.get(wire.value, 0.1))
        if self.part.is_backward:
            points.reverse()
            is_known = size and wire.value in self.part.values
            size = max(1 + math.log10(size) / _DECADES, 0) if is_known else 0
        last = QLineF(*points[-2:])
        width = 1.2 + 2.6 * min(size, 1)
        if wire.has_head or self.part.is_backward:
            draw_arrow_head(painter, last, colour, 9)
            points[-1] = last.pointAt(1 - 6 / last.length())
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(points)

    def _draw_node(self, painter: QPainter, node: Node) -> None:
        is_lit = self.part.stage in (None, node.stage) or not node.stage
        box = _box(node)
        colour = self._ink(node.stage if node.shape == "layer" else "", is_lit)
        if node.shape != "end":
            radius = 5 if node.shape == "layer" else box.height() / 2
            painter.setPen(QPen(colour, 2.4 if self.part.stage == node.stage else 1.4))
            painter.setBrush(_mixed(colour, 0.16) if node.shape == "layer" else named("surface"))
            painter.drawRoundedRect(box, radius, radius)
        delta = "δ" if self.part.is_backward and node.shape == "end" else ""
        write_centred(painter, box.center(), delta + node.text, self._ink("h", is_lit))

    def _draw_value(self, painter: QPainter, wire: Wire) -> None:
        if wire.label_at is None:
            return
        number = self.part.values[wire.value]
        value = compact(number, 2) if self.part.is_backward else fixed(number, 2)
        name = f"δ{wire.label}" if self.part.is_backward else wire.label
        text = f"{name} = {value}" if wire.label else value
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, 21)
        box.moveCenter(QPointF(*wire.label_at))
        is_lit = self._is_lit(wire)
        painter.setPen(QPen(self._ink(wire.value, is_lit), 1))
        painter.setBrush(named("surface"))
        painter.drawRoundedRect(box, 10, 10)
        ink = wire.value if wire.value in GATE_COLOURS else "h"
        write_centred(painter, box.center(), text, self._ink(ink, is_lit))


def _least_size(font: QFont) -> QSizeF:
    """Return the size at which the diagram's text is as large as the font."""
    return _SHEET * (QFontInfo(font).pixelSize() / _TEXT_PIXELS[1])


def _placement(size: QSizeF) -> QTransform:
    scale = zoom_to_fit(_SHEET, size)
    spare = (size - _SHEET * scale) / 2
    return QTransform(scale, 0, 0, scale, spare.width(), spare.height())


def _box(node: Node) -> QRectF:
    is_wide = node.shape == "layer" or len(node.text) > 2
    box = QRectF(0, 0, 48 if is_wide else 24, 28 if node.shape == "layer" else 24)
    box.moveCenter(QPointF(*node.at))
    return box


def _mixed(colour: QColor, share: float) -> QColor:
    """Return the colour blended with the background, opaque so crossing wires hide each other."""
    own, paper = (hue.getRgb()[:3] for hue in (colour, named("surface")))  # type: ignore[index]
    return QColor(*(round(b + share * (a - b)) for a, b in zip(own, paper, strict=True)))
