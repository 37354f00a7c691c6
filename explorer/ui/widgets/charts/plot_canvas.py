"""A plot's drawing on the screen, in the theme's colours, with its legend above it."""

import html
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy, QWidget

from explorer.model.results.colours import Key
from explorer.model.results.figures import Series
from explorer.ui.widgets.charts.plot_drawing import (
    DOT_SIZES,
    FILLS,
    LINE_WIDTHS,
    Axis,
    PlotDrawing,
)
from explorer.ui.widgets.charts.plot_overlaps import Overlaps
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import colours, translucent

_DATE_WIDTH = 110  # pixels for each date along an axis
_TICK_SPACINGS = {"bottom": 45, "left": 26}  # the fewest pixels for each number


class _AxisItem(pg.AxisItem):
    """An axis whose ticks are chosen as they are on paper."""

    axis = Axis("", is_log=False, start=0, end=1)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        spacing = _DATE_WIDTH if self.axis.date_unit else _TICK_SPACINGS[self.orientation]
        start, end = self.axis.start, self.axis.end
        ticks = sorted(self.axis.ticks(max(size / spacing, 3)))
        self._texts = {start + share * (end - start): text for share, text in ticks}
        return [(1.0, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        return [self._texts[value] for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Return what the axis draws, without the tick names that would overlap."""
        if specs := super().generateDrawSpecs(painter):
            kept: list[Any] = []
            for box, flags, text in specs[2]:
                if not (kept and kept[-1][0].adjusted(-6, 0, 6, 0).intersects(box)):
                    kept.append((box, flags, text))
            specs[2][:] = kept
        return specs


class PlotCanvas(pg.GraphicsView):
    """A view box between two axes. pyqtgraph's PlotWidget would add a hidden menu of 45 widgets."""

    def __init__(self) -> None:
        self.keys: list[Key] = []
        self.shown: PlotDrawing | None = None  # with the ranges that are in view
        self.curves: list[pg.PlotDataItem] = []
        self._titles: dict[str, str] = {}
        self._overlaps: tuple[PlotDrawing, QRectF, Overlaps] | None = None  # as last painted
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(110)
        # Repainting only what has changed can leave pieces of an axis where it was before.
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.view_box = pg.ViewBox(enableMenu=False)
        self._axes = {side: _AxisItem(side, maxTickLength=4) for side in ("bottom", "left")}
        for axis in self._axes.values():
            axis.linkToView(self.view_box)
            axis.enableAutoSIPrefix(False)
        self._grid = QGraphicsGridLayout()
        self._grid.setContentsMargins(1, 1, 1, 1)
        self._grid.setSpacing(0)
        self._grid.addItem(self.view_box, 0, 1)
        self._grid.addItem(self._axes["bottom"], 1, 1)
        self._grid.addItem(self._axes["left"], 0, 0)
        frame = pg.GraphicsWidget()
        frame.setLayout(self._grid)
        self.setCentralItem(frame)
        self._titles = {"bottom": "", "left": ""}
        self._colour_axes()

    @property
    def area(self) -> QRectF:
        """The pixels between the axes."""
        box = self.view_box
        return QRectF(box.mapRectToScene(box.rect()))

    def set_drawing(self, drawing: PlotDrawing | None) -> None:
        self.shown = drawing
        if drawing:
            x, y = drawing.x, drawing.y
            self._titles = {"bottom": x.title, "left": y.title}
            self._colour_axes()
            self.view_box.setLogMode("x", x.is_log)
            self.view_box.setLogMode("y", y.is_log)
            self.view_box.invertX(x.start > x.end)
        self._draw()

    def set_axes(self, x: Axis, y: Axis) -> None:
        """Show these ranges of the drawing."""
        self.shown = self.shown and replace(self.shown, x=x, y=y)
        for side, axis in (("bottom", x), ("left", y)):
            item = self._axes[side]
            item.axis, item.picture = axis, None  # pyqtgraph keeps the ticks that it last drew
        self.view_box.setRange(xRange=sorted((x.start, x.end)), yRange=(y.start, y.end), padding=0)

    def close(self) -> bool:
        """Close as any widget does. pyqtgraph would take the plot apart while events still come."""
        return QWidget.close(self)

    def sizeHint(self) -> QSize:
        return QSize(260, 150)

    def drawing(self) -> PlotDrawing | None:
        """Return the part in view as a drawing for paper, or None while it is empty."""
        shown = self.shown
        return shown if shown and any(len(series.x) for series in shown.series) else None

    def _draw(self) -> None:
        parts = self.shown.parts() if self.shown else []
        while len(self.curves) < len(parts):
            # With a dynamic range limit, pyqtgraph would set the data twice.
            self.curves.append(pg.PlotDataItem(dynamicRangeLimit=None))
            self.view_box.addItem(self.curves[-1])
        for item in self.curves[len(parts) :]:
            item.clear()
        for item, part in zip(self.curves, parts, strict=False):
            item.setLogMode(*self.view_box.state["logMode"])
            look = _look(part, self.devicePixelRatioF())
            item.setData(np.asarray(part.x, float), np.asarray(part.y, float), **look)
        keys = self.shown.legend() if self.shown else []
        if keys != self.keys:
            self.keys = keys
            self._make_room_for_the_legend()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        draw_legend(painter, self.keys, 0, self.width())
        if self.shown:
            area = self.area
            if not self._overlaps or self._overlaps[:2] != (self.shown, area):
                self._overlaps = self.shown, area, self.shown.overlaps(area)
            self._overlaps[2].paint(painter)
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

    def _make_room_for_the_legend(self) -> None:
        top = legend_height(self.keys, self.font(), self.width())
        self._grid.setContentsMargins(1, top + 1, 1, 1)
        self.viewport().update()

    def _colour_axes(self) -> None:
        self.setBackground(colours().surface)
        for side, title in self._titles.items():
            axis = self._axes[side]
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
