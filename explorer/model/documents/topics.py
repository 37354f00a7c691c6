"""Topics: clusters of documents' vectors, with their names and their stability."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import REPORT_SECONDS, Progress, Work, uninterruptible
from explorer.model.compute.devices import cpu_cores
from explorer.model.documents.clustering import Hierarchy, build_hierarchy
from explorer.model.documents.graph import Graph, smooth
from explorer.model.documents.naming import Name, Namer
from explorer.model.documents.neighbours import MOST_THREADS
from explorer.model.documents.space import DocumentSpace
from explorer.model.documents.sphere import nearest, unit
from explorer.model.documents.stability import best_jaccards

MOST_TOPICS = 300
REFITS = 5
_SUBSAMPLE = 0.8
_SMOOTHINGS = (3, 12)  # the fewest and the most
_POINTS_TO_A_SMOOTHING = 30  # a small graph is soon blurred all through
_OWN = 0.1  # of a point's own vector is added back, so that no two points become the same
_DIM = 64
_MOST_FITTED = 20_000  # points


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

    def cells(self) -> list[str]:
        """Return the name of each document's topic, or "" for none, to serve as a column."""
        return np.array([*self.names, ""], object)[self.of_documents].tolist()


class Fit(NamedTuple):
    """A clustering of the graph's points, or of a subsample of them, into any number."""

    rows: np.ndarray  # the points that it labels
    points: np.ndarray  # those, smoothed
    hierarchy: Hierarchy

    def labels(self, count: int) -> np.ndarray:
        return nearest(self.points, self.hierarchy.centres(count))


@dataclass(frozen=True, eq=False)
class TopicModel:
    """All that topics need and that is slow to find, so that any number of them comes quickly."""

    space: DocumentSpace
    seed: int
    graph: Graph
    fit: Fit  # of all the graph's points
    refits: list[Fit]  # of subsamples
    namer: Namer

    @cached_property
    def automatic_count(self) -> int:
        with threadpool_limits(1, "blas"):
            return self.fit.hierarchy.natural_count()

    def topics(
        self,
        count: int | None = None,
        merged: Sequence[Sequence[int]] = (),
        found: np.ndarray | None = None,
    ) -> Work[Topics]:
        """Return `count` topics, or a number that suits the documents.

        `merged` lists groups of those topics, by index, that are each to become one. There are
        fewer than `count` only if fewer documents differ. `found` is the `of_documents` of unmerged
        topics from before, which are then described and not sought again.
        """
        require_settings(count, self.seed)

        def find() -> Topics:
            wanted = (count or self.automatic_count) if found is None else int(found.max()) + 1
            with threadpool_limits(1, "blas"):
                return self._topics(wanted, merged, found, is_chosen=not count)

        return uninterruptible(find, _("Finding topics"))

    def _topics(
        self, count: int, merged: Sequence[Sequence[int]], found: np.ndarray | None, is_chosen: bool
    ) -> Topics:
        with ThreadPoolExecutor(min(cpu_cores(), MOST_THREADS), "kernel") as pool:
            labels, *others = pool.map(lambda fit: fit.labels(count), [self.fit, *self.refits])
        point_of = self.graph.of_rows
        if found is not None:
            labels[point_of] = found[self.space.numbers]
        labels = _by_size(labels, point_of)
        groups = _by_size(_groups(labels.max() + 1, merged), labels[point_of])
        of_rows = groups[labels[point_of]]
        members = [np.flatnonzero(of_rows == at) for at in range(groups.max() + 1)]
        names = self.namer.names(members)
        refits = zip(self.refits, others, strict=True)
        jaccards = np.array([best_jaccards(labels[fit.rows], own, groups) for fit, own in refits])
        of_documents = np.full(self.space.corpus.documents, -1)
        of_documents[self.space.numbers] = of_rows
        return Topics(
            count=len(groups),
            of_documents=of_documents,
            names=[name.text for name in names],
            words=[name.words for name in names],
            sizes=np.bincount(of_rows),
            coverage=np.array([name.covered.mean() for name in names]),
            stability=np.nansum(jaccards, axis=0) / np.isfinite(jaccards).sum(axis=0).clip(1),
            parts=[tuple(np.flatnonzero(groups == at).tolist()) for at in range(len(members))],
            methods=self._methods(len(groups), len(members), is_chosen),
            members=list(map(self._ranked, members, names)),
        )

    def _ranked(self, rows: np.ndarray, name: Name) -> np.ndarray:
        """Return the documents of these rows, by their cosine with their mean.

        Those that bear out the name come first, and further copies of a text come last.
        """
        points = self.graph.of_rows[rows]
        vectors = self.graph.points[points]
        is_copy = np.ones(len(rows), bool)
        is_copy[np.unique(points, return_index=True)[1]] = False
        order = np.lexsort((-(vectors @ vectors.mean(axis=0)), ~name.covered, is_copy))
        return self.space.numbers[rows[order]]

    def _methods(self, count: int, left: int, is_chosen: bool) -> str:
        sentences = [
            _(
                "The vectors were smoothed over the graph of their nearest neighbours, and divided "
                "into {count} topics by Ward's method followed by k-means (seed {seed})."
            )
        ]
        if is_chosen:
            sentences.append(_("That number was chosen by the silhouette."))
        if left < count:
            sentences.append(_("They were merged by hand into {left}."))
        sentences.append(
            _(
                "A topic's stability is its mean Jaccard index with its best match in {refits} "
                "refits, each on {share:.0%} of the documents (Hennig 2007)."
            )
        )
        values = {"count": count, "left": left, "refits": REFITS, "share": _SUBSAMPLE}
        return f"{self.space.methods} {' '.join(sentences).format(seed=self.seed, **values)}"


def _by_size(labels: np.ndarray, of_rows: np.ndarray) -> np.ndarray:
    """Return the labels numbered again from 0, by how many rows have each, the commonest first."""
    labels = np.unique(labels, return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(labels[of_rows]), kind="stable"))[labels]


def _groups(count: int, merged: Sequence[Sequence[int]]) -> np.ndarray:
    """Return for each topic the first of those that it is merged with."""
    groups = np.arange(count)
    for group in filter(None, map(list, merged)):
        if not 0 <= min(group) <= max(group) < count:
            message = _("There are {count} topics, so those to merge are numbered 0 to {last}.")
            raise WordscopeError(message.format(count=count, last=count - 1))
        groups[np.isin(groups, groups[group])] = groups[group].min()
    return groups


def require_settings(count: int | None, seed: int) -> None:
    """Refuse a number of topics or a seed that cannot be used."""
    if count is not None and not 1 <= count <= MOST_TOPICS:
        message = _("The number of topics must be from 1 to {most}, not {count}.")
        raise WordscopeError(message.format(most=MOST_TOPICS, count=count))
    if seed < 0:
        raise WordscopeError(_("The seed cannot be negative."))


def topic_model(space: DocumentSpace, seed: int = 1) -> Work[TopicModel]:
    """Return a model that gives any number of topics. The same seed gives the same ones."""
    require_settings(None, seed)
    graph = yield from space.graph()
    size = len(graph.points)
    if size < 2:
        message = _(
            "Topics need at least two documents that differ in their words. "
            "Make a document of {name} a chapter, a paragraph or a line (--document)."
        )
        raise WordscopeError(message.format(name=space.corpus.name))
    stage = _("Finding topics")
    times = int(np.clip(size // _POINTS_TO_A_SMOOTHING, *_SMOOTHINGS))
    copies = np.bincount(graph.of_rows).astype(np.float32)

    def fit(random: np.random.Generator, share: float) -> Fit:
        """Smooth and cluster a subsample by itself, so that the rest cannot steady it."""
        rows = np.sort(random.permutation(size)[: round(size * share)])
        places = np.full(size, -1, np.int32)
        places[rows] = np.arange(len(rows))
        points = smooth(reduced[rows], places[graph.neighbours[rows]], times)
        points = unit(points + _OWN * reduced[rows])
        some = np.sort(random.permutation(len(rows))[:_MOST_FITTED])
        hierarchy = build_hierarchy(points[some], copies[rows[some]], random)
        if share < 1:
            rows, points = rows[some], hierarchy.points
        return Fit(rows, points, hierarchy)

    # More threads of BLAS would round the sums differently, so each fit has one thread of its own.
    with threadpool_limits(1, "blas"):
        reduced = yield from uninterruptible(lambda: _principal(graph.points), stage)
        pool = ThreadPoolExecutor(min(cpu_cores(), MOST_THREADS), "kernel")
        try:
            streams = np.random.default_rng(seed).spawn(1 + REFITS)
            shares = [1, *[_SUBSAMPLE] * REFITS]
            fits = [pool.submit(fit, *each) for each in zip(streams, shares, strict=True)]
            namer = pool.submit(Namer.of, space)
            running: list[Future[Any]] = [*fits, namer]
            while waiting := wait(running, REPORT_SECONDS).not_done:
                yield Progress(stage, 1 - len(waiting) / len(running))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    whole, *refits = (future.result() for future in fits)
    return TopicModel(space, seed, graph, whole, refits, namer.result())


def _principal(points: np.ndarray) -> np.ndarray:
    """Return centred points on their first principal axes."""
    return points @ np.ascontiguousarray(np.linalg.eigh(points.T @ points)[1][:, -_DIM:])
