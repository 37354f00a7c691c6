"""A corner of the co-occurrence matrix X, each cell of which can be worked out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import USUAL_WINDOW, chosen_rows, cooccurrence_of
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, exact, fixed, short_number
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.cooccurrence import Cooccurrence
from explorer.model.counts.settings import WindowSettings
from explorer.model.project.entries import CORPUS
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Formula, Result
from explorer.model.text.typed_words import listed_words

_USUAL = 12
_MOST = 60
_USUAL_WORDS = {"content": N_("Frequent content words"), "all": N_("Most frequent words")}
_MEASURES = {"count": N_("Counts"), "probability": "P(j | i)", "ppmi": "PPMI"}
_FORMULAS = {
    "count": "X({i}, {j}) = *{x}*",
    "probability": "P({j} | {i}) = X_ij / Σ_k X_ik = {x} / {xi} = *{value}*",
    "ppmi": "PPMI({i}, {j}) = max(0, log(X_ij · ΣX / (X_i · X_j)))\n"
    "= max(0, log({x} · {total} / ({xi} · {xj}))) = *{value}*",
}


@dataclass(frozen=True, kw_only=True)
class CooccurrenceAnalysis(Analysis):
    """The `matrix` of some words against each other, and the `formula` of one cell."""

    name = "cooccurrence"
    uses = (CORPUS, QUERY)
    word_fields = ("words",)

    words: str = ""
    usual: str = setting(
        "content", Option(str, N_("Which words, when none are typed"), choices=_USUAL_WORDS)
    )
    measure: str = setting("count", Option(str, N_("Measure"), choices=_MEASURES))
    counting: WindowSettings = USUAL_WINDOW
    cell: tuple[str, str] | None = None  # a centre word, and a context word

    def compute(self, inputs: Inputs) -> Work[Result]:
        counts = yield from cooccurrence_of(inputs, self.counting)
        lexicon = counts.lexicon
        words = listed_words(self.words) or (lexicon.words[:_USUAL] if self.usual == "all" else [])
        rows = chosen_rows(lexicon, words, inputs.word, _USUAL, _MOST)
        grid = self._grid(counts, rows)
        formula = Formula(
            _("Rows are the centre word i, and columns the context word j."),
            {},
            _("Click a cell to see how it is worked out, and the sentences that made it."),
        )
        if self.cell and set(self.cell) <= set(grid.rows):
            down, across = map(grid.rows.index, self.cell)
            grid = replace(grid, marked=(down, across))
            numbers = {
                "i": self.cell[0],
                "j": self.cell[1],
                "x": exact(counts.row(rows[down])[rows[across]]),
                "xi": exact(counts.row_sums[rows[down]]),
                "xj": exact(counts.column_sums[rows[across]]),
                "total": exact(counts.row_sums.sum()),
                "value": digits(grid.values[down, across]),
            }
            formula = Formula(_FORMULAS[self.measure], numbers)
        cell = None if grid.marked == (None, None) else self.cell
        return Result({"matrix": grid, "formula": formula}, chosen={"cell": cell})

    def _grid(self, counts: Cooccurrence, rows: list[int]) -> Grid:
        values = counts.table(np.array(rows), self.measure)
        words = [counts.lexicon.words[row] for row in rows]
        high = float(values.max()) or 1
        left, right = self.counting.reach
        detail = _("{measure} within {left} words to the left and {right} to the right")
        return Grid(
            values,
            words,
            words,
            Scale(high, logarithmic=self.measure != "ppmi" and values.mean() < high / 8),
            partial(_in_a_cell, self.measure),
            meaning=_("Rows are the centre word, and columns the context word."),
            title=_("Co-occurrence"),
            detail=detail.format(measure=_(_MEASURES[self.measure]), left=left, right=right),
        )


def _in_a_cell(measure: str, value: float) -> str:
    if not value:
        return "0"
    if measure == "count":
        return short_number(value) if value >= 100_000 else digits(value, 3)
    return fixed(value, 2) if measure == "ppmi" else fixed(value, 4)
