"""A corpus divided by chapter or metadata: where a word is used, and what sets parts apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.contrast import leaning, log_likelihood
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.tfidf import TfIdf
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.documents import heading_test

PER = 10_000  # frequencies are for this many tokens
_MOST_DOCUMENTS = 500
_STRETCHES = 50


@dataclass(frozen=True, eq=False)
class Grouping:
    title: str
    labels: list[str]
    groups: np.ndarray  # (documents,) an index into `labels`
    tokens: np.ndarray  # (groups,) how many words each holds
    numbers: np.ndarray | None  # (groups,) places along an axis; None for mere categories


def groupings(counts: TfIdf) -> list[Grouping]:
    corpus = counts.corpus
    lengths = counts.by_document @ np.ones(len(counts.idf))

    def grouping(
        title: str, labels: list[str], groups: np.ndarray, numbers: np.ndarray | None
    ) -> Grouping:
        return Grouping(title, labels, groups, np.bincount(groups, lengths, len(labels)), numbers)

    found = []
    for column in corpus.columns:
        values = [record.metadata.get(column, "") for record in corpus.records]
        is_numeric = all(regex.fullmatch(r"-?[0-9]+(\.[0-9]+)?", each) for each in values)
        labels = sorted(set(values), key=float) if is_numeric else list(dict.fromkeys(values))
        if len(labels) > (20 if is_numeric else 1) * _MOST_DOCUMENTS:
            continue  # ids, or more text
        index = {label: at for at, label in enumerate(labels)}
        groups = np.array([index[each] for each in values])[corpus.document_parts]
        found.append(
            grouping(column, labels, groups, np.array(labels, float) if is_numeric else None)
        )
    found.append(grouping(*_by_position(corpus)))
    return found


def _by_position(corpus: Corpus) -> tuple[str, list[str], np.ndarray, np.ndarray]:
    if corpus.documents <= _MOST_DOCUMENTS:
        title = _("chapter") if corpus.document_unit == "chapter" else _("document")
        names = [corpus.document_name(each) for each in range(corpus.documents)]
        # Whatever stands before the first heading is number 0, so that chapter 1 is number 1.
        opening = corpus.document_opening(0).partition("\n")[0]
        first = corpus.document_unit == "chapter" and heading_test(corpus.settings.heading)(opening)
        return title, names, np.arange(len(names)), np.arange(len(names)) + first
    groups = corpus.document_tokens[:-1] * _STRETCHES // (len(corpus.token_ids) + 1)
    edges = np.arange(_STRETCHES + 1) * 100 // _STRETCHES
    labels = [f"{edges[at]}–{edges[at + 1]}%" for at in range(_STRETCHES)]
    return _("position in the text (%)"), labels, groups, (edges[:-1] + edges[1:]) / 2


def frequency_by_group(counts: TfIdf, grouping: Grouping, row: int) -> np.ndarray:
    column = counts.by_word[:, [row]]
    found = np.bincount(grouping.groups[column.indices], column.data, len(grouping.labels))
    return PER * quotient(found, grouping.tokens)


class Keyword(NamedTuple):
    row: int
    here: int  # its count in the slice that it marks
    there: int
    score: float  # G²


def keywords(
    counts: TfIdf, grouping: Grouping, first: range, second: range, top: int
) -> tuple[list[Keyword], list[Keyword]]:
    """The words that most mark each of two slices, given as ranges of groups."""
    a, b = (
        ((each.start <= grouping.groups) & (grouping.groups < each.stop)) @ counts.by_document
        for each in (first, second)
    )
    if not (a.any() and b.any()):
        raise WordscopeError(_("One of the slices holds no words. Choose a wider range."))
    scores = log_likelihood(a, b)

    def marking(here: np.ndarray, there: np.ndarray, signed: np.ndarray) -> list[Keyword]:
        return [
            Keyword(int(row), int(here[row]), int(there[row]), float(signed[row]))
            for row in leaning(signed, top)
        ]

    return marking(a, b, scores), marking(b, a, -scores)
