"""Skip-gram drawn as the network that it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.analyses.learning.shared import centre_row, whole_model
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed, softmax_share, sum_of_products
from explorer.model.embedding.analysis.forward_pass import forward_pass
from explorer.model.embedding.analysis.softmax import ContextSoftmax, context_softmax
from explorer.model.embedding.embedding import Embedding
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table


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
    """Skip-gram's forward pass for the selected word: a `diagram`, and a score's `formula`.

    The table `probabilities` has the softmax of every word's score. The formula `softmax` works it
    out for one context word, and `sampling` says why training uses negative sampling instead.
    """

    name = "network"
    uses = (EMBEDDING, QUERY)
    word_fields = ("context",)

    context: str = ""  # the word o of P(o | c); if blank, the one that scores highest

    def compute(self, inputs: Inputs) -> Result:
        model = whole_model(inputs, "skipgram")
        lexicon = model.lexicon
        centre = centre_row(lexicon, inputs.word)
        found = forward_pass(model, centre)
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
            "row": centre,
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
        parts: dict[str, ResultPart] = {
            "caption": Statement(caption, _("Click a word.")),
            "diagram": diagram,
            "formula": Formula(template, numbers),  # the first formula gives a lesson its answer
        }
        softmax = context_softmax(model, centre)
        typed = self.context.strip()
        try:
            context = lexicon.row(typed) if typed else found.rows[found.best]
        except WordscopeError as error:
            parts["problem"] = error.with_traceback(None)
            parts["probabilities"] = _probabilities(lexicon.words, softmax, centre, None)
        else:
            parts["probabilities"] = _probabilities(lexicon.words, softmax, centre, context)
            parts["softmax"] = _worked_out(lexicon.words, softmax, centre, context)
        return Result(parts | {"sampling": _why_sampling(model)})


def _probabilities(
    words: Sequence[str], softmax: ContextSoftmax, centre: int, context: int | None
) -> Table:
    longest = float(max(softmax.plain.max(), softmax.corrected.max()))  # one scale for both
    share = partial(fixed, places=4)
    columns = [
        Column(_("Context word"), words),
        Column("u · v", softmax.scores, partial(fixed, places=2)),
        Column("softmax", softmax.plain, share, full_bar=longest),
        Column(_("Corrected"), softmax.corrected, share, full_bar=longest),
    ]
    order = np.argsort(-softmax.scores, kind="stable")
    return Table(f"P(o | {words[centre]})", columns, order, marked=context)


def _worked_out(
    words: Sequence[str], softmax: ContextSoftmax, centre: int, context: int
) -> Formula:
    template = _(
        "Softmax: P({o} | {c}) = exp(u_o · v_c) / Σ_w exp(u_w · v_c) = {share} = *{plain}*, "
        "summed over all {size} words\n"
        "Corrected: q(o) · exp(u_o · v_c) / Σ_w q(w) · exp(u_w · v_c) = {q} × {weighted} = "
        "*{corrected}*"
    )
    score = softmax.scores[context]
    numbers = {
        "o": words[context],
        "c": words[centre],
        "share": softmax_share(score, softmax.scores),
        "plain": digits(softmax.plain[context], 3),
        "size": f"{len(words):,}",
        "q": digits(softmax.noise[context]),
        "weighted": softmax_share(score, softmax.scores + np.log(softmax.noise)),
        "corrected": digits(softmax.corrected[context], 3),
    }
    return Formula(template, numbers)


def _why_sampling(model: Embedding) -> Statement:
    assert model.record is not None
    k = model.record.settings["negatives"]
    text = _(
        "A softmax takes {size:,} dot products for each pair of words in training, one for every "
        "word. Negative sampling takes {sampled}: the true context, and k = {k} noise words. Its "
        "scores settle near PMI − log k, so their softmax overrates rare words, and is not the "
        "text's P(o | c). Weighting each word by q, its chance of being drawn as noise, corrects "
        "that, for the text as it is after subsampling."
    )
    return Statement(text.format(size=len(model.lexicon.words), sampled=k + 1, k=k))
