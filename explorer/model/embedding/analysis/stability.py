"""Whether an answer survives retraining on another sample of the same text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.trainer import VectorTrainer
from explorer.model.embedding.queries import NEIGHBOURS, Answer, ask
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import TrainingProgress

REPLICAS = 5
_FEWEST_DOCUMENTS = 30
_STRETCHES = 500


class Steadiness(NamedTuple):
    in_top_ten: int  # how many replicas rank the word among the top ten
    spread: float  # the standard deviation of its score among them


def resampled(corpus: Corpus, seed: int) -> Corpus:
    """Return a bootstrap sample of the corpus: as many documents, drawn with replacement.

    A corpus of only a few documents is first cut into shorter stretches.
    """
    edges = corpus.document_tokens
    if corpus.documents < _FEWEST_DOCUMENTS:
        edges = np.union1d(edges, np.arange(0, edges[-1], max(edges[-1] // _STRETCHES, 50)))
    drawn = np.random.default_rng(seed).integers(len(edges) - 1, size=len(edges) - 1)
    return corpus.of_documents(edges, drawn)


def train_replicas(
    method: type[VectorTrainer[Any]], model: Embedding, corpus: Corpus, count: int = REPLICAS
) -> Work[np.ndarray]:
    """Retrain the model on bootstrap samples, and return (replicas, words, dim) unit vectors.

    The words are in the model's order. A word that a sample lacks gets zeros.
    """
    assert model.record is not None
    settings = method.settings_again(model.record.asked)
    stage = _("Retraining")
    found = np.zeros((count, *model.vectors.matrix.shape), np.float16)
    for at in range(count):
        seed = (settings.seed + 1 + at) % 2**31
        sample = yield from uninterruptible(partial(resampled, corpus, seed), stage, at / count)
        training = method(sample, replace(settings, seed=seed)).run()
        trained = yield from relayed(training, partial(as_a_share, stage, at, count))
        own = replace(trained, vector=model.vector).vectors
        rows = np.array([model.lexicon.rows.get(word, -1) for word in own.words])
        found[at, rows[rows >= 0]] = own.unit(np.flatnonzero(rows >= 0))
    return found


def steadiness(replicas: Sequence[Vectors], answer: Answer) -> list[Steadiness]:
    """Return how stable each word of the answer's ranking is across the replicas."""
    words = [word for word, _score in answer.ranking]
    hits = np.zeros(len(words), int)
    scores = []
    for replica in replicas:
        rows = [replica.lexicon.rows[word] for word in words]
        if all(replica[term.word].any() for term in answer.terms):
            again = ask(replica, answer.terms, NEIGHBOURS, answer.rule)
            is_known = replica.matrix[rows].any(axis=1)
            hits += is_known & np.isin(words, [word for word, _score in again.ranking])
            scores.append(np.ma.array(again.scores[rows], mask=~is_known))
    spreads = np.ma.stack(scores).std(axis=0).filled(0) if scores else np.zeros(len(words))
    return list(map(Steadiness, hits.tolist(), spreads.tolist()))


def as_a_share(stage: str, at: int, count: int, progress: Progress) -> list[Progress]:
    """Return the progress of training number `at` as progress through all `count` trainings."""
    done = progress.fraction or 0 if isinstance(progress, TrainingProgress) else 0
    return [Progress(stage, (at + done) / count)]
