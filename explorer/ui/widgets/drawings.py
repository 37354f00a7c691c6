"""The drawing for each kind of figure that a result may hold."""

from collections.abc import Callable
from typing import Any

from explorer.model.maps.scene import Scene
from explorer.model.results.figures import Chart, FigureData, Grid
from explorer.model.results.tokens import ShadedTokens
from explorer.ui.widgets.charts.cloud_drawing import CloudDrawing
from explorer.ui.widgets.charts.heat_drawing import HeatDrawing
from explorer.ui.widgets.charts.plot_drawing import PlotDrawing
from explorer.ui.widgets.figure import Drawing
from explorer.ui.widgets.text.token_strip import TokensDrawing

_DRAWINGS: dict[type[FigureData], Callable[[Any], Drawing]] = {
    Chart: PlotDrawing.of,
    Grid: HeatDrawing,
    ShadedTokens: TokensDrawing,
    Scene: CloudDrawing,
}


def drawing_of(figure: FigureData) -> Drawing:
    """Return what paints a figure on paper. It needs no widget, so any thread may call it."""
    return _DRAWINGS[type(figure)](figure)
