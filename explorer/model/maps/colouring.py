"""A colour for each point on a map, as a level on a scale or as one of a few categories."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.embedding.pca import blocks
from explorer.model.embedding.queries import Answer
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.regions import Describe, typical_words
from explorer.model.text.values.typed_column import Groups

CATEGORIES = 16  # that get a colour
_FEWEST_LEVELS = 9  # of numbers or dates, to be shown as a scale
TOP = 254  # the highest level of a scale
NONE = 255  # the level of a word that has no value
DENSEST = 31  # points on one pixel, past which its colour grows no deeper
_MOST_FITTED = 20_000


@dataclass(frozen=True, eq=False)
class Colouring:
    levels: np.ndarray  # (points,) uint8
    names: list[str]  # of the categories, or of the two ends of the scale
    is_scale: bool = False
    values: np.ndarray | None = None  # (points,) what the levels stand for
    title: str = ""  # what the colours are of
    is_a_column: bool = False  # whether it is a column that the points' table has already

    def first(self, count: int) -> "Colouring":
        values = None if self.values is None else self.values[:count]
        return replace(self, levels=self.levels[:count], values=values)

    def cells(self, points: np.ndarray | slice) -> list[object]:
        """Return the value or category of each of these points, as cells for a table."""
        if self.values is None:
            return ["" if level == NONE else self.names[level] for level in self.levels[points]]
        return ["" if value != value else value for value in self.values[points]]  # NaN


def by_frequency(vectors: Vectors, rows: np.ndarray) -> Colouring:
    """Return a colour scale of log frequency.

    Pretrained vectors have no counts, but list the most frequent first, so their ranks are used.
    """
    counts = vectors.lexicon.counts
    if counts is None:
        ends = [_("rank {rank:,}").format(rank=rows[at] + 1) for at in (-1, 0)]
        return replace(_scale(-np.log(rows + 1), ends), values=rows + 1, title=_("Frequency"))
    ends = [f"{end(counts[rows]):,}×" for end in (np.min, np.max)]
    return replace(_scale(np.log(counts[rows]), ends), values=counts[rows], title=_("Frequency"))


def by_similarity(vectors: Vectors, rows: np.ndarray, answer: Answer) -> Colouring:
    return replace(_scale(vectors.cosines(answer.target)[rows]), title=_("Cosine"))


def by_column(groups: Groups, rows: np.ndarray) -> Colouring:
    """Return a colouring by the values of a column.

    Many distinct numbers or dates make a scale. A few are categories, and keep their order.
    """
    labels, keys = groups.labels, groups.keys
    indices = groups.indices[rows]
    sizes = np.bincount(indices, minlength=len(labels))[: len(labels)]
    shown = np.flatnonzero(sizes)
    if keys is None:
        shown = shown[np.argsort(-sizes[shown], kind="stable")][:CATEGORIES]
    elif len(shown) >= _FEWEST_LEVELS:
        ends = None if keys.dtype == object else [labels[shown[0]], labels[shown[-1]]]
        return _scale(np.append(keys.astype(float), np.nan)[indices], ends)
    levels = np.full(len(labels) + 1, NONE, np.uint8)
    levels[shown] = np.arange(len(shown))
    values = np.array([*labels, ""], object)[indices]
    return Colouring(levels[indices], [labels[at] for at in shown], values=values)


def by_cluster(
    vectors: Vectors, rows: np.ndarray, count: int, seed: int, describe: Describe | None = None
) -> Colouring:
    """Return a colouring by k-means clusters of the unit vectors, named as regions are."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    fitted = vectors.unit(rows[:_MOST_FITTED])
    count = min(count, len(np.unique(fitted[: 10 * count], axis=0)))
    means = KMeans(count, n_init=3 if count <= CATEGORIES else 1, random_state=seed)
    with threadpool_limits(1, "openmp"):  # or OpenBLAS may hang, while another thread is using it
        means.fit(fitted)
        clusters = np.concatenate([means.predict(vectors.unit(block)) for block in blocks(rows)])
    order = np.argsort(-np.bincount(clusters, minlength=count), kind="stable")
    words = [vectors.words[row] for row in rows[: len(fitted)].tolist()]
    fitted -= (mean := fitted.mean(axis=0))  # the shared mean does not tell clusters apart
    fitted /= np.maximum(np.linalg.norm(fitted, axis=1, keepdims=True), 1e-9)
    names = []
    for number, cluster in enumerate(order.tolist(), 1):
        members = np.flatnonzero(means.labels_ == cluster)
        centre = means.cluster_centers_[cluster] - mean
        typical = (
            describe(rows[members]) if describe else typical_words(words, fitted, members, centre)
        )
        names.append(" ".join([f"{number}.", *islice(typical, 3 if count < _FEWEST_LEVELS else 2)]))
    ranks = np.argsort(order)[clusters]
    levels = np.where(ranks < CATEGORIES, ranks, NONE).astype(np.uint8)
    return Colouring(levels, names, values=np.array(names, object)[ranks], title=_("Cluster"))


def _scale(values: np.ndarray, ends: list[str] | None = None) -> Colouring:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    levels = np.nan_to_num((values - low) / (high - low or 1) * TOP, nan=NONE).round()
    names = ends or [f"{end:.0f}" if abs(end) >= 1000 else digits(end, 3) for end in (low, high)]
    return Colouring(levels.astype(np.uint8), names, is_scale=True, values=values)
