"""Points that a published model places: a corpus's documents, or the occurrences of a word."""

from collections.abc import Callable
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


class Reading(NamedTuple):
    """A model reads for minutes, so the project keeps what it made of a text."""

    project: Project
    corpus: Corpus
    entry: Entry  # of the corpus
    network: Network
    its_entry: Entry

    def documents(self) -> Work[Documents]:
        require_few_enough(self.corpus)
        key = (self.its_entry.id, "", encoder_of(self.network).fingerprint)
        matrix = yield from self._kept(key, lambda: document_vectors(self.network, self.corpus))
        return (yield from find_documents(self.corpus, given=matrix))

    def uses(self, word: str) -> Work[tuple[Uses, np.ndarray]]:
        found = yield from find_uses(self.corpus, word)
        sentences = [(each.left, each.match, each.right) for each in found.lines]
        key = (self.its_entry.id, word)
        vectors = yield from self._kept(key, lambda: vectors_in_context(self.network, sentences))
        return found, vectors

    def _kept(self, key: tuple[str, ...], work: Callable[[], Work[np.ndarray]]) -> Work[np.ndarray]:
        def make() -> Work[TensorFile]:
            return TensorFile({"content": "projection"}, {"vectors": (yield from work())})

        file = yield from self.project.cached(self.entry, key, make)
        return file.arrays["vectors"]


def senses_of(uses: Uses, vectors: np.ndarray, senses: int) -> Work[Documents]:
    return uninterruptible(lambda: as_points(uses, vectors, senses), _("Finding the senses"))
