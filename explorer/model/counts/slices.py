"""A corpus divided by chapter or metadata: where a word is used, and how much."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.columns import conditions_on, divisions, groups_by, offers
from explorer.model.text.corpus import DOCUMENT, Corpus

PER = 10_000  # frequencies are for this many tokens
_MOST_DOCUMENTS = 500
_STRETCHES = 50
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Size(NamedTuple):
    """How much text a slice or a period holds."""

    name: str
    documents: int
    tokens: int

    def __str__(self) -> str:
        if self.documents == 1:
            return _("{name}: one document, {tokens:,} tokens").format(**self._asdict())
        return _("{name}: {documents:,} documents, {tokens:,} tokens").format(**self._asdict())


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    title: str
    labels: list[str]
    groups: np.ndarray  # (documents,) an index into `labels`, or past them for none
    tokens: np.ndarray  # (groups,) how many words each holds
    numbers: np.ndarray | None  # (groups,) places along an axis; None for mere categories
    date_unit: str = ""  # numpy's code, if the numbers count days, months or years from 1970


def groupings(counts: TfIdf) -> list[Grouping]:
    """Return the ways to group the documents: by each usable column, or else by position."""
    corpus = counts.corpus
    lengths = document_lengths(corpus)

    found = []
    for column, title in divisions(offers(corpus)).items():
        if (
            column == DOCUMENT
            and column not in corpus.columns
            and corpus.documents > _MOST_DOCUMENTS
        ):
            found.append(_by_position(corpus, lengths))
            continue
        try:
            labels, groups, keys = groups_by(corpus, column)
        except WordscopeError:
            continue  # its days cannot be told from its months, as the Corpus panel says
        if not labels or len(labels) > (1 if keys is None else 20) * _MOST_DOCUMENTS:
            continue  # so many values must be ids or free text
        tokens = np.bincount(groups, lengths, len(labels))[: len(labels)]
        numbers = None if keys is None else keys.astype(float)
        unit = np.datetime_data(keys.dtype)[0] if keys is not None and keys.dtype != object else ""
        found.append(Grouping(column, title, labels, groups, tokens, numbers, unit))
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
    """Return a word's frequency per `PER` tokens in each group."""
    column = counts.by_word[:, [row]]
    size = len(grouping.labels)
    found = np.bincount(grouping.groups[column.indices], column.data, size)[:size]
    return PER * quotient(found, grouping.tokens)


def both_named(corpus: Corpus, a: str, b: str) -> tuple[str, ...]:
    """Return two slices' conditions, with one for "the rest" if a single condition can say it."""
    if a and b:
        return a, b
    conditions = conditions_on(corpus, a or b)
    if len(conditions) != 1:
        return tuple(filter(None, (a, b)))
    rest = str(replace(conditions[0], sign=_OPPOSITES[conditions[0].sign]))
    return a or rest, b or rest
