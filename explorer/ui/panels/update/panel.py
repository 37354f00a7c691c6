"""A word2vec or GloVe model opened up."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.ui.panel import Panel, Tab, tabbed
from explorer.ui.panels.update.glove_update import GloVeUpdateTab
from explorer.ui.panels.update.glove_views import FitTab, FrequencyTab, Survey
from explorer.ui.panels.update.network import NetworkTab
from explorer.ui.panels.update.weighting import WeightingTab
from explorer.ui.panels.update.word2vec_update import Word2VecUpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, choice, column, label, row, set_options


class InsidePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("inside", _("How they learn"), workspace, parent)
        survey = Survey(workspace)
        self.network = NetworkTab(workspace)
        self.weighting = WeightingTab(workspace)
        self.skipgram = Word2VecUpdateTab(SkipGram, workspace)
        self.cbow = Word2VecUpdateTab(CBOW, workspace)
        self.glove = GloVeUpdateTab(workspace, survey)
        self.fit = FitTab(workspace, survey)
        self.frequency = FrequencyTab(workspace)
        self.tabs = tabbed(
            **{
                "network": self.network,
                "skipgram-update": self.skipgram,
                "cbow-update": self.cbow,
                "glove-update": self.glove,
                "fit": self.fit,
                "frequency": self.frequency,
                "weighting": self.weighting,
            }
        )
        self._vectors = GloVeSettings.options()["vector"].choices
        self.vector = choice(_("Word vector"), self._vectors, self._use_vector)
        self._corner = boxed(row(label(_("Word vector"), "muted"), self.vector))
        self.tabs.setCornerWidget(self._corner)
        self.advice = label(role="muted", wrap=True)
        self.train_button = button(
            _("Train word vectors"), partial(self.wants.emit, "train_vectors")
        )
        self._offer = boxed(row(self.advice, self.train_button, grow=self.advice))
        self.set_pages(column(self._offer, self.tabs, survey, grow=self.tabs), "")
        self.set_empty(False)
        self._shown: tuple[Tab, ...] = ()
        self.keep(tab=self.tabs, vector=self.vector)
        survey.ready.connect(self.invalidate)
        for signal in (workspace.corpus_changed, workspace.model_changed, self.selection.answered):
            signal.connect(self.invalidate)

    def _use_vector(self) -> None:
        if self.workspace.model and self.workspace.model.kind == "glove":
            self.workspace.use_vector(self.vector.currentData())

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        is_whole = model is not None and "context" in model.weights
        shown: tuple[Tab, ...] = {
            "skipgram": (self.network, self.skipgram, self.frequency),
            "cbow": (self.cbow, self.frequency),
            "glove": (self.glove, self.fit, self.frequency),
        }.get(model.kind if model and is_whole else "", ())
        current = self.tabs.currentWidget()
        for at in range(self.tabs.count()):
            self.tabs.setTabVisible(at, self.tabs.widget(at) in (*shown, self.weighting))
        if shown != self._shown:
            self._shown = shown
            stays = (each for each in shown if each is current)
            self.tabs.setCurrentWidget(next(stays, (*shown, self.weighting)[0]))
        self._corner.setVisible(self.glove in shown)
        if model and shown:
            self.vector.setEnabled(model is self.workspace.model)
            set_options(self.vector, self._vectors, model.vector)
        advice = _("Train skip-gram, CBOW or GloVe, and step through one of its updates here.")
        if model and not is_whole:
            advice = _("These vectors came without the rest of their model.") + f" {advice}"
        self.advice.setText(advice)
        self._offer.setVisible(not shown)
        self.train_button.setVisible(self.workspace.corpus is not None)
        for tab in shown:
            tab.invalidate()
