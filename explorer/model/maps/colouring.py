"""A colour for each word on a map, as a level on a scale or as one of a few categories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.base.ranking import top_rows
from explorer.model.embedding.pca import blocks
from explorer.model.embedding.queries import Answer
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.readers.tables.names import is_number

CATEGORIES = 8
TOP = 254  # the highest level of a scale
NONE = 255  # the level of a word that has no value
_MOST_FITTED = 20_000


@dataclass(frozen=True, eq=False)
class Colouring:
    levels: np.ndarray  # (points,) uint8
    names: list[str]  # of the categories, or of the two ends of the scale
    is_scale: bool = False
    values: np.ndarray | None = None  # (points,) what the levels of a scale stand for
    title: str = ""  # what the colours are of


def by_frequency(vectors: Vectors, rows: np.ndarray) -> Colouring:
    """Published vectors have no counts, but come most frequent first."""
    counts = vectors.lexicon.counts
    if counts is None:
        ends = [_("rank {rank:,}").format(rank=rows[at] + 1) for at in (-1, 0)]
        return replace(_scale(-np.log(rows + 1), ends), values=rows + 1, title=_("Frequency"))
    ends = [f"{end(counts[rows]):,}×" for end in (np.min, np.max)]
    return replace(_scale(np.log(counts[rows]), ends), values=counts[rows], title=_("Frequency"))


def by_similarity(vectors: Vectors, rows: np.ndarray, answer: Answer) -> Colouring:
    return replace(_scale(vectors.cosines(answer.target)[rows]), title=_("Cosine"))


def by_column(column: Sequence[str], rows: np.ndarray) -> Colouring:
    values = [column[row].strip() for row in rows.tolist()]
    kinds = [value for value, _count in Counter(filter(None, values)).most_common()]
    if len(kinds) > CATEGORIES and all(map(is_number, kinds)):
        return _scale(np.array([each.replace(",", ".") or "nan" for each in values], float))
    levels = {value: at for at, value in enumerate(kinds[:CATEGORIES])}
    return Colouring(np.array([levels.get(each, NONE) for each in values], np.uint8), list(levels))


def by_cluster(vectors: Vectors, rows: np.ndarray, seed: int) -> Colouring:
    """k-means of the unit vectors. A cluster is named by the frequent words nearest its centre."""
    from sklearn.cluster import KMeans

    fitted = vectors.unit(rows[:_MOST_FITTED])
    count = min(CATEGORIES, max(len(np.unique(fitted[:200], axis=0)) // 4, 1))
    means = KMeans(count, n_init=3, random_state=seed).fit(fitted)
    levels = np.concatenate([means.predict(vectors.unit(block)) for block in blocks(rows)])
    names = []
    for cluster, centre in enumerate(means.cluster_centers_):
        members = np.flatnonzero(means.labels_ == cluster)[:300]
        central = rows[members[top_rows(fitted[members] @ centre, 3)]]
        names.append(" ".join(vectors.words[row] for row in central))
    return Colouring(levels.astype(np.uint8), names, title=_("Cluster"))


def _scale(values: np.ndarray, ends: list[str] | None = None) -> Colouring:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    levels = np.nan_to_num((values - low) / (high - low or 1) * TOP, nan=NONE).round()
    names = ends or [digits(low, 3), digits(high, 3)]
    return Colouring(levels.astype(np.uint8), names, True, values)
