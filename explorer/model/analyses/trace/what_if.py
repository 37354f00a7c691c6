"""What forcing a value does to the later steps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.ranking import top_rows
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.data.vocabulary import UNKNOWN, shown
from explorer.model.networks.trace import Change, Trace
from explorer.model.project.entries import NETWORK
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_OUTPUTS_ON_OFFER = 12


class ActionForm(NamedTuple):
    """What a person is asked before an action of What if is tried."""

    tokens: Mapping[int, str]  # to choose from; empty if the action concerns no token
    usual_token: int | None = None
    is_typed: bool = False  # any token of the output's vocabulary may be typed
    is_of_units: bool = False  # `all_units` and `onwards` apply
    is_of_heads: bool = False  # `all_heads` applies


@dataclass(frozen=True, eq=False)
class WhatIfResult(Result):
    """The effects of the changes so far, and the form of the chosen action."""

    form: ActionForm


@dataclass(frozen=True, kw_only=True)
class WhatIfAnalysis(NetworkAnalysis):
    """A `chart` of one unit's h and a table of `predictions`, with and without the changes.

    While nothing is changed, a `hint` comes first. The settings describe the next change to try,
    which `change_at` makes.
    """

    name = "what-if"

    action: str | None = setting(None, Option(str, N_("What if")))  # of `Trace.interventions`
    all_units: bool = setting(default=True, option=Option(bool, N_("All units")))
    onwards: bool = setting(default=False, option=Option(bool, N_("From here on")))
    all_heads: bool = setting(
        default=False, option=Option(bool, N_("All heads"), N_("Of this layer."))
    )

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        traces = {_("Original"): cursor.original}
        parts: dict[str, ResultPart] = {}
        if trace.changes:
            traces[_("Changed")] = trace
        else:
            hint = _(
                "Below are one unit's state and each step's prediction. "
                "Click a token to change there."
            )
            parts["hint"] = Statement("", advice=hint)
        memo = inputs.memos[NETWORK]
        key = (trace, cursor.stack, cursor.layer, cursor.unit)
        parts["chart"] = memo.value("what-if chart", key, partial(_chart, cursor, traces))
        table = memo.value("what-if predictions", trace, partial(_predictions, trace, traces))
        marked = cursor.step if cursor.stack == trace.output_stack else None
        parts["predictions"] = replace(table, marked=marked)
        action = self._action_at(cursor)
        options = {"action": trace.interventions(cursor.at)}
        form = _form(cursor, action)
        return WhatIfResult(parts, form, chosen={"action": action}, options=options)

    def change_at(self, cursor: TraceCursor, token: int | str | None = None) -> Change:
        """Return the change that the action makes at the cursor.

        `token` is the text of an output to force, or the index of the token that attention is
        moved to or cut from. An output that the model cannot write raises `WordscopeError`.
        """
        name, _sign, level = self._action_at(cursor).partition("=")
        stack, step, layer = cursor.stack, cursor.step, cursor.layer
        if name == "token":
            return Change("decoder", step, name, _output_id(cursor.trace, str(token)))
        if name == "alpha":
            return Change("attention", step, name, int(token or 0))
        if level:
            unit = None if self.all_units else cursor.unit
            return Change(stack, step, name, float(level), layer, unit, self.onwards)
        head = None if self.all_heads else Head(cursor.trace, cursor.at).number
        key = int(token or 0) if name.endswith("_link") else 0
        return Change(stack, step, name, key, layer, head)

    def _action_at(self, cursor: TraceCursor) -> str:
        """Return the chosen action, or the first on offer where that one is not."""
        offered = cursor.trace.interventions(cursor.at)
        return self.action if self.action and self.action in offered else next(iter(offered))


def _chart(cursor: TraceCursor, traces: dict[str, Trace]) -> Chart:
    series = []
    for (name, trace), colour in zip(traces.items(), ("accent", "highlight"), strict=False):
        h = trace.tracks[cursor.stack].layers[cursor.layer]["h"][:, cursor.unit]
        series.append(Series(np.arange(1, len(h) + 1), h, colour, name=name))
    y_title = _("h of unit {unit}").format(unit=cursor.unit)
    return Chart(series, ChartAxis(_("step")), ChartAxis(y_title))


def _predictions(in_view: Trace, traces: dict[str, Trace]) -> Table:
    texts = {name: _answers(trace) for name, trace in traces.items()}
    if in_view.memory is None:
        network = in_view.network
        reads_all_at_once = network.is_transformer and not network.is_causal_lm
        texts = {_("Token") if reads_all_at_once else _("After reading"): in_view.names()} | texts
    rows = max(map(len, texts.values()))
    columns = [Column(name, cells + [""] * (rows - len(cells))) for name, cells in texts.items()]
    return Table(_("Predictions before and after"), columns, widths="even")


def _answers(trace: Trace) -> list[str]:
    """Return each step's prediction or, if the model predicts nothing, its last vector's norm."""
    if trace.network.predicts:
        return trace.output_names()
    return [f"‖h‖ = {fixed(norm)}" for norm in np.linalg.norm(trace.readout, axis=1)]


def _form(cursor: TraceCursor, action: str) -> ActionForm:
    trace = cursor.trace
    if action == "alpha":
        return ActionForm(dict(enumerate(trace.names())))
    if action == "token":
        best = top_rows(trace.probabilities(cursor.step), _OUTPUTS_ON_OFFER).tolist()
        names = {token: shown(trace.network.target.tokens[token]) for token in best}
        return ActionForm(names, best[min(1, len(best) - 1)], is_typed=True)
    if action.endswith("_link"):
        head = Head(trace, cursor.at)
        return ActionForm(dict(enumerate(head.keys)), head.key, is_of_heads=True)
    return ActionForm({}, is_of_units="=" in action, is_of_heads=action.endswith("_head"))


def _output_id(trace: Trace, typed: str) -> int:
    target = trace.network.target
    typed = typed.strip()
    token = target.ids.get(typed) or target.encode_typed([target.plain(typed).replace("␣", " ")])[0]
    if token == UNKNOWN:
        raise WordscopeError(_("The model cannot write “{token}”.").format(token=typed))
    return int(token)
