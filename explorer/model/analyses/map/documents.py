"""Documents, or the occurrences of one word, as the points of a map."""

from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.kept_vectors import kept_vectors
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.documents import Documents, find_documents, require_few_enough
from explorer.model.maps.occurrences import Uses, as_points, find_uses
from explorer.model.maps.projection import Scope
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.networks.pretrained.vectors import document_vectors, vectors_in_context
from explorer.model.project.entries import NETWORK
from explorer.model.text.corpus import Corpus


class DocumentRequest(NamedTuple):
    """All that decides which documents or occurrences there are, and what their vectors are."""

    scope: Scope
    corpus: Corpus
    model: Vectors | Network | None = None
    word: str = ""
    layer: int = 0  # counted from 1
    senses: int = 0  # or 0, to find their number

    def reads_as(self, other: "DocumentRequest | None") -> bool:
        """Return whether the two differ at most in the layer and the number of senses."""
        return other is not None and self._replace(layer=other.layer, senses=other.senses) == other


class UsesRead(NamedTuple):
    """The occurrences of a word, and what a network made of each."""

    uses: Uses
    vectors: np.ndarray  # (layers, occurrences, units)
    notes: list[str]  # why the model left its GPU, if it did


class PlacedDocuments(NamedTuple):
    """The points that a request gave, with any cautions about them."""

    request: DocumentRequest
    documents: Documents
    cautions: list[str]
    read: UsesRead | None = None


def place_documents(
    request: DocumentRequest, inputs: Inputs, before: PlacedDocuments | None = None
) -> Work[PlacedDocuments]:
    """Return the points. Occurrences that were read for `before` are not read again."""
    corpus = request.corpus
    model = request.model
    if not isinstance(model, Network):
        return PlacedDocuments(request, (yield from find_documents(corpus, model)), [])
    entry = inputs.entries.get(NETWORK)
    if request.scope is Scope.DOCUMENT_MEANINGS:
        require_few_enough(corpus)
        key = ("whole documents", encoder_of(model).fingerprint)
        encoding = partial(document_vectors, model, corpus)
        matrix, notes = yield from kept_vectors(inputs, entry, key, encoding)
        documents = yield from find_documents(corpus, given=matrix)
        return PlacedDocuments(request, documents, [*model.record.notes, *notes])
    read = before.read if before and request.reads_as(before.request) else None
    if read is None:
        uses = yield from find_uses(corpus, request.word)
        sentences = [(line.left, line.match, line.right) for line in uses.lines]
        reading = partial(vectors_in_context, model, sentences)
        read = UsesRead(uses, *(yield from kept_vectors(inputs, entry, (request.word,), reading)))
    sorting = partial(as_points, read.uses, read.vectors[request.layer - 1], request.senses)
    documents = yield from uninterruptible(sorting, _("Finding the senses"))
    return PlacedDocuments(request, documents, read.notes, read)
