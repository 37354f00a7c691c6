"""A matrix in colour. Where its labels have no room even in smaller text, it scrolls."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QScrollBar, QToolTip

from explorer.model.base.numbers import digits
from explorer.model.results.figures import Grid
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.charts.heat_drawing import (
    HeatDrawing,
    HeatMapLayout,
    Measures,
    cell_box,
    draw_grid,
)
from explorer.ui.widgets.figure import LARGEST_ZOOM, SMALLEST_ZOOM, Figure
from explorer.ui.widgets.theme import named

SCROLL_BAR = 11
ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class HeatMap(Figure):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(160, 90)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.grid: Grid | None = None
        self.marked: tuple[int | None, int | None] = (None, None)
        self._measures: Measures | None = None
        self._layout = HeatMapLayout(QRectF(), 0, (1, 1), is_cut=False)
        self._zoom = 1.0
        self._picture: QPixmap | None = None  # all but the mark, which moves at every step
        ways = (Qt.Orientation.Vertical, Qt.Orientation.Horizontal)
        self.scroll_bars = [QScrollBar(way, self) for way in ways]  # in rows, and in columns
        for bar in self.scroll_bars:
            bar.hide()
            bar.valueChanged.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(400, 220)

    def show_part(self, grid: Grid | None) -> None:
        """Show a grid. If it has the same array of values as before, only the mark moves."""
        if not (grid and self.grid and grid.values is self.grid.values):
            self.show_grid(grid)
        self.mark(*(grid.marked if grid else (None, None)))

    def show_grid(self, grid: Grid | None) -> None:
        self.grid = grid if grid and grid.values.size else None
        self._measure()

    def drawing(self) -> HeatDrawing | None:
        return HeatDrawing(self.grid) if self.grid else None

    def mark(self, row: int | None, column: int | None) -> None:
        """Mark a cell, or a whole row or column if the other index is None."""
        self.marked = (row, column)
        self._reveal_the_mark()
        self.update()

    def cell_box(self, row: int | None, column: int | None) -> QRectF:
        top, left = self._first
        down = None if row is None else row - top
        across = None if column is None else column - left
        return cell_box(self._area, self._layout.shape, down, across)

    def draw_on(self, painter: QPainter) -> None:
        if self.grid and self._measures:
            spans = zip(self._first, self._layout.shape, strict=True)
            part = self.grid.part(*(slice(first, first + count) for first, count in spans))
            painter.setFont(self.font())
            painter.scale(self._zoom, self._zoom)
            draw_grid(painter, part, self._measures, self._layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.grid is None:
            return
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(named("surface"))
            with QPainter(self._picture) as painter:
                self.draw_on(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            self._draw_mark(painter)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bars = [bar for bar in self.scroll_bars if bar.maximum()]
        if bars:
            is_sideways = abs(event.angleDelta().x()) > abs(event.angleDelta().y())
            QApplication.sendEvent(bars[-1 if is_sideways else 0], event)
            event.accept()
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        grid = self.grid
        text = ""
        if cell and grid:
            text = f"{grid.rows[cell[0]]} × {grid.columns[cell[1]]}\n{digits(grid.values[cell], 6)}"
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.grid and event.key() in ARROWS:
            cell = np.add([at or 0 for at in self.marked], ARROWS[Qt.Key(event.key())])
            self.picked.emit(*cell.clip(0, np.subtract(self.grid.values.shape, 1)).tolist())
        else:
            super().keyPressEvent(event)

    @property
    def _area(self) -> QRectF:
        return QTransform.fromScale(self._zoom, self._zoom).mapRect(self._layout.area)

    @property
    def _first(self) -> list[int]:
        """The first row in view, and the first column."""
        return [bar.value() for bar in self.scroll_bars]

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        area = self._area
        if self.grid is None or not area.contains(point):
            return None
        rows, columns = self._layout.shape
        top, left = self._first
        offset = point - area.topLeft()
        row = top + min(int(offset.y() / area.height() * rows), rows - 1)
        column = left + min(int(offset.x() / area.width() * columns), columns - 1)
        return None if math.isnan(self.grid.values[row, column]) else (row, column)

    def _measure(self) -> None:
        self._measures = Measures(self.grid, self.font()) if self.grid else None
        self._lay_out()

    def _lay_out(self) -> None:
        hidden = [0, 0]
        if self.grid and self._measures:
            shape = self.grid.values.shape
            size = QSizeF(self.size())
            usual = self._measures.lay_out(size)
            # A small grid grows into the room that it leaves, while its labels keep their angle.
            largest = min(size.height() / (usual.area.bottom() + 3), LARGEST_ZOOM)
            larger = np.arange(largest, 1.05, -0.1).tolist()
            for self._zoom in (*larger, *np.linspace(1, SMALLEST_ZOOM, 7).tolist()):
                self._layout = self._measures.lay_out(size / self._zoom)
                is_upright = self._zoom <= 1 or self._layout.turn == usual.turn
                if self._layout.shape == shape and not self._layout.is_cut and is_upright:
                    break
            if self._layout.shape != shape:
                size -= QSizeF(SCROLL_BAR, SCROLL_BAR)
                self._layout = self._measures.lay_out(size / self._zoom)
            hidden = np.subtract(shape, self._layout.shape).tolist()
        area = self._area.toRect()
        down, across = self.scroll_bars
        down.setGeometry(self.width() - SCROLL_BAR, area.top(), SCROLL_BAR, area.height())
        across.setGeometry(area.left(), area.bottom() + 3, area.width(), SCROLL_BAR)
        for bar, count, page in zip(self.scroll_bars, hidden, self._layout.shape, strict=True):
            bar.setRange(0, count)
            bar.setPageStep(page)
            bar.setVisible(count > 0)
        self._reveal_the_mark()
        self._redraw()

    def _reveal_the_mark(self) -> None:
        for bar, at in zip(self.scroll_bars, self.marked, strict=True):
            if at is not None and not 0 <= at - bar.value() < bar.pageStep():
                bar.setValue(at - bar.pageStep() // 2)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _draw_mark(self, painter: QPainter) -> None:
        row, column = self.marked
        box = self.cell_box(row, column)
        if self.marked == (None, None) or not self._area.contains(box.center()):
            return
        painter.setPen(QPen(named("text"), 1))
        if row is not None and column is not None:
            if min(box.width(), box.height()) < 12:
                painter.drawRects([self.cell_box(row, None), self.cell_box(None, column)])
            painter.setPen(QPen(named("text"), 2))
        painter.drawRect(box)
