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
from explorer.ui.panel import Pages, Panel, Tab
from explorer.ui.panels.update.figures import FitTab, FrequencyTab, NetworkTab, WeightingTab
from explorer.ui.panels.update.one_update import GloVeUpdateTab, Word2VecUpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    choice,
    column,
    label,
    row,
    set_options,
)


class InsidePanel(Panel):
    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("inside", _("How they learn"), workspace, parent)
        self.network = NetworkTab(workspace)
        self.weighting = WeightingTab(workspace)
        self.skipgram = Word2VecUpdateTab(SkipGramUpdateAnalysis(), workspace)
        self.cbow = Word2VecUpdateTab(CBOWUpdateAnalysis(), workspace)
        self.glove = GloVeUpdateTab(workspace)
        self.fit = FitTab(workspace)
        self.frequency = FrequencyTab(workspace)
        self.pages = Pages(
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
        self._corner = boxed(row(label(_("Word vector"), "muted"), self.vector, STRETCH))
        self.advice = label(role="muted", wrap=True)
        self.train_button = button(
            _("Train word vectors"), partial(self.wants.emit, "train_vectors")
        )
        self._offer = boxed(row(self.advice, self.train_button, grow=self.advice))
        self.set_body(column(self._offer, self._corner, self.pages, grow=self.pages), "")
        self.set_empty(False)
        self._shown: tuple[Tab, ...] = ()
        self._on_model_changed()
        workspace.model_changed.connect(self._on_model_changed)
        for signal in (workspace.corpus_changed, self.pages.currentChanged):
            signal.connect(self.invalidate)
        self.selection.answered.connect(self._follow_the_training)

    @property
    def offered(self) -> list[str]:
        return [tab.objectName() for tab in (*self._shown, self.weighting)]

    def get_state(self) -> dict[str, Any]:
        """Return its tab, and which of a GloVe model's vectors stands for a word."""
        model = self.workspace.model
        chosen = {"vector": model.vector} if model and model.kind == "glove" else {}
        return {"tab": self.view} | chosen

    def set_state(self, state: Mapping[str, Any]) -> None:
        if state.get("tab") in self.offered:
            self.pages.open(state["tab"])
        self._use_vector(state.get("vector"))

    def _use_vector(self, vector: object) -> None:
        if model := self.workspace.model:
            self.workspace.use_vector(with_vector(model, vector).vector)

    def _follow_the_training(self) -> None:
        """Redraw the tabs for each new snapshot of a training that is being watched."""
        if self.workspace.trainings.watched:
            for tab in (self.network, self.fit, self.frequency):
                tab.invalidate()

    def _on_model_changed(self) -> None:
        model = self.workspace.model_in_view
        shown: tuple[Tab, ...] = {
            "skipgram": (self.network, self.skipgram, self.frequency),
            "cbow": (self.cbow, self.frequency),
            "glove": (self.glove, self.fit, self.frequency),
        }.get(model.kind if model and "context" in model.weights else "", ())
        if not shown or (shown != self._shown and self.pages.currentWidget() not in shown):
            self.pages.setCurrentWidget((*shown, self.weighting)[0])
        self._shown = shown
        self.invalidate()

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        is_saved_glove = self.glove in self._shown and model is self.workspace.model
        self._corner.setVisible(is_saved_glove and self.pages.currentWidget() is not self.weighting)
        if model and is_saved_glove:
            set_options(self.vector, GLOVE_VECTORS, model.vector)
        advice = _("Train skip-gram, CBOW or GloVe, and step through one of its updates here.")
        if model and "context" not in model.weights:
            advice = _("These vectors came without the rest of their model.") + f" {advice}"
        self.advice.setText(advice)
        self._offer.setVisible(not self._shown)
        self.train_button.setVisible(self.workspace.corpus is not None)
