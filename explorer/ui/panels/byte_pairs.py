"""How a sentence becomes tokens, merge by merge: on this corpus, and by a pretrained model."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSlider, QVBoxLayout, QWidget

from explorer.model.analyses.text.byte_pairs import BytePairAnalysis, BytePairResult
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    scrolled,
    step_button,
)
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.token_strip import TokenStrip


class BytePairPanel(AnalysisPanel[BytePairAnalysis]):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(BytePairAnalysis(), _("Tokens"), workspace, parent)
        self.sentence = QLineEdit(placeholderText=_("Type a sentence, and press Enter"))
        self.sentence.setAccessibleName(_("Sentence"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(_("Step"))
        self.model = narrow(choice(_("Pretrained model"), {"": _("No pretrained model")}), 20)
        self.bind(sentence=self.sentence, step=self.slider, model=self.model)
        self.merges = self.number_box_for("merges")
        self.lists_all = self.switch_for("lists_all")
        self.restart = button(_("Start from bytes"), partial(self._go_to, 0), "primary")
        self.back = step_button("◀", _("Previous step"), partial(self._advance, -1), "Alt+Left")
        self.forward = step_button("▶", _("Next step"), partial(self._advance, 1), "Alt+Right")
        self.cost = TableView(_("Tokens for the same meaning"))
        self.cost.limit_rows(2)
        learnt, reason = label(role="muted", wrap=True), label(wrap=True)
        self.display(cost=self.cost, learnt=learnt, reason=reason)

        advice = _(
            "To compare with a pretrained model, drop its folder on the window. "
            "Help → Manual → Transformers says how to get one."
        )
        self.no_model = label(advice, "muted", wrap=True)
        self.model_side = boxed(self._side("model_", 1))
        titles = row(
            row(label(_("This corpus")), STRETCH, label(_("Merges to learn")), self.merges),
            other := row(self.model, self.no_model, STRETCH),
        )
        other.setStretch(1, 10)
        sides = row(boxed(self._side("", 0)), self.model_side)
        for halves in (titles, sides):
            halves.setSpacing(12)
            halves.setStretch(0, 1)
            halves.setStretch(1, 1)
        steps = row(
            self.restart, self.back, self.forward, self.slider, self.lists_all, grow=self.slider
        )
        self.set_body(
            column(self.sentence, steps, titles, sides, learnt, self.cost, reason, grow=sides),
            _("Open some text to see how it becomes a language model's tokens."),
        )
        workspace.corpus_changed.connect(lambda: self.edit(sentence="", step=None))

    def _side(self, prefix: str, side: int) -> QVBoxLayout:
        tokens, merges = TokenStrip(_("Tokens")), TableView(_("Merge"))
        count, merge = FormulaView(), label(wrap=True)
        shown = {"tokens": tokens, "count": count, "merge": merge, "merges": merges}
        self.display(**{prefix + name: widget for name, widget in shown.items()})
        merges.picked.connect(lambda at: self._go_to_merge(side, merges.columns[0].values[at] - 1))
        layout = column(count, scrolled(tokens), merge, merges)
        layout.setStretch(1, 2)
        layout.setStretch(3, 3)
        return layout

    @property
    def offered(self) -> list[str]:
        return self.views if self.workspace.corpus else []

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        for name in ("tokens", "model_tokens"):
            self.widgets[name].mark(None)
        super().show_result(result)
        for table in (self.widgets["merges"], self.widgets["model_merges"]):
            table.doItemsLayout()  # or it could scroll no further than the last list was long
            table.scrollTo(table.currentIndex())
        if result:
            self.model_side.setVisible("model_tokens" in result.parts)
            self.model.setVisible(self.model.count() > 1)
            self.no_model.setVisible(self.model.count() == 1)

    def _go_to(self, step: int) -> None:
        self._on_edit()  # a sentence may be typed, but not entered
        self.edit(step=step)

    def _advance(self, by: int) -> None:
        self._go_to(min(max(self.slider.value() + by, 0), self.slider.maximum()))

    def _go_to_merge(self, side: int, rank: int) -> None:
        """Go to the step of a merge. One that the sentence does not use has none."""
        if isinstance(self.result, BytePairResult) and rank in self.result.ranks[side]:
            self.edit(step=self.result.ranks[side].index(rank))
