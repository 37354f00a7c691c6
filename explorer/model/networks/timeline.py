"""A network's weights at some moments of its training, from which that can be replayed."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

MOMENTS = 20
MOST_BYTES = 40_000_000

Weights = Mapping[str, np.ndarray]


class Moment(NamedTuple):
    epoch: float  # the epochs that were done by then
    weights: Weights  # float16


Timeline = tuple[Moment, ...]  # in the order of time


def moments_for(weights: Weights) -> int:
    """Return how many moments of these weights fit in a timeline, or 0 if two do not."""
    fitting = MOST_BYTES // (2 * sum(array.size for array in weights.values()))
    return min(fitting, MOMENTS) if fitting >= 2 else 0


class Recorder:
    """Records the weights during a training.

    Most of the learning comes early, so the moments are spaced cubically.
    """

    def __init__(self, epochs: int = 1, moments: int = 0) -> None:
        self.timeline: Timeline = ()
        self._marks = (epochs * np.linspace(0, 1, moments) ** 3).tolist()  # those still to come

    def resume(self, earlier: Timeline) -> None:
        self.timeline = earlier
        if earlier:
            self._pass(earlier[-1].epoch)

    def is_due(self, done: float) -> bool:
        return bool(self._marks) and self._marks[0] <= done

    def next_step(self, epoch: int, steps: int) -> int:
        """Return how many of this epoch's steps come before the next moment, or all of them."""
        return min(math.ceil((self._marks[0] - epoch) * steps), steps) if self._marks else steps

    def add(self, done: float, weights: Weights) -> None:
        """Keep the weights as float16, unless they have blown up beyond its range."""
        self._pass(done)
        with np.errstate(over="ignore"):
            halves = {name: array.astype(np.float16) for name, array in weights.items()}
        if all(np.isfinite(array).all() for array in halves.values()):
            self.timeline += (Moment(done, halves),)

    def _pass(self, done: float) -> None:
        self._marks = [mark for mark in self._marks if mark > done]


def timeline_arrays(timeline: Sequence[Moment]) -> dict[str, np.ndarray]:
    """Return the timeline as the tensors of a file or a checkpoint, without copying any weights."""
    arrays = {
        f"timeline.{at}.{name}": array
        for at, moment in enumerate(timeline)
        for name, array in moment.weights.items()
    }
    epochs = np.array([moment.epoch for moment in timeline], float)
    return {"timeline.epochs": epochs, **arrays} if timeline else {}


def read_timeline(arrays: Mapping[str, np.ndarray], like: Weights) -> Timeline:
    """Return the timeline among these tensors, which is empty if they hold none.

    It raises `KeyError` or `ValueError` if a moment's weights are not named and shaped as `like`.
    """
    moments = []
    for at, epoch in enumerate(arrays.get("timeline.epochs", ())):
        weights = {name: arrays[f"timeline.{at}.{name}"] for name in like}
        if any(weights[name].shape != array.shape for name, array in like.items()):
            raise ValueError(f"moment {at} of the timeline is of another network")
        moments.append(Moment(float(epoch), weights))
    return tuple(moments)
