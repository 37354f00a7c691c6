"""A network's trace of a text, with the place in it that is being looked at."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.networks.analysis.strangeness import strangeness
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.gradients import Gradients, backward, has_a_loss
from explorer.model.networks.inference import trace
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace, TracePosition, Track

LOSS = ("backward", "label", "only")  # a change to one of these needs a backward pass
POSITION = ("stack", "layer", "step", "unit", "head", "key", "stage", *LOSS)

_LONGEST_QUOTE = 80


@dataclass(frozen=True, eq=False)
class TraceCursor:
    """Stepping makes a new cursor over the same trace. Every index counts from 0."""

    text: str
    caution: str  # about the text
    original: Trace
    trace: Trace  # with any changes that were forced
    stack: str
    layer: int = 0
    step: int = 0
    unit: int = 0
    head: int = 0
    key: int | None = None  # the token attended to; None for the one that gets the most
    stage: int | None = None  # None for the whole step
    backward: bool = False  # whether the views show gradients in place of values
    label: str = ""  # that a classifier should have given; by default its own answer
    only: int | None = None  # the one step whose loss counts; None for all of them
    gradients: Gradients | None = None  # while `backward` is set

    @property
    def track(self) -> Track:
        return self.trace.tracks[self.stack]

    @property
    def at(self) -> TracePosition:
        return TracePosition(self.stack, self.layer, self.step, self.unit, self.head, self.key)

    @property
    def place(self) -> str:
        """The position in words."""
        token = shown(self.track.tokens[self.step])
        if self.stack == "decoder":
            token += f" → {shown(self.trace.network.target.tokens[self.trace.outputs[self.step]])}"
        if heads := self.trace.heads(self.stack):
            layer = _("Layer {number}").format(number=self.layer + 1)
            return f"{token} · {layer} · {heads[self.head]}"
        message = _("Step {step}: {token} · unit {unit}")
        return message.format(step=self.step + 1, token=token, unit=self.unit)

    @property
    def stage_name(self) -> str | None:
        """The name of the value that the stage in view makes, or None for the whole step."""
        return None if self.stage is None else self.trace.stages[self.stage].name

    @property
    def predicted(self) -> str:
        """The network's answer or a decoder's whole output, or "" if it predicts nothing."""
        trace = self.trace
        if not trace.network.predicts:
            return ""
        if trace.memory is not None:
            return trace.network.target.decode(trace.outputs)
        return trace.output_names()[trace.focus]

    @property
    def attended(self) -> str:
        """The token that gets the most attention at this position, or "" without attention."""
        if not (self.trace.attention or self.trace.heads(self.stack)):
            return ""
        attending = self.trace.attending(self.at._replace(key=None))
        return attending.keys[attending.key]

    def source(self, network_name: str) -> str:
        """Return what a figure of this trace says that it is of."""
        text = " ".join(self.text[: _LONGEST_QUOTE + 1].split())
        text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
        changed = _("with the changes of What if") if self.trace.changes else ""
        return " · ".join(filter(None, (network_name, f"“{text}”", changed)))

    def moved(self, **position: Any) -> "TraceCursor":
        """Return a cursor at another position, or at the nearest one that exists."""
        if position.keys() & {"stack", "layer", "step", "head"}:
            position = {"key": None} | position
        wanted = replace(self, **position)._with_its_gradients(self)
        stack = wanted.stack if wanted.stack in self.trace.tracks else self.trace.input_stack
        track = self.trace.tracks[stack]
        return replace(
            wanted,
            stack=stack,
            step=_below(len(track.tokens), wanted.step),
            layer=_below(len(track.layers), wanted.layer),
            unit=_below(track.units, wanted.unit),
            head=_below(len(self.trace.heads(stack)), wanted.head),
            stage=None if wanted.stage is None else _below(len(self.trace.stages), wanted.stage),
        )

    def advanced(self, by: int) -> "TraceCursor | None":
        """Return it a step on or back, from the encoder into the decoder, or None at the end."""
        if 0 <= self.step + by < len(self.track.tokens):
            return self.moved(step=self.step + by)
        stacks = list(self.trace.tracks)
        other = stacks.index(self.stack) + by
        if not 0 <= other < len(stacks):
            return None
        first = 0 if by > 0 else len(self.trace.tracks[stacks[other]].tokens)
        return self.moved(stack=stacks[other], step=first)

    def with_changes(self, changes: tuple[Change, ...]) -> "TraceCursor":
        """Return the same position in a trace of the text with just these values forced."""
        network = self.original.network
        changed = trace(network, self.text, changes) if changes else self.original
        return replace(self, trace=changed).moved()

    def _with_its_gradients(self, before: "TraceCursor") -> "TraceCursor":
        network = self.trace.network
        label = _spelled(network, self.label) if network.is_classifier else ""
        if not (self.backward and has_a_loss(network)):
            return replace(self, backward=False, label=label, gradients=None)
        found = self.gradients
        is_stale = (self.label, self.only) != (before.label, before.only)
        if found is None or found.trace is not self.trace or is_stale:
            found = backward(self.trace, label, self.only)
        return replace(self, label=label, gradients=found)


def read_text(network: Network, text: str, changes: Any = (), **position: Any) -> TraceCursor:
    """Trace a text, and return a cursor at the given position, or else at the most telling one."""
    traced = trace(network, text)
    stack = traced.output_stack
    starts_at_the_answer = network.is_classifier or (
        network.is_transformer and traced.memory is None
    )
    step = traced.focus if starts_at_the_answer else 0
    if network.is_transformer and design_of(network).classifier_pooling == "first":
        step = 0
    unit = 0 if network.is_transformer else traced.tracks[stack].liveliest_unit
    cursor = TraceCursor(text, strangeness(traced), traced, traced, stack, step=step, unit=unit)
    with suppress(LookupError):  # saved changes may be to another network
        cursor = cursor.with_changes(tuple(Change(*change) for change in changes))
    return cursor.moved(**position)


def _spelled(network: Network, label: str) -> str:
    """Return the network's label that this is, in either Chinese script, or "" if it has none."""
    target = network.target
    found = target.ids.get(label, target.simplified_ids.get(simplified(label)))
    return "" if found is None else target.tokens[found]


def _below(count: int, index: int) -> int:
    return max(min(index, count - 1), 0)
