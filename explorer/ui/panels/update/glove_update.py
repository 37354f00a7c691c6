"""One GloVe update, from the count to the vectors moving."""

import math
from functools import partial

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, exact, fixed, operand
from explorer.model.embedding.analysis.one_update import GloVeUpdate, ModelCopy, glove_update
from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.table import Column
from explorer.ui.panels.update.base import UpdateTab
from explorer.ui.panels.update.glove_views import Survey, centre_and_contexts
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import row
from explorer.ui.widgets.forms.word_box import WordBox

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


class GloVeUpdateTab(UpdateTab):
    def __init__(self, workspace: Workspace, survey: Survey) -> None:
        super().__init__(GloVe, workspace, [_(title) for title in _STAGES], rate=0.01)
        self._survey = survey
        self.pair: tuple[str, str, GloVeUpdate] | None = None
        self.boxes = [
            WordBox(name, name, workspace.completions)
            for name in (_("Centre word i"), _("Context word j"))
        ]
        self.lay_out(row(*self.boxes))
        self.keep(words=self.boxes)
        self.forget_unknown(EMBEDDING, *self.boxes)
        for box in self.boxes:
            box.entered.connect(self.invalidate)

    def work_out(self, copy: ModelCopy) -> None:
        counts = self._survey.of(copy.model, self)
        if counts is None:
            return
        lexicon = copy.model.lexicon
        rate = self.rate.value()
        selected = self.selection.word
        typed = [box.text().strip() for box in self.boxes]

        def work() -> tuple[str, str, GloVeUpdate]:
            x, (i, j) = centre_and_contexts(lexicon, counts, typed, selected)
            words = lexicon.words[i], lexicon.words[j]
            if not x[j]:
                message = _(
                    "“{1}” never stands near “{0}”. GloVe learns only from pairs with a count "
                    "above 0, so choose another word."
                )
                raise WordscopeError(message.format(*words))
            return *words, glove_update(copy, i, j, float(x[j]), rate)

        self.ask(work, self._take_pair)

    def show_stage(self, stage: int) -> list[tuple[str, str]]:
        assert self.pair and self.copy
        i, j, update = self.pair
        before = update.before
        after = update.after
        target = math.log(update.x)
        lines = [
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
        _stages, names, old, new = zip(*(each for each in lines if each[0] <= stage), strict=True)
        columns = [Column("", names), Column(_("Now"), old, _four), Column(_("After"), new, _four)]
        self.table.fill(columns[: 3 if stage == len(_STAGES) - 1 else 2])
        is_harmonic = self.copy.settings["weighting"] == "harmonic"
        self.formula.write(
            _(list(_STAGES.values())[stage]) + f"\n{_(_HARMONIC)}" * (is_harmonic and not stage),
            i=i,
            j=j,
            window=self.copy.settings["window"],
            xmax=exact(self.copy.settings["x_max"]),
            x=exact(update.x),
            target=_four(target),
            bracketed=operand(_four(target)),
            f=_four(update.f),
            dot=_four(before.dot),
            bi=operand(_four(before.centre_bias)),
            bj=operand(_four(before.context_bias)),
            fit=_four(before.value),
            error=_four(before.error),
            factor=operand(_four(before.error)),
            g=_four(update.gradient),
            loss=digits(before.loss),
            after=digits(after.loss),
        )
        return [(f"w: {i}", "highlight"), (f"w̃: {j}", "accent")]

    def _take_pair(self, pair: tuple[str, str, GloVeUpdate]) -> None:
        self.pair = pair
        self.worked_out(pair[2].moves)
