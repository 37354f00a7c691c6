"""Comparing a GloVe model with the counts that it was fitted to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.counts.cooccurrence import count_matrix, start_counter
from explorer.model.counts.settings import WindowSettings
from explorer.model.embedding.embedding import Embedding
from explorer.model.text.corpus import Corpus

if TYPE_CHECKING:
    from explorer.model.counts.counter import Counter

# Three to a decade, and set off so that no whole count falls on an edge.
_EDGES = 10 ** (np.arange(-7, 31) / 3 - 0.01)
_SAMPLED_IN_A_BIN = 160


@dataclass(frozen=True, eq=False)
class CountSurvey:
    """A histogram and a sample of the counts X_ij, so that the views need not keep X."""

    counter: "Counter"
    edges: np.ndarray  # (bins + 1,) values of X_ij
    pairs: np.ndarray  # (bins,) how many lie between
    i: np.ndarray  # (sample,) pairs taken about evenly from the bins, as nearly all are rare
    j: np.ndarray
    x: np.ndarray


def survey_counts(corpus: Corpus, settings: WindowSettings) -> Work[CountSurvey]:
    counter = yield from start_counter(corpus, settings, None)
    matrix = yield from count_matrix(counter, corpus.vocabulary.size, np.float32)
    stage = _("Adding up")
    pairs = np.zeros(len(_EDGES) - 1, np.int64)
    bins = np.empty(len(matrix.values), np.uint8)
    for _rows, entries in matrix.blocks():
        bins[entries] = 3 * (np.log10(matrix.values[entries]) + 0.01) + 7
        pairs += np.bincount(bins[entries], minlength=len(pairs))
        yield Progress(stage, entries.stop / len(bins) / 2)
    random = np.random.default_rng(0)
    chance = _SAMPLED_IN_A_BIN / pairs.clip(1)
    taken = []
    for rows, entries in matrix.blocks():
        chosen = random.random(len(rows)) < chance[bins[entries]]
        taken.append(
            (rows[chosen], matrix.columns[entries][chosen], matrix.values[entries][chosen])
        )
        yield Progress(stage, 0.5 + entries.stop / len(bins) / 2)
    first, last = np.flatnonzero(pairs)[[0, -1]]
    sample = (np.concatenate(parts) for parts in zip(*taken, strict=True))
    return CountSurvey(counter, _EDGES[first : last + 2], pairs[first : last + 1], *sample)


def fitted(model: Embedding, i: np.ndarray | int, j: np.ndarray | int) -> np.ndarray:
    # w_i·w̃_j + b_i + b̃_j
    weights = model.weights
    dots = (weights["centre"][i].astype(np.float64) * weights["context"][j]).sum(axis=-1)
    return dots + weights["centre_bias"][i] + weights["context_bias"][j]


class ImpliedRatio(NamedTuple):
    """The ratio P(j|i) / P(k|i), as counted and as the model implies. The row's sum cancels."""

    x_ij: float
    x_ik: float
    dot: float  # w_i · (w̃_j − w̃_k)
    biases: float  # b̃_j − b̃_k

    @property
    def counted(self) -> float | None:
        return self.x_ij / self.x_ik if self.x_ik else None

    @property
    def log_implied(self) -> float:
        return self.dot + self.biases


def implied_ratio(model: Embedding, row: np.ndarray, i: int, j: int, k: int) -> ImpliedRatio:
    """Return P(j|i) / P(k|i) from the counts and from the model. `row` is row i of X."""
    # log(P(j|i) / P(k|i)) ≈ w_i · (w̃_j − w̃_k) + b̃_j − b̃_k
    context, biases = (model.weights[name][[j, k]].astype(np.float64) for name in _CONTEXT)
    dot = model.weights["centre"][i] @ (context[0] - context[1])
    return ImpliedRatio(float(row[j]), float(row[k]), float(dot), float(biases[0] - biases[1]))


_CONTEXT = ("context", "context_bias")


def correlation(a: np.ndarray, b: np.ndarray) -> float | None:
    """Return Pearson's r, or None if either array is constant."""
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else None


def by_frequency(model: Embedding, quantity: str) -> tuple[np.ndarray, float | None]:
    """Return a quantity for every word, and its correlation with the word's log count.

    `quantity` is "length", for the vector's length, or the name of one of the biases.
    """
    assert model.lexicon.counts is not None
    matrix = model.vectors.matrix
    is_length = quantity == "length"
    values = (
        np.sqrt(np.einsum("ij,ij->i", matrix, matrix)) if is_length else model.weights[quantity]
    )
    return values, correlation(np.log(model.lexicon.counts), values)
