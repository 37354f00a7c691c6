"""A table of small heat maps, one for every head of every layer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen

from explorer.model.analyses.networks.heads import HeadMaps
from explorer.model.results.colours import Key, LegendEntry, Ramp, Scale
from explorer.ui.widgets.figure import Drawing, Figure, Rows, write_centred
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.shading import image_of
from explorer.ui.widgets.theme import named

_GAP = 3
_SCALE = Scale()


@dataclass(frozen=True, eq=False)
class SmallMapsDrawing(Drawing):
    """A row of attention maps for each layer."""

    maps: HeadMaps

    def cell(self, font: QFont, size: QSizeF, row: int, column: int) -> QRectF:
        metrics = QFontMetricsF(font)
        left = max(map(metrics.horizontalAdvance, self.maps.layers)) + 6
        top = metrics.height() + 2
        width = (size.width() - left) / self.maps.values.shape[1]
        height = min((size.height() - top) / len(self.maps.layers), width)
        width = min(width, 2 * height)
        return QRectF(left + column * width, top + row * height, width - _GAP, height - _GAP)

    def height_for(self, font: QFont, width: float) -> float:
        return self.cell(font, QSizeF(width, 1e6), len(self.maps.layers), 0).top()

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        line = QFontMetricsF(font).height()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row, column in np.ndindex(self.maps.values.shape[:2]):
            box = self.cell(font, size, row, column)
            pixels = painter.deviceTransform().mapRect(box).size().toSize()
            image = image_of(_SCALE, _SCALE.levels(np.sqrt(self.maps.values[row, column])))
            painter.drawImage(box, image.scaled(pixels.expandedTo(image.size())))
            is_marked = (row, column) == self.maps.marked
            painter.setPen(QPen(named("highlight"), 2.5) if is_marked else QPen(named("border")))
            painter.drawRect(box)
            if not column:
                centre = QPointF(box.left() / 2 - 2, box.center().y())
                write_centred(painter, centre, self.maps.layers[row], named("text"))
            if not row:
                centre = QPointF(box.center().x(), line / 2)
                write_centred(painter, centre, str(column + 1), named("text"))

    def rows(self) -> Rows:
        yield ["", "", "i", *range(1, self.maps.values.shape[3] + 1)]
        for row, column, line in np.ndindex(self.maps.values.shape[:3]):
            names = (self.maps.layers[row], str(column + 1), line + 1)
            yield [*names, *self.maps.values[row, column, line]]

    def legend(self) -> list[LegendEntry]:
        return [Ramp("√α", _SCALE.stops, "0", "1"), Key(self.maps.meaning, "text", "none")]


class SmallMaps(Figure):
    picked = Signal(int, int)  # the cursor's layer and head

    def __init__(self, name: str, legend: Legend) -> None:
        super().__init__(name)
        self._legend = legend
        self._drawing: SmallMapsDrawing | None = None
        self.setMinimumSize(160, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_part(self, maps: HeadMaps | None) -> None:
        self._drawing = SmallMapsDrawing(maps) if maps else None
        self._legend.show_entries(self._drawing.legend()[:1] if self._drawing else [])
        self.update()

    def drawing(self) -> SmallMapsDrawing | None:
        return self._drawing

    def cell_box(self, row: int, column: int) -> QRectF:
        assert self._drawing is not None
        return self._drawing.cell(self.font(), QSizeF(self.size()), row, column)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawing:
            maps = self._drawing.maps
            for layer, head in np.ndindex(maps.values.shape[:2]):
                if self.cell_box(layer, head).contains(event.position()):
                    self.picked.emit(layer, maps.first_head + head)
