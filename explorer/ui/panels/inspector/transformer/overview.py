"""A transformer's overview: the flow from tokens to prediction, with one stage opened in it."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from explorer.model.analyses.networks.overview import OverviewAnalysis, OverviewResult
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, column, label, row, step_button
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.flow.rotations import RotationDials
from explorer.ui.widgets.diagrams.flow.view import Flow
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView

_TABLE_MARGINS = 26  # pixels around the names, and for a scroll bar


class StageNumbers(QWidget):
    """An open stage's caption, table, and heat map or dials."""

    def __init__(self) -> None:
        super().__init__()
        self.caption = label(role="muted", wrap=True)
        self.map = HeatMap(_("This stage"))
        self.map.setMinimumSize(60, 40)
        self.dials = RotationDials(_("This stage"))
        self.table = TableView(_("This stage's numbers"))
        self.table.setMinimumSize(60, 40)
        self._both = row(self.map, self.dials, self.table)
        layout = column(self.caption, self._both, grow=self._both)
        layout.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """Put the table under a map of a few long vectors if both have room, or else beside it."""
        grid = self.map.grid
        rows = len(grid.rows) + 1 if grid else 0
        height = rows * self.table.verticalHeader().defaultSectionSize()
        is_under = bool(grid and grid.units) and self.height() > 1.7 * height + 40
        directions = QBoxLayout.Direction
        self._both.setDirection(directions.TopToBottom if is_under else directions.LeftToRight)
        wanted = height + 8 if is_under else min(self._table_width(), round(0.58 * self.width()))
        room = (
            self.height() - self.caption.heightForWidth(self.width()) if is_under else self.width()
        )
        for picture in (0, 1):
            self._both.setStretch(picture, max(room - 2 * self._both.spacing() - wanted, 1))
        self._both.setStretch(2, wanted)

    def _table_width(self) -> int:
        """Return the width that shows the table's names and numbers, beside a scroll bar."""
        table = self.table
        if not table.columns:
            return 0
        texts = (column for column in table.columns if not column.number)
        names = [name for column in texts for name in (column.title, *column.values[:40])]
        widest = max(table.fontMetrics().horizontalAdvance(str(name)) for name in names or [""])
        numbers = (at for at, column in enumerate(table.columns) if column.number)
        return widest + sum(map(table.columnWidth, numbers)) + _TABLE_MARGINS


class OverviewTab(TraceTab[OverviewAnalysis]):
    """A transformer as one figure, above the worked formula of its open stage."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(OverviewAnalysis(), workspace)
        inspection = self.inspection
        self.numbers = StageNumbers()
        self.caption = self.numbers.caption
        self.map = self.numbers.map
        self.table = self.numbers.table
        self.flow = Flow(_("The whole model"), self.numbers)
        self.back = step_button(
            "‹", _("Previous stage"), partial(inspection.advance_stage, -1), "Alt+Up"
        )
        self.forward = step_button(
            "›", _("Next stage"), partial(inspection.advance_stage, 1), "Alt+Down"
        )
        self.formula = FormulaView(2)
        self.display(flow=self.flow, caption=self.caption)
        self.display(map=self.map, table=self.table, formula=self.formula)
        self.display_if_present(map=self.map, rotations=self.numbers.dials)
        stepping = row(self.back, self.forward, self.formula, grow=self.formula)
        # In a presentation, Step details has the same line, and the picture needs the room.
        self.set_content(self.flow, Offstage(stepping), grow=self.flow)
        self.flow.picked.connect(lambda position: inspection.go(**position))
        self.flow.stage_advanced.connect(inspection.advance_stage)
        self.flow.token_advanced.connect(inspection.advance)
        self.map.picked.connect(self._pick_cell)
        self.numbers.dials.picked.connect(self._pick_row)
        self.table.picked.connect(self._pick_row)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.numbers.arrange()

    def _pick_cell(self, row: int, column: int) -> None:
        if isinstance(self.result, OverviewResult):
            self.inspection.go(**self.result.position_of_cell(row, column))

    def _pick_row(self, row: int) -> None:
        if isinstance(self.result, OverviewResult):
            self.inspection.go(**self.result.position_of_row(row))
