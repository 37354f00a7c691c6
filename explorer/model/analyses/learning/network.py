"""Skip-gram drawn as the network that it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.analyses.learning.shared import centre_row, whole_model
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, sum_of_products
from explorer.model.embedding.analysis.forward_pass import forward_pass
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula, Result, Statement


@dataclass(frozen=True, eq=False)
class TwoMatrices(FigureData):
    """A one-hot vector picks a row of the matrix W, which then meets every row of U."""

    words: Sequence[str]  # those whose rows are drawn
    centre: int  # its place among them
    size: int  # of the whole vocabulary
    w: np.ndarray  # (words, dim)
    u: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True, kw_only=True)
class SkipGramNetworkAnalysis(Analysis):
    """Skip-gram's forward pass for the selected word: a `diagram`, and a score's `formula`."""

    name = "network"
    uses = (EMBEDDING, QUERY)

    def compute(self, inputs: Inputs) -> Result:
        model = whole_model(inputs, "skipgram")
        lexicon = model.lexicon
        found = forward_pass(model, centre_row(lexicon, inputs.word))
        words = [lexicon.words[row] for row in found.rows]
        caption = _(
            "W holds each word's vector as a centre, and U as a context. Drawn are the rows of the "
            "selected word, and of those that score highest and lowest."
        )
        template = _(
            "v = x · W = row {row} of W, the vector of {centre}\n"
            "The highest score is that of {best}: u · v = {terms} = *{score}*"
        )
        numbers = {
            "row": found.rows[found.centre],
            "centre": words[found.centre],
            "best": words[found.best],
            "terms": sum_of_products(found.u[found.best], found.w[found.centre]),
            "score": fixed(found.scores[found.best]),
        }
        size = len(lexicon.words)
        title = _("Skip-gram's network")
        diagram = TwoMatrices(
            words, found.centre, size, found.w, found.u, found.scores, title=title
        )
        return Result(
            {
                "caption": Statement(caption, _("Click a word.")),
                "diagram": diagram,
                "formula": Formula(template, numbers),
            }
        )
