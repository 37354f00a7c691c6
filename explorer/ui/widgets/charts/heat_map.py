"""A matrix in colour, with its numbers in the cells wherever they fit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from explorer.model.base.numbers import digits
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.shading import Scale, ink_on
from explorer.ui.widgets.theme import named

_LONGEST_LABEL = 96
_LARGEST_CELL = (110, 44)
_BAR = 58  # the colour bar with its numbers
_ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_Align = Qt.AlignmentFlag


@dataclass(frozen=True, eq=False)
class Grid:
    values: np.ndarray  # (rows, columns); NaN marks a gap
    rows: Sequence[str]
    columns: Sequence[str]
    scale: Scale = field(default_factory=Scale)
    number: Callable[[float], str] | None = lambda value: digits(value, 3)
    has_bar: bool = True
    has_column_names: bool = True  # without them, hovering still tells


class HeatMap(Figure):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(160, 90)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.grid: Grid | None = None
        self.marked: tuple[int | None, int | None] = (None, None)
        self._area = QRectF()
        self._is_slanted = False
        self._picture: QPixmap | None = None  # all but the mark, which moves at every step

    def sizeHint(self) -> QSize:
        return QSize(400, 220)

    def show_grid(self, grid: Grid | None) -> None:
        self.grid = grid if grid and grid.values.size else None
        self._lay_out()

    def mark(self, row: int | None, column: int | None) -> None:
        """A cell, or with one of the two left out, a whole row or column."""
        self.marked = (row, column)
        self.update()

    def cell_box(self, row: int | None, column: int | None) -> QRectF:
        assert self.grid is not None
        (rows, columns) = self.grid.values.shape
        box = QRectF(self._area)
        if column is not None:
            box.setWidth(self._area.width() / columns)
            box.translate(column * box.width(), 0)
        if row is not None:
            box.setHeight(self._area.height() / rows)
            box.translate(0, row * box.height())
        return box

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._lay_out()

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

    def draw_on(self, painter: QPainter) -> None:
        if grid := self.grid:
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            levels = grid.scale.levels(grid.values)
            # Enlarged here, since an SVG viewer would blur the cells together.
            pixels = self._area.size().toSize() * max(painter.device().devicePixelRatioF(), 2)
            painter.drawImage(self._area, grid.scale.image(levels).scaled(pixels))
            painter.setPen(named("border"))
            painter.drawRect(self._area)
            self._draw_numbers(painter, grid, levels)
            self._draw_labels(painter, grid)
            if grid.has_bar:
                self._draw_bar(painter, grid.scale)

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
        if self.grid and event.key() in _ARROWS:
            cell = np.add([each or 0 for each in self.marked], _ARROWS[Qt.Key(event.key())])
            self.picked.emit(*cell.clip(0, np.subtract(self.grid.values.shape, 1)).tolist())
        else:
            super().keyPressEvent(event)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.grid is None or not self._area.contains(point):
            return None
        (rows, columns) = self.grid.values.shape
        offset = point - self._area.topLeft()
        row = min(int(offset.y() / self._area.height() * rows), rows - 1)
        column = min(int(offset.x() / self._area.width() * columns), columns - 1)
        return None if math.isnan(self.grid.values[row, column]) else (row, column)

    def _widest(self, labels: Sequence[str]) -> int:
        longest = sorted(labels, key=lambda each: len(each.encode()))[-12:]
        return min(max(map(self.fontMetrics().horizontalAdvance, longest)), _LONGEST_LABEL) + 8

    def _lay_out(self) -> None:
        if grid := self.grid:
            (rows, columns) = grid.values.shape
            line = self.fontMetrics().height()
            left = self._widest(grid.rows)
            label = self._widest(grid.columns)
            room = self.width() - left - (_BAR if grid.has_bar else 2)
            width = max(min(room, columns * _LARGEST_CELL[0]), 1)
            self._is_slanted = label > max(width / columns + 6, 1.8 * line)
            top = label * 0.72 + line * 0.7 if self._is_slanted else line + 4
            top = top if grid.has_column_names else 2
            height = max(min(self.height() - top - 3, rows * _LARGEST_CELL[1]), 1)
            self._area = QRectF(left, round(top), round(width), round(height))
        self._picture = None
        self.update()

    def _draw_numbers(self, painter: QPainter, grid: Grid, levels: np.ndarray) -> None:
        cell = self.cell_box(0, 0)
        metrics = self.fontMetrics()
        if cell.height() < metrics.height() - 2 or cell.width() < 22 or not grid.number:
            return
        texts = {
            at: "⋯" if math.isnan(value) else grid.number(value)
            for at, value in np.ndenumerate(grid.values)
        }
        shrink = (cell.width() - 4) / max(
            metrics.horizontalAdvance(max(texts.values(), key=len)), 1
        )
        if shrink < 0.7:
            return
        font = self.font()
        palette = grid.scale.palette()
        font.setPointSizeF(font.pointSizeF() * min(shrink, 1))
        painter.setFont(font)
        for at, text in texts.items():
            ink = ink_on(QColor(palette[levels[at]])) if grid.values[at] else named("point")
            painter.setPen(ink)
            painter.drawText(self.cell_box(*at), _Align.AlignCenter, text)
        painter.setFont(self.font())

    def _draw_labels(self, painter: QPainter, grid: Grid) -> None:
        cell = self.cell_box(0, 0)
        metrics = self.fontMetrics()
        line = metrics.height()

        def short(text: str) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, _LONGEST_LABEL)

        painter.setPen(named("text"))
        for row in range(0, len(grid.rows), math.ceil((line - 2) / cell.height())):
            box = QRectF(0, self.cell_box(row, 0).center().y() - line, cell.left() - 5, 2 * line)
            painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, short(grid.rows[row]))
        if not grid.has_column_names:
            return
        needed = line * 1.1 if self._is_slanted else self._widest(grid.columns) - 6
        needed += line * (needed > cell.width())  # where some are left out, the rest get air
        for column in range(0, len(grid.columns), max(math.ceil(needed / cell.width()), 1)):
            text = short(grid.columns[column])
            painter.save()
            painter.translate(self.cell_box(0, column).center().x(), cell.top() - 5)
            painter.rotate(-45 if self._is_slanted else 0)
            shift = 0 if self._is_slanted else metrics.horizontalAdvance(text) / 2
            painter.drawText(QPointF(-shift, 0), text)
            painter.restore()

    def _draw_bar(self, painter: QPainter, scale: Scale) -> None:
        bar = QRectF(self._area.right() + 8, self._area.top(), 8, min(self._area.height(), 140))
        painter.drawImage(bar, scale.image(np.arange(254, -1, -1, dtype=np.uint8)[:, None].copy()))
        painter.setPen(named("border"))
        painter.drawRect(bar)
        painter.setPen(named("muted"))
        beside = bar.adjusted(11, -2, 2 * _BAR, 2)
        own = self.grid.number if self.grid and scale.high >= 100 else None
        number = own or (lambda value: digits(value, 2))
        painter.drawText(beside, _Align.AlignTop, number(scale.high))
        painter.drawText(beside, _Align.AlignBottom, digits(scale.low, 2))

    def _draw_mark(self, painter: QPainter) -> None:
        assert self.grid is not None
        row, column = self.marked
        fits = (row or 0) < len(self.grid.rows) and (column or 0) < len(self.grid.columns)
        if self.marked == (None, None) or not fits:
            return
        painter.setPen(QPen(named("text"), 1))
        if row is not None and column is not None:
            if min(self.cell_box(0, 0).size().toTuple()) < 12:
                painter.drawRects([self.cell_box(row, None), self.cell_box(None, column)])
            painter.setPen(QPen(named("text"), 2))
        painter.drawRect(self.cell_box(row, column))
