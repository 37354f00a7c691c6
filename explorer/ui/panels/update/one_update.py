"""Stepping through one update of skip-gram, CBOW or GloVe."""

from dataclasses import replace
from typing import TypeVar

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.learning.glove_update import GloVeUpdateAnalysis
from explorer.model.analyses.learning.update import LAST_STAGE, RATE, UpdateAnalysis, UpdateResult
from explorer.model.analyses.learning.word2vec_update import (
    Word2VecUpdateAnalysis,
    Word2VecUpdateResult,
)
from explorer.model.base.language import _
from explorer.model.embedding.embedding import Embedding
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Key
from explorer.model.results.result import Result
from explorer.ui.panels.update.base import LearningTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, LayoutItem, button, choice, column, label, row
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.diagrams.stages import Stages
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.token_strip import Chip, TokenStrip
from explorer.ui.widgets.theme import named

U = TypeVar("U", bound=UpdateAnalysis)


class UpdateTab(LearningTab[U]):
    """One update, stage by stage. The updates kept are dropped when another model is opened."""

    def __init__(self, settings: U, workspace: Workspace) -> None:
        super().__init__(settings, workspace)
        self._copied: object = None  # the model's id, or the training that is being watched
        self._snapshot: Embedding | None = None
        self.start = self.choice_for("start")
        low, high = RATE.limits or (0, 0)
        self.rate = QDoubleSpinBox(decimals=3, minimum=low, maximum=high, singleStep=settings.rate)
        self.rate.setAccessibleName(_(RATE.label))
        self.bind(rate=self.rate)
        self.stages = Stages()
        self.stages.set_titles([f"{at} {_(title)}" for at, title in enumerate(settings.stages, 1)])
        self.forward = button(_("Next"), self._go_on, "primary")
        self.table = TableView(_("The numbers of this update"))
        self.formula = FormulaView(4)
        self.cloud = PointCloud(_("The vectors moving"))
        self.cloud_note = label(role="muted", wrap=True)
        self.copy_note = label(role="muted")
        self.display(updates_made=self.copy_note, formula=self.formula, numbers=self.table)
        self.display(vectors=self.cloud, vectors_note=self.cloud_note)
        self.stages.changed.connect(lambda stage: self.edit(stage=stage))
        workspace.model_changed.connect(self._on_model_changed)

    def lay_out(self, *choosing: LayoutItem) -> None:
        again = button(_("Copy again"), self.copy_again, tip=_("Undo every update made here."))
        rate = (label(_("Learning rate η"), "muted"), self.rate)
        figures = row(self.table, column(self.cloud, self.cloud_note, grow=self.cloud))
        figures.setStretch(0, 11)
        figures.setStretch(1, 8)
        top = column(row(self.start, again, self.copy_note, STRETCH, *rate), *choosing)
        self.set_content(
            top, row(self.stages, STRETCH, self.forward), self.formula, figures, grow=figures
        )

    def copy_again(self) -> None:
        self._snapshot = None
        self.edit(updates=(), stage=0)

    def use_settings(self, settings: U) -> None:
        super().use_settings(settings)
        self.stages.show_stage(settings.stage)
        self.forward.setText(_("Keep it and go on") if settings.stage == LAST_STAGE else _("Next"))

    def inputs(self) -> Inputs | None:
        """Return the inputs, holding on to one snapshot while a watched training goes on."""
        inputs = super().inputs()
        if not (inputs and self.workspace.trainings.watched):
            return inputs
        self._snapshot = self._snapshot or inputs.embedding
        return replace(inputs, items={**inputs.items, EMBEDDING: self._snapshot})

    def _on_model_changed(self) -> None:
        entry = self.workspace.entry(EMBEDDING)
        copied = self.workspace.trainings.watched or (entry and entry.id)
        if copied != self._copied:
            self._copied = copied
            self.copy_again()

    def _go_on(self) -> None:
        if self.settings.stage < LAST_STAGE:
            self.edit(stage=self.settings.stage + 1)
        elif self._is_current and isinstance(self.result, UpdateResult):
            self.use_settings(self.result.following)


class GloVeUpdateTab(UpdateTab[GloVeUpdateAnalysis]):
    """One update of GloVe, for a pair of words that the user types."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(GloVeUpdateAnalysis(), workspace)
        self.boxes = self.word_boxes(_("Centre word i"), _("Context word j"))
        self.lay_out(row(*self.boxes))


class Word2VecUpdateTab(UpdateTab[Word2VecUpdateAnalysis]):
    """One update of skip-gram or CBOW, for words that the user picks from a sentence."""

    def __init__(self, settings: Word2VecUpdateAnalysis, workspace: Workspace) -> None:
        super().__init__(settings, workspace)
        hint = _("Type a sentence, or use this one from the corpus")
        self.sentence = QLineEdit(placeholderText=hint)
        self.sentence.setAccessibleName(_("Sentence"))
        self.bind(sentence=self.sentence)
        self.forget_unknown(EMBEDDING, self.sentence)
        self.strip = TokenStrip(_("The sentence's words"))
        self.strip.picked.connect(lambda at: self.edit(centre=at, context=None))
        top = row(self.sentence, grow=self.sentence)
        keys = [
            Key(_(settings.roles["accent"]), "accent", "box"),
            Key(_("window"), "accent_soft", "box"),
        ]
        if not settings.is_cbow:
            self.context = choice(_("Context word"), {})
            self.bind(context=self.context)
            top.addWidget(label(_("Context word"), "muted"))
            top.addWidget(self.context)
            keys.insert(0, Key(_(settings.roles["highlight"]), "highlight", "box"))
        legend = Legend()
        legend.show_entries(keys)
        self.lay_out(top, legend, self.strip)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if not isinstance(result, Word2VecUpdateResult):
            self.strip.show_chips([])
            return
        pair = result.pair
        fills = dict.fromkeys(pair.window, named("accent_soft"))
        fills |= {pair.centre: named("highlight"), pair.context: named("accent")}
        self.strip.show_chips([Chip(word, fills.get(at)) for at, word in enumerate(pair.words)])
        self.strip.mark(pair.centre)
