"""Words by chapter, year or any other column, and the words that tell two slices apart."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLayout

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.keywords import Keyness, compare_slices
from explorer.model.counts.significance import written_p
from explorer.model.counts.slices import PER, Grouping, Size, frequency_by_group, groupings
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.columns import divided
from explorer.model.text.search.inside import uncounted
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import choice, column, label, row, set_options
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.plot_drawing import Series
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.shading import Scale
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.theme import SERIES

_MOST_WORDS = 100


class _Slice:
    """The documents that meet a condition, and the words that mark them."""

    def __init__(self, name: str, tab: "SlicesTab") -> None:
        self.box = ConditionBox(name, _("The rest"), tab.workspace.offers)
        self.size = label(role="muted", wrap=True)
        self.table = Table(name, is_sortable=True)
        self._compared = ""
        self.box.entered.connect(tab.compare)
        self.table.picked.connect(
            lambda at: tab.selection.quote_word(self.table.columns[0].values[at], self._compared)
        )
        top = row(label(name, "heading"), self.box, grow=self.box)
        self.layout: QLayout = column(top, self.size, self.table, grow=self.table)

    def show(self, size: Size, columns: list[Column], condition: str) -> None:
        self._compared = condition
        text = _("{documents:,} documents, {tokens:,} tokens. Rates are per {per:,}.")
        self.size.setText(text.format(documents=size.documents, tokens=size.tokens, per=PER))
        self.table.fill(columns, tight=True)

    def clear(self) -> None:
        self.size.clear()
        self.table.fill([])


class SlicesTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("Slices"), counted)
        self._counts: TfIdf | None = None
        self._groupings: dict[str, tuple[Grouping, list[str]]] = {}  # each with two slices
        self._compared: object = None
        self._suggested: list[str] = []
        self._comparing = Lane(self)
        self.box = self.word_box(_("Words to follow through the corpus"))
        self.by = choice(_("Divide the corpus by"), {}, self.invalidate)
        self.plot = Plot("", "")
        self.heat_map = HeatMap(_("Frequency"))
        self.bars = Table(_("Frequency"))
        self.key = label(role="muted", wrap=True)
        self.problem = Notice()
        self.summary = label(role="muted", wrap=True)
        self.slices = (_Slice(_("Slice A"), self), _Slice(_("Slice B"), self))
        tables = row(*(each.layout for each in self.slices))
        tables.setSpacing(14)
        both = column(
            self.plot, self.heat_map, self.bars, self.key, self.problem, tables, self.summary
        )
        for at, share in enumerate((5, 5, 4, 0, 0, 5)):
            both.setStretch(at, share)
        self.set_content(
            row(self.box, label(_("by"), "muted"), self.by, grow=self.box), both, grow=both
        )
        self.keep(words=self.box, by=self.by, slices=[each.box for each in self.slices])
        self.summary.hide()
        self.bars.hide()
        self.heat_map.hide()
        self.by.activated.connect(self._suggest_slices)
        self.selection.picked.connect(self.invalidate)
        self._boxes += [each.box for each in self.slices]

    def refresh(self) -> None:
        counts = self.tfidf()
        typed = self.box.words()
        selected = self.selection.word
        if counts is None:
            return
        if counts is not self._counts:
            self.ask(partial(_divisions, counts), partial(self._offer, counts))
            return
        self.compare()
        grouping = self._groupings[self.by.currentData()][0]
        lexicon = counts.corpus.lexicon

        def work() -> tuple[dict[str, np.ndarray], str]:
            rows = chosen_rows(lexicon, typed, selected, 1, _MOST_WORDS)
            rates = {lexicon.words[at]: frequency_by_group(counts, grouping, at) for at in rows}
            more = ((word, uncounted(counts.corpus, word).lines()) for word in rates)
            listed = (f"{word}: {', '.join(lines)}" for word, lines in more if lines)
            return rates, " · ".join(islice(listed, len(SERIES)))

        self.ask(work, lambda found: self._show(grouping, *found))

    def clear(self) -> None:
        self.plot.draw()
        self.heat_map.show_grid(None)
        self.bars.fill([])
        if self.counted.by_document.value is not self._counts:
            self._counts = self._compared = None
            self._comparing.forget()
            self._refuse(None)

    def compare(self) -> None:
        counts = self._counts
        conditions = [each.box.text().strip() for each in self.slices]
        if counts is None or self._compared == (counts, conditions):
            return
        self._compared = (counts, conditions)
        if not any(conditions):
            self._comparing.forget()
            self._refuse(None)
            return

        def work() -> tuple[Keyness, list[list[Column]]]:
            found = compare_slices(counts, *conditions)
            return found, [_keyword_columns(found, side) for side in (0, 1)]

        def show(result: tuple[Keyness, list[list[Column]]]) -> None:
            found, tables = result
            self._refuse(None)
            self.problem.caution(found.caution)
            self.summary.setText(found.summary)
            self.summary.setVisible(bool(found.summary))
            for side, each in enumerate(self.slices):
                each.show(found.slices[side], tables[side], conditions[side])

        self._comparing.ask(work, show, self._refuse)

    def _refuse(self, error: WordscopeError | None) -> None:
        self.problem.say(error)
        self.summary.hide()
        for each in self.slices:
            each.clear()

    def _offer(self, counts: TfIdf, found: dict[str, tuple[Grouping, list[str]]]) -> None:
        self._counts = counts
        self._groupings = found
        set_options(self.by, {name: each.title for name, (each, _halves) in found.items()})
        if [each.box.text() for each in self.slices] in (["", ""], self._suggested):
            self._suggest_slices()
        self.invalidate()

    def _suggest_slices(self) -> None:
        self._suggested = self._groupings[self.by.currentData()][1]
        for each, condition in zip(self.slices, self._suggested, strict=True):
            each.box.setText(condition)
        self.compare()

    def _show(self, grouping: Grouping, found: dict[str, np.ndarray], left_out: str) -> None:
        """`left_out` says how often Chinese words stand where they are not counted."""
        unit = _("per {tokens:,} tokens").format(tokens=PER)
        is_many = len(found) > len(SERIES)
        view = self.bars if grouping.numbers is None else self.plot
        for each in (self.plot, self.bars, self.heat_map):
            each.setVisible(each is (self.heat_map if is_many else view))
        self.key.setVisible(is_many or bool(left_out))
        self.key.setText(left_out and _("Not in this chart: {counts}").format(counts=left_out))
        if is_many:
            rates = np.array(list(found.values()))
            usual = rates @ grouping.tokens / grouping.tokens.sum()
            meaning = _(
                "By {column}: each word's rate, as a multiple of its overall rate, up to 3."
            )
            units: Any = None if grouping.numbers is None else "columns"
            grid = Grid(quotient(rates, usual[:, None]), list(found), grouping.labels, Scale(3))
            meaning = meaning.format(column=grouping.title)
            self.key.setText(f"{meaning} {self.key.text()}".strip())
            self.heat_map.show_grid(replace(grid, units=units, meaning=meaning))
        elif grouping.numbers is None:
            high = max(each.max() for each in found.values()) or 1
            bars = [Column(word, values, digits, high) for word, values in found.items()]
            self.bars.fill([Column(f"{grouping.title} ({unit})", grouping.labels), *bars])
        else:
            style = "marked" if len(grouping.labels) < 40 else "line"
            lines = zip(found.items(), SERIES, strict=False)
            self.plot.set_titles(grouping.title, unit)
            self.plot.draw(
                *(Series(grouping.numbers, y, ink, style, word) for (word, y), ink in lines)
            )


def _keyword_columns(found: Keyness, side: int) -> list[Column]:
    """Return the table of the words that are commoner in slice A, for side 0, or in B."""
    sign = -1 if side else 1
    chosen = np.flatnonzero(sign * found.g2 > 0)
    rates, counts = (each[::sign, chosen] for each in (found.rates, found.counts))
    three = partial(digits, significant=3)
    test = []
    if found.p is not None:
        ticks = np.where(found.beyond_chance[chosen], "✓", "")
        test = [Column("✓", ticks, str), Column("p", found.p[chosen], written_p)]
    return [
        Column(_("Word"), [found.words[at] for at in chosen.tolist()]),
        *test,
        Column("G²", sign * found.g2[chosen], three),
        Column(_("Log ratio"), sign * found.log_ratios[chosen], partial(fixed, places=2)),
        Column(_("Rate"), rates[0], three),
        Column(_("Other rate"), rates[1], three),
        Column(_("Count"), counts[0], "{:,}".format),
        Column(_("Other count"), counts[1], "{:,}".format),
    ]


def _divisions(counts: TfIdf) -> dict[str, tuple[Grouping, list[str]]]:
    found = {}
    for each in groupings(counts):
        found[each.column] = (each, ["", ""])
        with suppress(WordscopeError):  # the column has only one value
            found[each.column] = (each, divided(counts.corpus, each.column, 2))
    return found
