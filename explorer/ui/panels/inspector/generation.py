"""One token at a time: a language model's answer, with the draw of each token."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from explorer.model.analyses.networks.generation import (
    LONGEST_ANSWER,
    AnswerSoFar,
    GenerationAnalysis,
    GenerationResult,
    Settled,
)
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    row,
    scrolled,
    step_button,
    tooltip,
)
from explorer.ui.widgets.diagrams.draw_line import DrawLineView
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.notice import CancelledError
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.token_strip import TokenStrip

_RUN_ON = 200  # tokens at one click


class _AnswerText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(_("What the model wrote"))

    def show_part(self, statement: Statement | None) -> None:
        text = statement.text if statement else ""
        if text != self.toPlainText():
            self.setPlainText(text)
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


class GenerationTab(TraceTab[GenerationAnalysis]):
    """A question of its own, the answer so far, and the candidates at one step."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(GenerationAnalysis(), workspace)
        self._written: int | None = None  # how many tokens there are, while more are on their way
        self.question = QLineEdit(maxLength=100_000)
        self.question.setPlaceholderText(_("Type a question, or the start of a text"))
        self.question.setAccessibleName(_("Prompt"))
        self.bind(question=self.question)
        self.template = self.switch_for("template")
        self.back = step_button("◀", _("Previous step"), partial(self._advance, -1), "Alt+Left")
        self.forward = button(_("Next token"), partial(self._advance, 1), "primary", "Alt+Right")
        self.forward.setShortcut("Alt+Right")
        self.run_on = button(_("Run on"), self._run_on_or_stop)
        self.temperature = QDoubleSpinBox(singleStep=0.1)
        self.top_k = QSpinBox()
        self.top_p = QDoubleSpinBox(singleStep=0.05)
        self.seed = QSpinBox()
        numbers = [
            widget
            for name in ("temperature", "top_k", "top_p", "seed")
            for widget in self._labelled(name, getattr(self, name))
        ]
        legend = Legend()
        self.prompt = TokenStrip(_("What the model reads"))
        self.answer = TokenStrip(_("What the model wrote"), legend)
        self.text = _AnswerText()
        self.summary, self.picked, self.drawn = (label(wrap=True) for _n in range(3))
        self.draw = DrawLineView()
        self.candidates = TableView(_("Candidates"))
        self.display(prompt=self.prompt, answer=self.answer, text=self.text)
        self.display(summary=self.summary, draw=self.draw, candidates=self.candidates)
        self.display_if_present(picked=self.picked, drawn=self.drawn)
        texts = column(
            label(_("What the model reads, with special tokens in purple"), "muted", wrap=True),
            scrolled(self.prompt),
            row(label(_("What the model wrote"), "muted"), STRETCH, legend),
            written := scrolled(self.answer),
            self.text,
        )
        # The strip grows after it is filled, and only then can its last token be scrolled to.
        written.verticalScrollBar().rangeChanged.connect(
            lambda: self.answer.mark(self.answer.current)
        )
        for at, share in ((1, 3), (3, 4), (4, 2)):
            texts.setStretch(at, share)
        self.text.setMinimumHeight(2 * self.fontMetrics().height())
        step = column(self.summary, self.draw, self.candidates, grow=self.candidates)
        both, branches = row(texts, step), row(self.picked, self.drawn)
        for halves in (both, branches):
            halves.setSpacing(12)
            halves.setStretch(0, 4)
            halves.setStretch(1, 5)
        controls = column(
            row(self.question, self.template, grow=self.question),
            row(self.back, self.forward, self.run_on, STRETCH, *numbers),
        )
        self.set_content(controls, both, branches, grow=both)
        for start in (self.forward, self.run_on):
            self.question.textEdited.connect(lambda _text, start=start: start.setEnabled(True))
        self.answer.picked.connect(self._go_to)
        self.candidates.picked.connect(self._pick)
        workspace.changed[NETWORK].connect(lambda: self.set_state({}))

    def show_progress(self, progress: Progress) -> None:
        if isinstance(progress, Settled):
            was_empty = not self.question.text()
            self.show_chosen(progress.chosen)
            if was_empty and self.question.hasFocus():  # so that typing replaces the example
                self.question.selectAll()
        if isinstance(progress, AnswerSoFar):
            self._written = progress.length
            self._show_parts(progress.parts)
            self.run_on.setText(_("Stop"))
            self.run_on.setEnabled(True)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self._written = None
        self.run_on.setText(_("Run on"))
        found = result if isinstance(result, GenerationResult) else None
        is_last = found is None or found.step == len(found.draws) - 1
        self.run_on.setEnabled(found is not None and not found.is_finished)
        self.forward.setEnabled(self.run_on.isEnabled() or not is_last)
        if found:  # after an error it stays, since the template may be at fault
            self.template.setVisible(found.has_template)
        elif (network := self.workspace.network) is not None:
            self.template.setVisible(network.is_pretrained)

    def _on_error(self, error: WordscopeError | None) -> None:
        if isinstance(error, CancelledError) and self._written:  # what is written is kept
            self._run_on_or_stop()
        else:
            super()._on_error(error)

    def _labelled(self, name: str, box: QSpinBox | QDoubleSpinBox) -> tuple[QWidget, QWidget]:
        option = self.settings.options()[name]
        low, high = map(int, option.limits or (0, 0))
        box.setRange(low, high)
        box.setKeyboardTracking(False)
        box.setAccessibleName(_(option.label))
        box.setToolTip(tooltip(_(option.help)))
        self.bind(**{name: box})
        return label(_(option.label), "muted"), box

    def _show_parts(self, parts: Mapping[str, ResultPart]) -> None:
        """Show an unfinished answer. The last draw is put away, since it may be of another."""
        for name, widget in self.widgets.items():
            widget.show_part(parts.get(name))

    @property
    def _length(self) -> int:
        """The number of tokens that are on the screen."""
        return max(len(self.answer.chips), 1)

    def _go_to(self, step: int) -> None:
        step = min(max(step, 0), LONGEST_ANSWER - 1)
        self.edit(step=step, length=max(self._length, step + 1))

    def _advance(self, by: int) -> None:
        """Go from the step that was last asked for, so that quick clicks all count."""
        if self.question.text() != self._displayed["question"]:  # typed, but not entered
            self._on_edit()
        elif self._is_current or self.settings.step is None:
            self._go_to((self.answer.current or 0) + by)
        else:
            self._go_to(self.settings.step + by)

    def _run_on_or_stop(self) -> None:
        if self._written is not None:
            length, self._written = max(self._written, 1), None
            self.edit(length=length, step=None)
            return
        is_new = self.question.text() != self._displayed["question"]
        self._on_edit()
        length = _RUN_ON if is_new else self._length + _RUN_ON
        self.edit(length=min(length, LONGEST_ANSWER), step=None)

    def _pick(self, at: int) -> None:
        if isinstance(result := self.result, GenerationResult) and self._is_current:
            draw = result.draws[result.step]
            if (rank := list(draw.candidates)[at]) != draw.taken:
                self.use_settings(self.settings.picking(result.step, rank))
