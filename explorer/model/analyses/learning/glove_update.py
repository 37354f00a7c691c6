"""One GloVe update, from the count to the vectors moving."""

import math
from dataclasses import dataclass
from functools import partial

from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.analyses.learning.shared import centre_and_contexts, counts_of, whole_model
from explorer.model.analyses.learning.update import (
    LAST_STAGE,
    KeptUpdate,
    UpdateAnalysis,
    UpdateResult,
)
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, exact, fixed, operand
from explorer.model.base.progress import Work
from explorer.model.embedding.analysis.one_update import GloVeUpdate, ModelCopy, glove_update
from explorer.model.embedding.methods.glove.diagnosis import CountSurvey
from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Formula, Result
from explorer.model.results.table import Column

_STAGES = {
    N_("Window"): N_(
        "Within {window} words of *{i}*, the corpus has *{j}* to a count of X_ij = {x}.\n"
        "The target is log {x} = *{target}*."
    ),
    N_("Weight"): N_(
        "A rare pair is noisy, so it counts for less.\n"
        "f(X_ij) = min(X_ij / x_max, 1)^0.75 = min({x} / {xmax}, 1)^0.75 = *{f}*"
    ),
    N_("Dot product"): N_(
        "The model's guess at the target:\nw_i · w̃_j + b_i + b̃_j = {dot} + {bi} + {bj} = *{fit}*"
    ),
    N_("Weighted error"): N_(
        "error = {fit} − {bracketed} = {error}\n"
        "g = 2 · f(X_ij) · error = 2 · {f} · {factor} = *{g}*"
    ),
    N_("Loss"): N_("loss = f(X_ij) · error² = {f} · {factor}² = *{loss}*"),
    N_("Update"): N_(
        "w_i ← w_i − η · g · w̃_j and w̃_j ← w̃_j − η · g · w_i, and each bias falls by η · g. "
        "The loss goes from {loss} to *{after}*.\n"
        "Training also divides each step by AdaGrad's √G, which starts at 1, and limits g to ±10."
    ),
}
_HARMONIC = N_("The count need not be whole: a pair at a distance of d words adds 1/d to it.")
_four = partial(fixed, places=4)


@dataclass(frozen=True, eq=False)
class GloVeUpdateResult(UpdateResult):
    """It also holds every number of the update, unrounded."""

    update: GloVeUpdate


@dataclass(frozen=True, kw_only=True)
class GloVeUpdateAnalysis(UpdateAnalysis):
    """One stage of GloVe's update for a pair of words: its `formula`, `numbers` and `vectors`.

    It needs the model, and the corpus that the model learnt from.
    """

    name = "glove-update"
    uses = (EMBEDDING, CORPUS, QUERY)
    word_fields = ("words",)
    trainer = GloVe
    stages = _STAGES

    words: tuple[str, ...] = ("", "")  # the centre i, and the context j

    def compute(self, inputs: Inputs) -> Work[Result]:
        model = whole_model(inputs, self.trainer.kind)
        counts = yield from counts_of(inputs, model)
        copy = yield from self._copy(inputs, partial(_make_update, counts))
        _x, rows = centre_and_contexts(model.lexicon, counts, self.words, inputs.word, 2)
        i, j = (model.lexicon.words[row] for row in rows)
        wanted = ((i,), j, self.rate)
        update = _make_update(counts, copy, wanted)
        vectors = [(f"w: {i}", "highlight"), (f"w̃: {j}", "accent")]
        formula = self._formula(copy, update, i, j)
        parts = self._parts(formula, self._columns(update), update.moves, vectors)
        return GloVeUpdateResult(parts, self._keeping(wanted), update)

    def _columns(self, update: GloVeUpdate) -> list[Column]:
        before, after = update.before, update.after
        target = math.log(update.x)
        lines = [  # each with the stage at which it appears
            (0, "X", update.x, update.x),
            (0, _("Target, log X"), target, target),
            (1, _("Weight, f(X)"), update.f, update.f),
            (2, "w · w̃", before.dot, after.dot),
            (2, "b", before.centre_bias, after.centre_bias),
            (2, "b̃", before.context_bias, after.context_bias),
            (2, _("Fitted value"), before.value, after.value),
            (3, _("Error"), before.error, after.error),
            (4, _("Loss"), before.loss, after.loss),
        ]
        names, old, new = zip(*(line[1:] for line in lines if line[0] <= self.stage), strict=True)
        columns = [Column("", names), Column(_("Now"), old, _four)]
        if self.stage == LAST_STAGE:
            columns.append(Column(_("After"), new, _four))
        return columns

    def _formula(self, copy: ModelCopy, update: GloVeUpdate, i: str, j: str) -> Formula:
        template = _(list(self.stages.values())[self.stage])
        if self.stage == 0 and copy.settings["weighting"] == "harmonic":
            template += "\n" + _(_HARMONIC)
        before = update.before
        target = _four(math.log(update.x))
        numbers = {
            "i": i,
            "j": j,
            "window": copy.settings["window"],
            "xmax": exact(copy.settings["x_max"]),
            "x": exact(update.x),
            "target": target,
            "bracketed": operand(target),
            "f": _four(update.f),
            "dot": _four(before.dot),
            "bi": operand(_four(before.centre_bias)),
            "bj": operand(_four(before.context_bias)),
            "fit": _four(before.value),
            "error": _four(before.error),
            "factor": operand(_four(before.error)),
            "g": _four(update.gradient),
            "loss": digits(before.loss),
            "after": digits(update.after.loss),
        }
        return Formula(template, numbers)


def _make_update(counts: CountSurvey, copy: ModelCopy, wanted: KeptUpdate) -> GloVeUpdate:
    centres, context, rate = wanted
    i, j = map(copy.model.lexicon.row, (centres[0], context))
    x = float(counts.counter.row(i)[j])
    if not x:
        message = _(
            "“{1}” never stands near “{0}”. GloVe learns only from pairs with a count "
            "above 0, so choose another word."
        )
        raise WordscopeError(message.format(centres[0], context))
    return glove_update(copy, i, j, x, rate)
