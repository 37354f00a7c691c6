"""What the back ends read: the corpus, for the kernel in spans, and the plan of an epoch."""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.embedding.methods.word2vec.sampling import (
    alias_table,
    keep_probabilities,
    noise_probabilities,
)
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.text.corpus import Corpus

SPAN = 1024  # tokens that a thread takes at a time
_CERTAIN = 1 << 30


class Material(NamedTuple):
    corpus: Corpus
    means: Any = None  # with subwords: sparse (words, rows of v), which makes each word's vector


class TrainingText(NamedTuple):
    token_ids: np.ndarray  # (tokens,) int32
    document_tokens: np.ndarray  # (documents + 1,) int64
    types: np.ndarray  # (types, 2) int32: vocabulary row, and chance of being kept × 2³⁰
    noise: np.ndarray  # (words, 2) int32 alias table: chance × 2³⁰ of this word, else that one


class Epoch(NamedTuple):
    span_order: np.ndarray  # (spans,) int64
    key: np.uint64  # every random choice is a hash of this and a position
    first_rate: float
    last_rate: float
    window: int
    negatives: int
    is_cbow: bool


def text_of(corpus: Corpus, sample: float) -> TrainingText:
    rows = corpus.vocabulary_rows()
    counts = corpus.vocabulary.counts[: corpus.vocabulary.size]
    keep = np.where(rows >= 0, keep_probabilities(counts, sample)[rows], 0)
    chance, alias = alias_table(noise_probabilities(counts))
    return TrainingText(
        corpus.token_ids,
        corpus.document_tokens,
        np.stack([rows, keep * _CERTAIN], axis=1).astype(np.int32),
        np.stack([chance * _CERTAIN, alias], axis=1).astype(np.int32),
    )


def plan_epoch(settings: SkipGramSettings, spans: int, number: int) -> Epoch:
    """Return the order of spans, the random key and the learning rates for epoch `number`.

    Spans are shuffled, so that a corpus sorted by date or topic does not favour its end.
    """
    random = np.random.default_rng([settings.seed, number])
    return Epoch(
        random.permutation(spans),
        random.integers(2**63, dtype=np.uint64),
        settings.rate_at(number),
        settings.rate_at(number + 1),
        settings.window,
        settings.negatives,
        settings.is_cbow,
    )
