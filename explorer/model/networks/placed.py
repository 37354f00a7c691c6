"""Long inference jobs, which are placed on a device and fall back to the CPU as trainings do."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from explorer.model.base.progress import Ticker, Work, uninterruptible
from explorer.model.compute.devices import require_torch
from explorer.model.compute.turns import taking_turns
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.network import Network
from explorer.model.training.placement import (
    PlacedJob,
    PlacedProgress,
    Placement,
    Workload,
    measured,
    settled,
    trial_pace,
)

if TYPE_CHECKING:
    from explorer.model.networks.runner import Runner

# A function that is given a runner and the number of tokens done, does the rest, and yields the new
# count after each step. It stores its own results, and a repeated step must overwrite its earlier
# result.
WorkSteps = Callable[["Runner", int], Iterator[int]]

_GPU_BATCH_TOKENS = 8192


class Inference(PlacedJob):
    """An inference job that works through `tokens` tokens in steps.

    `task` names the steps and anything else that decides their pace.
    """

    def __init__(self, network: Network, task: str, tokens: int, steps: WorkSteps) -> None:
        self._network = network
        self._task = task
        self._tokens = tokens
        self._steps = steps
        self._done = 0

    def run(self, device: str, stage: str) -> Work[None]:
        if self._tokens:
            attempt = partial(self._attempt, device, stage)
            yield from self._falling_back(attempt, is_automatic=device == "auto")

    def _attempt(self, asked: str, stage: str) -> Work[None]:
        yield from uninterruptible(require_torch, stage)
        placement = self.placement or (yield from uninterruptible(partial(settled, asked), stage))
        self.placement = placement = placement or (yield from measured(self._workload()))
        yield from taking_turns(self._go_on(placement, stage), placement.device)

    def _go_on(self, placement: Placement, stage: str) -> Work[None]:
        if self._is_on_a_gpu or placement.is_fallback:
            stage = f"{stage} · {placement.name}"
        ticker = Ticker()
        yield PlacedProgress(stage, self._done / self._tokens, placement=placement)
        for done in self._steps(self._runner(placement.device), self._done):
            self._done = done
            if ticker.due():
                yield PlacedProgress(stage, done / self._tokens, placement=placement)

    def _runner(self, device: str) -> "Runner":
        return architecture_of(self._network).runner(self._network, device)

    def _workload(self) -> Workload:
        def stretches(device: str) -> Iterator[tuple[float, float]]:
            started = time.perf_counter()
            for done in self._steps(self._runner(device), 0):
                yield time.perf_counter() - started, done
                started = time.perf_counter()

        network = self._network
        shape = {"task": self._task, "cell": network.cell, "parameters": network.parameters}
        return Workload(shape, self._tokens, lambda device: trial_pace(stretches(device)))


def in_batches(
    network: Network,
    task: str,
    texts: Ragged,
    answer: Callable[["Runner", np.ndarray], None],
    most_texts: int,
    most_tokens: int,
) -> Inference:
    """Return a job that calls `answer` with the texts' indices, in batches of similar length.

    On a GPU, a batch may have more than `most_tokens`.
    """
    order = np.argsort(-texts.lengths, kind="stable")
    ends = texts.lengths[order].cumsum()

    def steps(runner: "Runner", done: int) -> Iterator[int]:
        tokens = most_tokens if runner.device == "cpu" else max(most_tokens, _GPU_BATCH_TOKENS)
        for batch in texts.by_length(most_texts, tokens, order[ends > done]):
            answer(runner, batch)
            done += int(texts.lengths[batch].sum())
            yield done

    # A pace is remembered only for texts of like length and number.
    sizes = (int(texts.lengths.max()).bit_length(), len(texts).bit_length())
    return Inference(network, f"{task} {sizes}", int(ends[-1]), steps)
