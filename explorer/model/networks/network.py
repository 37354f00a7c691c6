"""A trained network: its weights, named as in the equations, and the record of its training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.data.dataset import Example
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.networks.timeline import Timeline
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import TrainingRecord

# The kinds of pretrained model: causal language models, masked ones, classifiers and bare encoders.
CAUSAL_LM = "pretrained-writer"
MASKED_LM = "pretrained-filler"
SEQUENCE_CLASSIFIER = "pretrained-classifier"
ENCODER = "pretrained-encoder"

_ROW_FOR_EACH_TARGET = ("target_embedding", "W_y", "b_y", "W_s")


@dataclass(frozen=True)
class NetworkRecord(TrainingRecord):
    validation: list[dict[str, float]] = field(default_factory=list)  # for each epoch
    # On the validation split: a baseline's "loss", and for labels its "accuracy" and "tfidf"'s.
    baselines: dict[str, float] = field(default_factory=dict)
    best_epoch: int = 0  # the epoch whose weights were kept, counted from 1; 0 during the training
    results: dict[str, Any] = field(default_factory=dict)  # on the rows that were tested
    # The "methods" and "checksum" of its label column, if that was added to the corpus
    added_labels: dict[str, str] = field(default_factory=dict)
    # The longest "source" and "target" in tokens, the longest "usual" source, and the "growth" in
    # length from a source to its target.
    sizes: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Network:
    """A recurrent network or a transformer, with its vocabularies, weights and training record.

    It was either trained here, or read from a pretrained model's folder.
    """

    kind: str  # "lm", "classifier", "recall", "seq2seq", or a kind of pretrained model
    source: TokenVocabulary
    target: TokenVocabulary
    weights: Mapping[str, np.ndarray]  # a cell's are named like "encoder.0.W_f"
    record: NetworkRecord
    examples: list[Example] = field(default_factory=list)  # held-out ones first
    architecture: str = "recurrent"
    folder: Path | None = None  # the folder that a pretrained model was read from
    timeline: Timeline = field(default=(), kw_only=True)

    @property
    def cell(self) -> str:
        """The kind of recurrent cell, or the architecture's name if it has no cells."""
        is_recurrent = self.architecture == "recurrent"
        return self.record.settings["cell"] if is_recurrent else self.architecture

    @property
    def is_pretrained(self) -> bool:
        return self.folder is not None

    @property
    def is_transformer(self) -> bool:
        return self.architecture == "transformer"

    @property
    def is_chat_model(self) -> bool:
        """Whether it is a language model that came with a chat template."""
        return False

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
        """The number of parameters. An embedding that is tied to the output layer counts once."""
        return sum({id(array): array.size for array in self.weights.values()}.values())

    def cell_weights(self, stack: str, layer: int) -> dict[str, np.ndarray]:
        """Return the weights of one layer of a stack: "encoder", "backward" or "decoder"."""
        return self.under(f"{stack}.{layer}")

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """Return the weights that are named `prefix`.name, by that last name."""
        split = ((name.rpartition("."), array) for name, array in self.weights.items())
        return {parts[2]: array for parts, array in split if parts[0] == prefix}

    def renumbered(self, source: Sequence[int], target: Sequence[int]) -> "Network":
        """Return an equivalent network whose token i, on each side, is this one's `side[i]`.

        It has no timeline.
        """
        orders = {"embedding": source} | dict.fromkeys(_ROW_FOR_EACH_TARGET, target)
        return replace(
            self,
            source=replace(self.source, tokens=[self.source.tokens[at] for at in source]),
            target=replace(self.target, tokens=[self.target.tokens[at] for at in target]),
            weights={
                name: array[list(orders[name])] if name in orders else array
                for name, array in self.weights.items()
            },
            timeline=(),
        )

    def input_vectors(self) -> Embedding:
        words, rows = self.source.as_words()
        lexicon = Lexicon(words, tokenizer_version=self.source.reading.tokenizer_version)
        return Embedding("network", lexicon, {"centre": self.weights["embedding"][rows]})
