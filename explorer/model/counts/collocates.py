"""Collocates: the words that occur near a search's hits more often than chance predicts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.model.counts.contrast import log_likelihood
from explorer.model.text.columns import documents_meeting
from explorer.model.text.search.concordance import Occurrences


class Collocates(NamedTuple):
    """Collocates and their association measures, sorted by descending log-Dice."""

    rows: np.ndarray  # in the vocabulary
    together: np.ndarray  # f_xy
    alone: np.ndarray  # f_y, in the slice
    log_dice: np.ndarray
    g2: np.ndarray  # negative if it is rarer there than elsewhere
    pmi: np.ndarray  # in bits


def collocates(
    found: Occurrences, window: int, fewest: int, where: str | None = None
) -> Collocates:
    """Return the words that occur at least `fewest` times within `window` words of the hits.

    `where` is the condition of the slice that was searched. Windows are defined as they are for
    co-occurrence.
    """
    corpus = found.corpus
    size = corpus.vocabulary.size
    f_xy = np.zeros(size, int)
    for _hits, rows in _beside(found, window):
        f_xy += np.bincount(rows, minlength=size)
    f_y = corpus.vocabulary.counts[:size]
    if where:
        is_inside = np.repeat(documents_meeting(corpus, where), np.diff(corpus.document_tokens))
        rows = corpus.vocabulary_rows()[corpus.token_ids[is_inside]]
        f_y = np.bincount(rows[rows >= 0], minlength=size)
    g2 = log_likelihood(f_xy, np.maximum(f_y - f_xy, 0))
    rows = np.flatnonzero(f_xy >= fewest)
    # log-Dice = 14 + log₂(2·f_xy / (f_x + f_y))
    log_dice = 14 + np.log2(2 * f_xy[rows] / (len(found) + f_y[rows]))
    # PMI = log₂(its share of the windows / its share of the text), as Church and Hanks (1990)
    pmi = np.log2(f_xy[rows] / max(f_xy.sum(), 1) * f_y.sum() / f_y[rows])
    order = np.argsort(-log_dice, kind="stable")
    rows = rows[order]
    return Collocates(rows, f_xy[rows], f_y[rows], log_dice[order], g2[rows], pmi[order])


def with_collocate(found: Occurrences, window: int, row: int) -> Occurrences:
    """Return the hits that have the word in vocabulary row `row` within their window."""
    is_near = np.zeros(len(found), bool)
    for hits, rows in _beside(found, window):
        is_near[hits[rows == row]] = True
    return found[is_near]


def _beside(found: Occurrences, window: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each window position, the hits that have a word there and those words' rows."""
    corpus = found.corpus
    rows = corpus.vocabulary_rows()
    words = np.flatnonzero((rows >= 0)[corpus.token_ids])
    first, last = found.ends
    low, high = (
        np.searchsorted(words, corpus.document_tokens[found.documents + edge]) for edge in (0, 1)
    )
    before = np.searchsorted(words, first)
    after = np.searchsorted(words, last, side="right")
    for distance in range(window):
        for places in (before - 1 - distance, after + distance):
            hits = np.flatnonzero((low <= places) & (places < high))
            yield hits, rows[corpus.token_ids[words[places[hits]]]]
