"""What the points are: a model's words, a corpus's documents, or one word's occurrences."""

from collections.abc import Callable
from typing import NamedTuple

from explorer.model.base.language import N_
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.queries import Answer
from explorer.model.maps.documents import Documents
from explorer.model.maps.regions import Describe
from explorer.model.project.entries import EMBEDDING, Entry
from explorer.model.text.columns import column_title, divisions, groups_by, offers
from explorer.model.text.values.typed_column import Groups, type_column
from explorer.ui.state.workspace import Workspace


class Subject(NamedTuple):
    points: Embedding
    name: str
    entry: Entry | None  # that keeps its layouts, and the names of its regions
    variant: str  # which tells it from others of that entry
    answer: Answer | None
    group: list[str]
    documents: Documents | None = None

    @property
    def noun(self) -> str:
        if self.documents is None:
            return N_("Word")
        return N_("Document") if self.documents.spans is None else N_("Occurrence")

    @property
    def describe(self) -> Describe | None:
        return self.documents.describe if self.documents else None

    @property
    def exported_name(self) -> Callable[[int], str]:
        """Of a point. A document's title on the map may be just its first words."""
        documents = self.documents
        if documents and documents.spans is None:
            return documents.name
        return self.points.lexicon.words.__getitem__

    @property
    def columns(self) -> list[tuple[str, Callable[[int], str]]]:
        """Those of the table or the metadata, each as a title and a function of the point."""
        return [(column_title(n), cells.__getitem__) for n, cells in self.points.columns.items()]

    def groups_by(self, division: str) -> Groups | None:
        """Return the points' groups by a column, or by its months or years, if they have it."""
        documents = self.documents
        if documents and division in divisions(offers(documents.corpus)):
            found = groups_by(documents.corpus, division)
            return found._replace(indices=found.indices[documents.numbers])
        cells = [each.strip() for each in self.points.columns.get(division, ())]
        return type_column(division, cells).groups(cells) if cells else None

    @property
    def texts(self) -> list[tuple[str, Callable[[int], str]]]:
        """Likewise, the columns that only an export has room for."""
        return list(self.documents.exported_texts().items()) if self.documents else []


def words_in_view(workspace: Workspace) -> Subject | None:
    """None also while the selection has yet to catch up with the model."""
    model = workspace.model_in_view
    selection = workspace.selection
    if model is None or selection.vectors is not model.vectors:
        return None
    entry = None if workspace.trainings.watched else workspace.entry(EMBEDDING)
    name = workspace.name_of(EMBEDDING)
    return Subject(model, name, entry, model.vector, selection.answer, selection.group)
