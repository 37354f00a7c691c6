"""A table of small heat maps, such as one for every head of every layer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen

from explorer.model.results.colours import Key, LegendEntry, Ramp, Scale
from explorer.ui.widgets.figure import Drawing, Figure, Rows, write_centred
from explorer.ui.widgets.shading import image_of
from explorer.ui.widgets.theme import named

_GAP = 3
_SCALE = Scale()


@dataclass(frozen=True, eq=False)
class Maps(Drawing):
    values: np.ndarray  # (rows, columns, height, width), from 0 to 1
    row_names: Sequence[str]
    column_names: Sequence[str]
    meaning: str
    marked: tuple[int, int] | None = None

    def cell(self, font: QFont, size: QSizeF, row: int, column: int) -> QRectF:
        metrics = QFontMetricsF(font)
        left = max(map(metrics.horizontalAdvance, self.row_names)) + 6
        top = metrics.height() + 2
        width = (size.width() - left) / len(self.column_names)
        height = min((size.height() - top) / len(self.row_names), width)
        width = min(width, 2 * height)
        return QRectF(left + column * width, top + row * height, width - _GAP, height - _GAP)

    def height_for(self, font: QFont, width: float) -> float:
        return self.cell(font, QSizeF(width, 1e6), len(self.row_names), 0).top()

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        line = QFontMetricsF(font).height()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row, column in np.ndindex(self.values.shape[:2]):
            box = self.cell(font, size, row, column)
            pixels = painter.deviceTransform().mapRect(box).size().toSize()
            image = image_of(_SCALE, _SCALE.levels(np.sqrt(self.values[row, column])))
            painter.drawImage(box, image.scaled(pixels.expandedTo(image.size())))
            is_marked = (row, column) == self.marked
            painter.setPen(QPen(named("highlight"), 2.5) if is_marked else QPen(named("border")))
            painter.drawRect(box)
            if not column:
                centre = QPointF(box.left() / 2 - 2, box.center().y())
                write_centred(painter, centre, self.row_names[row], named("text"))
            if not row:
                centre = QPointF(box.center().x(), line / 2)
                write_centred(painter, centre, self.column_names[column], named("text"))

    def rows(self) -> Rows:
        yield ["", "", "i", *range(1, self.values.shape[3] + 1)]
        for row, column, line in np.ndindex(self.values.shape[:3]):
            names = (self.row_names[row], self.column_names[column], line + 1)
            yield [*names, *self.values[row, column, line]]

    def legend(self) -> list[LegendEntry]:
        return [Ramp("√α", _SCALE.stops, "0", "1"), Key(self.meaning, "text", "none")]


class SmallMaps(Figure):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._maps: Maps | None = None
        self.setMinimumSize(160, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_maps(self, maps: Maps | None) -> None:
        self._maps = maps
        self.update()

    def mark(self, row: int, column: int) -> None:
        if self._maps and self._maps.marked != (row, column):
            self.show_maps(replace(self._maps, marked=(row, column)))

    def drawing(self) -> Maps | None:
        return self._maps

    def cell_box(self, row: int, column: int) -> QRectF:
        assert self._maps is not None
        return self._maps.cell(self.font(), QSizeF(self.size()), row, column)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for cell in np.ndindex(self._maps.values.shape[:2]) if self._maps else ():
            if self.cell_box(*cell).contains(event.position()):
                self.picked.emit(*cell)
