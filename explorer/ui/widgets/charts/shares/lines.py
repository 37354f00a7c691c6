"""Shares as lines through time: a few in one panel, or else a small panel for each."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QPolygonF

from explorer.model.results.colours import SERIES
from explorer.model.results.figures import ChartAxis, Shares
from explorer.ui.widgets.charts.plot_drawing import Axis
from explorer.ui.widgets.charts.shares.layout import INKS, Cell, SharesLayout
from explorer.ui.widgets.figure import draw_triangle, write_centred
from explorer.ui.widgets.theme import named, translucent

MOST_TOGETHER = 4  # lines in one panel
_NARROWEST = 10  # lines of text, of a panel
_HEIGHTS = (2.2, 7)  # lines of text, of a small panel's plot
_GAP, _GUTTER = 8, 16  # under a panel, and beside it


def runs_of(periods: np.ndarray) -> list[np.ndarray]:
    """Return the indices of each unbroken run of periods. One without documents breaks the line."""
    steps = np.diff(periods).astype(int)
    # Weekly dates, or a census every ten years, have no gaps.
    usual = np.gcd.reduce(steps) if len(steps) > 2 else 1
    return np.split(np.arange(len(periods)), np.flatnonzero(steps > usual) + 1)


class LinesLayout(SharesLayout):
    """All the panels have the same scales."""

    def __init__(self, shares: Shares, font: QFont, size: QSizeF) -> None:
        super().__init__(shares, font, size.width())
        assert shares.periods is not None
        times = shares.periods.astype(float)
        unit = np.datetime_data(shares.periods.dtype)[0]
        self._time = Axis.spanning(ChartAxis("", date_unit=unit), [times])
        self._places = self._time.shares(times)
        self._runs = runs_of(shares.periods)
        self._is_one = len(shares.values) <= MOST_TOGETHER
        self._panels = 1 if self._is_one else len(shares.values)
        self._left = self.metrics.horizontalAdvance("100%") + 5
        room = self.width - self._left
        wanted = math.ceil(math.sqrt(self._panels / 2))
        self._across = max(min(wanted, int(room / (_NARROWEST * self.line))), 1)
        self._pitch = (room + _GUTTER - 4) / self._across
        names = [""] if self._is_one else shares.values
        heights = [self.text_height(name, self._pitch - _GUTTER) + 2 for name in names]
        titles = np.maximum.reduceat(heights, np.arange(0, self._panels, self._across))
        self._footer = self.line + 4
        plot = (size.height() - self._footer - titles.sum()) / len(titles) - _GAP
        least, most = (6, math.inf) if self._is_one else _HEIGHTS
        self._plot = min(max(plot, least * self.line), most * self.line)
        self._edges = np.append(0, (titles + self._plot + _GAP).cumsum())  # of the rows of panels
        self.height = self._edges[-1] + self._footer

    def box(self, value: int, group: int | None) -> QRectF:
        panel = 0 if self._is_one else value
        if group is None:
            return self._frame(panel)
        area = self._area(panel)
        x, y = self._points(area, self.shares.shares[value])[group]
        return QRectF(x - 6, max(y, area.top()) - 6, 12, 12)

    def cell_at(self, point: QPointF, window: QRectF) -> Cell | None:
        frames = (self._frame(at).adjusted(-3, 0, 3, _GAP) for at in range(self._panels))
        panel = next((at for at, frame in enumerate(frames) if frame.contains(point)), None)
        if panel is None or point.y() > window.bottom() - self._footer:
            return None
        area = self._area(panel)
        if point.y() < area.top() and not self._is_one:
            return panel, None
        group = int(np.abs(area.left() + self._places * area.width() - point.x()).argmin())
        share = (area.bottom() - point.y()) / area.height() * self.shares.top
        nearest = int(np.abs(self.shares.shares[:, group] - share).argmin())
        return nearest if self._is_one else panel, group

    def draw(self, painter: QPainter, window: QRectF) -> None:
        width = self._pitch - _GUTTER
        label = self.metrics.horizontalAdvance(str(self._time.name_of(self._time.start)))
        ticks = self._time.ticks(width / (label + self.line))
        for panel in range(self._panels):
            if self._frame(panel).intersects(window):
                self._draw_panel(painter, panel, [place for place, _text in ticks])
        top = min(window.bottom() - self._footer, self._edges[-1] - _GAP + 1)
        footer = QRectF(self._left - 2, top, self.width, self._footer + 1)
        painter.fillRect(footer, named("surface"))
        labels = self._labels(ticks, width)
        for left in (self._area(column).left() for column in range(self._across)):
            painter.setPen(named("point"))
            places = (left + place * width for place, _text in ticks)
            painter.drawLines([QLineF(x, top, x, top + 3) for x in places])
            for x, text in labels:
                centre = QPointF(left + x, top + 3 + self.line / 2)
                write_centred(painter, centre, text, named("muted"))

    def _labels(self, ticks: list[tuple[float, str]], width: float) -> list[tuple[float, str]]:
        """Return the middles and texts of every tick's label, or of every second or third one.

        A label at a panel's edge moves in, so that it stays under its own panel.
        """
        half = max((self.metrics.horizontalAdvance(text) / 2 for _at, text in ticks), default=0)
        labels = [(min(max(at * width, half - 2), width - half + 2), text) for at, text in ticks]
        for step in range(1, len(labels)):
            if all(b[0] - a[0] >= 2 * half + 5 for a, b in pairwise(labels[::step])):
                return labels[::step]
        return labels[:1]

    def _frame(self, panel: int) -> QRectF:
        """Return a panel's box, with its title."""
        row, column = divmod(panel, self._across)
        top, bottom = self._edges[row : row + 2]
        return QRectF(
            self._left + column * self._pitch, top, self._pitch - _GUTTER, bottom - top - _GAP
        )

    def _area(self, panel: int) -> QRectF:
        frame = self._frame(panel)
        return frame.adjusted(0, frame.height() - self._plot, 0, 0)

    def _points(self, area: QRectF, shares: np.ndarray) -> np.ndarray:
        """Return the (groups, 2) pixels of a share in each period."""
        x = area.left() + self._places * area.width()
        return np.stack([x, area.bottom() - shares / self.shares.top * area.height()], axis=1)

    def _draw_panel(self, painter: QPainter, panel: int, ticks: list[float]) -> None:
        area, top = self._area(panel), self.shares.top
        painter.fillRect(area, translucent(named("point").name(), 0.08))
        levels = (0, 0.5, 1) if self._plot > 4 * self.line else (0, 1)
        heights = [area.bottom() - level * area.height() for level in levels]
        places = [area.left() + tick * area.width() for tick in ticks]
        painter.setPen(QPen(named("border"), 0.7))
        painter.drawLines([QLineF(area.left(), y, area.right(), y) for y in heights])
        painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in places])
        if panel % self._across == 0:
            for level, y in zip(levels, heights, strict=True):
                text = f"{level * top:.0%}"
                x = self._left - 4 - self.metrics.horizontalAdvance(text) / 2
                write_centred(painter, QPointF(x, y), text, named("muted"))
        if self._is_one:
            for value in range(len(self.shares.values)):
                self._draw_line(painter, area, value, SERIES[value])
            return
        title = self._frame(panel).adjusted(0, 0, 0, -self._plot - 2)
        below = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        self.write(painter, title, self.shares.values[panel], below)
        y = area.bottom() - self.shares.overall[panel] / top * area.height()
        painter.setPen(QPen(named("muted"), 0.8, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
        self._draw_line(painter, area, panel, "muted")

    def _draw_line(self, painter: QPainter, area: QRectF, value: int, colour: str) -> None:
        shares = self.shares
        line = self._points(area, shares.shares[value])
        low, high = (
            self._points(area, ends.clip(max=shares.top)) for ends in shares.intervals[:, value]
        )
        has_dots = area.width() > 10 * len(line)
        pale = translucent(named(colour).name(), 0.2)
        painter.save()
        painter.setClipRect(area.adjusted(-3, -3, 3, 3), Qt.ClipOperation.IntersectClip)
        for run in self._runs:
            painter.setPen(QPen(pale, 3) if len(run) == 1 else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(pale)
            painter.drawPolygon(_polygon(np.concatenate([low[run], high[run][::-1]])))
            # Stroke by stroke, since Qt takes long over a jagged line that is wider than a pixel.
            points = [QPointF(x, y) for x, y in line[run].tolist()]
            painter.setPen(QPen(named(colour), 1.4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(list(map(QLineF, points, points[1:])))
            if has_dots or len(run) == 1:
                painter.setBrush(named(colour))
                for point in points:
                    painter.drawEllipse(point, 1.2, 1.2)
        painter.restore()
        for group in np.flatnonzero(shares.directions[value]).tolist():
            direction, (x, y) = shares.directions[value, group], line[group]
            ink = named(colour if self._is_one else INKS[direction])
            draw_triangle(painter, QPointF(x, max(y, area.top())), 0.25 * self.line, direction, ink)


def _polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
