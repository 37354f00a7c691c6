"""One step in numbers: its equations for one unit, and its prediction."""

from PySide6.QtWidgets import QWidget

from explorer.model.analyses.trace.figures import StepEquations
from explorer.model.analyses.trace.step import StepAnalysis
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, ElidedLabel, boxed, column, label, scrolled
from explorer.ui.widgets.diagrams.equations import Equations
from explorer.ui.widgets.table import TableView

_MOST_INSTANT = 20_000_000  # parameters. A larger model's logits would make the window stutter.


class StepPanel(AnalysisPanel[StepAnalysis]):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(StepAnalysis(), _("Step details"), workspace, parent)
        self.heading = ElidedLabel("heading")
        self.equations = Equations(_("Equations"))
        self.prediction = TableView(_("Prediction"))
        self.outcome = label(wrap=True)
        self.outcome.setMargin(3)
        self.display(equations=self.equations)
        self.display_if_present(prediction=self.prediction, outcome=self.outcome)
        self._area = scrolled(boxed(column(self.equations, STRETCH)))
        parts = column(self.heading, self.outcome, self.prediction, self._area, grow=self._area)
        parts.addStretch(0)
        self.set_body(parts, _("The equations of each step will be here, with their numbers."))

    @property
    def has_something_to_say(self) -> bool:
        return self.workspace.network is not None

    def show_equations(self, is_shown: bool) -> None:
        self._area.setVisible(is_shown)

    def refresh(self) -> None:
        network = self.workspace.network
        self.is_instant = network is None or network.parameters <= _MOST_INSTANT
        if self.is_instant:
            self.lane.forget()
        self.set_empty(self.workspace.inspection.cursor is None)
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        before = self.equations.part
        super().show_result(result)
        self.heading.setText(result["equations"].detail if result else "")
        if result:
            if "prediction" in result.parts:
                self.prediction.limit_rows(len(result["prediction"].listed))
            self._scroll_to_the_lit(result["equations"], before)

    def _scroll_to_the_lit(self, shown: StepEquations, before: StepEquations | None) -> None:
        if shown.lit is not None:
            pitch = self.equations.sizeHint().height() // len(shown.lines)
            self._area.ensureVisible(0, shown.lit * pitch + pitch // 2, 0, pitch)
        elif before is None or before.lit is not None:
            self._area.ensureVisible(0, 0)
