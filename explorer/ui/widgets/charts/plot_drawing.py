"""A plot on paper. On the screen pyqtgraph draws it, but that works only on the GUI thread."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from explorer.model.base.language import _
from explorer.model.base.numbers import digits, short_number
from explorer.model.results.colours import Key
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.ui.widgets.charts.plot_overlaps import Overlaps, PlacedLine
from explorer.ui.widgets.figure import Drawing, Rows, write_centred
from explorer.ui.widgets.theme import colours, named, translucent

Values = Sequence[float] | np.ndarray

LINE_WIDTHS = {"line": 2, "marked": 2, "dashes": 1, "steps": 1}
DOT_SIZES = {"dots": 4, "marked": 6, "mark": 9}
FILLS = {"steps": 0.3, "band": 0.15}
_MARKS = {"dashes": "dashes", "dots": "dot", "mark": "dot", "steps": "box", "bars": "box"}
_LAYERS = {"dashes": 1, "mark": 2}  # a solid line shows between dashes, but would hide them
_TICK = 4
_MARGIN = 0.04  # of an axis's range, at each end
_DATE_STEPS = {
    "h": (1, 3, 6),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 500, 5000),
}


@dataclass(frozen=True)
class Axis:
    title: str
    is_log: bool
    start: float  # the value at the left or the bottom; its logarithm, if the axis is one of those
    end: float
    labels: Sequence[str] = ()  # of the values 0, 1, 2…, if they stand for names
    date_unit: str = ""  # numpy's code, if the values count days, months or years from 1970

    @classmethod
    def spanning(cls, axis: ChartAxis, values: list[Values]) -> "Axis":
        """Return the axis with a range that holds these values, and a little margin."""
        with np.errstate(all="ignore"):
            places = np.concatenate([[], *([axis.limits] if axis.limits else values)])
            places = np.log10(places) if axis.is_log else places
        places = places[np.isfinite(places)]
        low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
        margin = _MARGIN * (high - low) or 0.5
        ends = (-0.5, len(axis.labels) - 0.5) if axis.labels else (low - margin, high + margin)
        start, end = ends[::-1] if axis.is_reversed else ends
        return cls(axis.title, axis.is_log, start, end, axis.labels, axis.date_unit)

    def name_of(self, value: float) -> float | str:
        """Return a value as a table gives it."""
        if self.date_unit:
            return date_text(value, self.date_unit)
        return self.labels[int(value)] if self.labels else value

    def shares(self, values: Values) -> np.ndarray:
        with np.errstate(all="ignore"):
            places = np.log10(np.asarray(values, float)) if self.is_log else np.asarray(values)
        return (places - self.start) / (self.end - self.start)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """Return the ticks, each as its share of the way along the axis and its text."""
        if self.labels:
            shares = self.shares(np.arange(len(self.labels))).tolist()
            return [tick for tick in zip(shares, self.labels, strict=True) if 0 <= tick[0] <= 1]
        low, high = sorted((self.start, self.end))
        most = max(most, 2)
        if self.date_unit:
            places = date_ticks(low, high, self.date_unit, most)
            texts = [date_text(place, self.date_unit) for place in places]
            return list(zip(self.shares(places).tolist(), texts, strict=True))
        if self.is_log and len(powers := log_ticks(low, high, min(most, 8))) > 1:
            texts = list(map(log_tick_text, powers))
            values = 10.0 ** np.array(powers)
        else:
            low, high = (10.0**low, 10.0**high) if self.is_log else (low, high)
            power = 10.0 ** math.floor(math.log10((high - low) / most))
            step = next(
                power * factor for factor in (1, 2, 5, 10) if power * factor >= (high - low) / most
            )
            values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
            needed = math.floor(math.log10(max(-low, high))) - math.floor(math.log10(step)) + 1
            texts = [digits(value, max(needed, 1)) for value in values]
            if max(-low, high) < 10_000:  # they may be years
                texts = [text.replace(",", "") for text in texts]
        return list(zip(self.shares(values).tolist(), texts, strict=True))


def spaced(
    ticks: list[tuple[float, str]], metrics: QFontMetricsF, width: float
) -> Iterator[tuple[float, str]]:
    """Yield the ticks, blanking texts that would overlap. Places are shares of the width."""
    reached = -math.inf
    for share, text in sorted(ticks):
        half = metrics.horizontalAdvance(text) / 2 + 2
        has_room = share * width - half >= reached
        reached = share * width + half if has_room else reached
        yield share, text if has_room else ""


def log_ticks(low: float, high: float, most: float = 8) -> list[float]:
    step = math.ceil((high - low) / max(most, 3)) or 1
    step = step // 5 * 5 or step  # round powers, such as 1e-10 and 1e-20
    decades = np.arange(low // step * step, high + 1, step)
    within = np.log10([1, 2, 5]) if high - low < 2.2 else np.zeros(1)
    within = np.log10(np.arange(1, 10)) if high - low < 0.9 else within
    ticks = np.add.outer(decades, within).ravel()
    return ticks[(low <= ticks) & (ticks <= high)].tolist()


def log_tick_text(power: float) -> str:
    return short_number(10.0**power) if power >= 0 else f"{10.0**power:.0g}".replace("e-0", "e-")


def date_ticks(low: float, high: float, unit: str, most: float) -> list[float]:
    """Return at most so many places, at the starts of years, months or days, whichever fit."""
    ends = np.array([math.ceil(low), math.floor(high)]).astype(f"M8[{unit}]")
    for coarser, steps in _DATE_STEPS.items():
        first, last = ends.astype(f"M8[{coarser}]").astype(int)
        step = next((size for size in steps if (last - first) / size < most), None)
        if step and "YMDhs".index(coarser) <= "YMDhs".index(unit):
            offset = 1970 if coarser == "Y" else 0  # so that round years are chosen
            counts = np.arange((first + offset) // step * step - offset, last + 1, step)
            places = counts.astype(f"M8[{coarser}]").astype(f"M8[{unit}]").astype(float)
            return places[(low <= places) & (places <= high)].tolist()
    return []


def date_text(value: float, unit: str) -> str:
    return str(np.array(round(value)).astype(f"M8[{unit}]"))


@dataclass(frozen=True, eq=False)
class PlotDrawing(Drawing):
    series: Sequence[Series]
    x: Axis
    y: Axis

    @classmethod
    def of(cls, chart: Chart) -> "PlotDrawing":
        parts = [part for series in chart.series for part in series.parts()]
        floor = 1.0 if chart.y.is_log else 0.0  # to which steps are filled
        floors = [[floor] for part in parts if part.style == "steps"]
        x = Axis.spanning(chart.x, [part.x for part in parts])
        return cls(chart.series, x, Axis.spanning(chart.y, [*(part.y for part in parts), *floors]))

    def legend(self) -> list[Key]:
        known = (line for line in self.series if line.name)
        return [Key(line.name, line.colour, _MARKS.get(line.style, "line")) for line in known]

    def parts(self) -> list[Series]:
        """Return what is drawn, from the bottom layer to the top."""
        parts = [part for series in self.series for part in series.parts()]
        if self.y.is_log:  # it has no 0, so a histogram stands on a count of 1
            parts = [
                replace(part, y=np.maximum(part.y, 1)) if part.style == "steps" else part
                for part in parts
            ]
        return sorted(parts, key=lambda part: _LAYERS.get(part.style, 0))

    def pixels(self, x: Values, y: Values, area: QRectF) -> tuple[np.ndarray, np.ndarray]:
        """Return where these values lie, when the axes enclose this area."""
        across, up = self.x.shares(x), self.y.shares(y)
        return area.left() + across * area.width(), area.bottom() - up * area.height()

    def overlaps(self, area: QRectF) -> Overlaps:
        lines = [
            PlacedLine(
                *self.pixels(line.x, line.y, area), line.colour, DOT_SIZES.get(line.style, 0)
            )
            for line in self.series
            if line.style in ("line", "marked")
        ]
        return Overlaps.among(lines, area)

    def rows(self) -> Rows:
        has_bands = any(series.spread is not None for series in self.series)
        titles = [_("Series"), self.x.title, self.y.title]
        yield [*titles, "±"] if has_bands else titles
        for number, series in enumerate(self.series, 1):
            spreads = [np.nan] * len(series.x) if series.spread is None else series.spread
            for x, *values in zip(series.x, series.y, spreads, strict=True):
                cells = ["" if math.isnan(value) else value for value in values[: 1 + has_bands]]
                yield [series.name or number, self.x.name_of(x), *cells]

    def height_for(self, font: QFont, width: float) -> float:
        return max(0.55 * width, 1.05 * self._least(font).height())

    def fits(self, font: QFont, size: QSizeF) -> bool:
        return self._least(font).expandedTo(size) == size

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        metrics = QFontMetricsF(painter.font())
        line = metrics.height()
        height = size.height() - 2.6 * line - _TICK
        up = self.y.ticks(height / line / 2)
        left = max((metrics.horizontalAdvance(text) for _at, text in up), default=0)
        left += 1.3 * line + 2 * _TICK
        area = QRectF(left, line / 2, size.width() - left - 1.5 * line, height)
        lines = [QLineF(area.bottomLeft(), end) for end in (area.topLeft(), area.bottomRight())]
        for share, text in up:
            y = area.bottom() - share * area.height()
            lines.append(QLineF(left - _TICK, y, left, y))
            centre = QPointF(left - 2 * _TICK - metrics.horizontalAdvance(text) / 2, y)
            write_centred(painter, centre, text, named("text"))
        across = self.x.ticks(area.width() / line / 4)
        for share, text in spaced(across, metrics, area.width()):
            x = left + share * area.width()
            lines.append(QLineF(x, area.bottom(), x, area.bottom() + _TICK))
            write_centred(
                painter, QPointF(x, area.bottom() + _TICK + line / 2), text, named("text")
            )
        painter.setPen(named("point"))
        painter.drawLines(lines)
        under = QPointF(area.center().x(), size.height() - line / 2)
        write_centred(painter, under, self.x.title, named("text"))
        painter.save()
        painter.rotate(-90)
        write_centred(painter, QPointF(-size.height() / 2, line / 2), self.y.title, named("text"))
        painter.restore()
        painter.save()
        painter.setClipRect(area)
        for series in self.parts():
            for points in self._runs(series, area):
                _draw_run(painter, series, points)
        painter.restore()
        self.overlaps(area).paint(painter)

    def _least(self, font: QFont) -> QSizeF:
        metrics = QFontMetricsF(font)
        across, up = (metrics.horizontalAdvance(axis.title) for axis in (self.x, self.y))
        names = [metrics.horizontalAdvance(name) for name in self.x.labels]
        across = max([across, *(len(names) * (a + b + 10) / 2 for a, b in pairwise(names))])
        return QSizeF(across + 6 * metrics.height(), max(up, 7 * metrics.height()))

    def _runs(self, series: Series, area: QRectF) -> Iterator[list[QPointF]]:
        """Yield the line's unbroken runs. A value such as zero on a log axis breaks it."""
        x, y = self.pixels(series.x, series.y, area)
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(x + y)) if len(x) else ():
            yield list(map(QPointF, x[run].tolist(), y[run].tolist()))


def _draw_run(painter: QPainter, series: Series, points: list[QPointF]) -> None:
    colour = getattr(colours(), series.colour)
    painter.setPen(Qt.PenStyle.NoPen)
    if series.style in FILLS:
        painter.setBrush(translucent(colour, FILLS[series.style]))
        painter.drawPolygon(QPolygonF(points))
    if size := DOT_SIZES.get(series.style, 3 if len(points) == 1 else 0):
        painter.setBrush(translucent(colour, 0.45 if series.style == "dots" else 1))
        for point in points:
            painter.drawEllipse(point, size / 2, size / 2)
    if width := LINE_WIDTHS.get(series.style):
        style = Qt.PenStyle.DashLine if series.style == "dashes" else Qt.PenStyle.SolidLine
        painter.setPen(QPen(named(series.colour), 0.8 * width, style, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(points)
