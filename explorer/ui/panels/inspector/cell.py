"""The cell at one step, every unit at every step, and what a change does to the later steps."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.recurrent.notation import (
    GATES,
    memory_lengths,
    unit_values,
)
from explorer.model.networks.trace import Trace
from explorer.model.results.colours import GATE_COLOURS, Scale
from explorer.model.results.figures import Grid, Series
from explorer.model.results.table import Column
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Offstage,
    boxed,
    choice,
    column,
    label,
    row,
    scrolled,
    set_options,
    step_button,
)
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.cell_diagram import CellDiagram
from explorer.ui.widgets.diagrams.stages import Stages
from explorer.ui.widgets.diagrams.unrolled import Unrolled
from explorer.ui.widgets.table import TableView

_STEPS_AT_ONCE = 200
_MOST_UNITS = 512


class CellTab(InspectorTab):
    view = InspectorView.CELL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Cell"), workspace)
        inspection = self.inspection
        self.unrolled = Unrolled(_("The network unrolled"))
        self.diagram = CellDiagram(_("Cell"))
        self.stages = Stages()
        self.back = step_button(
            "‹", _("Previous stage"), partial(inspection.advance_stage, -1), "Alt+Up"
        )
        self.forward = step_button(
            "›", _("Next stage"), partial(inspection.advance_stage, 1), "Alt+Down"
        )
        self._stage_row = boxed(row(STRETCH, self.back, self.stages, self.forward, STRETCH))
        parts = column(
            self.diagram, Offstage(self.unrolled)
        )  # where they must scroll, the cell is in view
        parts.setStretch(0, 7)
        parts.setStretch(1, 2)
        area = scrolled(boxed(parts))
        self.set_content(self._stage_row, area, grow=area)
        self.unrolled.picked.connect(lambda at: inspection.go(step=at))
        self.stages.changed.connect(lambda at: inspection.go(stage=at - 1 if at else None))
        self.diagram.picked.connect(self._go_to_stage)

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        cell = trace.network.cell
        if self.is_new(trace, at.stack, at.layer):
            states = [at.track.start[at.layer], *at.track.layers[at.layer]["h"]]
            outputs = trace.output_names() if at.stack == trace.output_stack else []
            symbol = "s" if at.stack == "decoder" else "h"
            self.unrolled.show_steps(trace.names(at.stack), outputs, states, symbol)
            self.stages.set_titles([_("All"), *(_(each.title) for each in trace.stages)])
            self._stage_row.setVisible(len(trace.stages) > 1)
        self.unrolled.mark(at.step)
        self.stages.show_stage(0 if at.stage is None else at.stage + 1)
        values = unit_values(trace, at.stack, at.layer, at.step, at.unit)
        self.diagram.detail = at.place
        self.diagram.show_cell(
            cell, values, None if at.stage is None else trace.stages[at.stage].name
        )

    def clear(self) -> None:
        self.unrolled.show_steps([], [], [], "")
        self.diagram.show_cell(None, {}, None)

    def _go_to_stage(self, name: str) -> None:
        names = (
            [each.name for each in self.inspection.trace.stages] if self.inspection.trace else []
        )
        self.inspection.go(stage=names.index(name))


class HeatMapsTab(InspectorTab):
    view = InspectorView.CELL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Heat maps"), workspace)
        self._units = np.zeros(0, int)
        self._first = 0
        self.shown = choice(_("Which values"), {}, self.invalidate)
        orders = {
            "number": _("By number"),
            "variance": _("By variance"),
            "memory": _("By memory length"),
        }
        self.order = choice(_("Order of the units"), orders, self.invalidate)
        self.caption = ElidedLabel("muted")
        self.maps = [HeatMap(self.title) for _each in range(6)]
        self._titles = [label(role="heading") for _each in self.maps]
        self._cells = [
            boxed(column(t, m, grow=m)) for t, m in zip(self._titles, self.maps, strict=True)
        ]
        self.keep(shown=self.shown, order=self.order)
        grid = QGridLayout()
        for at, (cell, heat_map) in enumerate(zip(self._cells, self.maps, strict=True)):
            grid.addWidget(cell, *divmod(at, 2))
            heat_map.setMinimumHeight(50)
            heat_map.picked.connect(self._pick)
        self.set_content(
            row(self.shown, self.order, self.caption, grow=self.caption), grid, grow=grid
        )

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        stages = trace.stages
        set_options(self.shown, {"": _("All"), **{each.name: _(each.title) for each in stages}})
        first = at.step - at.step % _STEPS_AT_ONCE
        chosen = self.shown.currentData()
        if self.is_new(trace, at.stack, at.layer, first, chosen, self.order.currentData()):
            self._first = first
            steps = slice(first, first + _STEPS_AT_ONCE)
            values = {name: each[steps] for name, each in at.track.layers[at.layer].items()}
            self._units = self._ordered(trace.network.cell, values)[:_MOST_UNITS]
            tokens = trace.names(at.stack)[steps]
            rows = list(map(str, self._units))
            wanted = [each for each in stages if chosen in ("", each.name)]
            caption = _("A row is a unit, and a column a token ({first} to {last}).")
            caption = caption.format(first=first + 1, last=first + len(tokens))
            for place, cell in enumerate(self._cells):
                cell.setVisible(place < len(wanted))
            for stage, title, heat_map in zip(wanted, self._titles, self.maps, strict=False):
                own = values[stage.name][:, self._units].T
                is_gate = stage.name in GATES
                high = max(float(np.abs(own).max()), 1)
                scale = Scale(high, not is_gate, GATE_COLOURS[stage.name] if is_gate else "accent")
                title.setText(f"{_(stage.title)} {stage.symbol.removesuffix('_t')}")
                heat_map.setAccessibleName(title.text())
                heat_map.show_grid(
                    Grid(own, rows, tokens, scale, None, units="rows", meaning=caption)
                )
            self.caption.setText(caption)
        line = next(iter(np.flatnonzero(self._units == at.unit).tolist()), None)
        for heat_map in self.maps:
            heat_map.mark(line, at.step - first)

    def clear(self) -> None:
        for heat_map in self.maps:
            heat_map.show_grid(None)

    def _ordered(self, cell: str, values: dict[str, np.ndarray]) -> np.ndarray:
        order = self.order.currentData()
        h = values["h"]
        if order == "number":
            return np.arange(h.shape[1])
        return np.argsort(-(h.var(axis=0) if order == "variance" else memory_lengths(cell, values)))

    def _pick(self, place: int, step: int) -> None:
        self.inspection.go(unit=int(self._units[place]), step=self._first + step)


class WhatIfTab(InspectorTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("What if"), workspace)
        self.caption = label(role="muted", wrap=True)
        self.plot = Plot(_("step"), "h")
        self.table = TableView(_("Predictions before and after"))
        both = row(self.plot, self.table)
        self.set_content(self.caption, both, grow=both)
        self.table.picked.connect(lambda at: self.inspection.go(step=at))

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        original = self.inspection.original or trace
        if self.is_new(trace, at.stack, at.layer, at.unit):
            hint = _("Change a gate or a unit under Step details, and see here what follows.")
            if trace.heads(at.stack):
                hint = _(
                    "Silence a head or cut a link under Step details, and see here what follows."
                )
            self.caption.setText("" if trace.changes else hint)
            both = {_("Original"): original, **({_("Changed"): trace} if trace.changes else {})}
            curves = [
                each.tracks[at.stack].layers[at.layer]["h"][:, at.unit] for each in both.values()
            ]
            self.plot.set_titles(_("step"), _("h of unit {unit}").format(unit=at.unit))
            self.plot.draw(
                *(
                    Series(np.arange(1, len(h) + 1), h, colour, name=name)
                    for h, colour, name in zip(curves, ("accent", "highlight"), both, strict=False)
                )
            )
            columns = {name: _answers(each) for name, each in both.items()}
            if trace.memory is None:
                columns = {_("Token"): trace.names(), **columns}
            rows = max(map(len, columns.values()))
            self.table.fill(
                [Column(n, each + [""] * (rows - len(each))) for n, each in columns.items()],
                even=True,
            )
        self.table.show_row(at.step if at.stack == trace.output_stack else None)

    def clear(self) -> None:
        self.plot.draw()
        self.table.fill([])


def _answers(trace: Trace) -> list[str]:
    """At each step; or, of a model that predicts nothing, the size of its last vector."""
    if trace.network.predicts:
        return trace.output_names()
    return [f"‖h‖ = {fixed(each)}" for each in np.linalg.norm(trace.readout, axis=1)]
