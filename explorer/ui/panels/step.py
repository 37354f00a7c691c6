"""One step in numbers: its equations for one unit, its prediction, and interventions."""

from PySide6.QtWidgets import QWidget

from explorer.model.analyses.trace.figures import StepEquations
from explorer.model.analyses.trace.step import ActionForm, StepAnalysis, StepResult
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    scrolled,
    set_options,
)
from explorer.ui.widgets.diagrams.equations import Equations
from explorer.ui.widgets.table import TableView

_MOST_ABOVE = 6  # equations; more would push the prediction out of view, so they follow it


class StepPanel(AnalysisPanel[StepAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(StepAnalysis(), _("Step details"), workspace, parent)
        self.inspection = workspace.inspection
        self._form: ActionForm | None = None
        self.heading = ElidedLabel("heading")
        self.equations = Equations(_("Equations"))
        self.prediction = TableView(_("Prediction"))
        self.outcome = label(wrap=True)
        self.outcome.setMargin(3)
        self.display(equations=self.equations)
        self.display_if_present(prediction=self.prediction, outcome=self.outcome)
        self.action = narrow(self.choice_for("action"))
        self.token = narrow(choice(_("Token"), {}))
        self._scope = boxed(row(self.switch_for("all_units"), self.switch_for("onwards")))
        self.all_heads = self.switch_for("all_heads")
        self.apply_button = button(_("Try it"), self._apply, "primary")
        self.undo_button = button(_("Undo"), lambda: self.inspection.change(()))
        what_if = column(
            row(label(_("What if"), "heading"), self.action, grow=self.action),
            row(self._scope, self.token, self.all_heads),
            row(self.apply_button, self.undo_button),
        )
        self._numbers = column(self.equations, self.prediction, None)
        self._area = scrolled(boxed(self._numbers))
        self.set_pages(
            column(self.heading, self._area, self.outcome, what_if, grow=self._area),
            _("The equations of each step will be here, with their numbers."),
        )

    def refresh(self) -> None:
        cursor = self.inspection.cursor
        self.set_empty(cursor is None)
        self.undo_button.setEnabled(bool(cursor and cursor.trace.changes))
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        before = self.equations.part
        super().show_result(result)
        self.heading.setText(result["equations"].detail if result else "")
        if isinstance(result, StepResult):
            if "prediction" in result.parts:
                self.prediction.limit_rows(len(result["prediction"].listed))
            self._place_equations(result["equations"], before)
            self._show_form(result.form)

    def _place_equations(self, shown: StepEquations, before: StepEquations | None) -> None:
        place = int(len(shown.lines) > _MOST_ABOVE)
        if self._numbers.indexOf(self.equations) != place:
            self._numbers.insertWidget(place, self.equations)
        if shown.lit is not None:
            pitch = self.equations.sizeHint().height() // len(shown.lines)
            centre = self.equations.y() + shown.lit * pitch + pitch // 2
            self._area.ensureVisible(0, centre, 0, pitch)
        elif before is None or before.lit is not None:
            self._area.ensureVisible(0, 0)

    def _show_form(self, form: ActionForm) -> None:
        """Show the intervention form. An unchanged form keeps its chosen token."""
        if form != self._form:
            self._form = form
            self._scope.setVisible(form.is_of_units)
            self.all_heads.setVisible(form.is_of_heads)
            self.token.setVisible(bool(form.tokens))
            self.token.setEditable(form.is_typed)
            set_options(self.token, form.tokens, form.usual_token)

    def _apply(self) -> None:
        cursor = self.inspection.cursor
        if cursor is None or self.result is None:
            return
        self.notice.dismiss()
        token = self.token.currentText() if self.token.isEditable() else self.token.currentData()
        try:
            change = self.settings.change_at(cursor, token)
        except WordscopeError as error:
            self.notice.say(error)
            return
        if change.name.endswith("_link"):
            self.inspection.go(key=token)  # or the view would turn to the next strongest link
        self.inspection.change((*cursor.trace.changes, change))
