"""A corner of X as a heat map, each cell of which can be checked."""

from functools import partial

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import digits, exact, fixed
from explorer.model.counts.cooccurrence import Cooccurrence
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import choice, row, short_number
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.formula import Formula
from explorer.ui.widgets.shading import Scale

_USUAL = 12
_MOST = 60
_FORMULAS = {
    "count": "X({i}, {j}) = *{x}*",
    "probability": "P({j} | {i}) = X_ij / Σ_k X_ik = {x} / {xi} = *{value}*",
    "ppmi": "PPMI({i}, {j}) = max(0, log(X_ij · ΣX / (X_i · X_j)))\n"
    "= max(0, log({x} · {total} / ({xi} · {xj}))) = *{value}*",
}


class CooccurrenceTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("Co-occurrence"), counted)
        self._shown: tuple[Cooccurrence, list[int]] | None = None
        self._quoting = Lane(self)
        self.box = self.word_box(_("Words for the rows and columns"))
        usual = {"content": _("Frequent content words"), "all": _("Most frequent words")}
        self.usual = choice(_("Which words, when none are typed"), usual, self.invalidate)
        measures = {"count": _("Counts"), "probability": "P(j | i)", "ppmi": "PPMI"}
        self.measure = choice(_("Measure"), measures, self.invalidate)
        self.heat_map = HeatMap(_("Co-occurrence"))
        self.formula = Formula(2)
        self.set_content(
            row(self.box, self.usual, self.measure, grow=self.box),
            self.heat_map,
            self.formula,
            grow=self.heat_map,
        )
        self.keep(words=self.box, usual=self.usual, measure=self.measure)
        self.heat_map.picked.connect(self._pick)
        self.selection.picked.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.cooccurrence()
        typed = self.box.words()
        selected = self.selection.word
        measure = self.measure.currentData()
        wants_all = self.usual.currentData() == "all"
        self.usual.setEnabled(not typed)
        if counts is None:
            return
        lexicon = counts.corpus.lexicon

        def work() -> tuple[list[int], np.ndarray]:
            words = typed or (lexicon.words[:_USUAL] if wants_all else [])
            rows = chosen_rows(lexicon, words, selected, _USUAL, _MOST)
            return rows, counts.table(np.array(rows), measure)

        self.ask(work, partial(self._show, counts, measure))

    def clear(self) -> None:
        self._shown = None
        self._quoting.forget()
        self.heat_map.show_grid(None)
        self.formula.clear()

    def _show(
        self, counts: Cooccurrence, measure: str, found: tuple[list[int], np.ndarray]
    ) -> None:
        rows, values = found
        if self._shown != (counts, rows):
            self.heat_map.mark(None, None)
        self._shown = (counts, rows)
        words = [counts.corpus.lexicon.words[each] for each in rows]
        high = float(values.max()) or 1
        scale = Scale(high, logarithmic=measure != "ppmi" and values.mean() < high / 8)
        meaning = _("Rows are the centre word, and columns the context word.")
        number = partial(_in_a_cell, measure)
        self.heat_map.detail = _(
            "{measure} within {left} words to the left and {right} to the right"
        ).format(
            measure=self.measure.itemText(self.measure.findData(measure)),
            left=counts.settings.reach[0],
            right=counts.settings.reach[1],
        )
        self.heat_map.show_grid(Grid(values, words, words, scale, number, meaning=meaning))
        self._write_formula()

    def _pick(self, down: int, across: int) -> None:
        if self._shown:
            counts, rows = self._shown
            self.heat_map.mark(down, across)
            self._write_formula()
            self._quoting.ask(
                lambda: counts.occurrences(rows[down], rows[across]),
                self.selection.quoted.emit,
                self.notice.say,
            )

    def _write_formula(self) -> None:
        (down, across) = self.heat_map.marked
        grid = self.heat_map.grid
        if down is None or across is None or not (self._shown and grid):
            self.formula.write(
                _("Rows are the centre word i, and columns the context word j."),
                _("Click a cell to see how it is worked out, and the sentences that made it."),
            )
            return
        counts, rows = self._shown
        self.formula.write(
            _FORMULAS[self.measure.currentData()],
            i=grid.rows[down],
            j=grid.columns[across],
            x=exact(counts.row(rows[down])[rows[across]]),
            xi=exact(counts.row_sums[rows[down]]),
            xj=exact(counts.column_sums[rows[across]]),
            total=exact(counts.row_sums.sum()),
            value=digits(grid.values[down, across]),
        )


def _in_a_cell(measure: str, value: float) -> str:
    if not value:
        return "0"
    if measure == "count":
        return short_number(value) if value >= 100_000 else digits(value, 3)
    return fixed(value, 2) if measure == "ppmi" else fixed(value, 4)
