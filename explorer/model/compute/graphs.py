"""Replaying a training step as a CUDA graph.

A recurrent step is hundreds of tiny operations, and a GPU does each faster than Python can ask
for the next. A graph records them once for each shape of batch, and is then one call.
"""

import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor

K = TypeVar("K", bound=Hashable)

_MOST_GRAPHS = 256


class _Graph(NamedTuple):
    graph: "torch.cuda.CUDAGraph"
    rows: Tensor  # what it reads
    loss: Tensor  # what it writes


class _Retired(NamedTuple):
    """What a training leaves behind: a stream for the next one, and graphs to destroy."""

    stream: "torch.cuda.Stream"
    graphs: dict[Any, _Graph]


_capturing = threading.RLock()
_retired: defaultdict[int, list[_Retired]] = defaultdict(list)  # by card


def has_graphs(device: str) -> bool:
    """Return whether the device is an NVIDIA card. ROCm's cards are also called cuda."""
    return device.startswith("cuda") and bool(torch.version.cuda)


@contextmanager
def between_captures() -> Iterator[None]:
    """Keep other threads from capturing a graph, and destroy the graphs of ended trainings.

    Freeing memory or destroying a graph would spoil a capture that is under way.
    """
    with _capturing:
        for of_a_card in _retired.values():
            for retired in of_a_card:
                retired.graphs.clear()
        yield


class Graphs(Generic[K]):
    """The graphs of one training's step on the current card, by the shape of the batch."""

    def __init__(self, optimiser: torch.optim.Optimizer, random: torch.Generator) -> None:
        self._optimiser = optimiser
        self._random = random
        self._rate = torch.zeros((), device=random.device)  # a graph would keep a number for good
        self._most = _MOST_GRAPHS
        self._seen: set[K] = set()
        self._graphs: dict[K, _Graph] = {}
        self._pool = torch.cuda.graph_pool_handle()  # one runs at a time, so they share memory
        # cuBLAS has a workspace for each stream, which torch may free along with any graph of that
        # stream. So no two trainings share a stream, and a later one reuses it.
        with between_captures():
            retired = _retired[torch.cuda.current_device()]
            self._stream = retired.pop().stream if retired else torch.cuda.Stream()
        weakref.finalize(self, retired.append, _Retired(self._stream, self._graphs))

    @contextmanager
    def on_own_stream(self) -> Iterator[None]:
        """Work on this training's stream, since the default stream cannot be captured.

        Trainings take turns, because their backward passes share a thread and its cuDNN handle.
        """
        usual = torch.cuda.current_stream()
        with _capturing, torch.cuda.stream(self._stream):
            self._stream.wait_stream(usual)
            yield
            usual.wait_stream(self._stream)

    def replay(
        self, step: Callable[[Tensor, K], Tensor], rows: Tensor, shape: K, rate: float
    ) -> Tensor:
        """Return `step(rows, shape)`, taken at this learning rate. Call it in `on_own_stream`.

        The step must never wait for a value from the device.
        """
        self._optimiser.param_groups[0]["lr"] = self._rate.fill_(rate)
        # The first step of a shape lets cuDNN and Adam set up, which cannot be captured.
        if shape in self._seen and shape not in self._graphs and len(self._graphs) < self._most:
            try:
                self._graphs[shape] = self._capture(step, rows.clone(), shape)
            except torch.OutOfMemoryError:  # graphs need memory of their own
                self._optimiser.zero_grad()
                self._graphs.clear()
                self._most = 0
        self._seen.add(shape)
        if shape not in self._graphs:
            return step(rows, shape)
        captured = self._graphs[shape]
        captured.rows.copy_(rows)
        captured.graph.replay()
        return captured.loss.clone()

    def _capture(self, step: Callable[[Tensor, K], Tensor], rows: Tensor, shape: K) -> _Graph:
        """Return the step as a graph, without taking it.

        `torch.cuda.graph` is not used, since it may collect garbage, Qt's too, on this thread.
        """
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
