"""A corpus divided by chapter or metadata: where a word is used, and how much."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.columns import column_title, distinct
from explorer.model.text.corpus import DOCUMENT, Corpus
from explorer.model.text.readers.conditions import as_number
from explorer.model.text.readers.tables.names import is_number

PER = 10_000  # frequencies are for this many tokens
_MOST_DOCUMENTS = 500
_STRETCHES = 50


class Size(NamedTuple):
    """How much text a slice or a period holds."""

    name: str
    documents: int
    tokens: int

    def __str__(self) -> str:
        return _("{name}: {documents:,} documents, {tokens:,} tokens").format(**self._asdict())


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
    lengths = document_lengths(corpus)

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


def document_lengths(corpus: Corpus) -> np.ndarray:
    """Return each document's length in words, the rare ones too."""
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
