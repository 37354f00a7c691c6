"""The drawing for each kind of figure that a result may hold."""

from collections.abc import Callable
from typing import Any

from explorer.model.analyses.learning.network import TwoMatrices
from explorer.model.analyses.networks.draws import DrawLine
from explorer.model.analyses.networks.heads import HeadMaps
from explorer.model.analyses.trace.figures import (
    AttentionLinks,
    BeamBranches,
    CellValues,
    EncoderDecoderStep,
    StepEquations,
    UnrolledStates,
)
from explorer.model.maps.scene import Scene
from explorer.model.results.figures import Chart, FigureData, Grid, Shares
from explorer.model.results.flow import Rotations, TokenFlow
from explorer.model.results.tokens import ShadedTokens
from explorer.ui.widgets.charts.cloud_drawing import CloudDrawing
from explorer.ui.widgets.charts.heat_drawing import HeatDrawing
from explorer.ui.widgets.charts.plot_drawing import PlotDrawing
from explorer.ui.widgets.charts.shares.drawing import SharesDrawing
from explorer.ui.widgets.diagrams.alignment_lines import AlignmentDrawing
from explorer.ui.widgets.diagrams.beam_tree import BeamDrawing
from explorer.ui.widgets.diagrams.cell_diagram import CellDrawing
from explorer.ui.widgets.diagrams.coders import CodersDrawing
from explorer.ui.widgets.diagrams.draw_line import DrawLineDrawing
from explorer.ui.widgets.diagrams.equations import EquationsDrawing
from explorer.ui.widgets.diagrams.flow.drawing import FlowDrawing
from explorer.ui.widgets.diagrams.flow.rotations import RotationsDrawing
from explorer.ui.widgets.diagrams.small_maps import SmallMapsDrawing
from explorer.ui.widgets.diagrams.two_matrices import TwoMatricesDrawing
from explorer.ui.widgets.diagrams.unrolled import UnrolledDrawing
from explorer.ui.widgets.figure import Drawing
from explorer.ui.widgets.text.token_strip import TokensDrawing

_DRAWINGS: dict[type[FigureData], Callable[[Any], Drawing]] = {
    AttentionLinks: AlignmentDrawing,
    BeamBranches: BeamDrawing,
    CellValues: CellDrawing,
    DrawLine: DrawLineDrawing,
    EncoderDecoderStep: CodersDrawing,
    StepEquations: EquationsDrawing,
    UnrolledStates: UnrolledDrawing,
    Chart: PlotDrawing.of,
    TokenFlow: FlowDrawing,
    Rotations: RotationsDrawing,
    Grid: HeatDrawing,
    HeadMaps: SmallMapsDrawing,
    ShadedTokens: TokensDrawing,
    Shares: SharesDrawing,
    TwoMatrices: TwoMatricesDrawing,
    Scene: CloudDrawing.of,
}


def drawing_of(figure: FigureData) -> Drawing:
    """Return what paints a figure on paper. It needs no widget, so any thread may call it."""
    return _DRAWINGS[type(figure)](figure)
