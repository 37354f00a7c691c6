"""Laying words out on a plane."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from explorer.model.embedding.queries import Answer
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.content_words import content_rows

FREQUENT_WORDS = 300
_BLOCK = 8192  # rows that are normalised at a time, so that the matrix is never copied whole


class Scope(Enum):
    FREQUENT = auto()
    ALL = auto()
    QUERY = auto()


@dataclass(frozen=True, eq=False)
class Plane:
    mean: np.ndarray  # (dim,)
    axes: np.ndarray  # (dim, 2) orthonormal
    explained: float  # the share of the fitted words' variance that lies in the plane

    def place(self, points: np.ndarray) -> np.ndarray:
        return (points - self.mean) @ self.axes


@dataclass(frozen=True, eq=False)
class WordMap:
    vectors: Vectors
    scope: Scope
    rows: np.ndarray  # (points,) ascending, so the most frequent word comes first
    positions: np.ndarray  # (points, 2)
    plane: Plane
    answer: Answer | None

    def index(self, word: str) -> int:
        return int(np.searchsorted(self.rows, self.vectors.lexicon.rows[word]))


def principal_plane(vectors: Vectors, rows: np.ndarray) -> Plane:
    """PCA of the rows' unit vectors, since it is directions that cosines compare."""
    total, products = np.zeros(vectors.dim), np.zeros((vectors.dim, vectors.dim))
    for block in _blocks(rows):
        unit = vectors.unit(block).astype(np.float64)
        total += unit.sum(axis=0)
        products += unit.T @ unit
    mean = total / len(rows)
    variances, directions = np.linalg.eigh(products / len(rows) - np.outer(mean, mean))
    axes = np.zeros((vectors.dim, 2))
    axes[:, : vectors.dim] = directions[:, ::-1][:, :2]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # an eigenvector's sign is arbitrary
    spread = variances.sum()
    return Plane(mean, axes, float(variances[-2:].sum() / spread) if spread > 1e-12 else 1.0)


def word_map(
    vectors: Vectors, scope: Scope, answer: Answer | None = None, previous: WordMap | None = None
) -> WordMap:
    """The answer's words are always on the map. `previous` is the map that this one replaces."""
    rows_of = vectors.lexicon.rows
    asked = [rows_of[term.word] for term in answer.terms] if answer else []
    found = [rows_of[word] for word, _cosine in answer.ranking] if answer else []
    if scope is Scope.QUERY and answer:
        # An analogy's shape lies in its corners; the further answers would only tilt the plane.
        fitted = np.unique(asked + (found[:1] if answer.analogy else found))
    elif scope is Scope.ALL:
        fitted = np.arange(len(vectors))
    else:
        scope, fitted = Scope.FREQUENT, content_rows(vectors.words, FREQUENT_WORDS)
    if previous and (
        previous.scope is not scope or previous.vectors.lexicon is not vectors.lexicon
    ):
        previous = None
    if previous and previous.vectors is vectors and scope is not Scope.QUERY:
        plane = previous.plane
    else:
        plane = principal_plane(vectors, fitted)
        if previous and np.isin(fitted, previous.rows).all():
            plane = _turned_like(previous, plane, vectors, fitted[:FREQUENT_WORDS])
    rows = np.union1d(fitted, np.array(asked + found, int))
    positions = np.concatenate([plane.place(vectors.unit(block)) for block in _blocks(rows)])
    return WordMap(vectors, scope, rows, positions, plane, answer)


def _turned_like(previous: WordMap, plane: Plane, vectors: Vectors, rows: np.ndarray) -> Plane:
    """Rotate the axes within their plane (Procrustes), so that a map in training does not spin."""
    before = previous.positions[np.searchsorted(previous.rows, rows)]
    left, _sizes, right = np.linalg.svd(plane.place(vectors.unit(rows)).T @ before)
    return Plane(plane.mean, plane.axes @ left @ right, plane.explained)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
