"""The text that the network in view is reading, and the place in it that panels look at."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.networks.analysis.cursor import LOSS, POSITION, TraceCursor, read_text
from explorer.model.networks.inference import example_text
from explorer.model.networks.network import MASKED_LM, Network
from explorer.model.networks.pretrained.pieces import BLANKS
from explorer.model.networks.trace import Change, read_input
from explorer.ui.state.jobs import Lane

_BEYOND_THE_END = 10**9  # a cursor stops at the last step


class Inspection(QObject):
    used = Signal()  # the user asked for another text, place or change
    traced = Signal()
    moved = Signal()  # to another step, stage, unit, layer or stack; also after `traced`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.text = ""  # the text that `cursor` or `problem` belongs to
        self.cursor: TraceCursor | None = None
        self.problem: WordscopeError | None = None
        self._network: Network | None = None
        self._examples = 0
        self._coming: Mapping[str, Any] | None = None  # the state that is being traced
        self._lane = Lane(self)

    def use(self, network: Network | None) -> None:
        """Switch to this network, keeping the text if the network can read most of it.

        The last network's own example is kept only for another network of the same task.
        """
        if network is self._network:
            return
        last, number, text = self._network, self._examples, self.get_state()["text"]

        def text_for(network: Network) -> str:
            is_for_another_task = (
                last is not None
                and last.kind != network.kind
                and text == example_text(last, number)
            )
            is_kept = not is_for_another_task and _can_read(network, text)
            return text if is_kept else example_text(network, 0)

        self._network = network
        self._examples = 0
        self._ask({"text": text} | self._usual_step, text_for)

    def get_state(self) -> Mapping[str, Any]:
        if self._coming or not self.cursor:
            return self._coming or {"text": self.text}
        position = {name: getattr(self.cursor, name) for name in POSITION}
        return {"text": self.text, "changes": self.cursor.trace.changes, **position}

    def set_state(self, state: Mapping[str, Any]) -> None:
        if state.get("text"):
            self._ask({key: state[key] for key in state.keys() & {"text", "changes", *POSITION}})

    def read(self, text: str, afresh: bool = False) -> None:
        """Trace a text. With `afresh`, the layer, head and unit are chosen anew."""
        self.used.emit()
        self._ask({"text": text} | ({} if afresh else self._lasting))

    def forget_text(self) -> None:
        self._ask({"text": ""}, lambda network: example_text(network, 0))

    def read_an_example(self) -> None:
        self.used.emit()
        self._examples += 1
        state = {"text": self.get_state()["text"]} | self._lasting
        self._ask(state, partial(example_text, number=self._examples))

    def change(self, changes: tuple[Change, ...]) -> None:
        """Apply interventions to the trace in view, unless another trace is on its way."""

        def show(changed: TraceCursor) -> None:
            now = self.cursor or changed
            self._show(replace(now, trace=changed.trace, gradients=changed.gradients).moved())

        if self.cursor and self._coming is None:
            self.used.emit()
            self._lane.ask(partial(self.cursor.with_changes, changes), show, self._fail)

    def go(self, **position: object) -> None:
        """Move the cursor. Another loss takes a backward pass, which a worker makes."""
        cursor = self.cursor
        if self._coming is not None and position.keys() & LOSS:
            self.set_state({**self._coming, **position})
        elif cursor and position.keys() & LOSS and position.get("backward", cursor.backward):
            self._lane.ask(partial(cursor.moved, **position), self._move_to, self._fail)
        elif cursor:
            self._move_to(cursor.moved(**position))

    def turn_around(self, is_backward: bool) -> None:
        """Start at the last loss and go backward, or go forward again from where the cursor is."""
        if (cursor := self.cursor) and is_backward:
            trace = cursor.trace
            is_lm = trace.network.is_causal_lm  # whose last token has no loss
            last = trace.focus - is_lm if cursor.only is None else cursor.only
            self.go(backward=True, stack=trace.output_stack, step=last)
        else:
            self.go(backward=False)

    def advance(self, by: int) -> bool:
        """Go a step forward or back, and return whether there was one."""
        if cursor := self.cursor and self.cursor.advanced(by):
            self._move_to(cursor)
        return cursor is not None

    def advance_stage(self, by: int) -> None:
        if cursor := self.cursor:
            count = len(cursor.trace.stages)
            entered = 0 if by > 0 else count - 1
            stage = entered if cursor.stage is None else cursor.stage + by
            if 0 <= stage < count or self.advance(by):
                self.go(stage=stage % count)

    @property
    def _lasting(self) -> dict[str, Any]:
        """The part of the cursor's position that is kept when the text changes."""
        cursor = self.cursor
        if cursor is None or cursor.trace.network is not self._network:
            return self._usual_step
        names = ("layer", "head", "unit", "stage", "backward", "label")
        return {name: getattr(cursor, name) for name in names} | self._usual_step

    @property
    def _usual_step(self) -> dict[str, Any]:
        """A language model is looked at after the last token, where it says what comes next."""
        return {"step": _BEYOND_THE_END} if self._network and self._network.is_causal_lm else {}

    def _move_to(self, cursor: TraceCursor) -> None:
        self.cursor = cursor
        self.used.emit()
        self.moved.emit()

    def _ask(
        self, state: Mapping[str, Any], text_for: Callable[[Network], str] | None = None
    ) -> None:
        self._coming = state
        network = self._network
        if network is None:
            self._lane.forget()
            self._fail(None)
            return

        def work() -> TraceCursor:
            return read_text(
                network, **{**state, "text": text_for(network) if text_for else state["text"]}
            )

        self._lane.ask(work, self._show, self._fail)

    def _show(self, cursor: TraceCursor | None, problem: WordscopeError | None = None) -> None:
        self.text = cursor.text if cursor else self.get_state()["text"]
        self.cursor = cursor
        self.problem = problem
        self._coming = None
        self.traced.emit()
        self.moved.emit()

    def _fail(self, problem: WordscopeError | None) -> None:
        self._show(None, problem)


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
