"""Words by chapter, year or any other column, and the words that tell two slices apart."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.keywords import Keyness, compare_slices
from explorer.model.counts.significance import written_p
from explorer.model.counts.slices import PER, Grouping, Size, frequency_by_group, groupings
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.columns import divided
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.search.phrases import find_phrase
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import STRETCH, choice, column, label, row, set_options, tooltip
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.plot_drawing import Series
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.shading import Scale
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.text.more_hits import MoreHits
from explorer.ui.widgets.theme import SERIES

_MOST_WORDS = 100

_Rates = dict[str, np.ndarray]  # each word's, in each group


class _LeftOut(QWidget):
    """A button for each Chinese word that also stands where the chart does not count it."""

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
        """Of more words than there are buttons, those with the most left out are offered."""
        totals = Counter({word: sum(more) for word, more in found.items() if any(more)})
        most = dict(totals.most_common(len(self.buttons)))
        self._words = [word for word in found if word in most]
        for each, word in zip(self.buttons, self._words, strict=False):
            each.offer([f"{word} +{most[word]:,}"])
            each.setToolTip(tooltip(" · ".join(found[word].lines())))
        for each in self.buttons[len(self._words) :]:
            each.hide()
        self.setVisible(bool(most))

    def _pick(self, at: int) -> None:
        self._picked(self._words[at])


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
        self._quoting = Lane(self)
        self.box = self.word_box(_("Words to follow through the corpus"))
        self.by = choice(_("Divide the corpus by"), {}, self.invalidate)
        self.plot = Plot("", "")
        self.heat_map = HeatMap(_("Frequency"))
        self.bars = Table(_("Frequency"))
        self.key = label(role="muted", wrap=True)
        self.left_out = _LeftOut(self._quote_as_written)
        self.problem = Notice()
        self.summary = label(role="muted", wrap=True)
        self.slices = (_Slice(_("Slice A"), self), _Slice(_("Slice B"), self))
        tables = row(*(each.layout for each in self.slices))
        tables.setSpacing(14)
        charts = (self.plot, self.heat_map, self.bars)
        both = column(*charts, self.key, self.left_out, self.problem, tables, self.summary)
        for at, share in enumerate((5, 5, 4, 0, 0, 0, 5)):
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

        def work() -> tuple[_Rates | MissingWordError, dict[str, Uncounted]]:
            try:
                rows = chosen_rows(lexicon, typed, selected, 1, _MOST_WORDS)
            except MissingWordError as error:  # it may be rare only as a whole word
                return error, {error.word: uncounted(counts.corpus, error.word)}
            rates = {lexicon.words[at]: frequency_by_group(counts, grouping, at) for at in rows}
            return rates, {word: uncounted(counts.corpus, word) for word in rates}

        def show(result: tuple[_Rates | MissingWordError, dict[str, Uncounted]]) -> None:
            rates, left_out = result
            if isinstance(rates, MissingWordError):
                self.clear()
                self.notice.say(rates)
            else:
                self._show(grouping, rates)
            self.left_out.offer(left_out)

        self.ask(work, show)

    def clear(self) -> None:
        self.plot.draw()
        self.heat_map.show_grid(None)
        self.bars.fill([])
        self.left_out.offer({})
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

    def _quote_as_written(self, word: str) -> None:
        if self._counts:
            work = partial(find_phrase, self._counts.corpus, word)
            self._quoting.ask(work, self.selection.quoted.emit, self.notice.say)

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

    def _show(self, grouping: Grouping, found: _Rates) -> None:
        unit = _("per {tokens:,} tokens").format(tokens=PER)
        is_many = len(found) > len(SERIES)
        view = self.bars if grouping.numbers is None else self.plot
        for each in (self.plot, self.bars, self.heat_map):
            each.setVisible(each is (self.heat_map if is_many else view))
        self.key.setVisible(is_many)
        if is_many:
            rates = np.array(list(found.values()))
            usual = rates @ grouping.tokens / grouping.tokens.sum()
            meaning = _(
                "By {column}: each word's rate, as a multiple of its overall rate, up to 3."
            )
            units: Any = None if grouping.numbers is None else "columns"
            grid = Grid(quotient(rates, usual[:, None]), list(found), grouping.labels, Scale(3))
            meaning = meaning.format(column=grouping.title)
            self.key.setText(meaning)
            self.heat_map.show_grid(replace(grid, units=units, meaning=meaning))
        elif grouping.numbers is None:
            high = max(each.max() for each in found.values()) or 1
            bars = [Column(word, values, digits, high) for word, values in found.items()]
            self.bars.fill([Column(f"{grouping.title} ({unit})", grouping.labels), *bars])
        else:
            style = "marked" if len(grouping.labels) < 40 else "line"
            lines = zip(found.items(), SERIES, strict=False)
            self.plot.set_titles(grouping.title, unit)
            self.plot.set_date_unit(grouping.date_unit)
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
