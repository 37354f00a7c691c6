"""GloVe on the CPU: the arrays that the kernel works on, and its threads."""

import math
from collections.abc import Generator, Mapping

import numpy as np

from explorer.model.compute.simd import aligned_rows
from explorer.model.embedding.methods.descent import threaded_epoch
from explorer.model.embedding.methods.glove import tiles
from explorer.model.embedding.methods.glove.kernel import SideParameters, scratch, train_runs
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.training.record import Round

_RUN = 16_384  # pairs that a thread takes at a time
_FEWEST_RUNS = 64


def _side(vectors: np.ndarray, biases: np.ndarray) -> SideParameters:
    padded = aligned_rows(*vectors.shape)
    padded[:, : vectors.shape[1]] = vectors
    return SideParameters(padded, np.stack([biases, np.ones_like(biases)], axis=1))


def compile_kernels() -> None:
    one = np.zeros(1, np.float32)
    runs = np.zeros((0, 4), np.int64)
    side = _side(one[None], one)
    cursor = np.zeros(1, np.int64)
    train_runs(side, side, np.zeros(1, np.int32), one, runs, 0.0, 0.0, cursor, 0, scratch())


class GloVeKernelBackend:
    def __init__(
        self, pairs: tiles.Tiles, settings: GloVeSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        self._pairs = pairs
        self._settings = settings
        self._runs = pairs.runs(min(len(pairs.cells) // _FEWEST_RUNS + 1, _RUN))
        self._sides = {
            name: _side(start[name], start[f"{name}_bias"]) for name in ("centre", "context")
        }
        self._scratch = [scratch() for _ in range(settings.threads or 1)]

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings = self._settings
        pairs = self._pairs
        runs = np.random.default_rng([settings.seed, number]).permutation(self._runs)
        task = (*self._sides.values(), pairs.cells, pairs.log_x, runs, math.log(settings.x_max))

        def work(thread: int, cursor: np.ndarray, stop: int) -> tuple[float, int]:
            return train_runs(*task, settings.rate, cursor, stop, self._scratch[thread])

        return threaded_epoch(work, len(runs), len(self._scratch))

    def state(self) -> dict[str, np.ndarray]:
        views = {}
        for name, side in self._sides.items():
            views[name] = side.vectors[:, : self._settings.dim]
            views[f"{name}_bias"], views[f"{name}_sums"] = side.numbers.T
        return views

    def weights(self) -> dict[str, np.ndarray]:
        return {name: array.copy() for name, array in self.state().items() if "sums" not in name}
