"""A small plot in the theme's colours."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt

from explorer.ui.theme import colours, translucent
from explorer.ui.widgets.basics import short_number


@dataclass(frozen=True, eq=False)
class Series:
    x: Sequence[float] | np.ndarray
    y: Sequence[float] | np.ndarray
    colour: str = "accent"  # the name of a theme colour
    style: str = "line"  # or dashes, dots, or mark for a single large dot


class _Axis(pg.AxisItem):
    def logTickValues(self, low: float, high: float, size: float, standard: object) -> object:
        return [(1.0, list(range(int(np.ceil(low)), int(high) + 1)))]

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [short_number(10.0**each) if each >= 0 else f"{10.0**each:g}" for each in values]


class Plot(pg.PlotWidget):
    def __init__(
        self, x_title: str, y_title: str, log_x: bool = False, log_y: bool = False
    ) -> None:
        self._series: Sequence[Series] = []
        self._items: list[pg.PlotDataItem] = []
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
        self.set_titles(x_title, y_title)

    def sizeHint(self) -> QSize:
        return QSize(260, 150)

    def set_titles(self, x_title: str, y_title: str) -> None:
        self._titles = {"bottom": x_title, "left": y_title}
        self.setAccessibleName(f"{y_title} / {x_title}")
        self._recolour()

    def draw(self, *series: Series) -> None:
        self._series = series
        while len(self._items) < len(series):
            self._items.append(self.plot())
        for item in self._items[len(series) :]:
            item.clear()
        for item, each in zip(self._items, series, strict=False):
            item.setData(np.asarray(each.x, float), np.asarray(each.y, float), **_look(each))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._titles:
            self._recolour()
            self.draw(*self._series)

    def _recolour(self) -> None:
        self.setBackground(colours().surface)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(colours().point)
            axis.setTextPen(colours().muted)
            axis.setLabel(html.escape(title), color=colours().muted)


def _look(series: Series) -> dict[str, object]:
    colour = getattr(colours(), series.colour)
    if series.style in ("dots", "mark"):
        size, opacity = (4, 0.45) if series.style == "dots" else (9, 1.0)
        brush = pg.mkBrush(translucent(colour, opacity))
        return {
            "pen": None,
            "symbol": "o",
            "symbolSize": size,
            "symbolPen": None,
            "symbolBrush": brush,
        }
    dashes = Qt.PenStyle.DashLine if series.style == "dashes" else Qt.PenStyle.SolidLine
    width = 1 if series.style == "dashes" else 2
    return {"pen": pg.mkPen(colour, width=width, style=dashes), "symbol": None, "antialias": True}
