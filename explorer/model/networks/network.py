"""A trained network: its weights under the names of the equations, and how it was made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.data.dataset import Example
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import TrainingRecord

# The kinds of published model: one that continues a text, one that fills a blank, and the rest.
CAUSAL_LM = "pretrained-writer"
MASKED_LM = "pretrained-filler"
ENCODER = "pretrained-encoder"

_ROW_FOR_EACH_TARGET = ("target_embedding", "W_y", "b_y", "W_s")


@dataclass(frozen=True)
class NetworkRecord(TrainingRecord):
    validation: list[dict[str, float]] = field(default_factory=list)  # for each epoch
    best_epoch: int = 0  # the one that was kept, from 1
    results: dict[str, Any] = field(default_factory=dict)  # on the rows that were tested
    # The longest "source" and "target", the "usual" source at most, and the target's "growth"
    sizes: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Network:
    kind: str  # "lm", "classifier", "recall", "seq2seq", or a kind of published model
    source: TokenVocabulary
    target: TokenVocabulary
    weights: Mapping[str, np.ndarray]  # a cell's are named like "encoder.0.W_f"
    record: NetworkRecord
    examples: list[Example] = field(default_factory=list)  # held-out ones first
    architecture: str = "recurrent"
    folder: Path | None = None  # that a published model was read from

    @property
    def cell(self) -> str:
        """Or the architecture, if it has no cells."""
        is_recurrent = self.architecture == "recurrent"
        return self.record.settings["cell"] if is_recurrent else self.architecture

    @property
    def is_pretrained(self) -> bool:
        return self.folder is not None

    @property
    def is_transformer(self) -> bool:
        return self.architecture == "transformer"

    @property
    def is_causal_lm(self) -> bool:
        return self.kind in ("lm", CAUSAL_LM)

    @property
    def is_classifier(self) -> bool:
        return self.target.unit == "class"

    @property
    def label_column(self) -> str | None:
        """The column of a table that it learnt its labels or targets from."""
        return self.record.settings.get("label_column")

    @property
    def predicts(self) -> bool:
        return self.kind != ENCODER

    @property
    def max_positions(self) -> int | None:
        """How many positions a transformer has learnt."""
        if self.architecture == "recurrent":
            return None
        return int(self.record.sizes["source"])

    @property
    def layers(self) -> int:
        return self.record.settings["layers"]

    @property
    def has_biases(self) -> bool:
        return not self.record.settings["no_bias"]

    @property
    def parameters(self) -> int:
        """A table that is the output layer too counts once."""
        return sum({id(array): array.size for array in self.weights.values()}.values())

    def cell_weights(self, stack: str, layer: int) -> dict[str, np.ndarray]:
        """`stack` is "encoder", "backward" or "decoder"."""
        return self.under(f"{stack}.{layer}")

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        split = ((name.rpartition("."), array) for name, array in self.weights.items())
        return {parts[2]: array for parts, array in split if parts[0] == prefix}

    def renumbered(self, source: Sequence[int], target: Sequence[int]) -> "Network":
        """Return the same function, in which each side's token i is this one's `side[i]`."""
        orders = {"embedding": source} | dict.fromkeys(_ROW_FOR_EACH_TARGET, target)
        return replace(
            self,
            source=replace(self.source, tokens=[self.source.tokens[at] for at in source]),
            target=replace(self.target, tokens=[self.target.tokens[at] for at in target]),
            weights={
                name: array[list(orders[name])] if name in orders else array
                for name, array in self.weights.items()
            },
        )

    def input_vectors(self) -> Embedding:
        words, rows = self.source.as_words()
        lexicon = Lexicon(words, tokenizer_version=self.source.reading.tokenizer_version)
        return Embedding("network", lexicon, {"centre": self.weights["embedding"][rows]})
