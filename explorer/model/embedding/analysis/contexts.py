"""The contexts of words in each period of a corpus, counted by document or by passage.

A word's profile in a period is how much more often each context stands beside it than that period's
own frequencies predict. So a word that one author merely uses more does not move its neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.counts.contrast import leaning, log_likelihood
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.slices import Size
from explorer.model.embedding.analysis.periods import Units, period_sizes, units_of
from explorer.model.text.corpus import Corpus

WINDOW = 4
_OFFSETS = np.array([*range(-WINDOW, 0), *range(1, WINDOW + 1)])
# A context is a word in one of three slots: just before, just after, or further off at half weight.
_SLOTS = np.select([_OFFSETS == -1, _OFFSETS == 1], [0, 1], 2)
_WEIGHTS = np.where(_SLOTS == 2, 0.5, 1)
_MOST_CONTEXTS = 20_000  # words; the rarer ones count as one, and so do punctuation and stop words
_RARE_RATE = 1e-4  # is added to a context's rate, so that no rare one outweighs the rest
_DAMPING = 0.1  # is added to a reliability, which is itself noisy near 0
_MOST_OCCURRENCES = 2400  # of a word, in all periods together
_FEWEST_DOCUMENTS = 10  # in every period, or else passages are the unit
_CHUNK = 1 << 20  # tokens
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # the fractional parts of its multiples are evenly spread


class Sample(NamedTuple):
    """Some occurrences of one word."""

    tokens: np.ndarray  # (occurrences,) indices into the corpus's tokens
    units: np.ndarray  # (occurrences,)


@dataclass(frozen=True, eq=False)
class PeriodCounts:
    """How often each period has each word, which is all that the tests of any words share."""

    corpus: Corpus
    conditions: Sequence[str]
    sizes: list[Size]
    units: Units
    counts: np.ndarray  # (periods, words + 1), with punctuation and stop words last

    def samples(self, rows: np.ndarray, periods: np.ndarray) -> Work[list[Sample]]:
        """Return each word's occurrences in these periods: all, or an even share of many."""
        most = _MOST_OCCURRENCES / max(len(periods), 1)
        # The last row is for the text in no period.
        shares = np.zeros((len(self.counts) + 1, self.counts.shape[1]), np.float32)
        shares[np.ix_(periods, rows)] = most / self.counts[np.ix_(periods, rows)]
        is_wanted = shares.max(axis=0)[self.corpus.vocabulary.ranks] > 0  # (types,)
        token_ids = self.corpus.token_ids
        found = []
        for start in range(0, len(token_ids), _CHUNK):
            yield Progress(_("Counting contexts"), start / len(token_ids))
            tokens = start + np.flatnonzero(is_wanted[token_ids[start : start + _CHUNK]])
            words = self.corpus.vocabulary.ranks[token_ids[tokens]]
            units = np.searchsorted(self.units.edges, tokens, side="right") - 1
            kept = tokens * _GOLDEN_RATIO % 1 < shares[self.units.periods[units], words]
            found.append((tokens[kept], words[kept], units[kept]))
        tokens, words, units = map(np.concatenate, zip(*found, strict=True))
        return [Sample(tokens[own], units[own]) for own in (words == row for row in rows)]

    def contexts(self, tokens: np.ndarray) -> np.ndarray:
        """Return the (tokens, 2·WINDOW) contexts. Beyond a document's end is punctuation."""
        corpus = self.corpus
        edges = corpus.document_tokens
        documents = np.searchsorted(edges, tokens, side="right")[:, None] - 1
        places = tokens[:, None] + _OFFSETS
        is_inside = (places >= edges[documents]) & (places < edges[documents + 1])
        words = corpus.vocabulary.ranks[corpus.token_ids[places * is_inside]]
        return np.where(is_inside & (words >= 0), np.minimum(words, self._rare), self._rare + 1)

    def company(self, tokens: np.ndarray, period: int, top: int) -> tuple[list[str], list[str]]:
        """Return the words most drawn to these tokens by G², before them and after them."""
        contexts = self.contexts(tokens)
        everywhere = self._context_counts[period]
        sides = []
        for side in (_OFFSETS < 0, _OFFSETS > 0):
            near = contexts[:, side].ravel()
            nearness = np.tile(1 / np.abs(_OFFSETS[side]), len(tokens))
            scores = log_likelihood(np.bincount(near, nearness, len(everywhere)), everywhere)
            scores[np.bincount(near, minlength=len(scores)) < 2] = 0
            rows = leaning(scores[: self._rare], top)
            sides.append([self.corpus.vocabulary.words[row] for row in rows.tolist()])
        return sides[0], sides[1]

    @cached_property
    def weighting(self) -> tuple[np.ndarray, np.ndarray, float]:
        """The (periods, contexts) weights, the weighted rates e that chance gives, and e·e.

        A count is scaled to the periods' harmonic mean rate, which all but silences a name that
        only one of them has. It is then divided by √rate, as in a Pearson residual.
        """
        counts = self._context_counts + 0.5
        rates = counts / counts.sum(axis=1, keepdims=True)
        rates = np.hstack([rates * weight for weight in np.bincount(_SLOTS, _WEIGHTS)])
        shared = 1 / (1 / rates).mean(axis=0)
        weights = shared / rates / np.sqrt(rates.mean(axis=0) + _RARE_RATE)
        expected = weights[0] * rates[0]  # which is the same for every period
        return weights, expected, float(expected @ expected)

    @property
    def _rare(self) -> int:
        """The context that stands for every rare word. The next one is punctuation."""
        return min(self.corpus.vocabulary.size, _MOST_CONTEXTS)

    @cached_property
    def _context_counts(self) -> np.ndarray:
        rare = self.counts[:, self._rare : -1].sum(axis=1)
        stops = self.counts[:, -1] + [size.documents for size in self.sizes]
        return np.column_stack([self.counts[:, : self._rare], rare, stops]).astype(float)


def count_periods(corpus: Corpus, conditions: Sequence[str]) -> Work[PeriodCounts]:
    """Return the counts of the words in the periods that these conditions choose."""
    stage = _("Counting contexts")
    corpus.vocabulary.require_words(corpus.name)
    sizes = yield from uninterruptible(partial(period_sizes, corpus, conditions), stage)
    units = units_of(corpus, conditions, _FEWEST_DOCUMENTS)
    counts = np.zeros((len(conditions) + 1, len(corpus.vocabulary.words) + 1), np.int64)
    for start in range(0, len(corpus.token_ids), _CHUNK):
        yield Progress(stage, start / len(corpus.token_ids))
        words = corpus.vocabulary.ranks[corpus.token_ids[start : start + _CHUNK]]
        periods = units.periods.repeat(np.diff(units.edges.clip(start, start + len(words))))
        cells = np.ravel_multi_index((periods, words), counts.shape, mode="wrap")  # −1 is last
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
    return PeriodCounts(corpus, conditions, sizes, units, counts[:-1])


class Profiles:
    """One word's profile in each unit that has it: v = x − m·e, observed less expected."""

    def __init__(self, counts: PeriodCounts, sample: Sample) -> None:
        from scipy.sparse import csr_array

        weights, expected, self._ee = counts.weighting
        units, unit, times = np.unique(sample.units, return_inverse=True, return_counts=True)
        self.periods = counts.units.periods[units]
        # A unit's n occurrences weigh as √n, since they tend to repeat each other.
        self._m = np.sqrt(times)
        contexts = counts.contexts(sample.tokens) + _SLOTS * (len(expected) // 3)
        values = _WEIGHTS * weights[self.periods[unit, None], contexts] / self._m[unit, None]
        used, columns = np.unique(contexts.ravel(), return_inverse=True)
        # x is a sparse (contexts, units) array and e is dense, so products of v are multiplied out.
        self._x = x = csr_array((values.ravel(), (columns, unit.repeat(len(_OFFSETS)))))
        self._xe = expected[used] @ x
        xx = np.bincount(x.indices, x.data**2)
        self._vv = xx - 2 * self._m * self._xe + self._m**2 * self._ee
        self._distinct = np.unique(self.periods)[:, None]

    def changes(self, periods: np.ndarray) -> np.ndarray:
        """Return 1 − cosine between each two periods' profiles, given each unit's period.

        The cosine is corrected for attenuation (Spearman 1904): a profile's reliability is the
        share of its square that comes from agreement between different units.
        """
        members = (self._distinct == periods).astype(float)  # (periods, units)
        x, m, xe = (self._x @ members.T).T, members @ self._m, members @ self._xe
        products = x @ x.T - np.outer(m, xe) - np.outer(xe, m) + np.outer(m, m) * self._ee
        squares = products.diagonal().clip(0)
        agreement = quotient(squares - members @ self._vv, 1 - members @ self._m**2 / m**2)
        reliability = quotient(agreement, squares).clip(0)
        cosines = quotient(products, np.sqrt(np.outer(squares, squares)))
        changes = 1 - cosines / (np.sqrt(np.outer(reliability, reliability)) + _DAMPING)
        np.fill_diagonal(changes, -np.inf)
        return changes
