"""A transformer's overview: the whole model, one block in detail, and one stage's numbers."""

from functools import partial

from explorer.model.analyses.networks.overview import OverviewAnalysis, OverviewResult
from explorer.model.base.language import _
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, label, row, step_button
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.flow import Flow
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView


class OverviewTab(TraceTab[OverviewAnalysis]):
    """A transformer as a flow of boxes, above the numbers of one stage."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(OverviewAnalysis(), _("Model"), workspace)
        inspection = self.inspection
        self.flow = Flow(_("The whole model"), 2)
        self.back = step_button(
            "‹", _("Previous stage"), partial(inspection.advance_stage, -1), "Alt+Up"
        )
        self.forward = step_button(
            "›", _("Next stage"), partial(inspection.advance_stage, 1), "Alt+Down"
        )
        self.caption = label(role="muted", wrap=True)
        self.map = HeatMap(_("This stage"))
        self.map.setMinimumHeight(60)
        self.table = TableView(_("This stage's numbers"))
        self.table.setMinimumHeight(60)
        self.formula = FormulaView(2)
        self.display(flow=self.flow, caption=self.caption)
        self.display(map=self.map, table=self.table, formula=self.formula)
        both = row(self.map, self.table)
        both.setStretch(0, 2)
        both.setStretch(1, 1)
        stepping = row(self.back, self.forward, self.caption, grow=self.caption)
        # In a presentation, Step details has the same line, and the picture needs the room.
        self.set_content(self.flow, Offstage(stepping), both, Offstage(self.formula), grow=both)
        self.flow.picked.connect(lambda position: inspection.go(**dict(position)))
        self.map.picked.connect(self._pick_cell)
        self.table.picked.connect(self._pick_row)

    def _pick_cell(self, row: int, column: int) -> None:
        if isinstance(self.result, OverviewResult):
            self.inspection.go(**self.result.position_of_cell(row, column))

    def _pick_row(self, row: int) -> None:
        if isinstance(self.result, OverviewResult):
            self.inspection.go(**self.result.position_of_row(row))
