"""Every model of the Library, scored on one set."""

from functools import partial
from pathlib import Path

from explorer.model.analyses.studies.evaluation import EvaluationAnalysis
from explorer.model.base.language import _
from explorer.ui.panel import AnalysisTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import button, column, label, narrow, row
from explorer.ui.widgets.forms.dialogs import ask_for_files
from explorer.ui.widgets.table import TableView


class EvaluateTab(AnalysisTab[EvaluationAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(EvaluationAnalysis(), workspace)
        self.set = narrow(self.choice_for("set"))
        self.model = narrow(self.choice_for("model"))
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Scores"))
        self.failures = TableView(_("Failures"))
        self.display(scores=self.table, failures=self.failures)
        self.display_if_present(caption=self.caption)
        title = _("Open analogies or word pairs")
        choose = partial(ask_for_files, self, title, Path.home(), self.use_files)
        top = row(self.set, button(_("Open a file…"), choose), grow=self.set)
        heading = row(label(_("Failures"), "heading"), self.model, grow=self.model)
        both = column(self.table, heading, self.failures)
        self.set_content(top, self.advice, self.caption, both, grow=both)
        self.table.picked.connect(self._pick_section)
        self.failures.picked.connect(self._ask_again)

    def use_files(self, paths: list[Path]) -> None:
        self.edit(set="", file=str(paths[0]))

    def _pick_section(self, at: int) -> None:
        """Select the clicked section and model. Each model has two columns, after the first."""
        clicked = self.table.currentIndex().column()
        model = self.model.itemData((clicked - 1) // 2) if clicked > 0 else self.settings.model
        self.edit(section=self.table.columns[0].values[at], model=model)

    def _ask_again(self, at: int) -> None:
        question = self.failures.columns[1].values[at].partition(" ~ ")[0]
        if entry := self.result and self.workspace.project.entry(self.result.chosen["model"]):
            self.workspace.open_entry(entry, partial(self.selection.pick_expression, question))
