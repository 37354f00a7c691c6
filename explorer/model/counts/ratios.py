"""Ratios of co-occurrence probabilities, as in GloVe's example of ice and steam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.counts.chosen import ChosenCounts
from explorer.model.counts.contrast import leaning, log_likelihood
from explorer.model.counts.cooccurrence import Cooccurrence

_TELLING = 7
_NEUTRAL = 3


class Fraction(NamedTuple):
    """P(context | centre) = x / total."""

    centre: int
    context: int
    x: float
    total: float

    @property
    def value(self) -> float:
        return self.x / self.total if self.x else 0.0


class Ratio(NamedTuple):
    probe: int
    top: Fraction
    bottom: Fraction

    @property
    def value(self) -> float | None:
        """The ratio of the two probabilities, or None if the denominator's count is zero."""
        return self.top.value / self.bottom.value if self.bottom.x else None


def ratios(
    counts: Cooccurrence | ChosenCounts,
    a: int,
    b: int,
    as_centres: bool,
    probes: Sequence[int] = (),
) -> list[Ratio]:
    """Return P(k|a) / P(k|b) for each probe word k, or P(a|k) / P(b|k) if not `as_centres`.

    If no probes are given, they are the words most associated with a, a few that both share, and
    the words most associated with b.
    """
    with_a, with_b = (counts.row(word) if as_centres else counts.column(word) for word in (a, b))

    def fraction(word: int, probe: int, x: float) -> Fraction:
        centre, context = (word, probe) if as_centres else (probe, word)
        return Fraction(centre, context, float(x), float(counts.row_sums[centre]))

    return [
        Ratio(probe, fraction(a, probe, with_a[probe]), fraction(b, probe, with_b[probe]))
        for probe in probes or _telling_probes(with_a, with_b, [a, b])
    ]


def _telling_probes(with_a: np.ndarray, with_b: np.ndarray, left_out: list[int]) -> list[int]:
    met = np.setdiff1d(np.flatnonzero(with_a + with_b), left_out, assume_unique=True)
    if not len(met):
        return []
    scores = log_likelihood(with_a[met], with_b[met])
    shared = np.minimum(with_a, with_b)[met]
    neutral = top_rows(np.where(np.abs(scores) < 1, shared, 0), _NEUTRAL)
    if np.count_nonzero(shared) > 4 * _TELLING:  # a count of 0 gives no ratio
        scores = np.where(shared > 0, scores, 0)
    chosen = [
        *leaning(scores, _TELLING),
        *neutral[shared[neutral] > 0],
        *leaning(-scores, _TELLING)[::-1],
    ]
    return list(dict.fromkeys(met[chosen].tolist()))
