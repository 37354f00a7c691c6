"""Running a trained network through the written-out cells."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from explorer.model.networks.architectures.recurrent.attention import attend
from explorer.model.networks.architectures.recurrent.cells import (
    CELL_STEPS,
    State,
    backwards,
)
from explorer.model.networks.network import Network
from explorer.model.networks.runner import Memory, Runner, Tap, at_the_end, token_mask, untapped
from explorer.model.networks.trace import Change


class Watcher:
    """A recorder of the first sequence's activations in a batch, which also applies changes."""

    def __init__(self, changes: Sequence[Change] = ()) -> None:
        self.changes = changes
        self._seen: dict[tuple[str, int], dict[str, list[Tensor]]] = defaultdict(
            partial(defaultdict, list)
        )

    def tap(self, stack: str, layer: int, step: int) -> Tap:
        seen = self._seen[stack, layer]
        forced = [change for change in self.changes if change.applies(stack, step, layer)]

        def tap(name: str, value: Tensor) -> Tensor:
            for change in forced:
                if change.name == name:
                    value = _forced(value, change)
            seen[name].append(value[0].detach())
            return value

        return tap

    def arrays(self, stack: str, layer: int) -> dict[str, np.ndarray]:
        """Return a layer's recorded activations by name, each as (steps, size)."""
        seen = self._seen[stack, layer].items()
        return {name: torch.stack(steps).flatten(1).numpy() for name, steps in seen}


def _forced(value: Tensor, change: Change) -> Tensor:
    if change.name == "alpha":
        places = torch.arange(value.shape[-1])
        return (places == change.value).to(value.dtype).expand_as(value)
    value = value.clone()
    value[:, slice(None) if change.unit is None else change.unit] = change.value
    return value


class RecurrentRunner(Runner):
    """A runner for recurrent networks. Its state is a list of each layer's state."""

    def __init__(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        watcher: Watcher | None = None,
    ) -> None:
        dtype = torch.float64 if exact else torch.float32
        super().__init__(network, dtype, device)
        self._watcher = watcher
        self._attention = {
            name: w.to(dtype) for name, w in self.weights.items() if name[-2:] in ("_a", "_c")
        }
        self._cells = {
            stack: [
                self._tensors(network.cell_weights(stack, at), dtype)
                for at in range(network.layers)
            ]
            for stack in ("encoder", "backward", "decoder")
            if network.cell_weights(stack, 0)
        }

    def start(self, batch: int) -> list[State]:
        units = len(next(iter(self._cells["encoder"][0].values())))
        zeros = torch.zeros(batch, units, dtype=self._dtype, device=self.device)
        return [self._state(zeros)] * self.network.layers

    def step(self, stack: str, at: int, x: Tensor, states: list[State]) -> list[State]:
        """Pass one token through every layer, and return the new states."""
        cell = CELL_STEPS[self.network.cell]
        after = []
        for layer, (weights, state) in enumerate(zip(self._cells[stack], states, strict=True)):
            tap = self._tap(stack, layer, at)
            after.append(cell(weights, tap("x", x), state, tap))
            x = after[-1][0]
        return after

    def read(
        self, x: Tensor, lengths: Tensor | None = None, stack: str = "encoder"
    ) -> list[Tensor]:
        states = self.start(len(x))
        steps = []
        for at, x_t in enumerate(x.unbind(1)):
            states = self.step(stack, at, x_t, states)
            steps.append([state[0] for state in states])
        return [torch.stack(layer, dim=1) for layer in zip(*steps, strict=True)]

    def summary(self, outputs: Tensor, lengths: Tensor) -> Tensor:
        return at_the_end(outputs, lengths)

    def advance(
        self, at: int, ids: Tensor, state: list[State] | None
    ) -> tuple[Tensor, list[State]]:
        state = state or self.start(len(ids))
        for place, x in enumerate(self.embed(ids).unbind(1), at):
            state = self.step("encoder", place, x, state)
        return state[-1][0], state

    def encode(self, ids: Tensor, lengths: Tensor) -> Memory:
        x = self.embed(ids)
        layers = self.read(x)
        h = layers[-1]
        last = [at_the_end(layer, lengths) for layer in layers]
        if "backward" in self._cells:
            layers = self.read(backwards(x, lengths), stack="backward")
            h = torch.cat([h, backwards(layers[-1], lengths)], dim=-1)
            ends = zip(last, layers, strict=True)
            last = [torch.cat([one, at_the_end(other, lengths)], dim=-1) for one, other in ends]
        return Memory(h, token_mask(lengths, ids.shape[1]), list(map(self._state, last)))

    def decode(
        self, at: int, previous: Tensor, state: list[State], memory: Memory
    ) -> tuple[Tensor, list[State]]:
        state = self.step("decoder", at, self.embed(previous, "target_embedding"), state)
        kind = self.network.record.settings["attention"]
        tap = self._tap("attention", 0, at)
        s = state[-1][0][:, None]
        h = memory.h.expand(len(s), -1, -1)  # a beam's branches share one source
        return attend(self._attention, kind, s, h, memory.is_token, tap)[:, 0], state

    def select(self, state: list[State], rows: list[int]) -> list[State]:
        return [tuple(tensor[rows] for tensor in layer) for layer in state]

    def _state(self, h: Tensor) -> State:
        return (h, torch.zeros_like(h)) if self.network.cell == "lstm" else (h,)

    def _tap(self, stack: str, layer: int, step: int) -> Tap:
        return self._watcher.tap(stack, layer, step) if self._watcher else untapped
