"""Estimating how long a network's training will take, by timing a few of its steps."""

import time
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.networks.data.dataset import Dataset

if TYPE_CHECKING:
    from explorer.model.networks.training.learner import Learner

_SAMPLED = (0.5, 0.3, 0.7, 0.1, 0.9)  # quantiles of the batches' sizes, the most usual first
_TIMED_SECONDS = 0.4
_LONGEST_SECONDS = 2  # the limit for warming up, and again for timing


def tokens_to_train(settings: Any, dataset: Dataset) -> float:
    """Return the work of the whole run, in tokens.

    A validation token counts as half, since it takes about half as long as a training token.
    """
    train = dataset.split.train
    epoch = dataset.tokens_in(train) * min(dataset.epoch_size / len(train), 1)
    return (epoch + dataset.tokens_in(dataset.split.validation) / 2) * settings.epochs


def seconds_a_token(learner: "Learner", settings: Any, dataset: Dataset) -> Work[float]:
    batches = dataset.batches(settings.batch, np.random.default_rng(0))
    batches.sort(key=dataset.tokens_in)
    sample = [batches[int(quantile * len(batches))] for quantile in _SAMPLED]
    is_on_a_gpu = settings.device != "cpu"

    def step(rows: np.ndarray) -> Work[float]:
        yield Progress(_("Timing"))
        # A GPU is asked for many steps before it is waited for.
        repeats = 4 if is_on_a_gpu else 1
        started = time.perf_counter()
        learner.steps([rows] * repeats, [0] * repeats, [0])
        return (time.perf_counter() - started) / repeats

    # Libraries set up for each shape of batch, and the threads are tuned.
    seconds = 0.0
    for done, rows in enumerate(cycle(sample), 1):
        seconds += yield from step(rows)
        is_warm = done >= len(sample) and (not learner.tuner or learner.tuner.is_settled)
        if is_warm or (seconds > _LONGEST_SECONDS and not is_on_a_gpu):
            break
    started = time.perf_counter()
    seconds = 0.0
    tokens = 0
    for done, rows in enumerate(cycle(sample), 1):
        seconds += yield from step(rows)
        tokens += dataset.tokens_in(rows)
        enough = _LONGEST_SECONDS if done % len(sample) else _TIMED_SECONDS
        if time.perf_counter() - started > enough:
            break
    return seconds / tokens
