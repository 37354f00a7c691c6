"""What the points are: a model's words, a corpus's documents, or one word's occurrences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.map.choices import is_in_training
from explorer.model.analyses.map.documents import PlacedDocuments
from explorer.model.base.language import N_, _
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.queries import Answer
from explorer.model.maps.documents import Documents
from explorer.model.maps.projection import Scope
from explorer.model.maps.regions import Describe
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK, Entry
from explorer.model.project.notes import REGION_NAMES
from explorer.model.text.added_columns import AddedColumn
from explorer.model.text.columns import column_title, divisions, groups_by, offers, topic_column
from explorer.model.text.values.typed_column import Groups, type_column


class Subject(NamedTuple):
    """The points of a map, with the query and the selection among them."""

    points: Embedding
    name: str
    entry: Entry | None  # that keeps its layouts, and the names of its regions
    variant: str  # which tells it from others of that entry
    renamed: Mapping[str, str]  # a region's own name → the person's
    cautions: Sequence[str]
    answer: Answer | None = None
    group: Sequence[str] = ()
    documents: Documents | None = None
    is_in_training: bool = False

    @property
    def noun(self) -> str:
        """What one point is called, in English."""
        if self.documents is None:
            return N_("Word")
        return N_("Document") if self.documents.spans is None else N_("Occurrence")

    @property
    def describe(self) -> Describe | None:
        """What gives the typical words of some points, if those are not words themselves."""
        return self.documents.describe if self.documents else None

    @property
    def exported_name(self) -> Callable[[int], str]:
        """What gives a point's whole name. A document's title may be just its first words."""
        documents = self.documents
        if documents and documents.spans is None:
            return documents.name
        return self.points.lexicon.words.__getitem__

    @property
    def columns(self) -> list[tuple[str, Callable[[int], str]]]:
        """The columns of the table or metadata, each as a title and a function of the point."""
        columns = self.documents.columns if self.documents else self.points.columns
        return [(column_title(name), cells.__getitem__) for name, cells in columns.items()]

    @property
    def topics(self) -> AddedColumn | None:
        """The corpus's column of topics, which gives a map of documents its regions."""
        name = self.documents and topic_column(self.documents.corpus)
        return self.documents.corpus.added[name] if self.documents and name else None

    def groups_by(self, division: str) -> Groups | None:
        """Return the points' groups by a column, or by its months or years, if they have it."""
        documents = self.documents
        if documents and division in divisions(offers(documents.corpus)):
            found = groups_by(documents.corpus, division)
            return found._replace(indices=found.indices[documents.numbers])
        cells = [cell.strip() for cell in self.points.columns.get(division, ())]
        return type_column(division, cells).groups(cells) if cells else None

    @property
    def texts(self) -> list[tuple[str, Callable[[int], str]]]:
        """The columns that only an export has room for, in the same form as `columns`."""
        return list(self.documents.exported_texts().items()) if self.documents else []


def word_subject(inputs: Inputs) -> Subject:
    """Return the words of the given vectors as the points of a map."""
    model = inputs.embedding
    entry = inputs.entries.get(EMBEDDING)
    return Subject(
        model,
        inputs.names[EMBEDDING],
        entry,
        model.vector,
        _region_names(inputs, entry),
        model.notes,
        inputs.answer,
        inputs.group,
        is_in_training=is_in_training(inputs),
    )


def document_subject(inputs: Inputs, placed: PlacedDocuments) -> Subject:
    """Return documents or occurrences as the points of a map, named after what placed them."""
    request = placed.request
    ids = {content: entry.id for content, entry in inputs.entries.items()}
    if request.scope is Scope.DOCUMENTS:
        variant = method = "TF-IDF"
    elif request.scope is Scope.DOCUMENT_VECTORS:
        variant = f"{ids.get(EMBEDDING)} {inputs.embedding.vector}"
        method = inputs.names[EMBEDDING]
    elif request.scope is Scope.DOCUMENT_MEANINGS:
        variant = f"{ids.get(NETWORK)} {encoder_of(inputs.network).fingerprint}"
        method = inputs.names[NETWORK]
    else:
        variant = f"{ids.get(NETWORK)} {request.word} {request.layer}"
        method = f"{inputs.names[NETWORK]} · " + _("Layer {number}").format(number=request.layer)
    entry = inputs.entries.get(CORPUS)
    with_columns = partial(replace, placed.documents, corpus=inputs.corpus)
    return Subject(
        placed.documents.points,
        _("{corpus}, by {method}").format(corpus=inputs.names[CORPUS], method=method),
        entry,
        variant,
        _region_names(inputs, entry),
        placed.cautions,
        documents=inputs.memos[CORPUS].value("mapped", placed.documents, with_columns),
    )


def _region_names(inputs: Inputs, entry: Entry | None) -> Mapping[str, str]:
    return inputs.project.notes(REGION_NAMES).get(entry.id, {}) if inputs.project and entry else {}
