"""The Search tab: the documents nearest to a sentence, or to another document."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from explorer.model.analyses.documents.similar import SimilarAnalysis
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisTab
from explorer.ui.panels.documents.listing import DocumentList
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row


class SimilarTab(AnalysisTab[SimilarAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(SimilarAnalysis(), workspace)
        self.box = QLineEdit(placeholderText=_("Type a sentence, and press Enter"))
        self.box.setAccessibleName(_("Search by meaning"))
        self.bind(text=self.box)
        self.top = self.number_box_for("top")
        self.about = label(role="muted", wrap=True)
        self.documents = DocumentList(self.selection)
        top = row(self.box, self.top, grow=self.box)
        self.set_content(top, self.advice, self.about, self.documents, grow=self.documents)
        self.display_if_present(about=self.about)
        self.display(documents=self.documents)
        workspace.corpus_changed.connect(lambda: self.edit(document=None))

    def show_result(self, result: Result | None) -> None:
        before = self.documents.documents
        super().show_result(result)
        if result and not np.array_equal(before, self.documents.documents):
            self.selection.pick_documents(self.documents.documents, result["documents"].title)
