"""Topics: clusters of documents' vectors, with their names and their stability."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.documents.clustering import Hierarchy, build_hierarchy, nearest
from explorer.model.documents.graph import Graph, smooth, unit
from explorer.model.documents.naming import Namer
from explorer.model.documents.space import DocumentSpace

MOST_TOPICS = 300
REFITS = 5
_SUBSAMPLE = 0.8
_SMOOTHINGS = 4
_DIM = 64
_MOST_FITTED = 20_000


@dataclass(frozen=True, eq=False)
class Topics:
    """The topics of a corpus's documents. Whatever is given by topic has the largest first."""

    count: int  # before merging
    of_documents: np.ndarray  # (documents,) each one's topic, or −1 if it has no vector
    names: list[str]
    words: list[list[str]]  # those of the name first
    sizes: np.ndarray
    coverage: np.ndarray  # the share of a topic's documents that hold a word of its name
    stability: np.ndarray  # the mean Jaccard index with its best match in each refit
    parts: list[tuple[int, ...]]  # the unmerged topics in each
    methods: str
    members: list[np.ndarray] = field(repr=False)

    def typical(self, topic: int) -> np.ndarray:
        """Return the indices of a topic's documents, the most typical first."""
        return self.members[topic]


@dataclass(frozen=True, eq=False)
class TopicModel:
    space: DocumentSpace
    seed: int
    graph: Graph
    points: np.ndarray
    fit: Hierarchy
    refits: list[tuple[np.ndarray, Hierarchy]]
    namer: Namer

    def topics(
        self, count: int | None = None, merged: Sequence[Sequence[int]] = ()
    ) -> Work[Topics]:
        return uninterruptible(lambda: self._topics(count, merged), _("Finding topics"))

    def _topics(self, count: int | None, merged: Sequence[Sequence[int]]) -> Topics:
        count = count or int(np.clip(round(len(self.points) ** (1 / 3)), 2, 30))
        with threadpool_limits(1, "blas"):
            labels = nearest(self.points, self.fit.centres(count))
            others = [(rows, nearest(fit.points, fit.centres(count))) for rows, fit in self.refits]
        labels = np.unique(labels, return_inverse=True)[1]
        labels = _by_size(np.bincount(labels[self.graph.of_rows]))[labels]
        count = int(labels.max()) + 1
        groups = np.arange(count)
        for group in merged:
            groups[np.isin(groups, groups[list(group)])] = groups[list(group)].min()
        groups = np.unique(groups, return_inverse=True)[1]
        groups = _by_size(np.bincount(groups[labels[self.graph.of_rows]]))[groups]
        labels = groups[labels]
        of_rows = labels[self.graph.of_rows]
        members = []
        for topic in range(groups.max() + 1):
            rows = np.flatnonzero(of_rows == topic)
            own = self.graph.points[self.graph.of_rows[rows]]
            members.append(rows[np.argsort(-own @ own.mean(axis=0), kind="stable")])
        jaccards = []
        for rows, other in others:
            both = np.zeros((len(members), count))
            np.add.at(both, (labels[rows], other), 1)
            either = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
            jaccards.append((both / either.clip(1)).max(axis=1))
        names = self.namer.names(members)
        of_documents = np.full(self.space.corpus.documents, -1)
        of_documents[self.space.numbers] = of_rows
        return Topics(
            count,
            of_documents,
            [name.text for name in names],
            [name.words for name in names],
            np.bincount(of_rows),
            np.array([name.coverage for name in names]),
            np.mean(jaccards, axis=0),
            [tuple(np.flatnonzero(groups == topic).tolist()) for topic in range(len(members))],
            self.space.methods,
            [self.space.numbers[rows] for rows in members],
        )


def _by_size(sizes: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-sizes, kind="stable"))


def topic_model(space: DocumentSpace, seed: int = 1) -> Work[TopicModel]:
    graph = yield from space.graph()
    if len(graph.points) < 2:
        raise WordscopeError(_("Topics need at least two documents that differ in their words."))
    random = np.random.default_rng(seed)
    weights = np.bincount(graph.of_rows).astype(np.float32)
    size = len(weights)
    with threadpool_limits(1, "blas"):
        points = smooth(graph.points, graph.neighbours, _SMOOTHINGS)
        axes = np.linalg.eigh(points.T @ points)[1][:, -_DIM:]
        points, plain = unit(points @ axes), graph.points @ axes
        rows = random.permutation(size)[:_MOST_FITTED]
        fit = build_hierarchy(points[rows], weights[rows], random)
        refits = []
        for refit in range(REFITS):
            yield Progress(_("Finding topics"), refit / REFITS)
            rows = random.permutation(size)[: round(size * _SUBSAMPLE)]
            places = np.full(size, -1)
            places[rows] = np.arange(len(rows))
            own = smooth(plain[rows], places[graph.neighbours[rows]], _SMOOTHINGS)[:_MOST_FITTED]
            rows = rows[:_MOST_FITTED]
            refits.append((rows, build_hierarchy(own, weights[rows], random)))
    return TopicModel(space, seed, graph, points, fit, refits, Namer.of(space))
