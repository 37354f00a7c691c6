"""How large the gradient of a loss is, all along its way back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.analyses.backward.base import BackwardAnalysis, label_at
from explorer.model.analyses.inputs import LIBRARY, READING, Inputs
from explorer.model.analyses.networks.reach import MOST_MARKED, nearest_alike
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import compact
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.analysis.descent import amplified
from explorer.model.networks.architectures.recurrent.backward import routes_to_the_source
from explorer.model.networks.gradients import Gradients, backward, lengths
from explorer.model.networks.inference import trace
from explorer.model.networks.network import Network
from explorer.model.networks.training.settings import TITLES
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale, network_colours
from explorer.model.results.figures import Chart, ChartAxis, Grid, Series
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_FACTORS_WRITTEN = 4


class Way(NamedTuple):
    """One layer's gradient from the step of a loss back to the first, as shares of its start."""

    name: str
    state: str  # "h" or "c"
    product: np.ndarray  # (steps,) ‖δ_t‖ / ‖δ_T‖
    direct: np.ndarray | None  # the same, if only the gate that keeps the state multiplied it
    gate: str

    @property
    def factors(self) -> np.ndarray:
        """By how much each step back multiplied the length. The last step has none."""
        with np.errstate(all="ignore"):
            return np.append(self.product[:-1] / self.product[1:], np.nan)


@dataclass(frozen=True, kw_only=True)
class WayBackAnalysis(BackwardAnalysis):
    """The size of a loss's gradient at each token, as a `chart` or a `grid`, with its `numbers`.

    A recurrent network gives the product of the factors from one loss back to each step, and its
    `formula`. A recurrent decoder gives what reaches each source token by either route, and a
    transformer the size at each block. `second` is the id of a network to set beside a recurrent
    one, or "" for none. Left open, it is the nearest RNN of the same task, or for an RNN an LSTM.
    """

    name = "way-back"
    uses = (NETWORK, READING, LIBRARY)

    second: str | None = setting(None, Option(str, N_("Network to compare with")))

    def compute(self, inputs: Inputs) -> Result:
        cursor, network = inputs.reading, inputs.network
        memo = inputs.memos[NETWORK]
        key = (cursor.trace, cursor.label, cursor.only, self.gain)
        note = self.copy_note(network)
        if network.is_transformer or cursor.trace.memory is not None:
            gradients = memo.value(self.name, key, partial(self.gradients_at, cursor, cursor.only))
            if network.is_transformer:
                return Result(_by_block(gradients, cursor.stack))
            return Result(_by_route(gradients, note))
        own, listed = inputs.entries.get(NETWORK), inputs.listed(NETWORK)
        contrast = "lstm" if network.cell == "rnn" else "rnn"
        alike = (e for e in nearest_alike(own, listed) if e.summary.get("cell") != "transformer")
        others = {e.id: e for e in sorted(alike, key=lambda e: e.summary.get("cell") != contrast)}
        is_named = self.second in ("", *others)
        second = self.second if is_named else next(iter(others), "")

        def follow() -> tuple[Gradients, list[Way], str]:
            # The product of factors is that of one loss, so by default it is the last one's.
            last = len(cursor.trace.outputs) if cursor.only is None else cursor.only
            found = [self.gradients_at(cursor, last)]
            problem = ""
            try:
                found += [self._beside(cursor, inputs.load(others[second]), last)] if second else []
            except WordscopeError as error:
                problem = f"{others[second or ''].name}: {error}"
            return found[0], [_way(each, cursor.layer) for each in found], problem

        gradients, ways, problem = memo.value(self.name, (key, cursor.layer, second), follow)
        offered = {"": "—", **{entry.id: entry.name for entry in others.values()}}
        return Result(
            _by_step(gradients, ways, cursor.step, note),
            cautions=[problem] if problem and is_named else [],
            chosen={"second": second if is_named or not problem else ""},
            options={"second": offered},
        )

    def _beside(self, cursor: TraceCursor, other: Network, only: int) -> Gradients:
        traced = trace(amplified(other, self.gain), cursor.text)
        if len(traced.outputs) != len(cursor.trace.outputs):
            raise WordscopeError(_("It cuts the text into other tokens, so it cannot be compared."))
        return backward(traced, label_at(cursor), only)


def _way(gradients: Gradients, layer: int) -> Way:
    network = gradients.trace.network
    layer = min(layer, network.layers - 1)
    end = int(np.flatnonzero(gradients.is_counted)[-1]) + 1
    state = "c" if network.cell == "lstm" else "h"
    deltas = gradients.deltas["encoder"][layer][state][:end]
    start = lengths(deltas[-1]) or 1
    values = gradients.trace.source.layers[layer]
    gate = {"lstm": "f", "gru": "(1 − z)", "gru-torch": "z"}.get(network.cell, "")
    direct = None
    if gate:
        kept = 1 - values["z"] if network.cell == "gru" else values[gate]
        # Along the direct path, δ_t = δ_T ⊙ kept_T ⊙ … ⊙ kept_{t+1}
        products = np.cumprod(np.vstack([np.ones(kept.shape[1]), kept[end - 1 : 0 : -1]]), axis=0)
        direct = lengths(deltas[-1] * products[::-1]) / start
    return Way(network.cell, state, lengths(deltas) / start, direct, gate)


def _by_step(
    gradients: Gradients, ways: Sequence[Way], step: int, note: str
) -> dict[str, ResultPart]:
    end = len(ways[0].product)
    tokens = gradients.trace.names()[:end]
    step = step if step < end - 1 else 0  # at the loss itself, nothing has been multiplied yet
    series, columns = [], [Column(_("Token"), tokens)]
    for way, colour in zip(ways, network_colours([way.name for way in ways]), strict=True):
        title = _(TITLES[way.name])
        series.append(_line(way.product, colour, f"{title}: δ{way.state}"))
        if way.direct is not None:
            name = _("{cell}: by {gate} alone").format(cell=title, gate=way.gate)
            series.append(replace(_line(way.direct, colour, name), style="dashes"))
        columns.append(Column(f"{title} ×", way.factors, _number))
        columns.append(Column(f"{title} Π", way.product, _number))
    share = ChartAxis(_("length of the gradient, against its start"), is_log=True)
    caption = _(
        "The loss of predicting “{token}” is {loss}. Its gradient goes from right to left, and "
        "each step multiplies its length by a factor (×), which may be above 1. Π is their product."
    )
    return {
        "caption": Statement(
            note
            + caption.format(token=gradients.target_name(end - 1), loss=compact(gradients.loss))
        ),
        "chart": Chart(series, ChartAxis(_("Token"), labels=tokens), share),
        "numbers": Table(_("Factors on the way back"), columns, marked=step),
        "formula": _product(ways[0], step, tokens[step]),
    }


def _product(way: Way, step: int, token: str) -> Formula:
    factors = [_number(factor) for factor in way.factors[step:-1][::-1]]
    if len(factors) > _FACTORS_WRITTEN + 1:
        factors[_FACTORS_WRITTEN - 1 : -1] = ["…"]
    delta = f"δ{way.state}"
    last = len(way.product)
    return Formula(
        f"{{token}}:  ‖{delta}_[{step + 1}]‖ / ‖{delta}_[{last}]‖ = {{factors}} = *{{product}}*",
        {
            "token": token,
            "factors": " × ".join(factors) or "1",
            "product": compact(way.product[step]),
        },
    )


def _by_route(gradients: Gradients, note: str) -> dict[str, ResultPart]:
    traced = gradients.trace
    routes = routes_to_the_source(traced, gradients.d_readout, gradients.deltas["decoder"])
    names = (_("through attention"), _("through the last state"))
    found = list(zip(names, map(lengths, routes), ("accent", "highlight"), strict=True))
    series = [_line(norms, colour, name) for name, norms, colour in found if norms.any()]
    columns = [Column(name, norms, _number) for name, norms, _colour in found]
    tokens = traced.names()
    caption = _("The loss is {loss}. This much of its gradient reaches each source token.")
    return {
        "caption": Statement(note + caption.format(loss=compact(gradients.loss))),
        "chart": Chart(
            series, ChartAxis(_("Source"), labels=tokens), ChartAxis("‖δx‖", is_log=True)
        ),
        "numbers": Table(_("Routes to the source"), [Column(_("Source"), tokens), *columns]),
    }


def _by_block(gradients: Gradients, stack: str) -> dict[str, ResultPart]:
    layers = range(len(gradients.deltas[stack]))
    norms = np.stack([gradients.norms(stack, 0, "x"), *(gradients.norms(stack, n) for n in layers)])
    rows = [_("Input"), *(_("Layer {number}").format(number=at + 1) for at in layers)]
    meaning = _("The length of the gradient of each token's vector, as it leaves each layer.")
    caption = _("The loss is {loss}. Its gradient flows from the top row down.")
    grid = Grid(
        norms[::-1],
        rows[::-1],
        gradients.trace.names(stack),
        Scale.fitting(norms, "purple"),
        partial(compact, significant=2),
        meaning=meaning,
        title=_("Gradient by layer and token"),
    )
    told = f"{caption.format(loss=compact(gradients.loss))} {meaning}"
    if gradients.trace.network.is_causal_lm:
        told += " " + _("The last token has no next one to predict, and so no loss.")
    return {"caption": Statement(told), "grid": grid}


def _line(values: np.ndarray, colour: str, name: str) -> Series:
    """Return the values against their steps, without the zeros, which a log axis cannot show."""
    steps = np.flatnonzero((values > 0) & np.isfinite(values))
    style = "marked" if len(values) <= MOST_MARKED else "line"
    return Series(steps, values[steps], colour, style, name)


def _number(value: float) -> str:
    return "—" if np.isnan(value) else compact(value)
