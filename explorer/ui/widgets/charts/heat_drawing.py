"""How a matrix is laid out and drawn, with a label for every row and column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.results.colours import Key
from explorer.model.results.figures import Grid
from explorer.ui.widgets.figure import SMALLEST_ZOOM, Drawing, Rows, write_centred
from explorer.ui.widgets.shading import draw_image, image_of, ink_on, palette_of
from explorer.ui.widgets.theme import named

_ALWAYS_NUMBERED = 15  # up to so many rows and columns, the cells must have room for their numbers
_LARGEST_CELL = (6.5, 4)  # lines of text
_LABEL_SHARE = 0.4  # of the width or the height, that labels may take
_MEASURED = 40  # of the longest texts, to find the widest
_GAP = 5


class HeatMapLayout(NamedTuple):
    area: QRectF  # of the cells
    turn: int  # of the columns' labels, in degrees
    shape: tuple[int, int]  # how many rows and columns have room for their labels
    is_cut: bool  # some label is too long


class Measures:
    """The room that a grid's texts need in a font."""

    def __init__(self, grid: Grid, font: QFont) -> None:
        metrics = QFontMetricsF(font)

        def widest(texts: Sequence[str]) -> float:
            longest = sorted(set(texts), key=lambda text: len(text.encode()))[-_MEASURED:]
            return max(map(metrics.horizontalAdvance, longest)) + 1

        self.grid = grid
        self.line = metrics.height()
        self.pitch = 1.15 * QFontInfo(font).pixelSize()  # of labels that are as close as can be
        self.row_label = widest(grid.rows)
        self.column_label = widest(grid.columns)
        self.bar = widest(_ends(grid)) + 20 if grid.has_bar else 2
        self.tree = 0 if grid.forks is None else 4 * self.line
        self.number = 0.0
        if grid.number and max(grid.values.shape) <= _ALWAYS_NUMBERED:
            self.number = widest(list(map(grid.text, grid.values.flat))) * SMALLEST_ZOOM + 4

    def lay_out(self, size: QSizeF) -> HeatMapLayout:
        grid = self.grid
        rows, columns = grid.values.shape
        left = min(self.row_label, _LABEL_SHARE * size.width()) + _GAP + self.tree
        room = max(size.width() - left - self.bar, 1)
        if grid.units != "columns":
            columns = min(max(int(room / max(self.pitch, self.number)), 1), columns)
        cell = min(room / columns, _LARGEST_CELL[0] * self.line)
        slanted = 0.71 * (self.column_label + self.pitch)
        beyond = size.width() - left - (columns - 0.5) * cell
        if self.column_label + 3 <= cell or grid.units == "columns":
            turn, wanted = 0, self.line
        elif cell >= 1.42 * self.pitch and slanted <= min(beyond, _LABEL_SHARE * size.height()):
            turn, wanted = 45, slanted
        else:
            turn, wanted = 90, self.column_label
        top = (min(wanted, _LABEL_SHARE * size.height()) if turn else wanted) + _GAP
        room = max(size.height() - top - 3, 1)
        if grid.units != "rows":
            rows = min(max(int(room / self.pitch), 1), rows)
        height = min(room, rows * _LARGEST_CELL[1] * self.line)
        is_cut = left < self.row_label + _GAP + self.tree or top < wanted + _GAP
        return HeatMapLayout(
            QRectF(left, top, columns * cell, height), turn, (rows, columns), is_cut
        )


@dataclass(frozen=True, eq=False)
class HeatDrawing(Drawing):
    grid: Grid

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        measures = Measures(self.grid, painter.font())
        draw_grid(painter, self.grid, measures, measures.lay_out(size))

    def rows(self) -> Rows:
        grid = self.grid
        lines = zip(grid.rows, grid.values, strict=True)
        body = ([name, *("" if np.isnan(v) else v for v in values)] for name, values in lines)
        return chain([["", *grid.columns]], body)

    def legend(self) -> list[Key]:
        notes = [self.grid.meaning]
        if self.grid.scale.logarithmic:
            notes.append(_("The colours are on a logarithmic scale."))
        return [Key(note, "text", "none") for note in notes if note]

    def height_for(self, font: QFont, width: float) -> float:
        """Return the height that makes the cells square, within limits."""
        measures = Measures(self.grid, font)
        rows, columns = self.grid.values.shape
        area, _turn, shape, _is_cut = measures.lay_out(QSizeF(width, 1e6))
        cell = min(max(area.width() / columns, 1.05 * measures.pitch), 2 * measures.line)
        is_thinned = self.grid.units == "rows" or shape[1] < columns
        cells = min(rows * cell, 0.75 * width) if is_thinned else rows * cell
        return max(area.top() + cells + 4, area.top() / _LABEL_SHARE)

    def fits(self, font: QFont, size: QSizeF) -> bool:
        layout = Measures(self.grid, font).lay_out(size)
        return layout.shape == self.grid.values.shape and not layout.is_cut

    def left_out(self, font: QFont, size: QSizeF) -> str:
        return "" if self.fits(font, size) else _("Some labels do not fit at this size.")


def cell_box(area: QRectF, shape: tuple[int, ...], row: int | None, column: int | None) -> QRectF:
    """Return the box of a cell, or of a whole row or column if the other index is None."""
    box = QRectF(area)
    if column is not None:
        box.setWidth(area.width() / shape[1])
        box.translate(column * box.width(), 0)
    if row is not None:
        box.setHeight(area.height() / shape[0])
        box.translate(0, row * box.height())
    return box


def draw_grid(painter: QPainter, grid: Grid, measures: Measures, layout: HeatMapLayout) -> None:
    area = layout.area
    levels = grid.scale.levels(grid.values)
    # Enlarged here, since a viewer of SVG or PDF would blur the cells together.
    pixels = painter.deviceTransform().mapRect(area).size().toSize()
    draw_image(painter, area, image_of(grid.scale, levels).scaled(pixels))
    painter.setPen(named("border"))
    painter.drawRect(area)
    _draw_numbers(painter, grid, measures, area, levels)
    _draw_row_labels(painter, grid, measures, area)
    _draw_column_labels(painter, grid, measures, layout)
    if grid.forks is not None:
        _draw_tree(painter, grid.forks, measures.tree - _GAP, area, len(grid.rows))
    if grid.has_bar:
        _draw_bar(painter, grid, measures, area)


def _draw_numbers(
    painter: QPainter, grid: Grid, measures: Measures, area: QRectF, levels: np.ndarray
) -> None:
    shape = grid.values.shape
    cell = cell_box(area, shape, 0, 0)
    if not grid.number or min(cell.width(), cell.height()) < measures.pitch * 0.99:
        return
    texts = {at: grid.text(value) for at, value in np.ndenumerate(grid.values)}
    widest = max(map(QFontMetricsF(painter.font()).horizontalAdvance, set(texts.values())))
    zoom = min((cell.width() - 3) / max(widest, 1), 1)
    if zoom < SMALLEST_ZOOM:
        return
    palette = palette_of(grid.scale)
    painter.save()
    painter.scale(zoom, zoom)
    for at, text in texts.items():
        ink = ink_on(QColor(palette[levels[at]])) if grid.values[at] else named("point")
        write_centred(painter, cell_box(area, shape, *at).center() / zoom, text, ink)
    painter.restore()


def _draw_row_labels(painter: QPainter, grid: Grid, measures: Measures, area: QRectF) -> None:
    metrics = QFontMetricsF(painter.font())
    height = area.height() / len(grid.rows)
    room = area.left() - _GAP - measures.tree
    needed = measures.line * 1.3 if grid.units == "rows" else measures.pitch * 0.99
    painter.setPen(named("text"))
    for row in range(0, len(grid.rows), math.ceil(needed / height)):
        text = metrics.elidedText(grid.rows[row], Qt.TextElideMode.ElideRight, room + 0.01)
        left = area.left() - _GAP - metrics.horizontalAdvance(text)
        middle = area.top() + (row + 0.5) * height
        painter.drawText(QPointF(left, middle + metrics.capHeight() / 2), text)


def _draw_column_labels(
    painter: QPainter, grid: Grid, measures: Measures, layout: HeatMapLayout
) -> None:
    metrics = QFontMetricsF(painter.font())
    area = layout.area
    width = area.width() / len(grid.columns)
    needed = {0: measures.column_label + 2, 45: 1.4 * measures.pitch, 90: 0.99 * measures.pitch}
    air = measures.line if grid.units == "columns" else 0
    for column in range(0, len(grid.columns), math.ceil((needed[layout.turn] + air) / width)):
        text = grid.columns[column]
        if layout.turn == 90:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.top() - _GAP + 0.5)
        painter.save()
        painter.translate(area.left() + (column + 0.5) * width, area.top() - _GAP)
        painter.rotate(-layout.turn)
        if layout.turn:
            painter.drawText(QPointF(0, metrics.capHeight() / 2), text)
        else:
            painter.drawText(QPointF(-metrics.horizontalAdvance(text) / 2, 0), text)
        painter.restore()


def _draw_tree(painter: QPainter, forks: np.ndarray, width: float, area: QRectF, rows: int) -> None:
    """Draw a dendrogram, root at the left. Branches to hidden rows end at the top or bottom."""
    x = 1 + width * (1 - forks[..., 1] / (forks[..., 1].max() or 1))
    y = area.top() + (forks[..., 0] + 0.5) * area.height() / rows
    painter.setPen(named("muted"))
    for corners in np.stack([x, y.clip(area.top(), area.bottom())], axis=2).tolist():
        for start, end in pairwise(corners):
            if (
                any(area.top() < point[1] < area.bottom() for point in (start, end))
                or start[1] != end[1]
            ):
                painter.drawLine(QPointF(*start), QPointF(*end))


def _draw_bar(painter: QPainter, grid: Grid, measures: Measures, area: QRectF) -> None:
    height = min(max(area.height(), 2 * measures.pitch), 8 * measures.line)
    bar = QRectF(area.right() + 7, area.top(), 8, height)
    ramp = image_of(grid.scale, np.arange(254, -1, -1, dtype=np.uint8)[:, None].repeat(8, axis=1))
    draw_image(painter, bar, ramp)
    painter.setPen(named("border"))
    painter.drawRect(bar)
    painter.setPen(named("muted"))
    low, high = _ends(grid)
    cap = QFontMetricsF(painter.font()).capHeight()
    painter.drawText(bar.topRight() + QPointF(3, cap), high)
    painter.drawText(bar.bottomRight() + QPointF(3, 0), low)


def _ends(grid: Grid) -> tuple[str, str]:
    scale = grid.scale
    high = grid.number(scale.high) if grid.number and scale.high >= 100 else digits(scale.high, 2)
    return digits(scale.low, 2), high
