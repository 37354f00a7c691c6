"""One step of gradient descent on a copy of a recurrent network, followed through one weight."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.backward.base import BackwardAnalysis, again, label_at
from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import compact, digits, operand
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.analysis.descent import Descent, descend
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.recurrent.backward import forward_values
from explorer.model.networks.architectures.recurrent.cells_backward import weight_terms
from explorer.model.networks.gradients import Gradients, backward
from explorer.model.project.entries import NETWORK
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_CLIP = Option(
    float,
    N_("Gradient clipping"),
    N_("A longer gradient is cut to this length. 0 leaves it as it is."),
    limits=(0, 1000),
)
_COLUMN = Option(
    int,
    N_("Which input"),
    N_("Which input the weight multiplies: first the units of h, and then those of x."),
    limits=(0, 100_000),
)


@dataclass(frozen=True, kw_only=True)
class NetworkUpdateAnalysis(BackwardAnalysis):
    """Each step's share of one weight's gradient, and what one update of a copy then predicts.

    The weight is in the matrix `weight` of the cursor's layer, in the row of its unit, at `column`.
    The shares are a `chart` and the table `shares`. The `formula` updates that weight. Every other
    weight is updated in the same way, which gives the `predictions` and the `outcome`.
    """

    name = "network-update"
    view = InspectorView.CELL

    weight: str | None = setting(None, Option(str, N_("Weight")))
    column: int = setting(0, _COLUMN)
    rate: float = setting(0.1, Option(float, N_("Learning rate"), limits=(0, 100)))
    clip: float = setting(1.0, _CLIP)

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        key = (cursor.trace, cursor.label, cursor.only, self.gain, self.rate, self.clip)
        update = partial(self._update, cursor)
        before, descent, after = inputs.memos[NETWORK].value(self.name, key, update)
        network = before.trace.network
        weights = dict(sorted(network.cell_weights(cursor.stack, cursor.layer).items(), key=_rank))
        name = self.weight if self.weight and self.weight in weights else next(iter(weights))
        values = forward_values(before.trace, cursor.stack, cursor.layer)
        deltas = before.deltas[cursor.stack][cursor.layer]
        d_sums, fed = weight_terms(network.cell, name, values, deltas)
        column = min(self.column, fed.shape[1] - 1)
        d_sum, by = d_sums[:, cursor.unit], fed[:, column]
        shares = d_sum * by
        tokens = before.trace.names(cursor.stack)
        place = f"{name}[{cursor.unit}{f', {column}' if weights[name].ndim > 1 else ''}]"
        old = float(weights[name].reshape(len(d_sums.T), -1)[cursor.unit, column])
        numbers = {_("δ before σ or tanh"): d_sum, _("Input"): by, _("Contribution"): shares}
        columns = [Column(title, cells, compact) for title, cells in numbers.items()]
        title = _("Each step's share of ∂L/∂{weight}").format(weight=place)
        bars = Series(np.arange(len(shares)), shares, style="bars")
        told = _("With every weight updated in this way, the loss goes from {before} to {after}.")
        told = self.copy_note(network) + told
        if after.loss > before.loss:
            told += " " + _("The step overshot. Try a lower rate, or clipping.")
        parts: dict[str, ResultPart] = {
            "chart": Chart(
                [bars],
                ChartAxis(_("Token"), labels=tokens),
                ChartAxis(_("Contribution")),
                title=title,
            ),
            "shares": Table(title, [Column(_("Token"), tokens), *columns], marked=cursor.step),
            "formula": self._formula(place, old, float(shares.sum()), descent),
            "outcome": Statement(told.format(before=digits(before.loss), after=digits(after.loss))),
            "predictions": _predictions(before, after),
        }
        return Result(
            parts,
            chosen={"weight": name, "column": column},
            options={"weight": {each: each for each in weights}, "column": range(fed.shape[1])},
        )

    def _update(self, cursor: TraceCursor) -> tuple[Gradients, Descent, Gradients]:
        before = self.gradients_at(cursor, cursor.only)
        descent = descend(before, self.rate, self.clip)
        after = backward(again(cursor, descent.network), label_at(cursor), cursor.only)
        return before, descent, after

    def _formula(self, place: str, old: float, gradient: float, descent: Descent) -> Formula:
        clipping = _("All the weights' gradient has the length {norm}, and is not clipped.")
        if descent.scale < 1:
            clipping = _(
                "All the weights' gradient has the length {norm}, so clipping multiplies it by "
                "{clip:g} / {norm} = {scale}."
            )
        scale = compact(descent.scale)
        values = {
            "place": place,
            "gradient": compact(gradient, 4),
            "operand": operand(compact(gradient, 4)),
            "clipping": clipping.format(norm=compact(descent.norm), clip=self.clip, scale=scale),
            "old": digits(old, 6),
            "rate": digits(self.rate) + (f" × {scale}" if descent.scale < 1 else ""),
            "new": digits(old - self.rate * descent.scale * gradient, 6),
        }
        return Formula(
            "∂L/∂{place} = Σ_t δ_t × {fed}_t = {gradient}\n{clipping}\n"
            "{place} ← {old} − {rate} × {operand} = *{new}*",
            values | {"fed": _("input")},
        )


def _rank(item: tuple[str, np.ndarray]) -> tuple[bool, bool, str]:
    """Put the matrix that decides what is remembered first, and the biases last."""
    name, weight = item
    return weight.ndim == 1, name not in ("W_f", "W_z"), name


def _predictions(before: Gradients, after: Gradients) -> Table:
    """Return the probability of each target that counts, before the update and after it."""
    steps = np.flatnonzero(before.is_counted)
    percent = "{:.2%}".format
    columns = [
        Column(_("Target"), [before.target_name(step) for step in steps.tolist()]),
        Column(_("Before"), np.exp(-before.losses[steps]), percent, 1),
        Column(_("After"), np.exp(-after.losses[steps]), percent, 1),
    ]
    return Table(_("Predictions before and after"), columns)
