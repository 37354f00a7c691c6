"""GloVe on an NVIDIA card: torch's tensors, stepped by the warps of kernel.cu."""

import math
from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from explorer.model.compute.cuda import Kernel, kernel_from
from explorer.model.compute.torch_devices import device_work
from explorer.model.embedding.methods.batches import warp_epoch
from explorer.model.embedding.methods.glove import tiles, torch_backend
from explorer.model.embedding.methods.glove.objective import ALPHA
from explorer.model.embedding.methods.glove.settings import CLIP, SUM_GROWTH, GloVeSettings
from explorer.model.training.record import Round

_RUN = 256  # pairs that a warp takes at a time
_FEWEST_RUNS = 64
_MOST_WARPS = 4096
_AT_ONCE = 4  # warps that may be stepping the same word, each from the same old vector


def compile_kernel(settings: GloVeSettings) -> Kernel:
    return kernel_from(
        Path(__file__).with_name("kernel.cu"),
        "train_runs",
        settings.device,
        DIM=settings.dim,
        SIDE=tiles.SIDE,
        ALPHA=ALPHA,
        CLIP=CLIP,
        SUM_GROWTH=SUM_GROWTH,
    )


class GloVeCudaBackend(torch_backend.GloVeTensors):
    def __init__(
        self, pairs: tiles.Tiles, settings: GloVeSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        super().__init__(pairs, settings, start, min(len(pairs.cells) // _FEWEST_RUNS + 1, _RUN))
        self._kernel = compile_kernel(settings)
        # The most frequent word pairs with nearly every word.
        warps = _AT_ONCE * len(pairs.cells) // len(start["centre"])
        self._warps = max(min(warps, len(self._runs), _MOST_WARPS), 1)

    def epoch(self, number: int) -> Generator[Round, None, None]:
        centre, context = self._sides
        with device_work(self._settings.device, self._settings.threads):
            launch = partial(
                self._kernel.launch,
                self._warps,
                *centre,
                *context,
                self._cells,
                self._log_x,
                self._runs,
                self._shuffled_runs(number),
                math.log(self._settings.x_max),
                float(self._settings.rate),
            )
            yield from warp_epoch(launch, len(self._runs), self._warps)
