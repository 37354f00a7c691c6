"""Words by chapter, year or any other column, and the words that tell two slices apart."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.counts.slices import (
    PER,
    Grouping,
    Keyword,
    frequency_by_group,
    groupings,
    keywords,
)
from explorer.model.counts.tfidf import TfIdf
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import choice, column, label, narrow, row, set_options
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.plot_drawing import Series
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.theme import SERIES

_LONGEST_SPAN = 16


class _Slice:
    """A range of groups, and the words that mark it."""

    def __init__(self, name: str, tab: "SlicesTab") -> None:
        self.first = choice(_("{slice}: from").format(slice=name), {}, tab.compare)
        self.last = choice(_("{slice}: to").format(slice=name), {}, tab.compare)
        for box in (self.first, self.last):
            narrow(box)
        self.table = Table(name)
        self.table.picked.connect(
            lambda at: tab.selection.quote_word(self.table.columns[0].values[at])
        )
        ends = row(label(name, "heading"), self.first, label("–"), self.last, grow=self.first)
        ends.setStretchFactor(self.last, 1)
        self.layout: QLayout = column(ends, self.table)

    def offer(self, labels: list[str], first: int, last: int) -> None:
        set_options(self.first, dict(enumerate(labels)), first)
        set_options(self.last, dict(enumerate(labels)), last)

    def groups(self) -> range:
        first, last = sorted(box.currentIndex() for box in (self.first, self.last))
        return range(first, last + 1)

    def span(self) -> str:
        """Such as 1790–1908, if that is short enough to head a column."""
        groups = self.groups()
        text = "–".join(dict.fromkeys(self.first.itemText(at) for at in (groups[0], groups[-1])))
        return text if len(text) <= _LONGEST_SPAN else self.table.accessibleName()

    def show(self, counts: TfIdf, found: list[Keyword], other: "_Slice") -> None:
        self.table.fill(
            [
                Column(_("Word"), [counts.corpus.lexicon.words[each.row] for each in found]),
                Column(self.span(), [each.here for each in found], "{:,}".format),
                Column(other.span(), [each.there for each in found], "{:,}".format),
                Column("G²", [each.score for each in found], digits),
            ]
        )


class SlicesTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("Slices"), counted)
        self._counts: TfIdf | None = None
        self._groupings: list[Grouping] = []
        self._comparing = Lane(self)
        self.box = self.word_box(_("Words to follow through the corpus"))
        self.by = choice(_("Divide the corpus by"), {}, self._divide)
        self.plot = Plot("", "")
        self.bars = Table(_("Frequency"))
        self.slices = (_Slice(_("Slice A"), self), _Slice(_("Slice B"), self))
        tables = row(*(each.layout for each in self.slices))
        tables.setSpacing(14)
        both = column(self.plot, self.bars, tables)
        for at in range(3):
            both.setStretch(at, 1)
        self.set_content(
            row(self.box, label(_("by"), "muted"), self.by, grow=self.box), both, grow=both
        )
        a, b = self.slices
        self.keep(words=self.box, by=self.by)
        self.keep(a_from=a.first, a_to=a.last, b_from=b.first, b_to=b.last)
        self.bars.hide()
        self.selection.picked.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.tfidf()
        typed = self.box.words()
        selected = self.selection.word
        if counts is None:
            return
        if counts is not self._counts:
            self.ask(lambda: groupings(counts), partial(self._offer, counts))
            return
        grouping = self._groupings[self.by.currentIndex()]
        lexicon = counts.corpus.lexicon

        def work() -> dict[str, np.ndarray]:
            rows = chosen_rows(lexicon, typed, selected, 1, len(SERIES))
            return {lexicon.words[at]: frequency_by_group(counts, grouping, at) for at in rows}

        self.ask(work, partial(self._show, grouping))

    def clear(self) -> None:
        self.plot.draw()
        self.bars.fill([])
        if self.counted.by_document.value is not self._counts:
            self._counts = None
            self._comparing.forget()
            for each in self.slices:
                each.table.fill([])

    def compare(self) -> None:
        if (counts := self._counts) is None:
            return
        grouping = self._groupings[self.by.currentIndex()]
        (a, b) = self.slices
        ranges = (a.groups(), b.groups())

        def show(found: tuple[list[Keyword], list[Keyword]]) -> None:
            a.show(counts, found[0], b)
            b.show(counts, found[1], a)

        self._comparing.ask(
            lambda: keywords(counts, grouping, *ranges, len(counts.corpus.lexicon.words)),
            show,
            self.notice.say,
        )

    def _offer(self, counts: TfIdf, found: list[Grouping]) -> None:
        self._counts = counts
        self._groupings = found
        set_options(self.by, {at: each.title for at, each in enumerate(found)}, 0)
        self._divide()

    def _divide(self) -> None:
        grouping = self._groupings[self.by.currentIndex()]
        last = len(grouping.labels) - 1
        if grouping.numbers is None:  # the two largest
            largest = np.argsort(-grouping.tokens)[[0, min(1, last)]].tolist()
            ranges = [(each, each) for each in largest]
        else:
            ranges = [(0, last // 2), (min(last // 2 + 1, last), last)]
        for each, ends in zip(self.slices, ranges, strict=True):
            each.offer(grouping.labels, *ends)
        self.compare()
        self.invalidate()

    def _show(self, grouping: Grouping, found: dict[str, np.ndarray]) -> None:
        unit = _("per {tokens:,} tokens").format(tokens=PER)
        self.plot.setVisible(grouping.numbers is not None)
        self.bars.setVisible(grouping.numbers is None)
        if grouping.numbers is None:
            high = max(each.max() for each in found.values()) or 1
            bars = [Column(word, values, digits, high) for word, values in found.items()]
            self.bars.fill([Column(f"{grouping.title} ({unit})", grouping.labels), *bars])
            return
        style = "marked" if len(grouping.labels) < 40 else "line"
        self.plot.set_titles(grouping.title, unit)
        self.plot.draw(
            *(
                Series(grouping.numbers, values, colour, style, word)
                for (word, values), colour in zip(found.items(), SERIES, strict=False)
            )
        )
