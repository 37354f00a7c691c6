"""A table of small heat maps, one for every head of every layer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen

from explorer.model.analyses.networks.heads import HeadMaps
from explorer.model.results.colours import Key, LegendEntry, Ramp, Scale
from explorer.ui.widgets.figure import Drawing, Figure, Rows, write_centred
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.shading import draw_image, image_of
from explorer.ui.widgets.theme import named

_GAP = 3
_LEAST_BANK = 13  # layers, for each further bank
_SCALE = Scale()


@dataclass(frozen=True, eq=False)
class SmallMapsDrawing(Drawing):
    """A row of attention maps for each layer. A deep model's rows stand in banks, side by side."""

    maps: HeadMaps

    def cells(self, font: QFont, size: QSizeF) -> dict[tuple[int, int], QRectF]:
        """Return the box of each layer and head, in as many banks as make the boxes largest."""
        metrics = QFontMetricsF(font)
        layers, heads = self.maps.values.shape[:2]
        left, top = self._margin(font), metrics.height() + 2

        def arranged(banks: int) -> tuple[float, float, int]:
            rows = -(-layers // banks)
            width = (size.width() / banks - left) / heads
            return min((size.height() - top) / rows, width), width, rows

        height, width, rows = max(map(arranged, range(1, layers // _LEAST_BANK + 2)))
        width = min(width, 2 * height)
        boxes = {}
        for layer, head in np.ndindex(layers, heads):
            bank, row = divmod(layer, rows)
            x = (bank + 1) * left + (bank * heads + head) * width
            boxes[layer, head] = QRectF(x, top + row * height, width - _GAP, height - _GAP)
        return boxes

    def height_for(self, font: QFont, width: float) -> float:
        boxes = self.cells(font, QSizeF(width, 1e6 if self._is_shallow else 0.75 * width))
        return max(box.bottom() for box in boxes.values()) + _GAP

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        metrics = QFontMetricsF(font)
        line, margin = metrics.height(), self._margin(font)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for (layer, head), box in self.cells(font, size).items():
            pixels = painter.deviceTransform().mapRect(box).size().toSize()
            image = image_of(_SCALE, _SCALE.levels(np.sqrt(self.maps.values[layer, head])))
            draw_image(painter, box, image.scaled(pixels.expandedTo(image.size())))
            is_marked = (layer, head) == self.maps.marked
            painter.setPen(QPen(named("highlight"), 2.5) if is_marked else QPen(named("border")))
            painter.drawRect(box)
            if not head:
                centre = QPointF(box.left() - margin / 2 - 2, box.center().y())
                write_centred(painter, centre, self.maps.layers[layer], named("text"))
            has_room = head % 2 == 0 or box.width() > metrics.horizontalAdvance("00")
            if box.top() <= line + 2 and has_room:
                centre = QPointF(box.center().x(), line / 2)
                write_centred(painter, centre, str(head + 1), named("text"))

    @property
    def _is_shallow(self) -> bool:
        return len(self.maps.layers) < _LEAST_BANK

    def _margin(self, font: QFont) -> float:
        return max(map(QFontMetricsF(font).horizontalAdvance, self.maps.layers)) + 10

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
        return self._drawing.cells(self.font(), QSizeF(self.size()))[row, column]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawing:
            maps = self._drawing.maps
            for (layer, head), box in self._drawing.cells(self.font(), QSizeF(self.size())).items():
                if box.contains(event.position()):
                    self.picked.emit(layer, maps.first_head + head)
