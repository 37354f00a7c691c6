"""Giving the points of a map their places, and showing them on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.analyses.map.subject import Subject
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.documents.space import document_space
from explorer.model.documents.topics import topic_model
from explorer.model.maps.manifold import TITLES, lay_out
from explorer.model.maps.projection import (
    Converging,
    MapSettings,
    Scope,
    WordMap,
    rows_in_scope,
    word_map,
)
from explorer.model.maps.raster import compile_kernels, needs_kernels
from explorer.model.maps.regions import FEWEST_WORDS, Regions, find_regions, topic_regions
from explorer.model.maps.scene import FEW
from explorer.model.maps.terrain import terrain_of
from explorer.model.project.layouts import kept_layout
from explorer.model.project.project import Project
from explorer.model.text.columns import topic_column


@dataclass(frozen=True)
class Forming(Progress):
    """Progress that brings the map as it stands."""

    so_far: WordMap | None = None


def project(
    subject: Subject,
    settings: MapSettings,
    home: Project | None,
    previous: WordMap | None = None,
    *,
    is_watched: bool = False,
) -> Work[WordMap]:
    """Return the points' places, which `home` keeps if they were slow to find.

    A map that `is_watched` gets a quick sketch first, and has what draws it compiled. In training
    it is turned like the `previous` one, so that it does not spin.
    """
    vectors = subject.points.vectors
    rows = rows_in_scope(vectors, settings, subject.answer)
    is_other = previous is None or previous.vectors is not vectors
    is_new = is_watched and is_other and not subject.documents

    def sketch() -> Iterator[Progress]:
        """Something to look at while a slow map starts."""
        nonlocal is_new
        if is_new:
            is_new = False
            yield Forming(_("Preparing"), None, word_map(vectors, MapSettings(), None, previous))

    points = len(rows) + 100  # the answer may add some
    if is_watched and points > FEW and needs_kernels(points, settings.dims):
        compiling = uninterruptible(compile_kernels, _("Preparing"))
        yield from relayed(compiling, lambda progress: [*sketch(), progress])
    if settings.method not in TITLES:
        like = None if is_other and not subject.is_in_training else previous
        return word_map(vectors, settings, subject.answer, like)

    def with_its_points(progress: Progress) -> Iterator[Progress]:
        if isinstance(progress, Converging) and (places := progress.positions) is not None:
            so_far = WordMap(vectors, settings, rows[: len(places)], places.astype(float))
            progress = Forming(progress.stage, progress.fraction, so_far)
        yield progress

    def make() -> Work[np.ndarray]:
        yield from sketch()
        return (yield from relayed(lay_out(vectors, rows, settings), with_its_points))

    positions = yield from kept_layout(home, subject.entry, subject.variant, settings, rows, make)
    if len(rows) < FEWEST_WORDS or settings.scope is Scope.OCCURRENCES:  # those have senses
        return WordMap(vectors, settings, rows, positions)
    regions = yield from _regions(subject, rows, positions)
    terrain = terrain_of(positions, regions) if settings.dims == 2 else None
    return WordMap(vectors, settings, rows, positions, regions=regions, terrain=terrain)


def _regions(subject: Subject, rows: np.ndarray, positions: np.ndarray) -> Work[Regions]:
    """Return the regions of words, or the topics of documents.

    Documents keep the regions to which a person has given names.
    """
    documents = subject.documents
    if documents is None or subject.renamed:
        regions = yield from find_regions(subject.points.vectors, rows, positions, subject.describe)
        names = (name for scale in regions.scales for name in scale.names)
        if documents is None or not subject.renamed.keys().isdisjoint(names):
            return regions
    corpus = documents.corpus
    if column := topic_column(corpus):
        topics = np.array(corpus.column(column), object)[documents.numbers]
        return replace(topic_regions(topics, positions), titles=())  # they are a column already
    encoded = None
    if not documents.is_by_tfidf:
        encoded = np.zeros((corpus.documents, documents.points.vectors.dim), np.float32)
        encoded[documents.numbers] = documents.points.vectors.matrix
    model = yield from topic_model((yield from document_space(corpus, encoded=encoded)))
    found = yield from model.topics()
    topics = np.array(found.cells(), object)[documents.numbers]
    return topic_regions(topics, positions)
