"""A recurrent cell at one step, and every unit at every step."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.backward_equations import unit_gradients
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.analyses.trace.figures import CellValues, UnrolledStates
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.recurrent.notation import (
    GATES,
    memory_lengths,
    unit_values,
)
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import GATE_COLOURS, Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Result

_STEPS_AT_ONCE = 200
_MOST_UNITS = 512
_ORDERS = {
    "number": N_("By number"),
    "variance": N_("By variance"),
    "memory": N_("By memory length"),
}


@dataclass(frozen=True, kw_only=True)
class CellAnalysis(NetworkAnalysis):
    """One unit's values in the `cell` at one step, and the layer `unrolled` over the text.

    If the cursor is going backward, both hold gradients.
    """

    name = "cell"
    view = InspectorView.CELL

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        if cursor.gradients:
            values = unit_gradients(cursor.gradients, cursor.at)
        else:
            values = unit_values(trace, cursor.stack, cursor.layer, cursor.step, cursor.unit)
        cell = CellValues(
            trace.network.cell,
            values,
            cursor.stage_name,
            cursor.backward,
            title=_("Cell"),
            detail=cursor.place,
        )
        key = (trace, cursor.gradients, cursor.stack, cursor.layer)
        unrolled = inputs.memos[NETWORK].value(self.name, key, partial(_unrolled, cursor))
        return Result({"cell": cell, "unrolled": replace(unrolled, step=cursor.step)})


def _unrolled(cursor: TraceCursor) -> UnrolledStates:
    trace = cursor.trace
    if gradients := cursor.gradients:
        deltas = gradients.deltas[cursor.stack][cursor.layer]
        losses = [
            f"{gradients.target_name(at)}: {fixed(loss, 2)}" if gradients.is_counted[at] else ""
            for at, loss in enumerate(gradients.losses)
        ]
        return UnrolledStates(
            trace.names(cursor.stack),
            losses if cursor.stack == trace.output_stack else [],
            [deltas["h_before"][0], *deltas["h"]],
            "δs" if cursor.stack == "decoder" else "δh",
            is_backward=True,
            scale=Scale(float(np.quantile(np.abs(deltas["h"]), 0.98)) or 1, signed=True),
            title=_("The network unrolled"),
        )
    return UnrolledStates(
        trace.names(cursor.stack),
        trace.output_names() if cursor.stack == trace.output_stack else [],
        [cursor.track.start[cursor.layer], *cursor.track.layers[cursor.layer]["h"]],
        "s" if cursor.stack == "decoder" else "h",
        title=_("The network unrolled"),
    )


@dataclass(frozen=True, eq=False)
class HeatMapsResult(Result):
    """Heat maps of a layer, with what their rows and columns stand for."""

    units: list[int]  # of the rows
    first_step: int  # of the first column


@dataclass(frozen=True, kw_only=True)
class HeatMapsAnalysis(NetworkAnalysis):
    """A heat map of units by tokens for each gate and state, named by its value: `f`, `c`, `h`…"""

    name = "heat-maps"
    view = InspectorView.CELL

    shown: str = setting("", Option(str, N_("Which values")))  # one value's name, or all of them
    order: str = setting("number", Option(str, N_("Order of the units"), choices=_ORDERS))

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        options = {"": _("All")} | {stage.name: _(stage.title) for stage in cursor.trace.stages}
        shown = self.shown if self.shown in options else ""
        first = cursor.step - cursor.step % _STEPS_AT_ONCE
        key = (cursor.trace, cursor.stack, cursor.layer, first, shown, self.order)
        make = partial(self._grids, cursor, first, shown)
        units, grids = inputs.memos[NETWORK].value(self.name, key, make)
        row = units.index(cursor.unit) if cursor.unit in units else None
        marked = (row, cursor.step - first)
        parts = {name: replace(grid, marked=marked) for name, grid in grids.items()}
        return HeatMapsResult(
            parts, units, first, chosen={"shown": shown}, options={"shown": options}
        )

    def _grids(
        self, cursor: TraceCursor, first: int, shown: str
    ) -> tuple[list[int], dict[str, Grid]]:
        """Return the units in their order, and the heat maps of the steps from `first` on."""
        trace = cursor.trace
        steps = slice(first, first + _STEPS_AT_ONCE)
        values = {name: array[steps] for name, array in cursor.track.layers[cursor.layer].items()}
        units = self._ordered(trace.network.cell, values)[:_MOST_UNITS].tolist()
        rows = list(map(str, units))
        tokens = trace.names(cursor.stack)[steps]
        meaning = _("A row is a unit, and a column a token ({first} to {last}).")
        meaning = meaning.format(first=first + 1, last=first + len(tokens))
        grids = {}
        for stage in trace.stages:
            if shown in ("", stage.name):
                cells = values[stage.name][:, units].T
                high = max(float(np.abs(cells).max()), 1)
                scale = Scale(high, signed=True)
                if stage.name in GATES:
                    scale = Scale(high, colour=GATE_COLOURS[stage.name])
                title = f"{_(stage.title)} {stage.symbol.removesuffix('_t')}"
                grids[stage.name] = Grid(
                    cells, rows, tokens, scale, None, units="rows", meaning=meaning, title=title
                )
        return units, grids

    def _ordered(self, cell: str, values: dict[str, np.ndarray]) -> np.ndarray:
        if self.order == "variance":
            return np.argsort(-values["h"].var(axis=0))
        if self.order == "memory":
            return np.argsort(-memory_lengths(cell, values))
        return np.arange(values["h"].shape[1])
