"""The Documents panel: topics, search, labels and cross-tables, and how the documents are read."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.analyses.documents.base import DocumentAnalysis
from explorer.model.analyses.documents.topics import TopicAnalysis
from explorer.model.base.language import _
from explorer.model.project.entries import NETWORK
from explorer.model.text.typed_words import listed_words
from explorer.ui.panel import Pages, Panel
from explorer.ui.panels.documents.crosstab import CrosstabTab
from explorer.ui.panels.documents.label import LabelTab
from explorer.ui.panels.documents.map import DocumentMapPanel
from explorer.ui.panels.documents.similar import SimilarTab
from explorer.ui.panels.documents.topics import TopicsTab
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
    tooltip,
)

_ANOTHER = "another"  # in the list of encoders


class DocumentsPanel(Panel):
    """The tabs and the map read the documents in one way, which the topics' column remembers."""

    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("documents", _("Documents"), workspace, parent)
        self.topics = TopicsTab(workspace)
        self.map = DocumentMapPanel(self.topics, parent)
        self.similar = SimilarTab(workspace)
        self.crosstab = CrosstabTab(workspace)
        self.crosstab.menu_wanted.connect(self.menu_wanted)
        self.label = LabelTab(workspace)
        self.label.export_wanted.connect(partial(self.wants.emit, "export_table"))
        self.pages = Pages(self.topics, self.similar, self.label, self.crosstab)
        self.keep(tab=self.pages)
        self.encoder = narrow(choice(_("Read by"), {}), 16)
        self.exclude = QLineEdit(placeholderText=_("words, such as the names of the groups"))
        self.exclude.setAccessibleName(_("Leave out"))
        tip = _("Words that are not read, and so shape no topic. @handles are always left out.")
        self.exclude.setToolTip(tooltip(tip))
        reading = (label(_("Read by")), self.encoder, label(_("Leave out")), self.exclude)
        self.set_body(
            column(row(*reading, grow=self.exclude), self.pages, grow=self.pages),
            _("Open a spreadsheet of texts, one to a row, to find its topics and label it."),
            button(_("Open a file…"), partial(self.wants.emit, "open"), "primary"),
        )
        self.encoder.activated.connect(self._choose_the_encoder)
        self.exclude.editingFinished.connect(self._leave_out)
        self.topics.restored.connect(self._share_the_reading)
        self.map.similar_wanted.connect(self._find_similar)
        workspace.corpus_changed.connect(self._on_corpus_changed)
        workspace.library_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        self._list_encoders()
        self.topics.catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.topics.catch_up()

    def read_by(self, encoder: str) -> None:
        """Read the documents by the pretrained model with this id, or with "" by their words."""
        self._read(encoder, self.topics.settings.exclude)

    def _list_encoders(self) -> None:
        entries = self.workspace.project.listed(NETWORK)
        models = {entry.id: entry.name for entry in entries if "hash" in entry.summary}
        chosen = self.topics.settings.encoder
        if chosen and chosen not in models:
            models[chosen] = _("(deleted)")
        another = {_ANOTHER: _("A Pretrained Model's Folder…")}
        set_options(self.encoder, {"": _("Their words")} | models | another, chosen)

    def _choose_the_encoder(self) -> None:
        if self.encoder.currentData() == _ANOTHER:
            self._list_encoders()
            self.wants.emit("open_model")
        else:
            self.read_by(self.encoder.currentData())

    def _leave_out(self) -> None:
        self._read(self.topics.settings.encoder, tuple(listed_words(self.exclude.text())))

    def _share_the_reading(self) -> None:
        self._read(self.topics.settings.encoder, self.topics.settings.exclude)

    def _read(self, encoder: str, exclude: tuple[str, ...]) -> None:
        for view in (*self.pages.views.values(), self.map):
            if isinstance(view, AnalysisView) and isinstance(view.settings, DocumentAnalysis):
                settings = view.settings.edited(encoder=encoder, exclude=exclude)
                if settings != view.settings:
                    view.clear()
                    view.use_settings(settings)
        self.exclude.setText(", ".join(exclude))
        self._list_encoders()

    def _on_corpus_changed(self) -> None:
        self.topics.use_settings(TopicAnalysis.of_column(self.workspace.corpus))
        self._share_the_reading()
        self.invalidate()

    def _find_similar(self, document: int) -> None:
        self.similar.edit(document=document, text="")
        self.pages.setCurrentWidget(self.similar)
