"""What any training reports as it goes, and what is kept of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from explorer.model.base.language import _
from explorer.model.training.placement import PlacedProgress

_CURVE_POINTS = 300


@dataclass(frozen=True)
class TrainingRecord:
    settings: Mapping[str, Any]  # with automatic values filled in
    corpus_name: str
    corpus_hash: str
    version: str
    asked: Mapping[str, Any] = field(default_factory=dict)  # the settings as they were given
    seconds: float = 0
    loss: list[float] = field(default_factory=list)  # the mean for each epoch
    curve: list[tuple[float, float]] = field(default_factory=list)  # epochs done, and the loss then
    completed: float = 1  # below 1 if the run ended early
    diverged: bool = False
    credit: str = ""  # to those who made the corpus
    placement: Mapping[str, Any] = field(default_factory=dict)  # where it was trained, and why

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{**values, "curve": list(map(tuple, values["curve"]))})


class Round(NamedTuple):
    """A stretch of an epoch, lasting about as long as one progress report."""

    loss: float  # summed
    pairs: int
    fraction: float  # of the epoch done by its end


@dataclass(frozen=True)
class TrainingProgress(PlacedProgress):
    epochs: int = 1
    curve: tuple[tuple[float, float], ...] = ()  # epochs done, and the loss just then
    per_second: float = 0  # of words, pairs or tokens


def divergence_notice(record: TrainingRecord) -> str | None:
    if not record.diverged:
        return None
    return _(
        "The loss blew up: the steps were too large, and overshot further "
        "each time. The last good state, from {percent:.0%} of the run, was kept. "
        "Lower the learning rate and train again."
    ).format(percent=record.completed)


def fallback_notice(record: TrainingRecord) -> str | None:
    return record.placement["reason"] if record.placement.get("is_fallback") else None


class History:
    """The mean loss per pair, for each epoch and along the way, totalled in float64."""

    def __init__(self, epochs: int) -> None:
        self.position = 0.0
        self.curve: list[tuple[float, float]] = []
        self._spacing = epochs / _CURVE_POINTS
        self._epochs = np.zeros((epochs, 2))  # loss, pairs
        self._recent = np.zeros(2)

    def add(self, epoch: int, stretch: Round) -> None:
        self.position = epoch + stretch.fraction
        self._epochs[epoch] += stretch[:2]
        self._recent += stretch[:2]
        is_due = not self.curve or self.position - self.curve[-1][0] >= self._spacing
        if is_due and self._recent[1]:
            self.curve.append((self.position, float(self._recent[0] / self._recent[1])))
            self._recent[:] = 0

    def losses(self) -> list[float]:
        return [float(loss / pairs) for loss, pairs in self._epochs if pairs]

    def state(self) -> dict[str, Any]:
        return {"position": self.position, "curve": self.curve[:], "epochs": self._epochs.tolist()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.position = state["position"]
        self.curve = list(map(tuple, state["curve"]))
        self._epochs[:] = state["epochs"]


class Checkpoint(NamedTuple):
    """A training's state part of the way through, from which it can resume on the same corpus."""

    settings: Mapping[str, Any]  # with automatic values filled in
    facts: Mapping[str, Any]  # all that is not an array, always with "history" and "asked"
    arrays: Mapping[str, np.ndarray]

    @property
    def fraction(self) -> float:
        return self.facts["history"]["position"] / self.settings["epochs"]
