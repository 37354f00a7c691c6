"""Running a trained network through the written-out cells."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from explorer.model.sequence.cells import (
    CELL_STEPS,
    State,
    Tap,
    at_the_end,
    attend,
    backwards,
    token_mask,
    untapped,
)
from explorer.model.sequence.network import Network
from explorer.model.sequence.trace import Change


class Watcher:
    """Keeps every value of the first sequence in a batch, and forces those that are changed."""

    def __init__(self, changes: Sequence[Change] = ()) -> None:
        self.changes = changes
        self._seen: dict[tuple[str, int], dict[str, list[Tensor]]] = defaultdict(
            partial(defaultdict, list)
        )

    def tap(self, stack: str, layer: int, step: int) -> Tap:
        seen = self._seen[stack, layer]
        forced = [each for each in self.changes if each.applies(stack, step, layer)]

        def tap(name: str, value: Tensor) -> Tensor:
            for change in forced:
                if change.name == name:
                    value = _forced(value, change)
            seen[name].append(value[0].detach())
            return value

        return tap

    def arrays(self, stack: str, layer: int) -> dict[str, np.ndarray]:
        """Name → (steps, size)."""
        seen = self._seen[stack, layer].items()
        return {name: torch.stack(steps).flatten(1).numpy() for name, steps in seen}


def _forced(value: Tensor, change: Change) -> Tensor:
    if change.name == "alpha":
        places = torch.arange(value.shape[-1])
        return (places == change.value).to(value.dtype).expand_as(value)
    value = value.clone()
    value[:, slice(None) if change.unit is None else change.unit] = change.value
    return value


class Memory(NamedTuple):
    h: Tensor  # (batch, sources, units)
    is_token: Tensor  # (batch, sources)
    start: list[State]  # the decoder's, for each layer


class Runner:
    def __init__(
        self,
        network: Network,
        watcher: Watcher | None = None,
        dtype: torch.dtype = torch.float32,
        device: str = "cpu",
    ) -> None:
        self.network, self._watcher, self._dtype, self._device = network, watcher, dtype, device
        # A table of vectors is far larger than the few rows that are looked up in it.
        tables = {name: w for name, w in network.weights.items() if "." not in name}
        self.weights = self._tensors(tables, torch.float32)
        self._attention = {
            n: w.to(dtype) for n, w in self.weights.items() if n[-2:] in ("_a", "_c")
        }
        self._cells = {
            stack: [
                self._tensors(network.cell_weights(stack, at), dtype)
                for at in range(network.layers)
            ]
            for stack in ("encoder", "backward", "decoder")
            if network.cell_weights(stack, 0)
        }

    def tensor(self, array: np.ndarray | Sequence[int]) -> Tensor:
        return torch.as_tensor(np.asarray(array, np.int64), device=self._device)

    def embed(self, numbers: Tensor, table: str = "embedding") -> Tensor:
        return self.weights[table][numbers].to(self._dtype)

    def start(self, stack: str, batch: int) -> list[State]:
        units = len(next(iter(self._cells[stack][0].values())))
        zeros = torch.zeros(batch, units, dtype=self._dtype, device=self._device)
        return [self._state(zeros)] * self.network.layers

    def step(self, stack: str, at: int, x: Tensor, states: list[State]) -> list[State]:
        """One token through every layer."""
        cell, after = CELL_STEPS[self.network.cell], []
        for layer, (weights, state) in enumerate(zip(self._cells[stack], states, strict=True)):
            tap = self._tap(stack, layer, at)
            after.append(cell(weights, tap("x", x), state, tap))
            x = after[-1][0]
        return after

    def read(self, stack: str, x: Tensor) -> list[Tensor]:
        """Each layer's h, (batch, steps, units), for x of (batch, steps, size)."""
        states, steps = self.start(stack, len(x)), []
        for at, x_t in enumerate(x.unbind(1)):
            states = self.step(stack, at, x_t, states)
            steps.append([state[0] for state in states])
        return [torch.stack(layer, dim=1) for layer in zip(*steps, strict=True)]

    def logits(self, readout: Tensor) -> Tensor:
        weights = self.weights
        matrix = weights["W_s" if "W_s" in weights else "W_y"]
        return linear(readout.float(), matrix, weights.get("b_y"))

    def encode(self, numbers: Tensor, lengths: Tensor) -> Memory:
        x = self.embed(numbers)
        layers = self.read("encoder", x)
        h, last = layers[-1], [at_the_end(each, lengths) for each in layers]
        if "backward" in self._cells:
            layers = self.read("backward", backwards(x, lengths))
            h = torch.cat([h, backwards(layers[-1], lengths)], dim=-1)
            ends = zip(last, layers, strict=True)
            last = [torch.cat([one, at_the_end(other, lengths)], dim=-1) for one, other in ends]
        return Memory(h, token_mask(lengths, numbers.shape[1]), list(map(self._state, last)))

    def decode(
        self, at: int, previous: Tensor, states: list[State], memory: Memory
    ) -> tuple[Tensor, list[State]]:
        """One step of the decoder. Returns what the output layer reads, and the new states."""
        states = self.step("decoder", at, self.embed(previous, "target_embedding"), states)
        kind, tap = self.network.record.settings["attention"], self._tap("attention", 0, at)
        s = states[-1][0][:, None]
        h = memory.h.expand(len(s), -1, -1)  # a beam's branches share one source
        return attend(self._attention, kind, s, h, memory.is_token, tap)[:, 0], states

    def _state(self, h: Tensor) -> State:
        return (h, torch.zeros_like(h)) if self.network.cell == "lstm" else (h,)

    def _tap(self, stack: str, layer: int, step: int) -> Tap:
        return self._watcher.tap(stack, layer, step) if self._watcher else untapped

    def _tensors(self, arrays: Mapping[str, np.ndarray], dtype: torch.dtype) -> dict[str, Tensor]:
        return {n: torch.from_numpy(w).to(self._device, dtype) for n, w in arrays.items()}


# A model's arrays are mapped from its file, and nothing here writes to them.
warnings.filterwarnings("ignore", "The given NumPy array is not writable", module=__name__)
