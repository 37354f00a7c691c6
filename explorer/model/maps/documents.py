"""A corpus's documents as points: by TF-IDF, by their words' vectors, or by their own."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.base.ranking import top_rows
from explorer.model.counts.tfidf import count_tfidf
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.queries import Answer, Term, ask
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.search.browsing import whole_texts
from explorer.model.text.tokenizing.content_words import has_content

MOST_DOCUMENTS = 300_000
_FEWEST_DOCUMENTS = 3
_DIM = 100  # to which TF-IDF is reduced, for the layout
_MOST_FITTED = 20_000
_AT_A_TIME = 2000
_CONTEXT_BYTES = 300  # on each side of an occurrence


@dataclass(frozen=True, eq=False)
class Documents:
    """Documents as points for a map.

    `points` has a title where a model has a word, so that maps can treat the two alike.
    """

    corpus: Corpus
    numbers: np.ndarray  # (points,) in the corpus, less the documents that have no vector
    points: Embedding
    weights: Any  # sparse (points, words): TF-IDF, at unit length
    usual: np.ndarray  # (words,) the mean of those
    is_by_tfidf: bool
    spans: np.ndarray | None = None  # (points, 2) in bytes, if the points are a word's occurrences

    @cached_property
    def columns(self) -> Mapping[str, Sequence[str]]:
        """Each point's cells. The corpus may have had columns added since they were placed."""
        numbers = self.corpus.document_numbers[self.numbers]
        added = {name: column.cells(numbers) for name, column in self.corpus.added.items()}
        return {**self.points.columns, **added}

    def name(self, point: int) -> str:
        """Return where its document comes from. Its title may be just the first words."""
        return self.corpus.document_name(int(self.numbers[point]))

    def exported_texts(self) -> dict[str, Callable[[int], str]]:
        """Return the columns of text that an export adds, each as a function of the point."""
        if self.spans is not None:
            return {_("Document"): self.name, _("In context"): self._context}
        texts = whole_texts(self.corpus).items()
        return {title: partial(self._of_its_document, text) for title, text in texts}

    def _of_its_document(self, text: Callable[[int], str], point: int) -> str:
        return text(int(self.numbers[point]))

    def _context(self, point: int) -> str:
        assert self.spans is not None
        corpus = self.corpus
        low, high = corpus.document_bytes[self.numbers[point] :][:2].tolist()
        start, end = self.spans[point].tolist()
        first, last = max(low, start - _CONTEXT_BYTES), min(high, end + _CONTEXT_BYTES)
        left, match, right = map(corpus.text_between, (first, start, end), (start, end, last))
        text = " ".join(f"{left}[{match}]{right}".split())
        return ("…" if first > low else "") + text + ("…" if last < high else "")

    def nearest(self, title: str, top: int) -> Answer:
        """Return the documents nearest to this one. TF-IDF is compared in its full space."""
        vectors = self.points.vectors
        answer = ask(vectors, [Term(+1, title)], top)
        if not self.is_by_tfidf:
            return answer
        own = vectors.lexicon.rows[title]
        cosines = self.weights @ self.weights[[own]].toarray()[0]
        best = [at for at in top_rows(cosines, top + 1).tolist() if at != own and cosines[at] > 0]
        ranking = [(vectors.words[at], float(cosines[at])) for at in best[:top]]
        return replace(answer, scores=cosines, ranking=ranking)

    def having(self, text: str) -> list[str]:
        """Return the titles of the documents that contain every word of `text`.

        If there are none, it returns the titles that contain `text` themselves.
        """
        titles = self.points.lexicon.words
        lexicon = self.corpus.lexicon
        whole = lexicon.find(text)
        rows = [whole] if whole is not None else list(map(lexicon.find, text.split()))
        if rows and None not in rows:
            held = (self.weights[:, rows] > 0).sum(axis=1)
            if found := [titles[at] for at in np.flatnonzero(held == len(rows)).tolist()]:
                return found
        return [title for title in titles if text.casefold() in title.casefold()]

    def describe(self, rows: np.ndarray) -> list[str]:
        """Return the words whose mean weight in these documents most exceeds the overall mean."""
        words = self.corpus.lexicon.words
        best = top_rows(self.weights[rows].mean(axis=0) - self.usual, 30).tolist()
        return [words[at] for at in best if has_content(words[at])] or [words[best[0]]]


def require_few_enough(corpus: Corpus) -> None:
    if corpus.documents > MOST_DOCUMENTS:
        message = _(
            "A map holds up to {most:,} documents, and {name} has {count:,}. "
            "In Text → Preview, make a document a chapter or a file, or keep only some."
        )
        raise WordscopeError(
            message.format(most=MOST_DOCUMENTS, name=corpus.name, count=corpus.documents)
        )


def find_documents(
    corpus: Corpus, vectors: Vectors | None = None, given: np.ndarray | None = None
) -> Work[Documents]:
    """Return the documents as points, by default by TF-IDF reduced with LSA.

    With `vectors`, a document is the sum of its words' unit vectors, weighted by TF-IDF. With
    `given`, it is its row of that matrix.
    """
    require_few_enough(corpus)
    stage = _("Placing the documents")
    tfidf = yield from count_tfidf(corpus)
    weights = (tfidf.by_document * tfidf.idf).tocsr().astype(np.float32)
    weights.data /= np.repeat(tfidf.lengths.clip(1e-30), np.diff(weights.indptr))
    is_by_tfidf = vectors is None and given is None
    if vectors is not None:
        basis = yield from _in_order_of(corpus.lexicon, vectors)
    elif is_by_tfidf:
        basis = yield from uninterruptible(partial(_latent_axes, weights), stage)
    matrix = (
        (yield from uninterruptible(lambda: weights @ basis, stage)) if given is None else given
    )
    numbers = np.flatnonzero(matrix.any(axis=1))
    if len(numbers) < _FEWEST_DOCUMENTS:
        raise _too_few(corpus, vectors)
    matrix = matrix[numbers]
    if vectors is not None:  # all documents point much the same way, which tells nothing
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        matrix -= matrix.mean(axis=0)
    titles = yield from _titles(corpus, numbers)
    points = Embedding(
        "documents", Lexicon(titles), {"centre": matrix}, columns=columns_of(corpus, numbers)
    )
    weights = weights[numbers]
    return Documents(corpus, numbers, points, weights, weights.mean(axis=0), is_by_tfidf)


def columns_of(corpus: Corpus, numbers: np.ndarray) -> dict[str, list[str]]:
    return {
        name: np.array(corpus.column(name), object)[numbers].tolist()
        for name in corpus.shown_columns
    }


def _latent_axes(weights: Any) -> np.ndarray:
    """Return the (words, dim) axes of LSA, fitted to documents spread through the corpus."""
    from sklearn.utils.extmath import randomized_svd

    fitted = weights[:: -(-weights.shape[0] // _MOST_FITTED)]
    return randomized_svd(fitted, min(_DIM, *fitted.shape), n_iter=4, random_state=0)[2].T


def _in_order_of(lexicon: Lexicon, vectors: Vectors) -> Work[np.ndarray]:
    """Return the unit vector of each word in `lexicon`, or zeros if `vectors` lacks it."""
    basis = np.zeros((len(lexicon.words), vectors.dim), np.float32)
    for at, word in enumerate(lexicon.words):
        if at % _AT_A_TIME == 0:
            yield Progress(_("Placing the documents"), at / len(basis))
        if (row := vectors.lexicon.find(word)) is not None:
            basis[at] = vectors.unit([row])
    return basis


def _titles(corpus: Corpus, numbers: np.ndarray) -> Work[list[str]]:
    titles = []
    for at, number in enumerate(numbers.tolist()):
        if at % _AT_A_TIME == 0:
            yield Progress(_("Reading"), at / len(numbers))
        titles.append(corpus.document_title(number))
    uses = Counter(titles)
    numbered = zip(numbers.tolist(), titles, strict=True)
    return [
        title if uses[title] == 1 else f"{title} ({corpus.document_numbers[number]})"
        for number, title in numbered
    ]


def _too_few(corpus: Corpus, vectors: Vectors | None) -> WordscopeError:
    if vectors is not None and corpus.documents >= _FEWEST_DOCUMENTS:
        message = _("The vectors in view know hardly a word of {name}. Choose others, or TF-IDF.")
    else:
        message = _(
            "A map needs at least three documents that differ in their words. "
            "In Text → Preview, make a document of {name} a chapter, a paragraph or a line."
        )
    return WordscopeError(message.format(name=corpus.name))
