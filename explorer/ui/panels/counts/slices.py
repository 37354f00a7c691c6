"""Words by chapter, year or any other column, and the words that tell two slices apart."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.analyses.counts.slices import SLICE_TITLES, SlicesAnalysis, SlicesResult
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.slices import both_named
from explorer.model.results.colours import SERIES
from explorer.model.results.result import Result
from explorer.model.text.search.inside import Uncounted
from explorer.model.text.typed_words import listed_words
from explorer.ui.panels.counts.base import CountsTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label, row, tooltip
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.more_hits import MoreHits


class _LeftOut(QWidget):
    """A button for each Chinese word that also occurs, uncounted, inside other words."""

    def __init__(self, picked: Callable[[str], None]) -> None:
        super().__init__()
        self._picked = picked
        self._words: list[str] = []
        self.buttons = [MoreHits(partial(self._pick, at)) for at in range(len(SERIES))]
        title = label(_("Not in this chart, as part of other words:"), "muted")
        self.setLayout(row(title, *self.buttons, STRETCH))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def offer(self, found: Mapping[str, Uncounted]) -> None:
        """Show a button for each word, or for those with the most uncounted occurrences."""
        totals = Counter({word: sum(more) for word, more in found.items() if any(more)})
        most = dict(totals.most_common(len(self.buttons)))
        self._words = [word for word in found if word in most]
        for chip, word in zip(self.buttons, self._words, strict=False):
            chip.offer([f"{word} +{most[word]:,}"])
            chip.setToolTip(tooltip(" · ".join(found[word].lines())))
        for chip in self.buttons[len(self._words) :]:
            chip.hide()
        self.setVisible(bool(most))

    def _pick(self, at: int) -> None:
        self._picked(self._words[at])


class _Slice:
    """The documents that meet a condition, and the words that mark them."""

    def __init__(self, name: str, workspace: Workspace) -> None:
        self.box = ConditionBox(name, _("The rest"), workspace.offers)
        self.size = label(role="muted", wrap=True)
        self.table = TableView(name, is_sortable=True)
        self.top = row(label(name, "heading"), self.box, grow=self.box)
        self.layout = column(self.top, self.size, self.table, grow=self.table)


class SlicesTab(CountsTab[SlicesAnalysis]):
    test_wanted = Signal(str, str, object)  # a word, the column, and the slices' conditions

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(SlicesAnalysis(), workspace, of_the_text=("slices",))
        self.box = self.word_box("words", _("Words to follow through the corpus"))
        self.by = self.choice_for("by")
        self.plot = Plot()
        self.heat_map = HeatMap(_("Frequency"))
        self.bars = TableView(_("Frequency"))
        self.key = label(role="muted", wrap=True)
        self.left_out = _LeftOut(self.selection.quote_as_written)
        self.word_problem, self.problem = Notice(), Notice()
        self.summary = label(role="muted", wrap=True)
        a, b = self.slices = [_Slice(_(title), workspace) for title in SLICE_TITLES.values()]
        for box in (a.box, b.box):
            box.entered.connect(self._keep_conditions)
        tip = _("Compare slice A with all the other documents.")
        self.rest_button = button(_("All the rest"), self._against_the_rest, tip=tip)
        b.top.addWidget(self.rest_button)
        tip = _("Test whether the two slices use the word differently, by the words around it.")
        self.test_button = button(_("Compare its use…"), self._ask_for_the_test, tip=tip)
        self.bind(slices=[a.box, b.box])
        self.display(word_problem=self.word_problem, slice_problem=self.problem)
        self.display(size_a=a.size, keywords_a=a.table, size_b=b.size, keywords_b=b.table)
        self.display_if_present(chart=self.plot, heat_map=self.heat_map, bars=self.bars)
        self.display_if_present(key=self.key, summary=self.summary)
        tables = row(a.layout, b.layout)
        tables.setSpacing(14)
        charts = (self.word_problem, self.plot, self.heat_map, self.bars)
        both = column(*charts, self.key, self.left_out, self.problem, tables, self.summary)
        for at, share in enumerate((0, 5, 5, 4, 0, 0, 0, 5)):
            both.setStretch(at, share)
        top = row(self.box, label(_("by"), "muted"), self.by, self.test_button, grow=self.box)
        self.set_content(top, both, grow=both)
        for side, shown in enumerate(self.slices):
            shown.table.picked.connect(partial(self._quote_keyword, side))

    def get_state(self) -> dict[str, Any]:
        """Leave automatic halves unnamed, so that they are not taken for typed conditions later."""
        return super().get_state() | {"slices": list(self.settings.slices)}

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.left_out.offer(result.left_out if isinstance(result, SlicesResult) else {})

    def _keep_conditions(self) -> None:
        """Make the conditions the person's own, even if they equal the automatic halves."""
        self.edit(slices=tuple(side.box.text() for side in self.slices))

    def _against_the_rest(self) -> None:
        self.edit(slices=(self.slices[0].box.text(), ""))

    def _ask_for_the_test(self) -> None:
        if self.result and (corpus := self.workspace.corpus):
            word = next(iter(listed_words(self.settings.words)), self.selection.word or "")
            chosen = self.result.chosen
            try:
                self.test_wanted.emit(word, chosen["by"], both_named(corpus, *chosen["slices"]))
            except WordscopeError as error:
                self.problem.say(error)

    def _quote_keyword(self, side: int, at: int) -> None:
        if self.result:
            word = self.slices[side].table.columns[0].values[at]
            self.selection.quote_word(word, self.result.chosen["slices"][side])
