"""The cell at one step, and every unit at every step."""

from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QGridLayout

from explorer.model.analyses.trace.cell import CellAnalysis, HeatMapsAnalysis, HeatMapsResult
from explorer.model.base.language import _
from explorer.model.results.figures import Grid
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Offstage,
    boxed,
    column,
    label,
    row,
    scrolled,
    step_button,
)
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.cell_diagram import CellDiagram
from explorer.ui.widgets.diagrams.stages import Stages
from explorer.ui.widgets.diagrams.unrolled import Unrolled

_MOST_MAPS = 6  # as an LSTM has


class CellTab(TraceTab[CellAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(CellAnalysis(), workspace)
        inspection = self.inspection
        self.unrolled = Unrolled(_("The network unrolled"))
        self.diagram = CellDiagram(_("Cell"))
        self.display(cell=self.diagram, unrolled=self.unrolled)
        self.stages = Stages()
        self.back = step_button(
            "‹", _("Previous stage"), partial(inspection.advance_stage, -1), "Alt+Up"
        )
        self.forward = step_button(
            "›", _("Next stage"), partial(inspection.advance_stage, 1), "Alt+Down"
        )
        self._stage_row = boxed(row(STRETCH, self.back, self.stages, self.forward, STRETCH))
        # The cell comes first, so that it is in view where the two must scroll.
        parts = column(self.diagram, Offstage(self.unrolled))
        parts.setStretch(0, 7)
        parts.setStretch(1, 2)
        area = scrolled(boxed(parts))
        self.set_content(self._stage_row, area, grow=area)
        self.unrolled.picked.connect(lambda at: inspection.go(step=at))
        self.stages.changed.connect(lambda at: inspection.go(stage=at - 1 if at else None))
        self.diagram.picked.connect(self._go_to_stage)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if result and (cursor := self.inspection.cursor):
            stages = cursor.trace.stages
            self.stages.set_titles([_("All"), *(_(stage.title) for stage in stages)])
            self.stages.show_stage(0 if cursor.stage is None else cursor.stage + 1)
            self._stage_row.setVisible(len(stages) > 1)

    def _go_to_stage(self, name: str) -> None:
        if cursor := self.inspection.cursor:
            self.inspection.go(stage=[stage.name for stage in cursor.trace.stages].index(name))


class HeatMapsTab(TraceTab[HeatMapsAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(HeatMapsAnalysis(), workspace)
        self.shown = self.choice_for("shown")
        self.order = self.choice_for("order")
        self.caption = ElidedLabel("muted")
        self.maps = [HeatMap(_("Heat maps")) for _at in range(_MOST_MAPS)]
        self._titles = [label(role="heading") for _map in self.maps]
        self._boxes = []
        grid = QGridLayout()
        for at, (title, heat_map) in enumerate(zip(self._titles, self.maps, strict=True)):
            self._boxes.append(boxed(column(title, heat_map, grow=heat_map)))
            grid.addWidget(self._boxes[at], *divmod(at, 2))
            heat_map.setMinimumHeight(50)
            heat_map.picked.connect(self._pick)
        self.set_content(
            row(self.shown, self.order, self.caption, grow=self.caption), grid, grow=grid
        )

    def show_result(self, result: Result | None) -> None:
        """Give the result's parts, which differ between cells, to the heat maps in order."""
        if result:
            self.widgets = dict(zip(result.parts, self.maps, strict=False))
            self.caption.setText(next(iter(result.of_kind(Grid).values())).meaning)
            for box, title, grid in zip_longest(self._boxes, self._titles, result.figures.values()):
                box.setVisible(grid is not None)
                title.setText(grid.title if grid else "")
        super().show_result(result)

    def _pick(self, down: int, across: int) -> None:
        if isinstance(result := self.result, HeatMapsResult):
            self.inspection.go(unit=result.units[down], step=result.first_step + across)
