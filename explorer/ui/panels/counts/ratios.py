"""Ratios of probabilities: the ice and steam table, for any two words."""

import math
from functools import partial

from explorer.model.base.language import _
from explorer.model.base.numbers import digits, exact
from explorer.model.counts.chosen import SOURCES, WINDOW, ChosenCounts, chosen_counts
from explorer.model.counts.cooccurrence import Cooccurrence
from explorer.model.counts.ratios import Ratio, ratios
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import choice, column, label, row
from explorer.ui.widgets.diagrams.formula import Formula
from explorer.ui.widgets.table import Column, Table

_MOST_PROBES = 60

_RatioResult = tuple[Cooccurrence | ChosenCounts, list[int], list[Ratio]]


class RatiosTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("Ratios"), counted)
        self._shown: tuple[Cooccurrence | ChosenCounts, list[Ratio]] | None = None
        self._quoting = Lane(self)
        self.first, self.second = self.word_box(_("Word a")), self.word_box(_("Word b"))
        self.probes = self.word_box(_("Words k; left empty, the most telling ones are found"))
        forms = {
            "centres": _("Two centres, one probe: P(k | a) / P(k | b)"),
            "contexts": _("One centre, two contexts: P(a | k) / P(b | k)"),
        }
        self.form = choice(_("Which ratio"), forms, self.invalidate)
        sources = {"": _("The text in view"), **{key: _(each) for key, each in SOURCES.items()}}
        self.source = choice(_("Whose counts"), sources, self._change_source)
        self.note = label(role="muted", wrap=True)
        self.table = Table(_("Ratios"))
        self.formula = Formula(2)
        self.set_content(
            column(row(self.first, self.second, self.form), row(self.probes, self.source)),
            self.note,
            self.table,
            self.formula,
            grow=self.table,
        )
        self.keep(
            source=self.source, a=self.first, b=self.second, probes=self.probes, form=self.form
        )
        self.table.picked.connect(self._pick)
        self.selection.picked.connect(self.invalidate)

    def refresh(self) -> None:
        source = self.source.currentData()
        own = None if source else self.cooccurrence()
        if not (source or own):
            return
        selected = self.selection.word
        probes = self.probes.words()
        typed = [box.text().strip() for box in (self.first, self.second)]
        as_centres = self.form.currentData() == "centres"

        def work() -> _RatioResult:
            counts = own or chosen_counts(source)
            lexicon = counts.lexicon
            given = [lexicon.row(word) if word else None for word in typed]
            usual = chosen_rows(lexicon, [], selected, 3, 3) if own else chosen_counts(source).rows
            spare = [each for each in usual if each not in given]
            spare += [0, 0]  # a vocabulary can be a single word
            a, b = (spare.pop(0) if each is None else each for each in given)
            rows = chosen_rows(lexicon, probes, None, 0, _MOST_PROBES)
            return counts, [a, b], ratios(counts, a, b, as_centres, rows)

        self.ask(work, partial(self._show, as_centres))

    def _change_source(self) -> None:
        for box in (self.first, self.second, self.probes):
            box.clear()
        self.invalidate()

    def clear(self) -> None:
        self._shown = None
        self._quoting.forget()
        self.table.fill([])
        self.formula.clear()

    def _show(self, as_centres: bool, result: _RatioResult) -> None:
        counts, pair, found = result
        words = counts.lexicon.words
        self.note.setVisible(isinstance(counts, ChosenCounts))
        if isinstance(counts, ChosenCounts):
            note = _("Counted beforehand, with a window of {window}, for these words: {words}")
            self.note.setText(note.format(window=WINDOW, words=" ".join(counts.words)))
        self._shown = (counts, found)
        columns = [Column("k", [words[each.probe] for each in found])]
        sides = ([each.top for each in found], [each.bottom for each in found])
        for word, fractions in zip((words[each] for each in pair), sides, strict=True):
            title = f"P(k | {word})" if as_centres else f"P({word} | k)"
            columns.append(Column(_("Count"), [each.x for each in fractions], exact))
            columns.append(Column(title, [each.value for each in fractions], digits))
        values = [each.value for each in found]
        logs = [math.log(each) if each else None for each in values]
        columns += [Column(_("Ratio"), values, _ratio), Column("log", logs, _log_ratio)]
        self.table.fill(columns)
        self.formula.write(
            _(
                "A large ratio ties k to {a}, a small one to {b}. Near 1, it belongs to both or to "
                "neither."
            ),
            _("Click a row to see how it is worked out."),
            a=words[pair[0]],
            b=words[pair[1]],
        )

    def _pick(self, at: int) -> None:
        if self._shown is None:
            return
        counts = self._shown[0]
        ratio = self._shown[1][at]
        words = counts.lexicon.words
        sides = (ratio.top, ratio.bottom)
        self.formula.write(
            "{names} = {counts}\n= {values} = *{ratio}*",
            names=" / ".join(f"P({words[each.context]} | {words[each.centre]})" for each in sides),
            counts=" / ".join(f"({exact(each.x)} / {exact(each.total)})" for each in sides),
            values=" / ".join(digits(each.value, 6) for each in sides),
            ratio=_ratio(ratio.value),
        )
        if isinstance(counts, ChosenCounts):  # they come without their sentences
            return
        across = self.table.currentIndex().column()
        side = sides[across > 2] if 0 < across < 5 else max(sides, key=lambda each: each.value)
        self._quoting.ask(
            lambda: counts.occurrences(side.centre, side.context),
            self.selection.quoted.emit,
            self.notice.say,
        )


def _ratio(value: float | None) -> str:
    return _("none: a count is 0") if value is None else digits(value)


def _log_ratio(value: float | None) -> str:
    return "—" if value is None else digits(value, 3)
