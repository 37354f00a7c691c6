"""The Counts panel: one-hot vectors, TF-IDF, co-occurrence, ratios and slices."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.counts.settings import WindowSettings
from explorer.ui.panel import Pages, Panel
from explorer.ui.panels.counts.cooccurrence import CooccurrenceTab, RatiosTab
from explorer.ui.panels.counts.one_hot import OneHotTab
from explorer.ui.panels.counts.slices import SlicesTab
from explorer.ui.panels.counts.tfidf import TfIdfTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, row
from explorer.ui.widgets.forms.settings_form import SettingsForm


class CountsPanel(Panel):
    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("counts", _("Counts"), workspace, parent)
        self.one_hot = OneHotTab(workspace)
        self.tfidf = TfIdfTab(workspace)
        self.cooccurrence = CooccurrenceTab(workspace)
        self.ratios = RatiosTab(workspace)
        self.slices = SlicesTab(workspace)
        self.pages = Pages(self.one_hot, self.tfidf, self.cooccurrence, self.ratios, self.slices)
        self.pages.setCurrentWidget(self.tfidf)  # which tells what the text is about
        self.keep(tab=self.pages)
        self.window_form = SettingsForm(WindowSettings, columns=3)
        self.cooccurrence.bind(counting=self.window_form)
        self.ratios.bind(counting=self.window_form)
        self.window_form.put_labels_beside()
        self._window = boxed(row(self.window_form, STRETCH))
        self.set_body(
            column(self._window, self.pages, grow=self.pages),
            _("Open some text, or type a sentence, to see it counted."),
            button(_("Type or paste…"), partial(self.wants.emit, "type_text")),
        )
        self.pages.currentChanged.connect(self.invalidate)
        self.ratios.source.currentIndexChanged.connect(self.invalidate)
        workspace.corpus_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        tab = self.pages.currentWidget()
        is_counted_here = tab is self.ratios and not self.ratios.settings.source
        self._window.setVisible(tab is self.cooccurrence or is_counted_here)
