"""The Counts panel: one-hot vectors, TF-IDF, co-occurrence, ratios and slices."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.counts.settings import WindowSettings
from explorer.ui.panel import Panel, tabbed
from explorer.ui.panels.counts.cooccurrence import CooccurrenceTab, RatiosTab
from explorer.ui.panels.counts.one_hot import OneHotTab
from explorer.ui.panels.counts.slices import SlicesTab
from explorer.ui.panels.counts.tfidf import TfIdfTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, button, column
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.settings_form import SettingsForm


class CountsPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("counts", _("Counts"), workspace, parent)
        self.one_hot = OneHotTab(workspace)
        self.tfidf = TfIdfTab(workspace)
        self.cooccurrence = CooccurrenceTab(workspace)
        self.ratios = RatiosTab(workspace)
        self.slices = SlicesTab(workspace)
        self.tabs = tabbed(self.one_hot, self.tfidf, self.cooccurrence, self.ratios, self.slices)
        self.keep(tab=self.tabs)
        self.window_form = SettingsForm(WindowSettings, columns=3)
        self.cooccurrence.bind(counting=self.window_form)
        self.ratios.bind(counting=self.window_form)
        self._window = Fold(_("How words are counted"), self.window_form)
        self.set_pages(
            column(self.tabs, Offstage(self._window), grow=self.tabs),
            _("Open some text, or type a sentence, to see it counted."),
            button(_("Type or paste…"), partial(self.wants.emit, "type_text")),
        )
        self.tabs.currentChanged.connect(self.invalidate)
        self.ratios.source.currentIndexChanged.connect(self.invalidate)
        workspace.corpus_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        tab = self.tabs.currentWidget()
        is_counted_here = tab is self.ratios and not self.ratios.settings.source
        self._window.setVisible(tab is self.cooccurrence or is_counted_here)
