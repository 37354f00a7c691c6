"""What can be learnt by counting."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.ui.panel import Panel, tabbed
from explorer.ui.panels.counts.cooccurrence import CooccurrenceTab
from explorer.ui.panels.counts.one_hot import OneHotTab
from explorer.ui.panels.counts.ratios import RatiosTab
from explorer.ui.panels.counts.shared import Counted
from explorer.ui.panels.counts.slices import SlicesTab
from explorer.ui.panels.counts.tfidf import TfIdfTab
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, button, column
from explorer.ui.widgets.forms.fold import Fold


class CountsPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("counts", _("Counts"), workspace, parent)
        counted = self.counted = Counted(workspace)
        self.one_hot = OneHotTab(counted)
        self.tfidf = TfIdfTab(counted)
        self.cooccurrence = CooccurrenceTab(counted)
        self.ratios = RatiosTab(counted)
        self.slices = SlicesTab(counted)
        self.tabs = tabbed(
            {
                "one-hot": self.one_hot,
                "tfidf": self.tfidf,
                "cooccurrence": self.cooccurrence,
                "ratios": self.ratios,
                "slices": self.slices,
            }
        )
        self.keep(tab=self.tabs, window=counted.window_form)
        self._window = Fold(_("How words are counted"), counted.window_form)
        self.set_pages(
            column(
                self.tabs,
                Offstage(self._window),
                counted.by_document,
                counted.by_window,
                grow=self.tabs,
            ),
            _("Open some text, or type a sentence, to see it counted."),
            button(_("Type or paste…"), partial(self.wants.emit, "type_text")),
        )
        typing = Debounce(self, self.invalidate, 400)
        counted.window_form.changed.connect(lambda: typing.start())
        self.tabs.currentChanged.connect(self.invalidate)
        self.ratios.source.currentIndexChanged.connect(self.invalidate)
        workspace.corpus_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        windowed = (self.cooccurrence, self.ratios)
        tab = self.tabs.currentWidget()
        is_ready_made = tab is self.ratios and bool(self.ratios.source.currentData())
        self._window.setVisible(tab in windowed and not is_ready_made)
        for each in (self.one_hot, self.tfidf, *windowed, self.slices):
            each.invalidate()
