"""A model that gives words vectors, with everything that is known of how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.model.embedding.vectors import Vectors
from explorer.model.text.lexicon import Lexicon


@dataclass(frozen=True)
class TrainingRecord:
    settings: Mapping[str, Any]  # with automatic values filled in
    corpus_name: str
    corpus_hash: str
    version: str
    seconds: float
    loss: list[float]  # the mean for each epoch
    curve: list[tuple[float, float]]  # epochs done, and the loss just then
    completed: float  # below 1 if the run ended early
    diverged: bool = False


@dataclass(frozen=True, eq=False)
class Embedding:
    kind: str  # "skipgram" or "imported"
    lexicon: Lexicon
    weights: Mapping[str, np.ndarray]  # "centre", and for a trained model "context"
    record: TrainingRecord | None = None

    @classmethod
    def imported(cls, vectors: Vectors) -> "Embedding":
        return cls("imported", vectors.lexicon, {"centre": vectors.matrix})

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors(self.lexicon, self.weights["centre"])
