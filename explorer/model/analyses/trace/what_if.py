"""What forcing a value does to the later steps."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.trace import Trace
from explorer.model.project.entries import NETWORK
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table


@dataclass(frozen=True, kw_only=True)
class WhatIfAnalysis(NetworkAnalysis):
    """A `chart` of one unit's h and a table of `predictions`, with and without the changes.

    While nothing is changed, a `hint` comes first.
    """

    name = "what-if"

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        traces = {_("Original"): cursor.original}
        parts: dict[str, ResultPart] = {}
        if trace.changes:
            traces[_("Changed")] = trace
        elif trace.heads(cursor.stack):
            hint = _("Silence a head or cut a link under Step details, and see here what follows.")
            parts["hint"] = Statement("", advice=hint)
        else:
            hint = _("Change a gate or a unit under Step details, and see here what follows.")
            parts["hint"] = Statement("", advice=hint)
        memo = inputs.memos[NETWORK]
        key = (trace, cursor.stack, cursor.layer, cursor.unit)
        parts["chart"] = memo.value("what-if chart", key, partial(_chart, cursor, traces))
        table = memo.value("what-if predictions", trace, partial(_predictions, trace, traces))
        marked = cursor.step if cursor.stack == trace.output_stack else None
        return Result(parts | {"predictions": replace(table, marked=marked)})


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
        texts = {_("Token"): in_view.names()} | texts
    rows = max(map(len, texts.values()))
    columns = [Column(name, cells + [""] * (rows - len(cells))) for name, cells in texts.items()]
    return Table(_("Predictions before and after"), columns, widths="even")


def _answers(trace: Trace) -> list[str]:
    """Return each step's prediction or, if the model predicts nothing, its last vector's norm."""
    if trace.network.predicts:
        return trace.output_names()
    return [f"‖h‖ = {fixed(norm)}" for norm in np.linalg.norm(trace.readout, axis=1)]
