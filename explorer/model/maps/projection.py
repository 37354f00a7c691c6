"""Laying words out on a plane, or in space."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from explorer.model.base.progress import Progress
from explorer.model.embedding.expression import parse_expression
from explorer.model.embedding.pca import Plane, principal_plane
from explorer.model.embedding.queries import Answer, combination
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.regions import Regions
from explorer.model.maps.terrain import Terrain
from explorer.model.text.tokenizing.content_words import content_rows

FREQUENT_WORDS = 300
COMMON_WORDS = 3000
MOST_WORDS = 100_000
LAID_OUT = {2: MOST_WORDS, 3: 10_000}  # by t-SNE all together, for each number of dimensions


class Scope(StrEnum):
    FREQUENT = "frequent"
    COMMON = "common"
    MOST = "most"
    ALL = "all"
    QUERY = "query"
    ISOLATED = "isolated"
    DOCUMENTS = "documents"  # by TF-IDF
    DOCUMENT_VECTORS = "document-vectors"  # by their words' vectors
    DOCUMENT_MEANINGS = "document-meanings"  # by a pretrained model
    OCCURRENCES = "occurrences"  # of one word, each in its sentence

    @property
    def needs_a_network(self) -> bool:
        return self in (Scope.DOCUMENT_MEANINGS, Scope.OCCURRENCES)

    @property
    def is_of_documents(self) -> bool:
        """Whether the points are stretches of text (documents or occurrences), not words."""
        return self.startswith("document") or self is Scope.OCCURRENCES


@dataclass(frozen=True)
class MapSettings:
    scope: Scope = Scope.FREQUENT
    method: str = "pca"  # or "axes", "tsne", "umap"
    components: tuple[int, ...] = (1, 2)  # one for each dimension
    axes: tuple[str, ...] = ("", "")  # likewise, expressions
    seed: int = 1
    neighbours: int = 30  # t-SNE's perplexity, or UMAP's number of neighbours
    isolated: tuple[str, ...] = ()
    dims: int = 2


@dataclass(frozen=True, eq=False)
class WordMap:
    vectors: Vectors
    settings: MapSettings
    rows: np.ndarray  # (points,) ascending, so the most frequent word comes first
    positions: np.ndarray  # (points, dims)
    plane: Plane | None = None  # t-SNE and UMAP have none
    is_of_analogy: bool = False  # then x is the projection onto the query, and not a component
    regions: Regions | None = None
    terrain: Terrain | None = None

    def index(self, word: str) -> int | None:
        row = self.vectors.lexicon.rows.get(word, -1)
        at = int(np.searchsorted(self.rows, row))
        return at if at < len(self.rows) and self.rows[at] == row else None


@dataclass(frozen=True)
class Converging(Progress):
    positions: np.ndarray | None = None  # of the first words, or of all


def rows_in_scope(vectors: Vectors, settings: MapSettings, answer: Answer | None) -> np.ndarray:
    scope = settings.scope
    if scope is Scope.QUERY and answer:
        return np.unique(answer.rows(vectors))
    if scope is Scope.ISOLATED:
        found = [
            row for word in settings.isolated if (row := vectors.lexicon.rows.get(word)) is not None
        ]
        if found:
            return np.unique(found)
    if scope in (Scope.ALL, Scope.MOST) or scope.is_of_documents:
        return np.arange(len(vectors))[: MOST_WORDS if scope is Scope.MOST else None]
    return content_rows(vectors.words, COMMON_WORDS if scope is Scope.COMMON else FREQUENT_WORDS)


def word_map(
    vectors: Vectors,
    settings: MapSettings,
    answer: Answer | None = None,
    previous: WordMap | None = None,
) -> WordMap:
    """Return a map by PCA or word axes, which always includes the answer's words.

    `previous` is the map that it replaces, whose plane or orientation it keeps where it can.
    """
    fitted = rows_in_scope(vectors, settings, answer)
    rows = np.union1d(fitted, answer.rows(vectors)) if answer else fitted
    if settings.scope is Scope.QUERY and answer and answer.analogy:
        # An analogy's shape lies in its corners; the further answers would only tilt the plane.
        fitted = np.unique(answer.rows(vectors)[:4])
        is_usual = (settings.method, tuple(settings.components)) == ("pca", (1, 2))
        if is_usual and (plane := _plane_of_analogy(vectors, answer)):
            return WordMap(
                vectors, settings, rows, plane.place(vectors.unit(rows)), plane, is_of_analogy=True
            )
    if previous and (
        previous.settings != settings or previous.vectors.lexicon is not vectors.lexicon
    ):
        previous = None
    if (
        previous
        and previous.plane
        and previous.vectors is vectors
        and settings.scope is not Scope.QUERY
    ):
        if np.array_equal(rows, previous.rows):
            return previous
        plane = previous.plane
    elif settings.method == "axes":
        plane = plane_of_words(vectors, settings.axes)
    else:
        plane = principal_plane(vectors, fitted, settings.components)
        if previous and previous.vectors is not vectors and np.isin(fitted, previous.rows).all():
            plane = _turned_like(previous, plane, vectors, fitted[:FREQUENT_WORDS])
    positions = plane.place_words(vectors, rows)
    return WordMap(vectors, settings, rows, positions, plane)


def _plane_of_analogy(vectors: Vectors, answer: Answer) -> Plane | None:
    """Return a plane that preserves an analogy's ranking, or None if there is no such plane.

    x runs along b − a + c, so the answers stand in the order of their cosines. y is at right angles
    to that and to the best answer, which is therefore level with b − a + c, and nearest to it.
    Of all such directions, it is the one that gives the parallelogram the largest area.
    """
    length = np.linalg.norm(answer.target)
    if not (answer.analogy and answer.ranking and length > 1e-6):
        return None
    words = (*answer.analogy, answer.ranking[0][0])
    a, b, c, best = (vectors.vector_for(word).unit.astype(np.float64) for word in words)
    x = answer.target.astype(np.float64) / length
    y = (x @ (b - a)) * (c - a) - (x @ (c - a)) * (b - a)
    level = np.stack([x, best], axis=1)
    y -= level @ np.linalg.lstsq(level, y, rcond=1e-5)[0]
    if np.linalg.norm(y) < 1e-4:
        return None
    return Plane(np.zeros(vectors.dim), np.stack([x, y / np.linalg.norm(y)], axis=1))


def plane_of_words(vectors: Vectors, expressions: tuple[str, ...]) -> Plane:
    """Return a plane in which a word's coordinates are its cosines with the expressions."""
    terms = (parse_expression(expression, vectors.__contains__) for expression in expressions)
    axes = np.stack([combination(vectors, axis)[1] for axis in terms], axis=1).astype(np.float64)
    return Plane(np.zeros(vectors.dim), axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-12))


def _turned_like(previous: WordMap, plane: Plane, vectors: Vectors, rows: np.ndarray) -> Plane:
    """Rotate the axes within their plane (Procrustes), so that a map in training does not spin."""
    before = previous.positions[np.searchsorted(previous.rows, rows)]
    left, _sizes, right = np.linalg.svd(plane.place(vectors.unit(rows)).T @ before)
    rotation = left @ right
    return Plane(plane.mean, plane.axes @ rotation, tuple((rotation.T**2 @ plane.shares).tolist()))
