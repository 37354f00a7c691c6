"""The panel that shows the inner workings of a word2vec or GloVe model."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from explorer.model.analyses.learning.shared import GLOVE_VECTORS, with_vector
from explorer.model.analyses.learning.word2vec_update import (
    CBOWUpdateAnalysis,
    SkipGramUpdateAnalysis,
)
from explorer.model.base.language import _
from explorer.ui.panel import Panel, Tab, tabbed
from explorer.ui.panels.update.figures import FitTab, FrequencyTab, NetworkTab, WeightingTab
from explorer.ui.panels.update.one_update import GloVeUpdateTab, Word2VecUpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, choice, column, label, row, set_options
from explorer.ui.widgets.forms.controls import set_value, value_of


class InsidePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("inside", _("How they learn"), workspace, parent)
        self.network = NetworkTab(workspace)
        self.weighting = WeightingTab(workspace)
        self.skipgram = Word2VecUpdateTab(SkipGramUpdateAnalysis(), workspace)
        self.cbow = Word2VecUpdateTab(CBOWUpdateAnalysis(), workspace)
        self.glove = GloVeUpdateTab(workspace)
        self.fit = FitTab(workspace)
        self.frequency = FrequencyTab(workspace)
        self.tabs = tabbed(
            self.network,
            self.skipgram,
            self.cbow,
            self.glove,
            self.fit,
            self.frequency,
            self.weighting,
        )
        self.vector = choice(
            _("Word vector"), GLOVE_VECTORS, lambda: self._use_vector(self.vector.currentData())
        )
        self._corner = boxed(row(label(_("Word vector"), "muted"), self.vector))
        self.tabs.setCornerWidget(self._corner)
        self.advice = label(role="muted", wrap=True)
        self.train_button = button(
            _("Train word vectors"), partial(self.wants.emit, "train_vectors")
        )
        self._offer = boxed(row(self.advice, self.train_button, grow=self.advice))
        self.set_pages(column(self._offer, self.tabs, grow=self.tabs), "")
        self.set_empty(False)
        self._shown: tuple[Tab, ...] = ()
        for signal in (workspace.corpus_changed, workspace.model_changed):
            signal.connect(self.invalidate)
        self.selection.answered.connect(self._follow_the_training)

    def get_state(self) -> dict[str, Any]:
        """Return its tab, and which of a GloVe model's vectors stands for a word."""
        model = self.workspace.model
        chosen = {"vector": model.vector} if model and model.kind == "glove" else {}
        return {"tab": value_of(self.tabs)} | chosen

    def set_state(self, state: Mapping[str, Any]) -> None:
        self.refresh()  # so that the model's tabs are on offer
        set_value(self.tabs, state.get("tab"))
        self._use_vector(state.get("vector"))

    def _use_vector(self, vector: object) -> None:
        if model := self.workspace.model:
            self.workspace.use_vector(with_vector(model, vector).vector)

    def _follow_the_training(self) -> None:
        """Redraw the tabs for each new snapshot of a training that is being watched."""
        if self.workspace.trainings.watched:
            for tab in (self.network, self.fit, self.frequency):
                tab.invalidate()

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
            stays = (tab for tab in shown if tab is current)
            self.tabs.setCurrentWidget(next(stays, (*shown, self.weighting)[0]))
        self._corner.setVisible(self.glove in shown)
        if model and shown:
            self.vector.setEnabled(model is self.workspace.model)
            set_options(self.vector, GLOVE_VECTORS, model.vector)
        advice = _("Train skip-gram, CBOW or GloVe, and step through one of its updates here.")
        if model and not is_whole:
            advice = _("These vectors came without the rest of their model.") + f" {advice}"
        self.advice.setText(advice)
        self._offer.setVisible(not shown)
        self.train_button.setVisible(self.workspace.corpus is not None)
