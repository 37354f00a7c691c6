"""Finding the documents that are nearest in meaning to a sentence, or to another document."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.base.ranking import top_rows
from explorer.model.documents.space import DocumentSpace
from explorer.model.documents.sphere import unit
from explorer.model.networks.pretrained.passages import text_vectors

_FEEDBACK = 6  # documents
_LEAST_SCORE = 1e-4  # below it, a cosine by words is rounding


class Matches(NamedTuple):
    documents: np.ndarray  # their indices in the corpus, the nearest first
    scores: np.ndarray  # cosines


def similar_to_text(
    space: DocumentSpace, text: str, top: int = 10, device: str = "auto"
) -> Work[Matches]:
    """Return the `top` documents nearest to a text, which is read as the documents were."""
    if not text.strip():
        raise WordscopeError(_("Type a sentence to search for."))
    kept = space.exclusion.applied(text)
    if not kept.strip():
        message = _("All of “{text}” is left out, as a handle, a web address or an excluded word.")
        raise WordscopeError(message.format(text=text.strip()))
    if space.network is not None:
        vectors = yield from text_vectors(space.network, lambda _at: kept, 1, device)
        if not vectors.any():
            message = _("The model does not know “{word}”. Choose a model of its language.")
            raise WordscopeError(message.format(word=text.strip()))
        return _best(space, space.vectors @ unit(vectors - space.origin)[0], top)
    weights = space.tfidf.features_of(kept)
    if space.latent is None or not weights.any():
        message = _(
            "No word of “{text}” is in the documents. Try other words, or a pretrained encoder, "
            "which searches by meaning."
        )
        raise WordscopeError(message.format(text=text.strip()))
    # A rare word has a short vector in LSA, though it says most. So each counts at unit length.
    fitted = weights[space.latent.columns]
    held = np.flatnonzero(fitted)
    vector = unit(fitted[None, held] @ unit(space.latent.axes[held]))[0]
    return _best(space, _by_words(space, weights, vector), top)


def similar_to_document(space: DocumentSpace, document: int, top: int = 10) -> Matches:
    """Return the `top` other documents nearest to the one with this index."""
    corpus = space.corpus
    if not 0 <= document < corpus.documents:
        message = _("{name} has no document {index}. Its documents are numbered 0 to {last:,}.")
        raise WordscopeError(
            message.format(name=corpus.name, index=document, last=corpus.documents - 1)
        )
    if document not in space.numbers:
        message = _("Document {number} has no word that can be compared. Choose another.")
        raise WordscopeError(message.format(number=corpus.document_label(document)))
    row = int(np.searchsorted(space.numbers, document))
    if space.latent is None:
        scores = space.vectors @ space.vectors[row]
    else:
        scores = _by_words(space, space.tfidf.features[[document]].toarray()[0], space.vectors[row])
    scores[row] = -np.inf
    return _best(space, scores, top)


def _by_words(space: DocumentSpace, weights: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Return the mean of each document's cosines with TF-IDF `weights` and with an LSA `vector`.

    TF-IDF finds a rare word, which LSA loses, and LSA finds the words that go with it. The vector
    is first moved towards the best matches (Rocchio 1971), the more so the poorer they are.
    """
    overlap = (space.tfidf.features @ weights)[space.numbers]
    scores = (overlap + space.vectors @ vector) / 2
    best = top_rows(scores, _FEEDBACK)
    towards = unit(scores[None, best].clip(0) @ space.vectors[best])
    vector = unit(vector + 2 * (1 - scores[best[0]]) * towards)[0]
    scores = (overlap + space.vectors @ vector) / 2
    return np.where(scores > _LEAST_SCORE, scores, -np.inf)


def _best(space: DocumentSpace, scores: np.ndarray, top: int) -> Matches:
    rows = top_rows(scores, min(top, int(np.isfinite(scores).sum())))
    return Matches(space.numbers[rows], scores[rows].astype(float).clip(-1, 1))
