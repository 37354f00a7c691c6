"""Replaying a training step as a CUDA graph.

A recurrent step is hundreds of tiny operations, and a GPU does each faster than Python can ask
for the next. A graph records them once for each shape of batch, and is then one call.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor

from explorer.model.compute.torch_devices import RECORDING

K = TypeVar("K", bound=Hashable)

_MOST_GRAPHS = 256


class _Graph(NamedTuple):
    graph: "torch.cuda.CUDAGraph"
    rows: Tensor  # what it reads
    loss: Tensor  # what it writes


def has_graphs(device: str) -> bool:
    """ROCm's cards are also called cuda."""
    return device.startswith("cuda") and bool(torch.version.cuda)


@cache
def _side_stream(card: int) -> "torch.cuda.Stream":
    """The default stream cannot be recorded, and cuBLAS keeps memory for every stream it meets."""
    return torch.cuda.Stream(card)


@contextmanager
def graph_work() -> Iterator[None]:
    usual = torch.cuda.current_stream()
    side = _side_stream(torch.cuda.current_device())
    with RECORDING, torch.cuda.stream(side):
        side.wait_stream(usual)
        yield
        usual.wait_stream(side)


class Graphs(Generic[K]):
    def __init__(self, optimiser: torch.optim.Optimizer, random: torch.Generator) -> None:
        self._optimiser = optimiser
        self._random = random
        self._rate = torch.zeros((), device=random.device)  # a graph would keep a number for good
        self._most = _MOST_GRAPHS
        self._seen: set[K] = set()
        self._graphs: dict[K, _Graph] = {}
        self._pool = torch.cuda.graph_pool_handle()  # one runs at a time, so they share memory

    def replay(
        self, step: Callable[[Tensor, K], Tensor], rows: Tensor, shape: K, rate: float
    ) -> Tensor:
        """`step(rows, shape)`, within `graph_work`. The step must never wait for a value."""
        self._optimiser.param_groups[0]["lr"] = self._rate.fill_(rate)
        # The first step of a shape lets cuDNN and Adam set up, which cannot be recorded.
        if shape in self._seen and shape not in self._graphs and len(self._graphs) < self._most:
            try:
                self._graphs[shape] = self._record(step, rows.clone(), shape)
            except torch.OutOfMemoryError:  # graphs need memory of their own
                self._optimiser.zero_grad()
                self._graphs.clear()
                self._most = 0
        self._seen.add(shape)
        if shape not in self._graphs:
            return step(rows, shape)
        recorded = self._graphs[shape]
        recorded.rows.copy_(rows)
        recorded.graph.replay()
        return recorded.loss.clone()

    def _record(self, step: Callable[[Tensor, K], Tensor], rows: Tensor, shape: K) -> _Graph:
        """Not through `torch.cuda.graph`, which may collect garbage, Qt's too, on this thread."""
        graph = torch.cuda.CUDAGraph()
        graph.register_generator_state(self._random)
        (group,) = self._optimiser.param_groups
        group["capturable"] = True
        graph.capture_begin(self._pool, capture_error_mode="thread_local")
        try:
            return _Graph(graph, rows, step(rows, shape))
        finally:
            group["capturable"] = False
            graph.capture_end()
