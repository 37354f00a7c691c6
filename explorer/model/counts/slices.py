"""A corpus divided by chapter or metadata: where a word is used, and what sets parts apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.contrast import leaning, log_likelihood
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.columns import column_title, distinct, documents_meeting
from explorer.model.text.corpus import DOCUMENT, Corpus
from explorer.model.text.readers.conditions import as_number
from explorer.model.text.readers.tables.names import is_number

PER = 10_000  # frequencies are for this many tokens
_MOST_DOCUMENTS = 500
_STRETCHES = 50


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    title: str
    labels: list[str]
    groups: np.ndarray  # (documents,) an index into `labels`, or past them for none
    tokens: np.ndarray  # (groups,) how many words each holds
    numbers: np.ndarray | None  # (groups,) places along an axis; None for mere categories


def groupings(counts: TfIdf) -> list[Grouping]:
    corpus = counts.corpus
    lengths = _lengths(corpus)

    found = []
    for column in corpus.shown_columns:
        if (
            column == DOCUMENT
            and column not in corpus.columns
            and corpus.documents > _MOST_DOCUMENTS
        ):
            found.append(_by_position(corpus, lengths))
            continue
        cells = corpus.column(column)
        labels = distinct(cells).values
        is_numeric = all(map(is_number, labels))
        if not labels or len(labels) > (20 if is_numeric else 1) * _MOST_DOCUMENTS:
            continue  # ids, or more text
        index = {label: at for at, label in enumerate(labels)}
        groups = np.array([index.get(each, len(labels)) for each in cells])
        tokens = np.bincount(groups, lengths, len(labels))[: len(labels)]
        numbers = np.array(list(map(as_number, labels))) if is_numeric else None
        found.append(Grouping(column, column_title(column), labels, groups, tokens, numbers))
    return found or [_by_position(corpus, lengths)]


def _lengths(corpus: Corpus) -> np.ndarray:
    """(documents,) in words, the rare ones too."""
    is_word = np.append((corpus.vocabulary.ranks >= 0)[corpus.token_ids], False)
    edges = corpus.document_tokens
    return np.add.reduceat(is_word, edges[:-1], dtype=np.int64) * (np.diff(edges) > 0)


def _by_position(corpus: Corpus, lengths: np.ndarray) -> Grouping:
    groups = corpus.document_tokens[:-1] * _STRETCHES // (len(corpus.token_ids) + 1)
    edges = np.arange(_STRETCHES + 1) * 100 // _STRETCHES
    labels = [f"{edges[at]}–{edges[at + 1]}%" for at in range(_STRETCHES)]
    tokens = np.bincount(groups, lengths, _STRETCHES)
    middles = (edges[:-1] + edges[1:]) / 2
    return Grouping(DOCUMENT, _("position in the text (%)"), labels, groups, tokens, middles)


def frequency_by_group(counts: TfIdf, grouping: Grouping, row: int) -> np.ndarray:
    column = counts.by_word[:, [row]]
    size = len(grouping.labels)
    found = np.bincount(grouping.groups[column.indices], column.data, size)[:size]
    return PER * quotient(found, grouping.tokens)


class Keywords(NamedTuple):
    """The words that mark one slice against another, by G²."""

    documents: int  # in the slice
    tokens: int
    rows: np.ndarray
    counts: np.ndarray  # (2, words) here, and there
    rates: np.ndarray  # likewise, for each `PER` tokens
    g2: np.ndarray
    log_ratios: np.ndarray


def keywords(counts: TfIdf, first: str, second: str) -> tuple[Keywords, Keywords]:
    """Of the slices that meet two conditions. An empty one stands for the rest of the corpus."""
    masks = [documents_meeting(counts.corpus, each) for each in (first, second)]
    for at, condition in enumerate((first, second)):
        if not condition.strip():
            masks[at] = ~masks[1 - at]
    lengths = _lengths(counts.corpus)
    a, b = (each @ counts.by_document for each in masks)
    # One more count, of all the rare words.
    a, b = (np.append(e, lengths[m].sum() - e.sum()) for e, m in zip((a, b), masks, strict=True))
    if not (a.any() and b.any()):
        raise WordscopeError(_("One of the slices holds no words. Choose a wider range."))

    def marking(mask: np.ndarray, here: np.ndarray, there: np.ndarray) -> Keywords:
        g2 = log_likelihood(here, there)
        rows = leaning(g2[:-1], len(g2))
        both = np.stack([here[rows], there[rows]]).astype(int)
        sizes = np.array([[here.sum()], [there.sum()]])
        # Log ratio (Hardie, 2014) = log₂ of the ratio of the rates, with half for a count of 0
        log_ratios = np.log2(np.divide(*(np.maximum(both, 0.5) / sizes)))
        rates = PER * both / sizes
        return Keywords(int(mask.sum()), int(here.sum()), rows, both, rates, g2[rows], log_ratios)

    return marking(masks[0], a, b), marking(masks[1], b, a)
