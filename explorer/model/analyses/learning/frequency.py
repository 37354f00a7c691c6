"""The length of each word's vector, and GloVe's biases, against the word's frequency."""

from dataclasses import dataclass

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import QUERY, Inputs, NothingToAnalyseError
from explorer.model.analyses.learning.shared import written_r
from explorer.model.base.language import N_, _
from explorer.model.embedding.methods.glove.diagnosis import by_frequency
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement

QUANTITIES = {"length": N_("vector length"), "centre_bias": "b", "context_bias": "b̃"}

_PLOTTED_WORDS = 1500


@dataclass(frozen=True, kw_only=True)
class VectorFrequencyAnalysis(Analysis):
    """Charts of vector `length`, and of GloVe's `centre_bias` and `context_bias`, by word count.

    Each has a statement of its correlation with log count, such as `length_r`.
    """

    name = "frequency"
    uses = (EMBEDDING, QUERY)

    def compute(self, inputs: Inputs) -> Result:
        model = inputs.embedding
        counts = model.lexicon.counts
        if counts is None:
            raise NothingToAnalyseError(_("These vectors came without the rest of their model."))
        rows = np.unique(np.geomspace(1, len(counts), _PLOTTED_WORDS).astype(int) - 1)
        words = [model.lexicon.words[row] for row in rows]
        selected = model.lexicon.find(inputs.word) if inputs.word else None
        caption = _(
            "Vector length is said to grow with frequency. Each r is Pearson's correlation with "
            "log count over the whole vocabulary, most of which is rare; the dots are a sample, "
            "and the large one is the selected word."
        )
        parts: dict[str, ResultPart] = {"caption": Statement(caption)}
        for quantity, title in QUANTITIES.items():
            if quantity != "length" and quantity not in model.weights:
                continue
            values, r = by_frequency(model, quantity)
            series = [Series(counts[rows], values[rows], style="dots", labels=words)]
            if selected is not None:
                word = model.lexicon.words[selected]
                series.append(
                    Series([counts[selected]], [values[selected]], "highlight", "mark", word)
                )
            parts[f"{quantity}_r"] = Statement(f"{_(title)}: r = {written_r(r)}")
            parts[quantity] = Chart(series, ChartAxis(_("count"), is_log=True), ChartAxis(_(title)))
        return Result(parts)
