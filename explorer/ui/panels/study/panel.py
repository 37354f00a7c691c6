"""The tabs that compare and score word vectors."""

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.ui.panel import Panel, tabbed
from explorer.ui.panels.study.compare import CompareTab
from explorer.ui.panels.study.evaluate import EvaluateTab
from explorer.ui.panels.study.words import AxisTab, WhyTab, WordListTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import column


class StudyPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("study", _("Compare and score"), workspace, parent)
        self.word_list = WordListTab(workspace)
        self.axis = AxisTab(workspace)
        self.why = WhyTab(workspace)
        self.compare = CompareTab(workspace)
        self.evaluate = EvaluateTab(workspace)
        self.tabs = tabbed(self.word_list, self.axis, self.why, self.compare, self.evaluate)
        self.keep(tab=self.tabs)
        self.set_pages(
            column(self.tabs), _("Open some text or vectors, to compare and score them here.")
        )
        workspace.library_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.set_empty(self.workspace.model is None and self.workspace.corpus is None)
