"""The tables beside a map: the selected points, the clusters, and a document's nearest."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from explorer.model.analyses.map.subject import Subject
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.queries import Answer
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.documents import Documents
from explorer.model.maps.projection import plane_of_words
from explorer.model.maps.scene import Scene
from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.columns import column_title
from explorer.model.text.corpus import Corpus

_LONGEST_FACT = 60
_LONGEST_FACTS = 200


class OpenDocument(NamedTuple):
    """The document, or the occurrence, that is open beside the map."""

    title: str
    facts: str  # the values of its columns
    corpus: Corpus
    number: int
    span: tuple[int, int] | None  # of an occurrence, in bytes
    nearest: Table


def open_document(documents: Documents, answer: Answer) -> OpenDocument:
    """Return the document whose nearest others are `answer`."""
    title = answer.terms[0].word
    at = documents.points.lexicon.rows[title]
    values = ((column_title(name), cells[at]) for name, cells in documents.columns.items())
    facts = " · ".join(f"{name}: {value[:_LONGEST_FACT]}" for name, value in values if value)
    span = None if documents.spans is None else tuple(documents.spans[at].tolist())
    heading = _("Nearest uses") if span else _("Nearest documents")
    columns = [
        Column(heading, [other for other, _cosine in answer.ranking]),
        Column(_("Cosine"), [cosine for _other, cosine in answer.ranking], fixed),
    ]
    number = int(documents.numbers[at])
    nearest = Table(heading, columns)
    return OpenDocument(title, facts[:_LONGEST_FACTS], documents.corpus, number, span, nearest)


def selected_regions(scene: Scene) -> list[str]:
    """Return the original names of the regions, of any scale, that are exactly the selection."""
    if not (scene.regions and len(scene.marked)):
        return []
    names = []
    for at, scale in enumerate(scene.regions.scales):
        regions = scene.regions.of_points(at)
        if _is_one_group(regions, scene.marked):
            names.append(scale.names[regions[scene.marked[0]]])
    return names


def selected_cluster(clusters: Colouring, marked: np.ndarray) -> str:
    """Return the name of the cluster that is exactly the selection, or ""."""
    names = clusters.values
    return str(names[marked[0]]) if names is not None and _is_one_group(names, marked) else ""


def member_table(title: str, scene: Scene, subject: Subject, axes: Sequence[str]) -> Table:
    """Return the selected points, with their scores on the word `axes` whatever the projection."""
    marked = scene.marked
    rows = scene.keys[marked]
    scores = {}
    vectors = subject.points.vectors
    for axis in () if subject.documents else filter(None, map(str.strip, axes)):
        with suppress(WordscopeError):  # the map reports it, when it is of that axis
            scores[axis] = plane_of_words(vectors, (axis,)).place_words(vectors, rows)[:, 0]
    texts: dict[str, Any] = scene.regions.columns(marked) if scene.regions else {}
    if scene.colouring and not scene.colouring.is_a_column:
        texts[scene.colouring.title] = scene.colouring.cells(marked)
    places = zip(scene.axis_titles, scene.positions[marked].T, strict=True)
    columns = [
        Column(
            _(scene.noun), Lazily(scene.name, rows), exported=Lazily(subject.exported_name, rows)
        ),
        *(Column(name, values, fixed) for name, values in scores.items()),
        *(Column(name, values) for name, values in texts.items()),
        *(Column(name, Lazily(cell, rows)) for name, cell in subject.columns),
        *(Column(name, values, fixed) for name, values in places if name not in scores),
        *(Column(name, Lazily(cell, rows), is_hidden=True) for name, cell in subject.texts),
    ]
    return Table(title, columns)


def cluster_table(clusters: Colouring) -> Table:
    """Return the name and the size of each cluster."""
    assert clusters.values is not None
    sizes = Counter(clusters.values)
    counts = [sizes[name] for name in clusters.names]
    members = Column(_("Members"), counts, "{:,}".format, max(counts))
    return Table(_("Clusters"), [Column(_("Cluster"), clusters.names), members])


def _is_one_group(groups: np.ndarray, marked: np.ndarray) -> bool:
    return np.array_equal(np.flatnonzero(groups == groups[marked[0]]), marked)
