"""A whole transformer from tokens to prediction, one block opened, and one stage in numbers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.stages import OPENERS, OpenedStage, layer_by_layer
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens, lens_of
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Key
from explorer.model.results.flow import FlowBox, FlowChart
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Table

_MOST_NAMED = 6  # blocks; more go by their numbers alone
_LONGEST_NOTE = 9  # characters


@dataclass(frozen=True, eq=False)
class OverviewResult(Result):
    """A transformer's overview, which knows where a cell or a row of its stage is in the trace."""

    stage: OpenedStage

    def position_of_cell(self, row: int, column: int) -> dict[str, int]:
        """Return the cursor's position for a cell of the map."""
        return {name: at for name, at in zip(self.stage.axes, (row, column), strict=True) if name}

    def position_of_row(self, row: int) -> dict[str, int]:
        """Return the cursor's position for a row of the table, which may be empty."""
        return {self.stage.listed: row} if self.stage.listed else {}


@dataclass(frozen=True, kw_only=True)
class OverviewAnalysis(NetworkAnalysis):
    """The `flow` through a transformer, with the logit lens's prediction after each block.

    The cursor's stage, or else the prediction, has a `caption`, a `map`, a `table` and a `formula`.
    """

    name = "model"
    view = InspectorView.BLOCKS

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        lens = None
        if trace.network.predicts:
            make = partial(lens_of, trace, cursor.step if cursor.stack == trace.output_stack else 0)
            lens = inputs.memos[NETWORK].value("logit lens", make.args, make)
        key = (trace, cursor.at, cursor.stage)
        return inputs.memos[NETWORK].value(self.name, key, partial(_overview, cursor, lens))


def _overview(cursor: TraceCursor, lens: Lens | None) -> OverviewResult:
    trace = cursor.trace
    head = Head(trace, cursor.at)
    names = [stage.name for stage in trace.stages]
    if cursor.stage is None:
        stage = "output" if lens and cursor.stack == trace.output_stack else "softmax"
        advice = _("Click a box above to open that stage.")
    else:
        stage, advice = names[cursor.stage], ""
    opened = (
        layer_by_layer(lens, cursor.layer) if lens and stage == "output" else OPENERS[stage](head)
    )
    predictions = Key(_("what it would predict after each block"), "highlight", "word")
    marked = head.key if opened.listed == "key" else opened.grid.marked[0]
    parts: dict[str, ResultPart] = {
        "flow": FlowChart(
            [_whole(head, stage, lens), _block(head, stage)],
            [predictions] if lens else [],
            title=_("The whole model"),
            detail=cursor.place,
        ),
        "caption": Statement(opened.caption, advice),
        "map": replace(opened.grid, title=_("This stage"), detail=cursor.place),
        "table": Table(_("This stage's numbers"), opened.columns, marked=marked),
    }
    own = (line for line in trace.lines(head.at) if line.name == stage)
    lines = [f"{line.symbols} = {line.numbers} = *{fixed(line.value)}*" for line in own]
    if template := "\n".join(filter(None, [opened.working, *lines])):
        parts["formula"] = Formula(template, {})
    return OverviewResult(parts, opened)


def _leading_to(**position: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(position.items())


def _whole(head: Head, stage: str, lens: Lens | None) -> list[FlowBox]:
    trace, at = head.trace, head.at
    layers = trace.network.layers
    titles = {"encoder": _("Block {number}")}
    if len(trace.stacks) > 1:
        titles = {"encoder": _("Encoder {number}"), "decoder": _("Decoder {number}")}
    boxes = []
    for stack, title in titles.items():
        is_here = stack == at.stack
        note = trace.names(stack)[at.step][:_LONGEST_NOTE] if is_here else "…"
        key = _leading_to(stack=stack, layer=0, stage=0)
        boxes.append(FlowBox(key, _("Input"), note, is_lit=is_here and stage == "input"))
        for layer in range(layers):
            is_named = layers * len(titles) <= _MOST_NAMED
            name = title.format(number=layer + 1) if is_named else str(layer + 1)
            note = lens.best[layer][:_LONGEST_NOTE] if lens and stack == trace.output_stack else ""
            key = _leading_to(stack=stack, layer=layer)
            is_open = is_here and layer == at.layer
            boxes.append(FlowBox(key, name, note, is_open=is_open, ink="highlight"))
    if lens:
        key = _leading_to(stack=trace.output_stack, stage=len(trace.stages) - 1)
        note = f"{lens.best[-1][:_LONGEST_NOTE]} · {lens.chances[-1]:.1%}"
        boxes.append(FlowBox(key, _("Prediction"), note, is_lit=stage == "output", ink="highlight"))
    return boxes


def _block(head: Head, lit: str) -> list[FlowBox]:
    """Return a box for each stage. A decoder's attention without the chosen head stays shut."""
    boxes = [
        FlowBox(
            _leading_to(stage=at),
            _(stage.title),
            "" if stage.name == "qkv" else stage.symbol,
            is_lit=stage.name == lit,
        )
        for at, stage in enumerate(head.trace.stages)
        if stage.name not in ("input", "output")
    ]
    if head.at.stack == "decoder" and head.part == "cross":
        other = _leading_to(head=head.number + design_of(head.trace.network).heads)
        boxes.insert(0, FlowBox(other, _("Attention"), _("to the output")))
    elif head.at.stack == "decoder":
        boxes.insert(-1, FlowBox(_leading_to(head=head.number), _("Attention"), _("to the source")))
    return boxes
