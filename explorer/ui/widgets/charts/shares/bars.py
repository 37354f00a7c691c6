"""Shares as bars: a row for each value, and a column for each group."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from explorer.model.results.figures import Shares
from explorer.ui.widgets.charts.shares.layout import INKS, Cell, SharesLayout
from explorer.ui.widgets.figure import draw_triangle
from explorer.ui.widgets.theme import named, translucent

_NAMES_SHARE = (0.26, 0.34)  # of the width, for long names; less if that saves a band
_COLUMN_LINES = (3.4, 6)  # the least width of a group's column; more for a long word in its name
_TALLEST = 1.2  # lines of text, that a row may gain
_GAP = 7


class BarsLayout(SharesLayout):
    """Groups that find no room in the width go into a further band, with the names again."""

    def __init__(self, shares: Shares, font: QFont, size: QSizeF) -> None:
        super().__init__(shares, font, size.width())
        widest = max(map(self.metrics.horizontalAdvance, shares.values)) + 2
        words = (word for name in shares.groups for word in name.split())
        longest = max(map(self.metrics.horizontalAdvance, words), default=0) + _GAP
        narrowest = float(np.clip(longest, *np.multiply(_COLUMN_LINES, self.line)))
        left_over = self.width - len(shares.groups) * narrowest - _GAP - 1
        self._names = min(widest, np.clip(left_over, *np.multiply(_NAMES_SHARE, self.width)))
        self._left = self._names + _GAP
        room = self.width - self._left
        self._bands = math.ceil(len(shares.groups) / max(room // narrowest, 1))
        self._across = math.ceil(len(shares.groups) / self._bands)
        self._pitch = room / self._across
        titles = (self.text_height(name, self._pitch - _GAP + 1) for name in shares.groups)
        self._heading = max(titles) + 2 * self.line + 2  # with the group's size, and the scale
        rows = np.array([self.text_height(name, self._names) for name in shares.values])
        spare = size.height() / self._bands - self._heading - rows.sum() - _GAP
        rows += min(max(spare / len(rows), 0), _TALLEST * self.line)
        self._edges = self._heading + np.append(0, rows.cumsum())  # of the rows, within a band
        self._band_height = self._edges[-1] + _GAP
        self.height = self._bands * self._band_height

    def box(self, value: int, group: int | None) -> QRectF:
        band, column = divmod(group or 0, self._across)
        top, bottom = band * self._band_height + self._edges[value : value + 2]
        if group is None:
            return QRectF(0, top, self.width, bottom - top)
        return QRectF(self._left + column * self._pitch, top, self._pitch, bottom - top)

    def cell_at(self, point: QPointF, window: QRectF) -> Cell | None:
        band, down = divmod(point.y(), self._band_height)
        value = int(np.searchsorted(self._edges, down)) - 1
        column = math.floor((point.x() - self._left) / self._pitch)
        group = int(band) * self._across + column
        if value >= len(self.shares.values) or group >= len(self.shares.groups):
            return None
        is_heading = point.y() < self._heading_top(int(band), window) + self._heading
        cell = (None if is_heading else value, None if column < 0 else group)
        return None if cell == (None, None) or band >= self._bands else cell

    def draw(self, painter: QPainter, window: QRectF) -> None:
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for band in range(self._bands):
            groups = range(len(self.shares.groups))[band * self._across :][: self._across]
            for value, (top, bottom) in enumerate(pairwise(self._edges + band * self._band_height)):
                row = QRectF(0, top, self.width, bottom - top)
                if not row.intersects(window):
                    continue
                if value % 2 == 0:
                    painter.fillRect(row, translucent(named("point").name(), 0.08))
                row.setWidth(self._names)
                self.write(painter, row, self.shares.values[value], right)
                for group in groups:
                    self._draw_cell(painter, value, group)
            self._draw_heading(painter, groups, self._heading_top(band, window))

    def _heading_top(self, band: int, window: QRectF) -> float:
        top = band * self._band_height
        return min(max(window.top(), top), top + self._edges[-1] - self._heading)

    def _length(self, share: float) -> float:
        """Return a bar's length. The end of its cell is kept for the mark."""
        return min(share / self.shares.top, 1) * (self._pitch - 0.7 * self.line - 4)

    def _draw_heading(self, painter: QPainter, groups: range, top: float) -> None:
        line, bottom = self.line, top + self._heading
        painter.fillRect(QRectF(0, top - 1, self.width, self._heading + 1), named("surface"))
        left_aligned = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        small = QFont(painter.font())
        small.setPixelSize(round(0.85 * painter.fontInfo().pixelSize()))
        for group in groups:
            x = self.box(0, group).left()
            name = QRectF(x, top, self._pitch - _GAP + 1, self._heading - 2 * line - 2)
            self.write(painter, name, self.shares.groups[group], left_aligned)
            end = x + self._length(1)
            painter.save()
            painter.setFont(small)
            painter.setPen(named("muted"))
            painter.drawText(QPointF(x, bottom - 1.3 * line), f"n = {self.shares.sizes[group]:,}")
            painter.drawText(QPointF(x, bottom - 5), "0")
            text = f"{self.shares.top:.0%}"
            painter.drawText(
                QPointF(end + 3 - painter.fontMetrics().horizontalAdvance(text), bottom - 5), text
            )
            painter.setPen(named("point"))
            ticks = [QLineF(at, bottom - 3, at, bottom) for at in (x, end)]
            painter.drawLines([QLineF(x, bottom, end, bottom), *ticks])
            painter.restore()

    def _draw_cell(self, painter: QPainter, value: int, group: int) -> None:
        shares, box = self.shares, self.box(value, group)
        direction = shares.directions[value, group]
        x, y = box.left(), box.center().y()
        half = min(0.33 * box.height(), 0.5 * self.line)
        bar = QRectF(x, y - half, self._length(shares.shares[value, group]), 2 * half)
        painter.fillRect(bar, translucent(named(INKS[direction]).name(), 0.6))
        painter.setPen(named("border"))
        painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()))
        overall = x + self._length(shares.overall[value])
        painter.setPen(QPen(named("muted"), 0.8, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(overall, box.top(), overall, box.bottom()))
        ends = shares.intervals[:, value, group]
        low, high = (x + self._length(end) for end in ends)
        # An interval that runs off the scale has no cap there.
        caps = [at for at, end in zip((low, high), ends, strict=True) if end <= shares.top]
        painter.setPen(QPen(named("text"), 1))
        painter.drawLines([QLineF(low, y, high, y), *(QLineF(c, y - 2, c, y + 2) for c in caps)])
        if direction:
            centre = QPointF(high + 0.35 * self.line + 1, y)
            draw_triangle(painter, centre, 0.22 * self.line, direction, named(INKS[direction]))
