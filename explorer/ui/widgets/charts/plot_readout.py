"""The values of a plot at one place, and the box that shows them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from explorer.model.base.numbers import digits
from explorer.model.results.figures import Series
from explorer.ui.widgets.charts.plot_drawing import Axis, PlotDrawing
from explorer.ui.widgets.theme import named

_PADDING = 6
_OFFSET = 12  # of the box from the place that it describes
_PULL = 5  # pixels, within which a dot is chosen before a nearer point of a plain line


class Stop(NamedTuple):
    """A place at which values can be read."""

    x: float
    dot: tuple[int, int] | None = None  # in a scatter, the series and the point


class Value(NamedTuple):
    name: str
    text: str
    colour: str
    point: tuple[float, float] | None = None  # the data to ring
    word: str = ""  # that the point stands for


class Readout(NamedTuple):
    x: float
    heading: str
    values: list[Value]

    def lines(self) -> list[str]:
        return [self.heading, *(f"{value.name}: {value.text}" for value in self.values)]


def stops_of(drawing: PlotDrawing) -> list[Stop]:
    """Return the places that have values, from left to right."""
    is_scatter = any(series.style == "dots" for series in drawing.series)
    stops: set[Stop] = set()
    for number, series in enumerate(drawing.series):
        if series.style != "dashes":
            places = enumerate(_places(series, drawing.x).tolist())
            stops |= {Stop(x, (number, at) if is_scatter else None) for at, x in places}
    placed = (stop for stop in stops if math.isfinite(stop.x))
    return sorted(placed, reverse=drawing.x.start > drawing.x.end)


def stop_near(drawing: PlotDrawing, stops: list[Stop], area: QRectF, to: QPointF) -> Stop | None:
    """Return the stop in view that is nearest to a pixel: across, or in a scatter, in the plane."""
    places = [stop.x for stop in stops]
    heights = [drawing.series[stop.dot[0]].y[stop.dot[1]] for stop in stops if stop.dot]
    x, y = drawing.pixels(places, heights, area)
    is_in_view = (area.left() <= x) & (x <= area.right())
    distances = np.abs(x - to.x())
    if heights:
        is_in_view &= (area.top() <= y) & (y <= area.bottom())
        distances = np.hypot(distances, y - to.y())
    else:
        dotted = [at for line in drawing.series if line.style.startswith("mark") for at in line.x]
        distances -= _PULL * np.isin(places, dotted)
    return stops[np.where(is_in_view, distances, np.inf).argmin()] if is_in_view.any() else None


def readout_at(drawing: PlotDrawing, stop: Stop) -> Readout:
    heading = _written(stop.x, drawing.x)
    for series in drawing.series:
        if series.style == "steps":
            at = int(np.abs(_places(series, drawing.x) - stop.x).argmin())
            edges = series.x[2 * at + 1], series.x[2 * at + 2]
            heading = " – ".join(_written(edge, drawing.x) for edge in edges)
    heading = f"{drawing.x.title}: {heading}" if drawing.x.title else heading
    values = list(_values(drawing, stop))
    words = [value.word for value in values if value.word]
    return Readout(stop.x, " · ".join([*words, heading]), values)


def _places(series: Series, axis: Axis) -> np.ndarray:
    """Return the x of each value. A histogram's is the middle of its bin, as that is drawn."""
    x = np.asarray(series.x, float)
    if series.style != "steps":
        return x
    low, high = x[1:-1:2], x[2::2]
    return np.sqrt(low * high) if axis.is_log else (low + high) / 2


def _values(drawing: PlotDrawing, stop: Stop) -> Iterator[Value]:
    for number, series in enumerate(drawing.series):
        x = _places(series, drawing.x)
        if not (len(x) and x.min() <= stop.x <= x.max()):
            continue
        if series.style == "dashes":
            if series.name and x.min() < x.max():
                yield Value(series.name, digits(_on_guide(series, drawing, stop.x)), series.colour)
        elif stop.dot is None or stop.dot[0] == number:
            at = stop.dot[1] if stop.dot else int(np.abs(x - stop.x).argmin())
            y = float(series.y[2 * at + 1 if series.style == "steps" else at])
            name = series.name or drawing.y.title
            if x[at] != stop.x:  # nothing was measured here, and nothing is made up
                name += f" ({_written(x[at], drawing.x)})"
            text = "—" if math.isnan(y) else digits(y)
            if series.spread is not None and not math.isnan(y):
                text += f" ± {digits(series.spread[at], 2)}"
            word = series.labels[at] if series.labels else ""
            yield Value(name, text, series.colour, (x[at], y), word)


def _on_guide(series: Series, drawing: PlotDrawing, x: float) -> float:
    """Return the height at x of a dashed guide, which is straight on the plot's own scales."""
    y = np.log10(series.y) if drawing.y.is_log else np.asarray(series.y, float)
    places = np.log10([x, *series.x]) if drawing.x.is_log else np.array([x, *series.x], float)
    order = np.argsort(places[1:])
    height = float(np.interp(places[0], places[1:][order], y[order]))
    return 10**height if drawing.y.is_log else height


def _written(x: float, axis: Axis) -> str:
    name = axis.name_of(x)
    if isinstance(name, str):
        return name
    return digits(x).replace(",", "") if abs(x) < 10_000 else digits(x)  # it may be a year


def draw_rings(painter: QPainter, readout: Readout, drawing: PlotDrawing, area: QRectF) -> None:
    """Draw a rule through the place that is read, and a ring round each of its points."""
    (across,), _none = drawing.pixels([readout.x], [], area)
    painter.setPen(QPen(named("point"), 1))
    painter.drawLine(QLineF(across, area.top(), across, area.bottom()))
    painter.setPen(QPen(named("text"), 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    points = np.array([value.point for value in readout.values if value.point]).reshape(-1, 2)
    for x, y in zip(*drawing.pixels(points[:, 0], points[:, 1], area), strict=True):
        if math.isfinite(x + y):
            painter.drawEllipse(QPointF(x, y), 6, 6)


def draw_box(painter: QPainter, readout: Readout, hint: str, beside: QPointF, room: QRectF) -> None:
    """Draw the values as plain text, beside a point and within the room."""
    metrics = QFontMetricsF(painter.font())
    line, width_of = metrics.height(), metrics.horizontalAdvance
    hints = [hint] if hint and (len(readout.values) + 3) * line < room.height() else []
    widths = [width_of(value.name) + width_of(value.text) + 2 * line for value in readout.values]
    width = max(*map(width_of, [readout.heading, *hints]), *widths, 0) + 2 * _PADDING + 1
    height = (1 + len(readout.values) + len(hints)) * line + _PADDING
    zoom = min(room.height() / height, 1)
    box = QRectF(0, 0, min(width, room.width() / zoom), height)
    is_leftward = beside.x() > room.center().x()
    left = beside.x() - _OFFSET - zoom * box.width() if is_leftward else beside.x() + _OFFSET
    left = max(min(left, room.right() - zoom * box.width()), room.left())
    is_upward = beside.y() > room.center().y()
    top = beside.y() - _OFFSET - zoom * height if is_upward else beside.y() + _OFFSET
    painter.translate(left, max(min(top, room.bottom() - zoom * height), room.top()))
    painter.scale(zoom, zoom)
    painter.setPen(named("point"))
    painter.setBrush(named("surface"))
    painter.drawRoundedRect(box, 4, 4)

    def write(text: str, place: QRectF, colour: str) -> None:
        painter.setPen(named(colour))
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, place.width())
        painter.drawText(place, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine, text)

    row = QRectF(_PADDING, _PADDING / 2, box.width() - 2 * _PADDING, line)
    write(readout.heading, row, "muted")
    for value in readout.values:
        row.translate(0, line)
        swatch = QRectF(row.left(), row.top() + line / 4, line / 2, line / 2)
        painter.fillRect(swatch, named(value.colour))
        number = width_of(value.text) + 1
        write(value.name, row.adjusted(0.8 * line, 0, -number - line / 2, 0), "text")
        write(value.text, row.adjusted(row.width() - number, 0, 0, 0), "text")
    for text in hints:
        write(text, row.translated(0, line), "muted")
