"""A trained network: its weights under the names of the equations, and how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.data.dataset import Example
from explorer.model.networks.data.vocabulary import SPECIAL, Vocabulary
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import TrainingRecord


@dataclass(frozen=True)
class NetworkRecord(TrainingRecord):
    validation: list[dict[str, float]] = field(default_factory=list)  # for each epoch
    best_epoch: int = 0  # the one that was kept, from 1
    results: dict[str, float] = field(default_factory=dict)  # on the test split
    sizes: dict[str, float] = field(default_factory=dict)  # the longest target, and its growth
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Network:
    kind: str  # "lm", "classifier", "recall" or "seq2seq"
    source: Vocabulary
    target: Vocabulary
    weights: Mapping[str, np.ndarray]  # a cell's are named like "encoder.0.W_f"
    record: NetworkRecord
    examples: list[Example] = field(default_factory=list)  # held-out ones first
    architecture: str = "recurrent"

    @property
    def cell(self) -> str:
        return self.record.settings["cell"]

    @property
    def layers(self) -> int:
        return self.record.settings["layers"]

    @property
    def has_biases(self) -> bool:
        return not self.record.settings["no_bias"]

    @property
    def parameters(self) -> int:
        return sum(array.size for array in self.weights.values())

    def cell_weights(self, stack: str, layer: int) -> dict[str, np.ndarray]:
        """`stack` is "encoder", "backward" or "decoder"."""
        prefix = f"{stack}.{layer}."
        named = self.weights.items()
        return {name.removeprefix(prefix): w for name, w in named if name.startswith(prefix)}

    def input_vectors(self) -> Embedding:
        skipped = len(SPECIAL)
        lexicon = Lexicon(list(self.source.tokens[skipped:]))
        return Embedding("network", lexicon, {"centre": self.weights["embedding"][skipped:]})
