"""A small plot in the theme's colours."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter

from explorer.ui.widgets.basics import short_number
from explorer.ui.widgets.theme import colours, translucent


@dataclass(frozen=True, eq=False)
class Series:
    x: Sequence[float] | np.ndarray
    y: Sequence[float] | np.ndarray
    colour: str = "accent"  # the name of a theme colour
    style: str = "line"  # or dashes, dots, marked (a line with dots), mark (large dots), or steps
    name: str = ""  # for the legend


class _Axis(pg.AxisItem):
    def logTickValues(self, low: float, high: float, size: float, standard: object) -> object:
        decades = np.arange(np.floor(low), high + 1, np.ceil((high - low) / 8) or 1)
        within = np.log10([1, 2, 5]) if high - low < 2.2 else np.zeros(1)
        ticks = np.add.outer(decades, within).ravel()
        return [(1.0, ticks[(low <= ticks) & (ticks <= high)].tolist())]

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [
            short_number(10.0**each) if each >= 0 else f"{10.0**each:.0g}".replace("e-0", "e-")
            for each in values
        ]


class Plot(pg.PlotWidget):
    def __init__(
        self, x_title: str, y_title: str, log_x: bool = False, log_y: bool = False
    ) -> None:
        self._series: Sequence[Series] = []
        self._items: list[pg.PlotDataItem] = []
        self._names: list[tuple[str, str]] = []
        self._titles: dict[str, str] = {}
        axes = {side: _Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setMinimumHeight(110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setLogMode(log_x, log_y)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0)
        self.legend = pg.LegendItem(offset=(-4, 2), verSpacing=-6)
        self.legend.setParentItem(self.getViewBox())
        self.set_titles(x_title, y_title)

    def sizeHint(self) -> QSize:
        return QSize(260, 150)

    def set_titles(self, x_title: str, y_title: str) -> None:
        self._titles = {"bottom": x_title, "left": y_title}
        self.setAccessibleName(f"{y_title} / {x_title}")
        self._colour_axes()

    def draw(self, *series: Series, ratio: float | None = None) -> None:
        """Lines are sized in the device's pixels, of which `ratio` make one of the window's."""
        self._series = series
        ratio = ratio or self.devicePixelRatioF()
        while len(self._items) < len(series):
            self._items.append(self.plot())
        for item in self._items[len(series) :]:
            item.clear()
        for item, each in zip(self._items, series, strict=False):
            item.setData(np.asarray(each.x, float), np.asarray(each.y, float), **_look(each, ratio))
        names = [(each.name, colours().text) for each in series]
        if names != self._names:
            self._names = names
            self.legend.clear()
            self.legend.setLabelTextSize(f"{self.font().pointSize()}pt")
            self.legend.setLabelTextColor(colours().text)
            self.legend.setBrush(translucent(colours().surface, 0.75))
            for item, each in zip(self._items, series, strict=False):
                if each.name:
                    self.legend.addItem(item, html.escape(each.name))

    def place_legend(self, across: float, down: float) -> None:
        """Each from 0 to 1."""
        self.legend.anchor((across, down), (across, down))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self._titles:
            self.recolour()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # the panel offers the exports

    def draw_on(self, painter: QPainter) -> None:
        self.recolour(painter.device().devicePixelRatioF())
        for item in self._items:  # otherwise dots are stamped from a bitmap
            item.scatter.setExportMode(True, {"antialias": True})
        self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))
        for item in self._items:
            item.scatter.setExportMode(False)

    def recolour(self, ratio: float | None = None) -> None:
        self._names = []
        self._colour_axes()
        self.draw(*self._series, ratio=ratio)

    def _colour_axes(self) -> None:
        self.setBackground(colours().surface)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(colours().point)
            axis.setTextPen(colours().muted)
            size = {"font-size": f"{self.font().pointSize()}pt"}
            axis.setLabel(html.escape(title), color=colours().muted, **size)


def _look(series: Series, ratio: float) -> dict[str, object]:
    colour = getattr(colours(), series.colour)
    style = series.style
    width = {"line": 2, "marked": 2, "dashes": 1, "steps": 1}.get(style)
    size = {"dots": 4, "marked": 6, "mark": 9}.get(style)
    dashes = Qt.PenStyle.DashLine if style == "dashes" else Qt.PenStyle.SolidLine
    return {
        "pen": pg.mkPen(colour, width=width * ratio, style=dashes) if width else None,
        "symbol": "o" if size else None,
        "symbolSize": size or 0,
        "symbolPen": None,
        "symbolBrush": pg.mkBrush(translucent(colour, 0.45 if style == "dots" else 1)),
        "fillLevel": 0 if style == "steps" else None,
        "fillBrush": pg.mkBrush(translucent(colour, 0.3)),
        "antialias": True,
    }
