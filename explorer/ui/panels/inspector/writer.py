"""Text generation: a language model continues the text in view."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from explorer.model.analyses.networks.writing import WritingAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.project.entries import NETWORK
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import STRETCH, button, column, label, row, tooltip
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.theme import named


class Writer(QWidget):
    """A button that continues the text, for a tab whose settings are a `WritingAnalysis`.

    `typed` gives the text in the box, which may not have been traced yet.
    """

    def __init__(self, tab: TraceTab[Any], typed: Callable[[], str]) -> None:
        super().__init__()
        self._tab = tab
        self._lane = Lane(self)
        self._seed = 0
        self._has_written = False
        option = WritingAnalysis.options()["temperature"]
        low, high = option.limits or (0, 0)
        self.temperature = QDoubleSpinBox(minimum=low, maximum=high, singleStep=0.1, decimals=1)
        self.temperature.setAccessibleName(_(option.label))
        self.temperature.setToolTip(tooltip(_(option.help)))
        self.button = button(_("Continue the text"), lambda: self._write(typed()), "primary")
        self.problem = Notice()
        self.text = Quotations(_("What the model wrote"))
        controls = row(self.button, label(_(option.label), "muted"), self.temperature, STRETCH)
        self.setLayout(column(controls, self.problem, self.text))
        self.hide()  # or its panel would begin with room for it and for what it replaces
        tab.bind(temperature=self.temperature)
        tab.workspace.changed[NETWORK].connect(self._stop)

    def offer_a_sample(self) -> None:
        """Write once for each network, so that its results are not just a number."""
        cursor = self._tab.inspection.cursor
        is_traced = cursor and cursor.trace.network is self._tab.workspace.network
        if is_traced and self.isVisible() and not self._has_written:
            self._write(self._tab.inspection.text)

    def _write(self, text: str) -> None:
        if (network := self._tab.workspace.network) is None:
            return
        self._seed += 1
        self._has_written = True
        self.problem.dismiss()
        self.text.show_passages([(_("Writing") + "…", [(text, named("accent_soft"))])])
        work = partial(self._tab.settings.continuation, network, text, self._seed)
        self._lane.ask(work, partial(self._show, text), self._fail)

    def _show(self, text: str, written: str) -> None:
        if not written.strip():
            self.problem.caution(_("The model ended the text at once. Try an unfinished sentence."))
        first, *others = written.split("\n")
        opening = ("", [(text, named("accent_soft")), (first, None)])
        self.text.show_passages([opening, *(("", [(line, None)]) for line in others if line)])

    def _stop(self) -> None:
        self._has_written = False
        self._lane.forget()
        self._fail(None)

    def _fail(self, problem: WordscopeError | None) -> None:
        self.text.clear()
        self.problem.say(problem)
