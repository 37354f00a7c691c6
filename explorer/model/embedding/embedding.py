"""A model that gives words vectors, with everything that is known of how it was made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from explorer.model.embedding.subwords import Subwords, SubwordVectors
from explorer.model.embedding.timeline import Timeline
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import TrainingRecord


@dataclass(frozen=True, eq=False)
class Embedding:
    """A word embedding model: its vocabulary, its weights and the record of its training.

    `vectors` gives the word vectors, which queries and analyses take.
    """

    kind: str  # a key of METHODS, "imported", "pretrained", or "network" for input vectors
    lexicon: Lexicon
    weights: Mapping[str, np.ndarray]  # "centre"; perhaps "context", and a "…_bias" of each
    record: TrainingRecord | None = None
    vector: str = "centre"  # which of the weights is a word's vector; or their "sum" or "mean"
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a value for each word
    notes: Sequence[str] = ()  # what was amiss in the file that it came from
    subwords: Subwords | None = None  # with it, the weights have "pieces"
    timeline: Timeline | None = None

    @classmethod
    def imported(cls, vectors: Vectors) -> "Embedding":
        return cls("imported", vectors.lexicon, {"centre": vectors.matrix})

    def was_trained_on(self, corpus: Corpus) -> bool:
        """Return whether the model was trained on this text, read with the same settings.

        If so, a row stands for the same word in the model and in the corpus.
        """
        origin = self.lexicon.origin
        record = self.record
        return bool(
            origin
            and record
            and record.corpus_hash == corpus.text_hash  # of what Keep only has kept
            and replace(origin.settings, where=None, column_type=None)
            == replace(corpus.settings, where=None, column_type=None)
            and self.lexicon.words == corpus.lexicon.words
        )

    @cached_property
    def vectors(self) -> Vectors:
        if self.subwords:
            weights = self.weights
            return SubwordVectors(self.lexicon, weights["centre"], self.subwords, weights["pieces"])
        if self.vector not in ("sum", "mean"):
            return Vectors(self.lexicon, self.weights[self.vector])
        both = self.weights["centre"] + self.weights["context"]
        return Vectors(self.lexicon, both if self.vector == "sum" else both / 2)
