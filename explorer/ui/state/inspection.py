"""The text that the network in view is reading, and the place in it that panels look at."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.analysis.strangeness import strangeness
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import example_text, trace
from explorer.model.networks.network import MASKED_LM, Network
from explorer.model.networks.pretrained.pieces import BLANKS
from explorer.model.networks.trace import Change, Trace, TracePosition, Track, read_input
from explorer.ui.state.jobs import Lane

_Traced = tuple[str, str, Trace, Trace]  # the text, a caution, its trace, and that with the changes
_PLACE = ("stack", "layer", "step", "unit", "head", "key", "stage")


class Inspection(QObject):
    used = Signal()  # the user asked for another text, place or change
    traced = Signal()
    moved = Signal()  # to another step, stage, unit, layer or stack; also after `traced`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.text = ""  # that the trace, or the problem, is of
        self._coming: str | None = None  # a text that is being traced, to replace them
        self.original: Trace | None = None
        self.trace: Trace | None = None  # with the changes
        self.problem: WordscopeError | None = None
        self.caution = ""  # about the text
        self.stack = ""
        self.layer = 0
        self.step = 0
        self.unit = 0
        self.head = 0
        self.key: int | None = None  # the token attended to; None for the one that gets the most
        self.stage: int | None = None  # None for the whole step
        self._network: Network | None = None
        self._examples = 0
        self._is_fresh = False
        self._returning: Mapping[str, Any] = {}  # the question of the text that is coming
        self._lane = Lane(self)

    @property
    def track(self) -> Track:
        assert self.trace is not None
        return self.trace.tracks[self.stack]

    @property
    def at(self) -> TracePosition:
        return TracePosition(self.stack, self.layer, self.step, self.unit, self.head, self.key)

    @property
    def place(self) -> str:
        assert self.trace is not None
        token = shown(self.track.tokens[self.step])
        if self.stack == "decoder":
            token += f" → {shown(self.trace.network.target.tokens[self.trace.outputs[self.step]])}"
        if heads := self.trace.heads(self.stack):
            layer = _("Layer {number}").format(number=self.layer + 1)
            return f"{token} · {layer} · {heads[self.head]}"
        message = _("Step {step}: {token} · unit {unit}")
        return message.format(step=self.step + 1, token=token, unit=self.unit)

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.trace.changes if self.trace else ()

    def use(self, network: Network | None) -> None:
        """The text stays, if this network can read most of it."""
        if network is not self._network:
            self._network = network
            self._examples = 0
            text = self._newest_text
            self._ask(
                text, lambda network: text if _can_read(network, text) else example_text(network, 0)
            )

    def get_state(self) -> Mapping[str, Any]:
        place = {name: getattr(self, name) for name in _PLACE}
        return self._returning or {"text": self._newest_text, "changes": self.changes, **place}

    def set_state(self, question: Mapping[str, Any]) -> None:
        if text := question.get("text"):
            self._ask(text, lambda _network: text, question)

    def read(self, text: str, afresh: bool = False) -> None:
        """With `afresh`, the layer, head and unit are chosen anew, as for another network."""
        self.used.emit()
        self._is_fresh = afresh
        self._ask(text, lambda _network: text)

    def forget_text(self) -> None:
        self._ask("", lambda network: example_text(network, 0))

    def read_an_example(self) -> None:
        self.used.emit()
        self._examples += 1
        number = self._examples
        self._ask(self._newest_text, lambda network: example_text(network, number))

    def change(self, changes: tuple[Change, ...]) -> None:
        """Changes are to the trace in view, so they lapse if another is on its way."""
        if (original := self.original) and self._coming is None:
            self.used.emit()
            text = self.text
            caution = self.caution
            self._lane.ask(
                lambda: (
                    text,
                    caution,
                    original,
                    trace(original.network, text, changes) if changes else original,
                ),
                self._show,
                self._fail,
            )

    def go(self, **place: object) -> None:
        """By the names of the attributes. What does not exist becomes the nearest that does."""
        if self.trace is None:
            return
        self.used.emit()
        if place.keys() & {"stack", "layer", "step", "head"}:
            self.key = None
        for name, value in place.items():
            setattr(self, name, value)
        self.stack = self.stack if self.stack in self.trace.tracks else self.trace.input_stack
        track = self.track
        self.step = min(max(self.step, 0), len(track.tokens) - 1)
        self.layer = min(max(self.layer, 0), len(track.layers) - 1)
        self.unit = min(max(self.unit, 0), track.units - 1)
        self.head = max(min(self.head, len(self.trace.heads(self.stack)) - 1), 0)
        if self.stage is not None:
            self.stage = min(max(self.stage, 0), len(self.trace.stages) - 1)
        self.moved.emit()

    def advance(self, by: int) -> bool:
        """A step forward or back, on from the encoder into the decoder. False at the end."""
        if self.trace is None:
            return False
        stacks = list(self.trace.tracks)
        step = self.step + by
        other = stacks.index(self.stack) + by
        if 0 <= step < len(self.track.tokens):
            self.go(step=step)
        elif 0 <= other < len(stacks):
            first = 0 if by > 0 else len(self.trace.tracks[stacks[other]].tokens)
            self.go(stack=stacks[other], step=first)
        else:
            return False
        return True

    def advance_stage(self, by: int) -> None:
        if self.trace:
            count = len(self.trace.stages)
            entered = 0 if by > 0 else count - 1
            stage = entered if self.stage is None else self.stage + by
            if 0 <= stage < count or self.advance(by):
                self.go(stage=stage % count)

    @property
    def _newest_text(self) -> str:
        return self.text if self._coming is None else self._coming

    def _ask(
        self,
        typed: str,
        text_for: Callable[[Network], str],
        question: Mapping[str, Any] | None = None,
    ) -> None:
        self._returning = question or {}
        changes = tuple(Change(*each) for each in self._returning.get("changes", ()))
        self._coming = typed
        network = self._network
        if network is None:
            self._lane.forget()
            self._fail(None)
            return

        def work() -> _Traced:
            text = text_for(network)
            traced = trace(network, text)
            changed = traced
            with suppress(LookupError):  # saved changes may be to another network
                changed = trace(network, text, changes) if changes else traced
            return text, strangeness(traced), traced, changed

        self._lane.ask(work, self._show, self._fail)

    def _show(self, found: _Traced) -> None:
        before = self.original
        (self.text, self.caution, self.original, self.trace) = found
        self.problem = self._coming = None
        if before is not self.original:
            network = self.trace.network
            self.stack = self.trace.output_stack
            starts_at_the_answer = network.is_classifier or (
                network.is_transformer and self.trace.memory is None
            )
            self.step = self.trace.focus if starts_at_the_answer else 0
            self.key = None
        if self._is_fresh or before is None or before.network is not self.trace.network:
            self._is_fresh = False
            self.layer = self.head = 0
            self.stage = None
            self.unit = 0 if self.trace.network.is_transformer else self.track.liveliest_unit
        with QSignalBlocker(self):
            self.go(**{name: self._returning[name] for name in _PLACE if name in self._returning})
        self._returning = {}
        self.traced.emit()
        self.moved.emit()

    def _fail(self, problem: WordscopeError | None) -> None:
        self.text = self._newest_text
        self.original = self.trace = self._coming = None
        self._returning = {}
        self.problem = problem
        self.traced.emit()
        self.moved.emit()


def _can_read(network: Network, text: str) -> bool:
    try:
        ids = read_input(network, text)[1]
        has_its_blank = bool(BLANKS.search(text)) == (network.kind == MASKED_LM)
        is_in_bytes = len(ids) > len(text) + 2
        is_prose = not network.is_pretrained or 3 * sum(map(str.isalpha, text)) > len(text)
        is_known = (ids != network.source.unknown).mean() > 0.8
        return has_its_blank and not is_in_bytes and is_prose and is_known
    except WordscopeError:
        return False
