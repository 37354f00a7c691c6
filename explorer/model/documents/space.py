"""A vector for each document, from its words or from a pretrained encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.documents.exclusion import Exclusion
from explorer.model.documents.graph import Graph, find_graph, smooth
from explorer.model.documents.lsa import LatentAxes, latent_vectors
from explorer.model.documents.sphere import unit
from explorer.model.documents.terms import Terms, count_terms
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.pretrained.passages import text_vectors
from explorer.model.networks.pretrained.vectors import require_some
from explorer.model.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class DocumentSpace:
    """The vectors and the terms of a corpus's documents, a row for each that has a vector."""

    corpus: Corpus
    network: Network | None
    exclusion: Exclusion
    numbers: np.ndarray  # (rows,) the documents' indices in the corpus, rising
    vectors: np.ndarray  # (rows, dim) float32 at unit length: the encoder's, or else by LSA
    tfidf: Terms  # of all the corpus's documents
    latent: LatentAxes | None = None  # without an encoder
    origin: np.ndarray | float = 0.0  # what was subtracted from the encoder's vectors
    _graphs: list[Graph] = field(default_factory=list, repr=False)  # one, once it is found

    @cached_property
    def terms(self) -> Any:
        """The TF-IDF weights, as a sparse (rows, terms) array with rows of unit length."""
        weights = self.tfidf.weights
        return weights if len(self.numbers) == weights.shape[0] else weights[self.numbers]

    @property
    def term_names(self) -> list[str]:
        """The words, and then the Chinese characters, some of which are words too."""
        return self.tfidf.names

    def graph(self) -> Work[Graph]:
        """Return the graph of nearest neighbours, which is found once and kept."""
        if not self._graphs:
            features = self.tfidf.features[self.numbers]
            self._graphs.append((yield from find_graph(self.vectors, features)))
        return self._graphs[0]

    def smoothed(self, times: int) -> Work[np.ndarray]:
        """Return the (rows, dim) centred vectors, averaged with their neighbours `times` over."""
        graph = yield from self.graph()
        points = yield from uninterruptible(
            lambda: smooth(graph.points, graph.neighbours, times), _("Placing the documents")
        )
        return points[graph.of_rows]

    @property
    def methods(self) -> str:
        """How the vectors were made, for a methods section."""
        if self.network is not None:
            made = _("Each document was read whole, by passages, by the pretrained model {model}.")
        elif self.tfidf.words < len(self.term_names):
            made = _(
                "Each document's words and Chinese characters were weighted by TF-IDF, and reduced "
                "to {dim} dimensions by latent semantic analysis."
            )
        else:
            made = _(
                "Each document's words and their stems were weighted by TF-IDF, and reduced to "
                "{dim} dimensions by latent semantic analysis."
            )
        if self.exclusion.words:
            left_out = _("Handles, web addresses and these words were left out: {words}.")
        else:
            left_out = _("Handles and web addresses were left out.")
        folder = self.network and self.network.folder
        return f"{made} {left_out}".format(
            model=name_of(folder) if folder else "",
            dim=self.vectors.shape[1],
            words=", ".join(self.exclusion.words),
        )


def encode_documents(
    network: Network, corpus: Corpus, exclude: Sequence[str] = (), device: str = "auto"
) -> Work[np.ndarray]:
    """Return a pretrained model's vector for each document, as (documents, dim).

    The model reads the whole text, but for handles, web addresses and the words in `exclude`. A
    document gets zeros if the model knows nothing of what is left.
    """
    exclusion = Exclusion(exclude, corpus.settings)

    def text_of(document: int) -> str:
        return exclusion.applied(corpus.document_text(document))

    return (yield from text_vectors(network, text_of, corpus.documents, device))


def document_space(
    corpus: Corpus,
    exclude: Sequence[str] = (),
    network: Network | None = None,
    encoded: np.ndarray | None = None,
    device: str = "auto",
) -> Work[DocumentSpace]:
    """Return the documents' vectors: a pretrained `network`'s, or else those of LSA on TF-IDF.

    `encoded` is what `encode_documents` gave for the same arguments, and spares that work.
    """
    exclusion = Exclusion(exclude, corpus.settings)
    tfidf = yield from count_terms(corpus, exclusion)
    if not tfidf.names:
        message = _(
            "No word of {name} is left without its handles, web addresses, stop words and "
            "excluded words. Exclude fewer, or choose another text."
        )
        raise WordscopeError(message.format(name=corpus.name))
    if encoded is None and network is not None:
        encoded = yield from encode_documents(network, corpus, exclusion.words, device)
    if encoded is None:
        numbers = np.flatnonzero(np.diff(tfidf.weights.indptr))
        vectors, latent = yield from latent_vectors(tfidf.features[numbers])
        return DocumentSpace(corpus, None, exclusion, numbers, vectors, tfidf, latent)
    if len(encoded) != corpus.documents:
        message = _("There are {vectors:,} vectors for the {documents:,} documents of {name}.")
        raise WordscopeError(
            message.format(vectors=len(encoded), documents=corpus.documents, name=corpus.name)
        )
    numbers = np.flatnonzero(encoded.any(axis=1))
    require_some(len(numbers), corpus)
    vectors = encoded[numbers].astype(np.float32, copy=False)
    # The vectors of a model that is no sentence encoder all point much the same way.
    is_centred = network is not None and encoder_of(network).is_assumed
    origin = vectors.mean(axis=0) if is_centred and (vectors != vectors[0]).any() else 0.0
    vectors -= origin
    return DocumentSpace(corpus, network, exclusion, numbers, unit(vectors), tfidf, None, origin)
