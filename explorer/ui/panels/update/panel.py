"""A word2vec or GloVe model opened up."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.ui.panel import Panel, tabbed
from explorer.ui.panels.update.glove_update import GloVeUpdateTab
from explorer.ui.panels.update.glove_views import FitTab, FrequencyTab, Survey
from explorer.ui.panels.update.word2vec_update import Word2VecUpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, choice, column, label, row, set_options


class InsidePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("inside", _("How they learn"), workspace, parent)
        survey = Survey(workspace)
        self.skipgram = Word2VecUpdateTab(SkipGram, workspace)
        self.cbow = Word2VecUpdateTab(CBOW, workspace)
        self.glove = GloVeUpdateTab(workspace, survey)
        self.fit = FitTab(workspace, survey)
        self.frequency = FrequencyTab(workspace)
        self.tabs = tabbed(
            {
                "skipgram-update": self.skipgram,
                "cbow-update": self.cbow,
                "glove-update": self.glove,
                "fit": self.fit,
                "frequency": self.frequency,
            }
        )
        self._vectors = GloVeSettings.options()["vector"].choices
        self.vector = choice(_("Word vector"), self._vectors, self._use_vector)
        self._corner = boxed(row(label(_("Word vector"), "muted"), self.vector))
        self.tabs.setCornerWidget(self._corner)
        self.set_pages(
            column(self.tabs, survey, grow=self.tabs),
            _("Train skip-gram, CBOW or GloVe, and step through one of its updates here."),
            button(_("Train word vectors"), partial(self.wants.emit, "train_vectors"), "primary"),
        )
        self.keep(tab=self.tabs, vector=self.vector)
        survey.ready.connect(self.invalidate)
        for signal in (workspace.corpus_changed, workspace.model_changed, self.selection.answered):
            signal.connect(self.invalidate)

    def _use_vector(self) -> None:
        if self.workspace.model and self.workspace.model.kind == "glove":
            self.workspace.use_vector(self.vector.currentData())

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        shown = {
            "skipgram": (self.skipgram, self.frequency),
            "cbow": (self.cbow, self.frequency),
            "glove": (self.glove, self.fit, self.frequency),
        }.get(model.kind if model and "context" in model.weights else "", ())
        for tab in (self.skipgram, self.cbow, self.glove, self.fit, self.frequency):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), tab in shown or not shown)
        if model and shown:
            if self.tabs.currentWidget() not in shown:
                self.tabs.setCurrentWidget(shown[0])
            self._corner.setVisible(model.kind == "glove")
            self.vector.setEnabled(model is self.workspace.model)
            set_options(self.vector, self._vectors, model.vector)
        self.set_empty(not shown)
        for tab in shown:
            tab.invalidate()
