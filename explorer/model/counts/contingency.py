"""Whether the rows and columns of a contingency table are independent, and which cells are not."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.model.counts.significance import benjamini_hochberg

ALPHA = 0.05
FEWEST_DOCUMENTS = 20
_PERMUTATIONS = (199, 999, 9999)
_WORK = 10_000_000  # cells in all the permutations, which take about a second


@dataclass(frozen=True, eq=False)
class IndependenceTest:
    """Pearson's chi-squared test without a continuity correction, and a test of each cell."""

    chi_squared: float
    degrees_of_freedom: int
    p: float
    permutations: int  # that p was counted among; 0 if it is from the chi-squared distribution
    cramers_v: float
    corrected_v: float  # without the part that chance gives (Bergsma 2013)
    cell_p: np.ndarray  # (rows, columns) before any correction for their number
    directions: np.ndarray  # (rows, columns) 1 or −1 for more or fewer than chance explains, or 0

    @property
    def is_significant(self) -> bool:
        return self.p <= ALPHA


def expected_counts(counts: np.ndarray) -> np.ndarray:
    """Return the counts that independent rows and columns with these totals would give."""
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()


def independence_test(counts: np.ndarray, seed: int = 1) -> IndependenceTest | None:
    """Return the test of a table without empty rows or columns, or None if it is too small.

    Where the expected counts fail Cochran's (1954) rule, p is found by permutation. A cell is
    singled out only if the table as a whole is significant.
    """
    from scipy.special import chdtrc

    n = int(counts.sum())
    rows, columns = counts.shape
    if min(rows, columns) < 2 or n < max(FEWEST_DOCUMENTS, 2 * rows, 2 * columns):
        return None
    expected = expected_counts(counts)
    chi_squared = float(_chi_squared(counts, expected))
    freedom = (rows - 1) * (columns - 1)
    if expected.min() >= 1 and (expected < 5).mean() <= 0.2:
        p, permutations = float(chdtrc(freedom, chi_squared)), 0
    else:
        p, permutations = _permutation_p(counts, expected, seed)
    smaller = min(rows, columns) - 1
    # Ṽ² = max(0, χ²/n − df/(n − 1)) / (k − k²/(n − 1)), with k one less than the shorter side
    excess = max(chi_squared / n - freedom / (n - 1), 0)
    corrected_v = math.sqrt(excess / (smaller - smaller**2 / (n - 1)))
    cell_p = _fisher_p(counts)
    is_found = benjamini_hochberg(cell_p.ravel()).reshape(counts.shape) & (p <= ALPHA)
    directions = np.sign(counts - expected).astype(int) * is_found
    cramers_v = math.sqrt(chi_squared / n / smaller)
    return IndependenceTest(
        chi_squared, freedom, p, permutations, cramers_v, corrected_v, cell_p, directions
    )


def _chi_squared(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return ((counts - expected) ** 2 / expected).sum(axis=(-2, -1))


def _permutation_p(counts: np.ndarray, expected: np.ndarray, seed: int) -> tuple[float, int]:
    """Return p among random tables with the same totals (Hope 1968), and how many were drawn."""
    from scipy.stats import random_table

    affordable = (count for count in _PERMUTATIONS if count * counts.size <= _WORK)
    permutations = max(affordable, default=_PERMUTATIONS[0])
    tables = random_table(counts.sum(axis=1), counts.sum(axis=0), seed=np.random.default_rng(seed))
    observed = _chi_squared(counts, expected) * (1 - 1e-12)  # so that rounding breaks no tie
    batches = np.array_split(np.arange(permutations), permutations * counts.size // 500_000 + 1)
    as_large = sum(
        int((_chi_squared(tables.rvs(len(batch)), expected) >= observed).sum()) for batch in batches
    )
    return (as_large + 1) / (permutations + 1), permutations


def _fisher_p(counts: np.ndarray) -> np.ndarray:
    """Return the p of Fisher's exact test of each cell against the rest, as twice its tail.

    The tails are summed here, since scipy takes seconds over those of a large table.
    """
    from scipy.stats import hypergeom

    # Each cell's 2 × 2 table is [[a, b], [c, d]], turned so that a is at least as expected.
    a = counts.astype(float)
    b, c = a.sum(axis=1, keepdims=True) - a, a.sum(axis=0) - a
    d = a.sum() - a - b - c
    a, b, c, d = np.where(a * d < b * c, [b, a, d, c], [a, b, c, d])
    term = np.exp(hypergeom.logpmf(a, counts.sum(), a + b, a + c))
    tail = np.zeros(counts.shape)
    while (term > 1e-12 * tail).any():
        tail += term
        term *= b * c / ((a + 1) * (d + 1))  # P(a + 1) / P(a)
        a, b, c, d = a + 1, b - 1, c - 1, d + 1
    return np.minimum(2 * tail, 1)
