"""The words that set two slices of a corpus apart: ranked by G², and tested by document."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.counts.contrast import log_likelihood
from explorer.model.counts.passages import N_PASSAGES, cut_into_passages
from explorer.model.counts.significance import DocumentSample, benjamini_hochberg, p_values
from explorer.model.counts.slices import PER, Size, document_lengths
from explorer.model.counts.tfidf import TfIdf, count_tfidf
from explorer.model.text.columns import documents_meeting
from explorer.model.text.corpus import Corpus

_FEWEST_DOCUMENTS = 5  # in a slice
_FEWEST_EFFECTIVE_DOCUMENTS = 3
_LONG_DOCUMENT = 10_000  # words; a few shorter documents stay untested
_SHORTEST_PASSAGE = 1000  # tokens; a subject runs on through many shorter ones


@dataclass(frozen=True, eq=False)
class Keyness:
    """The keyness of every word in either slice, sorted by descending size of G²."""

    slices: tuple[Size, Size]
    words: list[str]
    counts: np.ndarray  # (2, words) in A, and in B
    g2: np.ndarray  # (words,) negative for a word that is commoner in B
    p: np.ndarray | None  # (words,) before any correction; None if there can be no test
    beyond_chance: np.ndarray  # (words,) bool
    caution: str  # why there is no test, or empty
    passages: int  # how many stood in for a slice's few long documents, or 0

    @property
    def rates(self) -> np.ndarray:
        """The (2, words) frequencies per `PER` tokens, in A and in B."""
        return PER * self.counts / [[size.tokens] for size in self.slices]

    @property
    def log_ratios(self) -> np.ndarray:
        """Return log₂ of A's rate over B's, with a half for a count of 0 (Hardie 2014)."""
        a, b = np.maximum(self.counts, 0.5) / [[size.tokens] for size in self.slices]
        return np.log2(a / b)

    @property
    def summary(self) -> str:
        if self.p is None:
            return ""
        text = _(
            "{beyond:,} of {words:,} words differ beyond chance (✓), by a test that compares "
            "documents, with the false discovery rate held at 5%."
        )
        if self.passages:
            text = _(
                "{beyond:,} of {words:,} words differ beyond chance (✓), with the false discovery "
                "rate held at 5%. The documents are few, so the test compares {count:,} passages "
                "cut from them. It speaks of these texts, and not of others like them."
            )
        beyond = self.beyond_chance.sum()
        return text.format(beyond=beyond, words=len(self.words), count=self.passages)


def compare_slices(counts: TfIdf, a: str, b: str) -> Keyness:
    """Return the keyness of the words under two conditions. An empty one means the rest."""
    corpus = counts.corpus
    conditions = (a.strip(), b.strip())
    masks = [documents_meeting(corpus, condition) for condition in conditions]
    for at, condition in enumerate(conditions):
        if not condition:
            masks[at] = ~masks[1 - at]
    lengths = document_lengths(corpus)
    members = [np.flatnonzero(mask & (lengths > 0)) for mask in masks]
    if not all(map(len, members)):
        raise WordscopeError(_("One of the slices holds no words. Choose a wider range."))
    samples = [
        DocumentSample(counts.by_document[documents], lengths[documents].astype(float))
        for documents in members
    ]
    first, second = (
        Size(condition or _("The rest"), int(mask.sum()), int(lengths[mask].sum()))
        for condition, mask in zip(conditions, masks, strict=True)
    )
    totals = np.array([sample.counts.sum(axis=0) for sample in samples])
    # The words below the minimum count are pooled as one more word, so that the totals are right.
    rare = [first.tokens, second.tokens] - totals.sum(axis=1)
    g2 = log_likelihood(*np.column_stack([totals, rare]))[:-1]
    rows = np.flatnonzero(totals.any(axis=0))
    rows = rows[np.argsort(-np.abs(g2[rows]), kind="stable")]
    passages = 0
    for at, sample in enumerate(samples):
        if _is_few_and_long(sample):
            samples[at] = _passages_of(corpus, members[at])
            passages += len(samples[at].lengths)
    caution = _why_untestable((first, second), samples, int((masks[0] & masks[1]).sum()))
    p = None if caution else p_values(g2, *samples)[rows]
    is_beyond = np.zeros(len(rows), bool) if p is None else benjamini_hochberg(p)
    words = [corpus.lexicon.words[row] for row in rows.tolist()]
    found = totals[:, rows].astype(int)
    return Keyness((first, second), words, found, g2[rows], p, is_beyond, caution, passages)


def _is_few_and_long(sample: DocumentSample) -> bool:
    effective = sample.effective_documents
    is_few = len(sample.lengths) < _FEWEST_DOCUMENTS or effective < _FEWEST_EFFECTIVE_DOCUMENTS
    return is_few and sample.lengths.sum() / effective >= _LONG_DOCUMENT


def _passages_of(corpus: Corpus, documents: np.ndarray) -> DocumentSample:
    """Return the documents as a few long passages, which are nearly independent (batch means)."""
    from scipy.sparse import csr_array, vstack

    tokens = int(np.diff(corpus.document_tokens)[documents].sum())
    length = max(tokens // N_PASSAGES, _SHORTEST_PASSAGE)
    edges, owners = cut_into_passages(corpus.document_tokens, length)
    vocabulary = corpus.vocabulary
    counts, lengths = [], []
    for at in np.flatnonzero(np.isin(owners, documents)):
        rows = vocabulary.ranks[corpus.token_ids[edges[at] : edges[at + 1]]]
        if len(rows := rows[rows >= 0]):
            found = np.bincount(rows, minlength=vocabulary.size)[None, : vocabulary.size]
            counts.append(csr_array(found, dtype=float))
            lengths.append(len(rows))
    return DocumentSample(csr_array(vstack(counts)), np.array(lengths, float))


def _why_untestable(sizes: tuple[Size, Size], samples: list[DocumentSample], shared: int) -> str:
    if shared:
        return _(
            "No word is tested, because the slices overlap (documents in both: {count:,}). "
            "Choose slices that share none."
        ).format(count=shared)
    for size, sample in zip(sizes, samples, strict=True):
        if len(sample.lengths) < _FEWEST_DOCUMENTS:
            return _(
                "No word is tested, because “{name}” has too few documents: {count}, where "
                "{fewest} are needed. Any of these differences may be chance."
            ).format(name=size.name, count=len(sample.lengths), fewest=_FEWEST_DOCUMENTS)
        if sample.effective_documents < _FEWEST_EFFECTIVE_DOCUMENTS:
            return _(
                "No word is tested, because too few documents hold most of the text of “{name}”. "
                "Any of these differences may be chance."
            ).format(name=size.name)
    return ""


class Keyword(NamedTuple):
    word: str
    g2: float
    log_ratio: float  # of A's rate to B's
    p: float | None
    beyond_chance: bool
    slice: str  # "a" or "b", whichever has the higher rate
    count_a: int
    count_b: int


class Keywords(list[Keyword]):
    """A list of keywords, the highest G² first, with a summary and any caution."""

    def __init__(self, rows: Iterable[Keyword], found: Keyness) -> None:
        super().__init__(rows)
        self.slices = found.slices
        self.summary = found.summary
        self.caution = found.caution


def find_keywords(corpus: Corpus, a: str, b: str, top: int | None) -> Work[Keywords]:
    """Return the first `top` keywords, or all. Every word is tested, however few are listed."""
    counts = yield from count_tfidf(corpus)
    comparing = partial(compare_slices, counts, a, b)
    found = yield from uninterruptible(comparing, _("Comparing the slices"))
    columns = (
        found.words,
        np.abs(found.g2).tolist(),
        found.log_ratios.tolist(),
        [None] * len(found.words) if found.p is None else found.p.tolist(),
        found.beyond_chance.tolist(),
        np.where(found.g2 < 0, "b", "a").tolist(),
        *found.counts.tolist(),
    )
    return Keywords(map(Keyword, *(column[:top] for column in columns)), found)


def keywords(corpus: Corpus, a: str, b: str = "", top: int | None = None) -> Work[Keywords]:
    """Return the keywords of the slices that meet two conditions, and log any caution."""
    found = yield from find_keywords(corpus, a, b, top)
    if found.caution:
        logging.getLogger(__name__).warning(found.caution)
    return found
