"""A GloVe model held against the counts that it was fitted to."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.analyses.learning.shared import (
    centre_and_contexts,
    counts_of,
    whole_model,
    written_r,
)
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, exact, fixed, operand
from explorer.model.base.progress import Work
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.glove.diagnosis import (
    CountSurvey,
    ImpliedRatio,
    correlation,
    fitted,
    implied_ratio,
)
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Formula, Result, ResultPart, Statement


@dataclass(frozen=True, kw_only=True)
class GloVeFitAnalysis(Analysis):
    """A histogram of GloVe's `counts`, a chart of its `fit` to them, and one ratio's `formula`.

    It needs the model, and the corpus that the model learnt from.
    """

    name = "fit"
    uses = (EMBEDDING, CORPUS, QUERY)
    word_fields = ("words",)

    words: tuple[str, ...] = ("", "", "")  # the centre i, and the contexts j and k

    def compute(self, inputs: Inputs) -> Work[Result]:
        model = whole_model(inputs, "glove")
        counts = yield from counts_of(inputs, model)
        parts = _charts(model, counts)
        try:
            x, rows = centre_and_contexts(model.lexicon, counts, self.words, inputs.word, 3)
        except WordscopeError as error:
            return Result(parts | {"problem": error.with_traceback(None)})
        words = [model.lexicon.words[row] for row in rows]
        return Result(parts | {"formula": _worked_out(words, implied_ratio(model, x, *rows))})


def _charts(model: Embedding, counts: CountSurvey) -> dict[str, ResultPart]:
    assert model.record is not None
    x_max = model.record.settings["x_max"]
    heights = np.repeat(counts.pairs, 2)
    histogram = [
        Series(np.repeat(counts.edges, 2), [0, *heights, 0], "point", "steps"),
        Series([x_max] * 2, [1, heights.max()], "highlight", "dashes", "x_max"),
    ]
    target = np.log(counts.x)
    values = fitted(model, counts.i, counts.j)
    ends = [target.min(), target.max()]
    words = model.lexicon.words
    pairs = [f"{words[i]} – {words[j]}" for i, j in zip(counts.i, counts.j, strict=True)]
    scatter = [
        Series(target, values, style="dots", labels=pairs),
        Series(ends, ends, "highlight", "dashes", _("a perfect fit")),
    ]
    counted = _("The {pairs:,} pairs that were counted. From x_max on, they have full weight.")
    sampled = _("{pairs:,} pairs, taken evenly from rare to frequent. Correlation: {r}")
    r = written_r(correlation(target, values))
    return {
        "counts": Chart(
            histogram, ChartAxis(_("count X"), is_log=True), ChartAxis(_("pairs"), is_log=True)
        ),
        "counts_note": Statement(counted.format(pairs=counts.pairs.sum())),
        "fit": Chart(scatter, ChartAxis("log X"), ChartAxis("w · w̃ + b + b̃")),
        "fit_note": Statement(sampled.format(pairs=len(target), r=r)),
    }


def _worked_out(words: list[str], ratio: ImpliedRatio) -> Formula:
    counted = ratio.counted
    template = _(
        "Counted: P({j} | {i}) / P({k} | {i}) = {xij} / {xik} = *{counted}*, "
        "with log {log}\n"
        "Implied: w_i · (w̃_j − w̃_k) + (b̃_j − b̃_k) = {dot} + {biases} = {sum}, "
        "so a ratio of *{implied}*"
    )
    numbers = {
        **dict(zip("ijk", words, strict=True)),
        "xij": exact(ratio.x_ij),
        "xik": exact(ratio.x_ik),
        "counted": _("none: a count is 0") if counted is None else digits(counted),
        "log": fixed(math.log(counted)) if counted else "—",
        "dot": fixed(ratio.dot),
        "biases": operand(fixed(ratio.biases)),
        "sum": fixed(ratio.log_implied),
        "implied": digits(math.exp(min(ratio.log_implied, 700))),
    }
    return Formula(template, numbers)
