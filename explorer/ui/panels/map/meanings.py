"""Points that a published model places: a corpus's documents, or the occurrences of a word."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.maps.documents import Documents, find_documents, require_few_enough
from explorer.model.maps.occurrences import Uses, as_points, find_uses
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.networks.pretrained.vectors import document_vectors, vectors_in_context
from explorer.model.project.entries import Entry
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.project.project import Project
from explorer.model.text.corpus import Corpus
from explorer.model.training.placement import telling_of_a_fallback


class UsesRead(NamedTuple):
    uses: Uses
    vectors: np.ndarray  # (layers, occurrences, units)
    notes: list[str]  # why the model left its GPU, if it did


class EncodedCorpus(NamedTuple):
    """A model reads for minutes, so the project keeps what it made of a text."""

    project: Project
    corpus: Corpus
    entry: Entry  # of the corpus
    network: Network
    its_entry: Entry

    def documents(self) -> Work[Documents]:
        require_few_enough(self.corpus)
        key = (self.its_entry.id, "", encoder_of(self.network).fingerprint)
        matrix, notes = yield from self._kept(
            key, lambda: document_vectors(self.network, self.corpus)
        )
        documents = yield from find_documents(self.corpus, given=matrix)
        return replace(documents, points=replace(documents.points, notes=notes))

    def uses(self, word: str) -> Work[UsesRead]:
        found = yield from find_uses(self.corpus, word)
        sentences = [(each.left, each.match, each.right) for each in found.lines]
        key = (self.its_entry.id, word)
        vectors, notes = yield from self._kept(
            key, lambda: vectors_in_context(self.network, sentences)
        )
        return UsesRead(found, vectors, notes)

    def _kept(
        self, key: tuple[str, ...], work: Callable[[], Work[np.ndarray]]
    ) -> Work[tuple[np.ndarray, list[str]]]:
        notes: list[str] = []

        def make() -> Work[TensorFile]:
            vectors = yield from telling_of_a_fallback(work(), notes.append)
            return TensorFile({"content": "projection"}, {"vectors": vectors})

        file = yield from self.project.cached(self.entry, key, make)
        return file.arrays["vectors"], notes


def senses_of(uses: Uses, vectors: np.ndarray, senses: int) -> Work[Documents]:
    return uninterruptible(lambda: as_points(uses, vectors, senses), _("Finding the senses"))
