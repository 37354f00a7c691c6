"""Interfering with a network at one step, and what that does to the later steps."""

from PySide6.QtWidgets import QWidget

from explorer.model.analyses.trace.what_if import ActionForm, WhatIfAnalysis, WhatIfResult
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
)
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.table import TableView


class WhatIfPanel(AnalysisPanel[WhatIfAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(WhatIfAnalysis(), _("What if"), workspace, parent)
        self.inspection = workspace.inspection
        self._form: ActionForm | None = None
        self.place = label(role="heading", wrap=True)
        self.action = narrow(self.choice_for("action"))
        self.token = narrow(choice(_("Token"), {}))
        self._scope = boxed(row(self.switch_for("all_units"), self.switch_for("onwards")))
        self.all_heads = self.switch_for("all_heads")
        self.apply_button = button(_("Try it"), self._apply, "primary")
        self.hint = label(role="muted", wrap=True)
        self.plot = Plot()
        self.table = TableView(_("Predictions before and after"))
        self.display(chart=self.plot, predictions=self.table)
        self.display_if_present(hint=self.hint)
        effects = column(self.plot, self.table)
        effects.setStretch(0, 2)
        effects.setStretch(1, 3)
        asking = (self.place, self.action, row(self._scope, self.token, self.all_heads))
        self.set_body(
            column(*asking, self.apply_button, self.hint, effects, grow=effects),
            _("Type any text"),
        )
        self.table.picked.connect(lambda at: self.inspection.go(step=at))

    @property
    def has_something_to_say(self) -> bool:
        return self.workspace.network is not None

    def refresh(self) -> None:
        cursor = self.inspection.cursor
        self.set_empty(cursor is None)
        self.place.setText(cursor.place if cursor else "")
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        """Show the effects and the form. An unchanged form keeps its chosen token."""
        super().show_result(result)
        if isinstance(result, WhatIfResult) and (form := result.form) != self._form:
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
