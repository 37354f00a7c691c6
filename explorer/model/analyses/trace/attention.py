"""What a decoder attends to, what it makes of that, and the outputs that it weighs."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis, weight_text
from explorer.model.analyses.trace.figures import AttentionLinks, BeamBranches, EncoderDecoderStep
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed, softmax_share, sum_of_products
from explorer.model.base.ranking import top_rows
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.beam import best_branch, path_to
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import beam_tree
from explorer.model.networks.trace import Attending, Trace
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_MOST_LINES = 120  # tokens; beyond that, only the heat map can be read
_MOST_TERMS = 14  # of the context's sum, in its heat map


@dataclass(frozen=True, kw_only=True)
class EncoderDecoderAnalysis(NetworkAnalysis):
    """A `diagram` of a recurrent encoder and decoder at one step, and its `caption`."""

    name = "encoder-decoder"
    view = InspectorView.CODERS

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        source = trace.names()
        step = _decoder_step(cursor)
        readings = {"encoder": cursor.step, "backward": len(source) - 1 - cursor.step}
        diagram = EncoderDecoderStep(
            source,
            trace.output_names(),
            trace.attention["alpha"][step] if trace.attention else None,
            step,
            readings.get(cursor.stack),
            title=_("Encoder, attention and decoder"),
            detail=cursor.place,
        )
        caption = _("Dashed: the encoder's last state starts the decoder.")
        if trace.attention:
            caption += " " + _(
                "At each step, the context is the sum of every h times its weight α."
            )
        return Result({"diagram": diagram, "caption": Statement(caption)})


@dataclass(frozen=True, kw_only=True)
class AttentionAnalysis(NetworkAnalysis):
    """Attention as `lines` and as a `matrix`, one step's `weights`, and the `formula` of one.

    A text of over 120 tokens has no `lines`.
    """

    name = "attention"
    view = InspectorView.ATTENTION

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        attending = trace.attending(cursor.at)
        queries, keys, alpha, step, key, scores, _score, is_to_itself = attending
        head = (cursor.stack, cursor.layer, cursor.head) if trace.heads(cursor.stack) else None
        detail = cursor.place if head else ""
        parts: dict[str, ResultPart] = {}
        if max(alpha.shape) <= _MOST_LINES:
            title = _("Alignment as lines")
            parts["lines"] = AttentionLinks(keys, queries, alpha, step, title=title, detail=detail)
        grid = inputs.memos[NETWORK].value(self.name, (trace, head), partial(_matrix, attending))
        parts["matrix"] = replace(grid, marked=(step, key), detail=detail)
        columns = [
            Column(_("Token") if is_to_itself else _("Source"), keys),
            Column(_("Score"), scores, fixed),
            Column("α", alpha[step], fixed, 1),
        ]
        parts["weights"] = Table(_("Scores and weights"), columns, marked=key)
        parts["formula"] = _weight_formula(trace, attending)
        return Result(parts)


def _matrix(attending: Attending) -> Grid:
    meaning = _("Rows are the output, and columns the source that it attends to.")
    if attending.is_to_itself:
        meaning = _("Each row is a token, and the columns are those that it attends to.")
    return Grid(
        attending.alpha,
        attending.queries,
        attending.keys,
        number=weight_text,
        meaning=meaning,
        title=_("Alignment"),
    )


def _weight_formula(trace: Trace, attending: Attending) -> Formula:
    step, key, scores = attending.step, attending.key, attending.scores
    is_forced = any(change.name == "alpha" and change.step == step for change in trace.changes)
    weight = "*{alpha}* ({forced})" if is_forced else "{share} = *{alpha}*"
    return Formula(
        f"{attending.score} = *{{score}}*\nα_ij = exp(score) / Σ_k exp(score_k) = {weight}",
        {
            "score": fixed(scores[key]),
            "share": softmax_share(scores[key], scores),
            "alpha": fixed(attending.alpha[step, key]),
            "forced": _("forced"),
        },
    )


@dataclass(frozen=True, kw_only=True)
class ContextAnalysis(NetworkAnalysis):
    """A `caption`, a `matrix` of the terms of one step's context, and one unit's `formula`."""

    name = "context"
    view = InspectorView.CONTEXT

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        step, unit = _decoder_step(cursor), cursor.unit
        assert trace.memory is not None
        grid = inputs.memos[NETWORK].value(self.name, (trace, step), partial(_terms, trace, step))
        formula = Formula(
            "context_i = Σ_j α_ij·h_j = {terms} = *{value}*   ({unit})\n"
            "ŷ_i = softmax(W_s·tanh(W_c·[context_i, s_i]))",
            {
                "terms": sum_of_products(trace.attention["alpha"][step], trace.memory[:, unit]),
                "value": fixed(trace.attention["context"][step, unit]),
                "unit": _("unit {unit}").format(unit=unit),
            },
        )
        caption = _("The decoder's state s; each source state times its weight; and their sum.")
        matrix = replace(grid, marked=(None, unit))
        return Result({"caption": Statement(caption), "matrix": matrix, "formula": formula})


def _terms(trace: Trace, step: int) -> Grid:
    """Return the decoder's state, the weightiest terms of its context, and that context."""
    assert trace.memory is not None
    source = trace.names()
    alpha, context = trace.attention["alpha"][step], trace.attention["context"][step]
    kept = np.sort(top_rows(alpha, _MOST_TERMS))
    state = trace.tracks["decoder"].layers[-1]["h"][step]
    return Grid(
        np.vstack([state, alpha[kept, None] * trace.memory[kept], context]),
        ["s", *(f"{fixed(alpha[j], 2)} × {source[j]}" for j in kept), _("context")],
        list(map(str, range(len(context)))),
        Scale(1, signed=True),
        number=None,
        units="columns",
        meaning=_("A column is a unit."),
        title=_("The context as a weighted sum"),
    )


@dataclass(frozen=True, kw_only=True)
class BeamAnalysis(NetworkAnalysis):
    """The `best` output of a beam search, the `tree` of all that it tried, and a `caption`."""

    name = "beam"
    view = InspectorView.BEAM

    width: int = setting(3, Option(int, N_("Beam width"), limits=(1, 10)))

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        search = partial(self._search, cursor)
        return inputs.memos[NETWORK].value(self.name, (cursor.original, self.width), search)

    def _search(self, cursor: TraceCursor) -> Result:
        network = cursor.trace.network
        branches = beam_tree(network, cursor.text, self.width)
        names = [shown(network.target.tokens[branch.token]) for branch in branches[1:]]
        path = path_to(branches, best_branch(branches))
        best = Statement(network.target.decode(branches[at].token for at in path))
        tree = BeamBranches(branches, ["<start>", *names], title=_("Beam"))
        caption = Statement(
            _(
                "Under each token is the log probability of the output so far. Dotted branches "
                "were pruned."
            ),
            advice=_("Click a branch to make the decoder take it."),
        )
        return Result({"best": best, "tree": tree, "caption": caption})


def _decoder_step(cursor: TraceCursor) -> int:
    """Return the decoder's step, which is its first while the encoder is in view."""
    return cursor.step if cursor.stack == "decoder" else 0
