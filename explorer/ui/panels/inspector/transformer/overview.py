"""The whole model from tokens to prediction, one block opened, and one stage of it in numbers."""

from functools import partial
from typing import Any

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens, lens_of
from explorer.model.networks.trace import Trace
from explorer.model.results.colours import Key
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.panels.inspector.transformer.stages import OPENERS, Opened
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, label, row, step_button
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.flow import Box, Flow
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView

_MOST_NAMED = 6  # blocks; more go by their numbers alone
_LONGEST_NOTE = 9  # characters


class OverviewTab(InspectorTab):
    view = InspectorView.BLOCKS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Model"), workspace)
        inspection = self.inspection
        self._lens: tuple[object, Lens | None] = (None, None)
        self._opened: tuple[object, Opened | None] = (None, None)
        self.flow = Flow(_("The whole model"), 2)
        self.back = step_button(
            "‹", _("Previous stage"), partial(inspection.advance_stage, -1), "Alt+Up"
        )
        self.forward = step_button(
            "›", _("Next stage"), partial(inspection.advance_stage, 1), "Alt+Down"
        )
        self.caption = label(role="muted", wrap=True)
        self.map = HeatMap(_("This stage"))
        self.map.setMinimumHeight(60)
        self.table = TableView(_("This stage's numbers"))
        self.table.setMinimumHeight(60)
        self.formula = FormulaView(2)
        both = row(self.map, self.table)
        both.setStretch(0, 2)
        both.setStretch(1, 1)
        stepping = row(self.back, self.forward, self.caption, grow=self.caption)
        # In a presentation, Step details has the same line, and the picture needs the room.
        self.set_content(self.flow, Offstage(stepping), both, Offstage(self.formula), grow=both)
        self.flow.picked.connect(lambda place: inspection.go(**dict(place)))
        self.map.picked.connect(self._pick)
        self.table.picked.connect(self._pick_row)

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        head = Head(trace, at.at)
        step = at.step if at.stack == trace.output_stack else 0
        names = [each.name for each in trace.stages]
        usual = "output" if "output" in names and at.stack == trace.output_stack else "softmax"
        stage = usual if at.stage is None else names[at.stage]
        lens = self._lens[1] if self._lens[0] == (trace, step) else None
        if trace.network.predicts and self.is_new(trace, step):
            self.ask(partial(lens_of, trace, step), partial(self._take_lens, (trace, step)))
        predictions = Key(_("what it would predict after each block"), "highlight", "word")
        lines = [_whole(trace, head, stage, lens), _block(trace, head, stage)]
        self.flow.show_boxes(lines, [predictions] if lens else [])
        self.flow.detail = self.map.detail = at.place
        if stage == "output" and lens is None:
            return
        question = (trace, at.at, stage)
        if question != self._opened[0]:
            opened = (
                _layer_by_layer(lens, at.layer)
                if lens and stage == "output"
                else OPENERS[stage](head)
            )
            self._opened = (question, opened)
            self._show(opened, head, stage)

    def clear(self) -> None:
        self._lens = self._opened = (None, None)
        self.flow.show_boxes([])
        self.caption.clear()
        self.map.show_grid(None)
        self.table.fill([])
        self.formula.clear()

    def _take_lens(self, question: object, lens: Lens) -> None:
        self._lens = (question, lens)
        self.invalidate()

    def _show(self, opened: Opened, head: Head, stage: str) -> None:
        advice = _("Click a box above to open that stage.") * (self.inspection.stage is None)
        self.caption.tell(opened.caption, advice)
        self.map.show_grid(opened.grid)
        self.map.mark(*opened.mark)
        self.table.fill(opened.columns)
        self.table.show_row(head.key if opened.is_of_tokens else opened.mark[0])
        own = (each for each in head.trace.lines(head.at) if each.name == stage)
        lines = [f"{each.symbols} = {each.numbers} = *{fixed(each.value)}*" for each in own]
        self.formula.write("\n".join(filter(None, [opened.working, *lines])))

    def _pick(self, row: int, column: int) -> None:
        if opened := self._opened[1]:
            place = {"step": row, "key": column} if opened.is_of_tokens else {"unit": column}
            self.inspection.go(**({"layer": row} if opened.mark[1] is None else place))

    def _pick_row(self, row: int) -> None:
        opened = self._opened[1]
        if opened and opened.mark[0] is not None:
            self.inspection.go(**{"key" if opened.is_of_tokens else "layer": row})


def _leading_to(**place: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(place.items())


def _whole(trace: Trace, head: Head, stage: str, lens: Lens | None) -> list[Box]:
    at = head.at
    layers = trace.network.layers
    titles = {"encoder": _("Block {number}")}
    if len(trace.stacks) > 1:
        titles = {"encoder": _("Encoder {number}"), "decoder": _("Decoder {number}")}
    boxes = []
    for stack, title in titles.items():
        is_here = stack == at.stack
        note = trace.names(stack)[at.step][:_LONGEST_NOTE] if is_here else "…"
        entering = _leading_to(stack=stack, layer=0, stage=0)
        boxes.append(Box(entering, _("Input"), note, is_here and stage == "input"))
        for layer in range(layers):
            is_named = layers * len(titles) <= _MOST_NAMED
            name = title.format(number=layer + 1) if is_named else str(layer + 1)
            note = lens.best[layer][:_LONGEST_NOTE] if lens and stack == trace.output_stack else ""
            is_open = is_here and layer == at.layer
            boxes.append(
                Box(_leading_to(stack=stack, layer=layer), name, note, False, is_open, "highlight")
            )
    if trace.network.predicts:
        key = _leading_to(stack=trace.output_stack, stage=len(trace.stages) - 1)
        note = f"{lens.best[-1][:_LONGEST_NOTE]} · {lens.chances[-1]:.1%}" if lens else ""
        boxes.append(Box(key, _("Prediction"), note, stage == "output", ink="highlight"))
    return boxes


def _block(trace: Trace, head: Head, stage: str) -> list[Box]:
    """Of a decoder's two attentions, the one without the chosen head stays shut."""
    boxes = [
        Box(
            _leading_to(stage=at),
            _(each.title),
            each.symbol * (each.name != "qkv"),
            each.name == stage,
        )
        for at, each in enumerate(trace.stages)
        if each.name not in ("input", "output")
    ]
    if head.at.stack == "decoder":
        is_cross = head.part == "cross"
        other = _leading_to(head=head.number + design_of(trace.network).heads * is_cross)
        box = Box(other, _("Attention"), _("to the output") if is_cross else _("to the source"))
        boxes.insert(0 if is_cross else -1, box)
    return boxes


def _layer_by_layer(lens: Lens, layer: int) -> Opened:
    layers = [_("Layer {number}").format(number=at + 1) for at in range(len(lens.best))]
    meaning = _("How likely each of the final candidates would be, if the model stopped there.")
    grid = Grid(
        lens.probabilities, layers, lens.candidates, number="{:.0%}".format, meaning=meaning
    )
    columns = [
        Column(_("Layer"), range(1, len(layers) + 1)),
        Column(_("Prediction"), lens.best),
        Column("P", lens.chances, "{:.1%}".format, 1),
    ]
    caption = _("What it would predict after each layer.")
    return Opened(caption, grid, columns, (layer, None))
