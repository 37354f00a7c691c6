"""A whole transformer as a flow from tokens to prediction, and one stage in numbers."""

from dataclasses import dataclass, replace
from functools import partial

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.flow import flow_of, predictions_of, window_of
from explorer.model.analyses.networks.opened_stage import OpenedStage
from explorer.model.analyses.networks.stages import OPENERS, layer_by_layer
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens, lens_of
from explorer.model.project.entries import NETWORK
from explorer.model.results.flow import FlowPredictions, Rotations
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Table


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
    """The `flow` of the tokens' vectors through a transformer, to the prediction.

    The cursor's stage, or else the prediction, has a `caption`, a `map`, a `table` and a `formula`.
    Rotary positions have `rotations` in the place of the map.
    """

    name = "model"
    view = InspectorView.BLOCKS

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        memo = inputs.memos[NETWORK]
        lens = predictions = None
        if trace.network.predicts:
            make = partial(lens_of, trace, cursor.step if cursor.stack == trace.output_stack else 0)
            lens = memo.value("logit lens", make.args, make)
            asked = (trace, cursor.original, cursor.stack, window_of(cursor))
            predictions = memo.value("predictions", asked, partial(predictions_of, *asked))
        key = (trace, cursor.at, cursor.stage)
        return memo.value(self.name, key, partial(_overview, cursor, lens, predictions))


def _overview(
    cursor: TraceCursor, lens: Lens | None, predictions: FlowPredictions | None
) -> OverviewResult:
    trace = cursor.trace
    head = Head(trace, cursor.at)
    names = [stage.name for stage in trace.stages]
    if cursor.stage is None:
        stage = "output" if lens and cursor.stack == trace.output_stack else "softmax"
    else:
        stage = names[cursor.stage]
    opened = (
        layer_by_layer(lens, cursor.layer) if lens and stage == "output" else OPENERS[stage](head)
    )
    picture = "rotations" if isinstance(opened.figure, Rotations) else "map"
    parts: dict[str, ResultPart] = {
        "flow": flow_of(cursor, head, lens, predictions, opened.figure),
        "caption": Statement(opened.caption),
        picture: replace(opened.figure, title=_("This stage"), detail=cursor.place),
        "table": Table(_("This stage's numbers"), opened.columns, marked=opened.marked),
    }
    own = (line for line in trace.lines(head.at) if line.name == stage)
    lines = [f"{line.symbols} = {line.numbers} = *{fixed(line.value)}*" for line in own]
    if template := "\n".join(filter(None, [opened.working, *lines])):
        parts["formula"] = Formula(template, {})
    return OverviewResult(parts, opened)
