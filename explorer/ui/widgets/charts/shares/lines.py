"""Shares as lines through time: a few in one panel, a small panel for each, or one alone."""

import math
from itertools import pairwise
from typing import NamedTuple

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
_MOST_TICKED = 16  # periods that may each have a tick; more have ticks at round dates


class Tick(NamedTuple):
    place: float  # as a share of the way along the axis
    middle: float  # of its label, in pixels
    text: str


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
        self._periods = shares.periods
        self._runs = runs_of(shares.periods)
        self._is_one = shares.alone is None and len(shares.values) <= MOST_TOGETHER
        self._panels = 1 if self._is_one else len(shares.shown)
        self._left = self.metrics.horizontalAdvance("100%") + 5
        room = self.width - self._left
        wanted = math.ceil(math.sqrt(self._panels / 2))
        self._across = max(min(wanted, int(room / (_NARROWEST * self.line))), 1)
        self._pitch = (room + _GUTTER - 4) / self._across
        names = [""] if self._is_one else [shares.values[at] for at in shares.shown]
        heights = [self.text_height(name, self._pitch - _GUTTER) + 2 for name in names]
        titles = np.maximum.reduceat(heights, np.arange(0, self._panels, self._across))
        self._footer = self.line + 4
        plot = (size.height() - self._footer - titles.sum()) / len(titles) - _GAP
        least, most = (6, math.inf) if self._panels == 1 else _HEIGHTS
        self._plot = min(max(plot, least * self.line), most * self.line)
        self._edges = np.append(0, (titles + self._plot + _GAP).cumsum())  # of the rows of panels
        self.height = self._edges[-1] + self._footer

    def box(self, value: int, group: int | None) -> QRectF:
        panel = 0 if self._panels == 1 else value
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
            return self.shares.shown[panel], None
        group = int(np.abs(area.left() + self._places * area.width() - point.x()).argmin())
        share = (area.bottom() - point.y()) / area.height() * self.shares.top
        nearest = int(np.abs(self.shares.shares[:, group] - share).argmin())
        return nearest if self._is_one else self.shares.shown[panel], group

    def draw(self, painter: QPainter, window: QRectF) -> None:
        ticks = self.ticks()
        for panel in range(self._panels):
            if self._frame(panel).intersects(window):
                self._draw_panel(painter, panel, [tick.place for tick in ticks])
        edge = window.bottom() - self._footer  # where the axis stays while panels scroll under it
        if edge < self._edges[-1] - _GAP:
            painter.fillRect(QRectF(0, edge, self.width, self._footer + 1), named("surface"))
        for area in map(self._area, range(self._panels)[-self._across :]):  # each column's lowest
            top = min(edge, area.bottom() + 1)
            for place, middle, text in ticks:
                x = area.left() + place * area.width()
                painter.setPen(named("point"))
                painter.drawLine(QLineF(x, top, x, top + 3))
                centre = QPointF(area.left() + middle, top + 3 + self.line / 2)
                write_centred(painter, centre, text, named("muted"))

    def ticks(self) -> list[Tick]:
        """Return as many evenly spaced ticks as have room, or else the first and last periods."""
        periods = list(zip(self._places.tolist(), map(str, self._periods), strict=True))
        label = self.metrics.horizontalAdvance(periods[0][1])
        wanted = periods
        if len(periods) > _MOST_TICKED or len(self._runs) > 1:
            wanted = self._time.ticks((self._pitch - _GUTTER) / (label + self.line))
        choices = [wanted[::step] for step in range(1, len(wanted))]
        for ticks in map(self._labelled, [*choices, [periods[0], periods[-1]]]):
            if all(self._are_apart(*pair) for pair in pairwise(ticks)):
                return ticks
        return self._labelled(periods[:1])

    def _labelled(self, dates: list[tuple[float, str]]) -> list[Tick]:
        """Return their ticks. Days give each year once, and labels stay under their own panel."""
        width, year, ticks = self._pitch - _GUTTER, "", []
        for place, date in dates:
            text = date.removeprefix(year) if self._time.date_unit == "D" else date
            year = date[:5]
            half = self.metrics.horizontalAdvance(text) / 2
            ticks.append(Tick(place, min(max(place * width, half - 2), width - half + 2), text))
        return ticks

    def _are_apart(self, a: Tick, b: Tick) -> bool:
        return b.middle - a.middle >= self.metrics.horizontalAdvance(a.text + b.text) / 2 + 5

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
        value = self.shares.shown[panel]
        title = self._frame(panel).adjusted(0, 0, 0, -self._plot - 2)
        below = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        self.write(painter, title, self.shares.values[value], below)
        y = area.bottom() - self.shares.overall[value] / top * area.height()
        painter.setPen(QPen(named("muted"), 0.8, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
        self._draw_line(painter, area, value, "muted")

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
