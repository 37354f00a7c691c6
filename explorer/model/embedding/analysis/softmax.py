"""The full softmax over the vocabulary, for which skip-gram's negative sampling stands in."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.numbers import log_total
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.word2vec.sampling import noise_probabilities


class ContextSoftmax(NamedTuple):
    """One centre word's distribution over context words. Each array has a value for each word."""

    scores: np.ndarray  # u_o · v_c
    plain: np.ndarray  # the softmax of the scores
    noise: np.ndarray  # q(o), the chance of being drawn as a noise word
    corrected: np.ndarray  # the model's estimate of P(o | c) in the subsampled text


def context_softmax(model: Embedding, centre: int) -> ContextSoftmax:
    """Return P(o | c) for every word o, both as a plain softmax and corrected for the noise.

    Negative sampling fits u_o · v_c ≈ log P(o | c) − log(k·q(o)), so the
    plain softmax of its scores estimates P(o | c) / q(o), rescaled to add up to 1.
    """
    assert model.lexicon.counts is not None
    scores = (model.weights["context"] @ model.weights["centre"][centre]).astype(np.float64)
    noise = noise_probabilities(model.lexicon.counts)
    # P(o | c) ∝ q(o)·exp(u_o · v_c) = exp(u_o · v_c + log q(o))
    return ContextSoftmax(scores, _softmax(scores), noise, _softmax(scores + np.log(noise)))


def _softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - log_total(scores))
