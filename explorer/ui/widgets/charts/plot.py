"""A small plot in the theme's colours, with its legend above it."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter, QResizeEvent

from explorer.model.results.colours import Key
from explorer.model.results.figures import Chart, Series
from explorer.ui.widgets.charts.plot_drawing import (
    DOT_SIZES,
    FILLS,
    LINE_WIDTHS,
    PlotDrawing,
    date_text,
    date_ticks,
    keys_of,
    log_tick_text,
    log_ticks,
)
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import colours, translucent

_DATE_WIDTH = 110  # pixels for each date along an axis


class _AxisItem(pg.AxisItem):
    date_unit = ""

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if not self.date_unit:
            return super().tickValues(low, high, size)
        return [(1.0, date_ticks(low, high, self.date_unit, max(size / _DATE_WIDTH, 2)))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if not self.date_unit:
            return super().tickStrings(values, scale, spacing)
        return [date_text(value, self.date_unit) for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Return what the axis draws, without the tick names that would overlap."""
        if specs := super().generateDrawSpecs(painter):
            kept: list[Any] = []
            for box, flags, text in specs[2]:
                if not (self._tickLevels and kept and kept[-1][0].right() + 6 > box.left()):
                    kept.append((box, flags, text))
            specs[2][:] = kept
        return specs

    def logTickValues(self, low: float, high: float, size: float, standard: object) -> object:
        return [(1.0, log_ticks(*sorted((low, high))))]

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return list(map(log_tick_text, values))


class Plot(pg.PlotWidget):
    def __init__(self) -> None:
        self.source = ""  # what it is a figure of, if not the item in view
        self.detail = ""  # which part of that
        self.keys: list[Key] = []
        self._chart: Chart | None = None
        self._items: list[pg.PlotDataItem] = []
        self._titles: dict[str, str] = {}
        axes = {side: _AxisItem(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setMinimumHeight(110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0)
        self._titles = {"bottom": "", "left": ""}
        self._colour_axes()

    def show_part(self, chart: Chart | None) -> None:
        """Show a chart over the same ranges as on paper. The one in view is not drawn again."""
        if chart is self._chart:
            return
        self._chart = chart
        if chart:
            drawing = PlotDrawing.of(chart)
            x, y = drawing.x, drawing.y
            self._titles = {"bottom": x.title, "left": y.title}
            self._colour_axes()
            self.setAccessibleName(chart.title)
            self.setLogMode(x.is_log, y.is_log)
            self.invertX(chart.x.is_reversed)
            self.getAxis("bottom").date_unit = x.date_unit
            self.getAxis("bottom").setTicks([list(enumerate(x.labels))] if x.labels else None)
            self.setRange(xRange=sorted((x.start, x.end)), yRange=(y.start, y.end), padding=0)
        self._draw()

    def sizeHint(self) -> QSize:
        return QSize(260, 150)

    def drawing(self) -> PlotDrawing | None:
        """Return its drawing for paper, or None while it is empty."""
        chart = self._chart
        return PlotDrawing.of(chart) if chart and any(len(s.x) for s in chart.series) else None

    def _draw(self) -> None:
        series = self._chart.series if self._chart else ()
        parts = [part for whole in series for part in whole.parts()]
        while len(self._items) < len(parts):
            # With a dynamic range limit, pyqtgraph would set the data twice.
            self._items.append(self.plot(dynamicRangeLimit=None))
        for item in self._items[len(parts) :]:
            item.clear()
        for item, part in zip(self._items, parts, strict=False):
            look = _look(part, self.devicePixelRatioF())
            item.setData(np.asarray(part.x, float), np.asarray(part.y, float), **look)
        if keys_of(series) != self.keys:
            self.keys = keys_of(series)
            self._make_room_for_the_legend()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        draw_legend(painter, self.keys, 0, self.width())
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._titles:
            self._make_room_for_the_legend()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self._titles:
            self._colour_axes()
            self._make_room_for_the_legend()
            self._draw()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # the panel offers the exports

    def _make_room_for_the_legend(self) -> None:
        top = legend_height(self.keys, self.font(), self.width())
        self.getPlotItem().layout.setContentsMargins(1, top + 1, 1, 1)
        self.viewport().update()

    def _colour_axes(self) -> None:
        self.setBackground(colours().surface)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(colours().point)
            axis.setTextPen(colours().muted)
            size = {"font-size": f"{self.font().pointSize()}pt"}
            axis.setLabel(html.escape(title), color=colours().muted, **size)


def _look(series: Series, ratio: float) -> dict[str, object]:
    """Return a series' pyqtgraph style. Lines are sized in device pixels, `ratio` to a pixel."""
    colour = getattr(colours(), series.colour)
    style = series.style
    width = LINE_WIDTHS.get(style)
    size = DOT_SIZES.get(style)
    dashes = Qt.PenStyle.DashLine if style == "dashes" else Qt.PenStyle.SolidLine
    return {
        "pen": pg.mkPen(colour, width=width * ratio, style=dashes) if width else None,
        "symbol": "o" if size else None,
        "symbolSize": size or 0,
        "symbolPen": None,
        "symbolBrush": pg.mkBrush(translucent(colour, 0.45 if style == "dots" else 1)),
        "fillLevel": {"steps": 0, "band": "enclosed"}.get(style),
        "fillBrush": pg.mkBrush(translucent(colour, FILLS.get(style, 0))),
        "antialias": True,
    }
