"""GloVe with torch, for a GPU. The pairs live on the device, and batches are made there."""

import math
from collections.abc import Generator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from explorer.model.compute.torch_devices import device_work, host_copies
from explorer.model.embedding.methods.batches import Batcher, generator_for
from explorer.model.embedding.methods.glove import tiles
from explorer.model.embedding.methods.glove.objective import ALPHA
from explorer.model.embedding.methods.glove.settings import CLIP, SUM_GROWTH, GloVeSettings
from explorer.model.training.record import Round

_RUN = 32  # neighbouring pairs that enter a batch together
_LARGEST_BATCH = 1024  # runs
_FEWEST_BATCHES = 64  # in an epoch
# Thousands of steps on one frequent word, summed in a batch, would overshoot and diverge.
_MOST_CONTRIBUTIONS = 16


class TorchParameters(NamedTuple):
    vectors: Tensor  # (words, dim)
    biases: Tensor  # (words,)
    sums: Tensor  # (words,) AdaGrad's


class CooccurrenceBatch(NamedTuple):
    i: Tensor  # (pairs,)
    j: Tensor
    log_x: Tensor
    present: Tensor  # 0 for the padding at the end of a short run


def _crowding_scale(rows: Tensor, contributions: Tensor, words: int) -> Tensor:
    """Return, for each entry of `rows`, the factor that limits its word's summed update."""
    totals = contributions.new_zeros(words).index_add_(0, rows, contributions)
    return (_MOST_CONTRIBUTIONS / totals[rows]).clamp_(max=1)


def step(
    centre: TorchParameters,
    context: TorchParameters,
    batch: CooccurrenceBatch,
    x_max: float,
    rate: float,
) -> Tensor:
    """Take one AdaGrad step in place, and return the summed loss and the number of pairs."""
    i, j, log_x, present = batch
    w_i = centre.vectors.index_select(0, i)
    w_j = context.vectors.index_select(0, j)
    # f(x) = (x / x_max)^α below x_max, else 1
    f = (log_x - math.log(x_max)).clamp_(max=0).mul_(ALPHA).exp_().mul_(present)
    # J = Σ f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)²
    error = torch.linalg.vecdot(w_i, w_j) + centre.biases[i] + context.biases[j] - log_x
    totals = torch.stack([(f * error**2).sum(), present.sum()])
    g = (2 * f * error).clamp_(-CLIP, CLIP)
    growth = SUM_GROWTH * g**2
    step_i, step_j = (
        g * (side.sums[rows] + growth).rsqrt_() * _crowding_scale(rows, f, len(side.sums))
        for side, rows in ((centre, i), (context, j))
    )
    for side, rows, size, other in ((centre, i, step_i, w_j), (context, j, step_j, w_i)):
        # w_i −= step_i · w̃_j;   w̃_j −= step_j · w_i
        side.vectors.index_add_(0, rows, other.mul_(size[:, None]), alpha=-rate)
        side.biases.index_add_(0, rows, size, alpha=-rate)
        side.sums.index_add_(0, rows, growth)
    return totals


class GloVeTorchBackend:
    def __init__(
        self, pairs: tiles.Tiles, settings: GloVeSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        self._settings = settings
        with device_work(settings.device, settings.threads), torch.device(settings.device):
            self._weights = {name: torch.tensor(array) for name, array in start.items()}
            self._sides = [
                TorchParameters(
                    self._weights[name], self._weights[f"{name}_bias"], torch.ones(len(start[name]))
                )
                for name in ("centre", "context")
            ]
            self._cells = torch.as_tensor(pairs.cells)
            self._log_x = torch.as_tensor(pairs.log_x)
            self._runs = torch.as_tensor(pairs.runs(_RUN))
            self._offsets = torch.arange(_RUN)
        self._batcher = Batcher(min(max(len(self._runs) // _FEWEST_BATCHES, 1), _LARGEST_BATCH))

    def state(self) -> dict[str, Tensor]:
        centre, context = self._sides
        return {**self._weights, "centre_sums": centre.sums, "context_sums": context.sums}

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self._weights)

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings = self._settings
        centre, context = self._sides
        with device_work(settings.device, settings.threads):
            random = generator_for(settings.device, settings.seed, number)
            order = torch.randperm(len(self._runs), generator=random, device=self._runs.device)

            def train(start: int, stop: int) -> Tensor:
                batch = self.batch(order[start:stop])
                return step(centre, context, batch, settings.x_max, settings.rate)

            yield from self._batcher.epoch(train, len(order))

    def batch(self, runs: Tensor) -> CooccurrenceBatch:
        start, end, first_row, first_column = self._runs[runs, :, None].unbind(dim=1)
        wanted = start + self._offsets  # (runs, _RUN)
        at = torch.minimum(wanted, end - 1)
        cells = self._cells[at]
        i, j = first_row + cells // tiles.SIDE, first_column + cells % tiles.SIDE
        return CooccurrenceBatch(
            *(tensor.flatten() for tensor in (i, j, self._log_x[at], (wanted < end).float()))
        )
