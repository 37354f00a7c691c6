"""tfidf(t, d) = TF(t, d) · log(N / DF(t)), or scikit-learn's smoothed and normalised form."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.ranking import top_rows
from explorer.model.counts.cooccurrence import quotient
from explorer.model.text.corpus import Corpus

FORMS = {"plain": N_("TF · log(N / DF)"), "scikit-learn": N_("scikit-learn (smoothed, L2)")}


class Ranked(NamedTuple):
    indices: np.ndarray  # of words or of documents, best first
    values: np.ndarray


class Weight(NamedTuple):
    """One TF-IDF weight, with every quantity that goes into it."""

    tf: int
    documents: int
    df: int
    idf: float
    length: float | None  # what it is divided by, in the normalised form
    value: float


@dataclass(frozen=True, eq=False)
class TfIdf:
    corpus: Corpus
    form: str
    by_document: Any  # TF as a sparse (documents, words) array, stored by rows
    by_word: Any  # the same, by columns
    idf: np.ndarray  # (words,)
    lengths: np.ndarray  # (documents,) of the TF · idf vectors

    def terms(self, document: int, top: int | None = None) -> list[tuple[str, float]]:
        """Return the document's words with their TF-IDF weights, the highest first."""
        rows, weights = self.top_terms(document, top)
        words = self.corpus.lexicon.words
        return [(words[row], weight) for row, weight in zip(rows, weights.tolist(), strict=True)]

    def top_terms(self, document: int, top: int | None) -> Ranked:
        if not 0 <= document < self.corpus.documents:
            raise WordscopeError(
                _(
                    "{name} has no document {index}. Its documents are numbered 0 to {last:,}."
                ).format(name=self.corpus.name, index=document, last=self.corpus.documents - 1)
            )
        rows, tf = _line(self.by_document, document)
        return _best(rows, self._weights(tf, rows, document), top or len(rows))

    def top_documents(self, row: int, top: int) -> Ranked:
        documents, tf = _line(self.by_word, row)
        return _best(documents, self._weights(tf, row, documents), top)

    def similar_documents(self, document: int, top: int) -> Ranked:
        cosines = self._cosines(*_line(self.by_document, document))
        cosines[document] = 0
        return _best(np.flatnonzero(cosines), cosines[cosines != 0], top)

    def search(self, text: str, top: int) -> Ranked:
        """Return the `top` documents by cosine with `text`, which is weighted like a document."""
        rows = self.corpus.lexicon.rows_in(text) or [self.corpus.lexicon.row(text)]
        cosines = self._cosines(*np.unique(rows, return_counts=True))
        return _best(np.flatnonzero(cosines), cosines[cosines != 0], top)

    def weight(self, row: int, document: int) -> Weight:
        documents, counts = _line(self.by_word, row)
        tf = counts[documents == document].sum()
        length = None if self.form == "plain" else float(self.lengths[document])
        value = float(self._weights(tf, row, document))
        return Weight(
            int(tf), self.corpus.documents, len(documents), float(self.idf[row]), length, value
        )

    def word_vector(self, row: int) -> np.ndarray:
        """Return the word's TF-IDF weight in every document."""
        documents, tf = _line(self.by_word, row)
        return np.bincount(documents, self._weights(tf, row, documents), self.corpus.documents)

    def _weights(self, tf: np.ndarray, rows: Any, documents: Any) -> np.ndarray:
        weights = tf * self.idf[rows]
        return weights if self.form == "plain" else quotient(weights, self.lengths[documents])

    def _cosines(self, rows: np.ndarray, tf: np.ndarray) -> np.ndarray:
        query = np.zeros(len(self.idf))
        query[rows] = tf * self.idf[rows]
        return quotient(self.by_document @ (query * self.idf), self.lengths * np.linalg.norm(query))


def count_tfidf(corpus: Corpus, form: str = "plain") -> Work[TfIdf]:
    """Return the TF-IDF weights of the corpus, in the "plain" or the "scikit-learn" form."""
    if form not in FORMS:
        raise WordscopeError(
            _("TF-IDF has the forms {forms}, not {form}.").format(forms=", ".join(FORMS), form=form)
        )
    corpus.vocabulary.require_words(corpus.name)
    return uninterruptible(lambda: _count(corpus, form), _("Counting words in documents"))


def _count(corpus: Corpus, form: str) -> TfIdf:
    from scipy.sparse import csc_array, csr_array

    # Tokens that are no words are gathered in one more column, which is then cut off.
    size = corpus.vocabulary.size
    rows = corpus.vocabulary_rows()
    columns = np.where(rows < 0, size, rows)[corpus.token_ids]
    shape = (corpus.documents, size + 1)
    starts = corpus.document_tokens.astype(np.int32)
    by_word = csr_array((np.ones(len(columns), np.int32), columns, starts), shape).tocsc()
    by_word.sum_duplicates()
    end = by_word.indptr[size]  # scipy's own slicing would hold the GIL
    kept = (by_word.data[:end].astype(np.float64), by_word.indices[:end], by_word.indptr[:-1])
    by_word = csc_array(kept, (corpus.documents, size))
    n = corpus.documents
    df = np.diff(by_word.indptr)
    idf = np.log(n / df) if form == "plain" else np.log((1 + n) / (1 + df)) + 1
    return TfIdf(corpus, form, by_word.tocsr(), by_word, idf, np.sqrt(by_word.power(2) @ idf**2))


def _line(matrix: Any, index: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices and values in one row of a CSR matrix, or one column of a CSC matrix."""
    entries = slice(*matrix.indptr[index : index + 2])
    return matrix.indices[entries], matrix.data[entries]


def _best(indices: np.ndarray, values: np.ndarray, top: int) -> Ranked:
    order = top_rows(values, top)
    return Ranked(indices[order], values[order])
