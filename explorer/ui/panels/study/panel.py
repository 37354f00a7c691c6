"""The tabs that compare and score word vectors."""

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.ui.panel import Pages, Panel, Tab
from explorer.ui.panels.study.compare import CompareTab
from explorer.ui.panels.study.evaluate import EvaluateTab
from explorer.ui.panels.study.words import AxisTab, WhyTab, WordListTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import column


class StudyPanel(Panel):
    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("study", _("Compare and score"), workspace, parent)
        self.word_list = WordListTab(workspace)
        self.axis = AxisTab(workspace)
        self.why = WhyTab(workspace)
        self.compare = CompareTab(workspace)
        self.evaluate = EvaluateTab(workspace)
        self.pages = Pages(self.word_list, self.axis, self.why, self.compare, self.evaluate)
        self.keep(tab=self.pages)
        self.set_body(
            column(self.pages), _("Open some text or vectors, to compare and score them here.")
        )
        self.compare.subject_shown.connect(self.subject_shown)
        workspace.library_changed.connect(self.invalidate)

    @property
    def is_about_the_text(self) -> bool:
        return self.pages.currentWidget() is self.compare and self.compare.is_of_periods

    @property
    def offered(self) -> list[str]:
        """The axis is left out, since the map's word axes lead to it."""
        has_vectors, has_text = self.workspace.model_in_view, self.workspace.corpus
        suited: dict[Tab, object] = {
            self.word_list: has_vectors,
            self.why: has_text,
            self.compare: has_vectors or has_text,
            self.evaluate: has_vectors,
        }
        return [tab.objectName() for tab, item in suited.items() if item is not None]

    def refresh(self) -> None:
        self.set_empty(self.workspace.model is None and self.workspace.corpus is None)
