"""What the torch back ends share: work that runs without waiting for the host."""

from collections.abc import Callable, Generator

import numpy as np
import torch
from torch import Tensor

from explorer.model.base.progress import rounds
from explorer.model.compute.gpus import is_out_of_memory
from explorer.model.training.record import Round


def generator_for(device: str, seed: int, epoch: int) -> torch.Generator:
    return torch.Generator(device).manual_seed(
        int(np.random.default_rng([seed, epoch]).integers(2**62))
    )


class Batcher:
    """Runs an epoch in batches, and halves the batch size whenever memory runs out."""

    def __init__(self, size: int) -> None:
        self.size = size

    def epoch(self, step: Callable[[int, int], Tensor], items: int) -> Generator[Round, None, None]:
        """Train for one epoch, yielding the loss after each round of batches.

        `step(start, stop)` trains on those items, and returns its loss and its number of pairs on
        the device. It must allocate all that it needs before it changes a weight, so that it can be
        retried.
        """
        size = self.size
        batches = -(-items // size)
        for stretch in rounds(batches, most=max(batches // 4, 1)):
            start, end = stretch.start * size, min(stretch.stop * size, items)
            results = []
            while start < end:
                stop = min(start + self.size, end)
                try:
                    results.append(step(start, stop))
                    start = stop
                except RuntimeError as error:
                    if not is_out_of_memory(error) or self.size == 1:
                        raise
                    self.size //= 2
            # The one wait for the device in a round. MPS has no float64, so the host adds up.
            loss, pairs = torch.stack(results).cpu().double().sum(dim=0).tolist()
            yield Round(loss, round(pairs), end / items)
