"""Two models of the same words: laid over each other, and where they differ."""

from dataclasses import dataclass

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.embedding.pca import principal_plane
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.tokenizing.content_words import has_content

_ANCHORS = 10_000
_FEWEST_SHARED = 3
_FEWEST_OCCURRENCES = 20
_PEERS = 400  # words of like frequency


@dataclass(frozen=True, eq=False)
class Comparison:
    models: tuple[Vectors, Vectors]
    words: list[str]  # that both have, most frequent first
    means: tuple[np.ndarray, np.ndarray]
    turn: np.ndarray  # (dim, dim) takes the second model's centred unit vectors onto the first's
    distances: np.ndarray  # (words,) 1 − the cosine of a word's two vectors, once aligned
    surprises: np.ndarray  # (words,) how far that is above what is usual at its frequency

    def aligned(self, side: int, words: list[str]) -> np.ndarray:
        model = self.models[side]
        centred = _padded(model, words, len(self.turn)) - self.means[side]
        return centred @ self.turn if side else centred

    def most_changed(self, count: int) -> list[int]:
        is_telling = np.array(list(map(has_content, self.words)))
        return top_rows(np.where(is_telling, self.surprises, self.surprises - 1e6), count).tolist()

    def positions(self, first: list[str], second: list[str]) -> np.ndarray:
        """On one map: these words of the first model, and then those of the second."""
        both = Vectors(first + second, np.vstack([self.aligned(0, first), self.aligned(1, second)]))
        rows = np.arange(len(both))
        return principal_plane(both, rows).place(both.unit(rows))


def compare(a: Vectors, b: Vectors) -> Comparison:
    shared = [word for word in a.words if word in b.lexicon.rows]
    if len(shared) < _FEWEST_SHARED:
        raise WordscopeError(_("These two models have hardly any words in common. Choose others."))
    # A word is only as reliable as it is in the model that saw less of it.
    support = np.minimum(*(_frequencies(each, shared) for each in (a, b)))
    counted = a.lexicon.counts is not None and b.lexicon.counts is not None
    reliable = int((support >= _FEWEST_OCCURRENCES).sum()) if counted else len(shared)
    words = [shared[at] for at in top_rows(support, min(max(reliable, 200), _ANCHORS))]
    x, y = (_padded(each, words, max(a.dim, b.dim)) for each in (a, b))
    means = (x.mean(axis=0), y.mean(axis=0))
    x, y = x - means[0], y - means[1]
    # Orthogonal Procrustes: R = U·Vᵀ, for Yᵀ·X = U·Σ·Vᵀ, minimises ‖Y·R − X‖
    left, _sizes, right = np.linalg.svd(y.T @ x)
    y = y @ left @ right
    lengths = np.linalg.norm(x, axis=1) * np.linalg.norm(y, axis=1)
    distances = 1 - (x * y).sum(axis=1) / np.maximum(lengths, 1e-12)
    return Comparison((a, b), words, means, left @ right, distances, _standardised(distances))


def _standardised(distances: np.ndarray) -> np.ndarray:
    """A z-score among the words that are next to each in frequency."""
    starts = (np.arange(len(distances)) - _PEERS // 2).clip(0, max(len(distances) - _PEERS, 0))
    peers = np.lib.stride_tricks.sliding_window_view(distances, min(_PEERS, len(distances)))
    return (distances - peers.mean(axis=1)[starts]) / np.maximum(peers.std(axis=1)[starts], 1e-6)


def _frequencies(model: Vectors, words: list[str]) -> np.ndarray:
    """Without counts, by Zipf's law from the ranks."""
    rows = np.array([model.lexicon.rows[each] for each in words])
    counts = model.lexicon.counts
    return 1e9 / (rows + 1) if counts is None else counts[rows]


def _padded(model: Vectors, words: list[str], dim: int) -> np.ndarray:
    unit = model.unit(np.array([model.lexicon.rows[each] for each in words], int))
    return np.pad(unit.astype(np.float64), ((0, 0), (0, dim - model.dim)))
