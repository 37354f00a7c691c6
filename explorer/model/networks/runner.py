"""The forward computations that every architecture provides, for decoding and scoring."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from explorer.model.compute.torch_devices import on_device
from explorer.model.networks.network import Network

Weights = Mapping[str, Tensor]  # without the biases, where those are switched off
# `tap(name, value)` sees each activation as it is computed, and returns the value to use instead.
Tap = Callable[[str, Tensor], Tensor]


def untapped(name: str, value: Tensor) -> Tensor:
    return value


def token_mask(lengths: Tensor, steps: int) -> Tensor:
    return torch.arange(steps, device=lengths.device) < lengths[:, None]


def at_the_end(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Return each padded sequence's vector at its last real token, as (batch, size)."""
    last = (lengths - 1)[:, None, None].expand(-1, 1, sequences.shape[2])
    return sequences.gather(1, last)[:, 0]


def mean_over_tokens(sequences: Tensor, lengths: Tensor) -> Tensor:
    is_token = token_mask(lengths, sequences.shape[1])
    return (sequences * is_token[..., None]).sum(dim=1) / lengths[:, None]


class Memory(NamedTuple):
    """The encoder's output, which a decoder starts from and attends to."""

    h: Tensor  # (batch, sources, units)
    is_token: Tensor  # (batch, sources)
    start: Any  # the decoder's first state


class Runner(ABC):
    """A trained network on a device, ready for forward passes.

    In its methods, a state is whatever the architecture carries from one token to the next.
    """

    def __init__(self, network: Network, dtype: torch.dtype, device: str) -> None:
        self.network = network
        self._dtype = dtype
        self.device = device
        # Embeddings stay in float32, since they are far larger than the few rows looked up in them.
        tables = {name: w for name, w in network.weights.items() if "." not in name}
        self.weights = self._tensors(tables, torch.float32)

    def tensor(self, array: np.ndarray | Sequence[Any]) -> Tensor:
        return torch.as_tensor(np.asarray(array, np.int64), device=self.device)

    def embed(self, ids: Tensor, table: str = "embedding") -> Tensor:
        return self.weights[table][ids].to(self._dtype)

    def logits(self, readout: Tensor) -> Tensor:
        weights = self.weights
        matrix = weights["W_s" if "W_s" in weights else "W_y"]
        return linear(readout.float(), matrix, weights.get("b_y"))

    @abstractmethod
    def read(self, x: Tensor, lengths: Tensor | None = None) -> list[Tensor]:
        """Return each layer's output, (batch, steps, units), for x of (batch, steps, size).

        `lengths` are needed if some of x is padding.
        """

    @abstractmethod
    def summary(self, outputs: Tensor, lengths: Tensor) -> Tensor:
        """Return the output layer's input, (batch, units), from the first `lengths` outputs."""

    @abstractmethod
    def advance(self, at: int, ids: Tensor, state: Any) -> tuple[Tensor, Any]:
        """Feed a language model more tokens, and return the last readout and the new state.

        `ids` is (batch, steps), and its first token is at position `at`. The first state is None.
        """

    @abstractmethod
    def encode(self, ids: Tensor, lengths: Tensor) -> Memory: ...

    @abstractmethod
    def decode(self, at: int, previous: Tensor, state: Any, memory: Memory) -> tuple[Tensor, Any]:
        """Run the decoder for one token, and return the readout and the new state."""

    @abstractmethod
    def select(self, state: Any, rows: list[int]) -> Any:
        """Return the state of some rows of the batch, for the branches that a beam keeps."""

    def _tensors(self, arrays: Mapping[str, np.ndarray], dtype: torch.dtype) -> dict[str, Tensor]:
        return {name: self._tensor(array).to(dtype) for name, array in arrays.items()}

    def _tensor(self, array: np.ndarray) -> Tensor:
        """Return the array on the device, without copying a transposed matrix into C order."""
        if array.flags.c_contiguous:
            return on_device(array, self.device)
        return on_device(array.T, self.device).mT
