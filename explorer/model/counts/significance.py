"""Whether a word's rate differs between two sets of documents by more than chance.

A text's tokens are not independent, so G² alone calls far too much significant (Kilgarriff 2005).
It is divided by the design effect, which is measured among the documents (Rao and Scott 1992).
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.passages import effective_documents

FALSE_DISCOVERY_RATE = 0.05
_Z = 1.959963984540054  # the normal distribution's 97.5th percentile


class DocumentSample(NamedTuple):
    """The word counts and lengths of a set of documents, none of which is empty."""

    counts: Any  # a sparse (documents, words) array
    lengths: np.ndarray  # (documents,) in tokens

    @property
    def effective_documents(self) -> float:
        return effective_documents(self.lengths)


def design_effects(sample: DocumentSample) -> np.ndarray:
    """Return the variance of each word's count, as a multiple of that of independent tokens."""
    x, n = sample
    total = n.sum()
    rate = x.sum(axis=0) / total
    # A long document pulls the rate towards its own, which shrinks its residual by this much.
    weight = 1 / (1 - n / total)
    # Σ weight·(x − rate·n)², multiplied out so that x stays sparse
    variance = weight @ x.power(2) - 2 * rate * ((weight * n) @ x) + rate**2 * (weight @ n**2)
    return quotient(variance, total * rate * (1 - rate))


def p_values(g2: np.ndarray, a: DocumentSample, b: DocumentSample) -> np.ndarray:
    """Return each word's two-sided p, from G² / design effect on the F distribution."""
    from scipy.special import fdtrc

    # A slice in which a word is rare or absent cannot show how it clusters, so the larger design
    # effect is used.
    effect = np.maximum(design_effects(a), design_effects(b)).clip(1)
    # The degrees of freedom assume that both slices are the size of the smaller, since the larger
    # says nothing about the smaller's variance.
    freedom = 2 * (min(a.effective_documents, b.effective_documents) - 1)
    return fdtrc(1, freedom, np.abs(g2) / effect)


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """Return which tests are discoveries, with the false discovery rate held at 5%."""
    rising = np.sort(p)
    passing = rising <= FALSE_DISCOVERY_RATE * np.arange(1, len(p) + 1) / len(p)
    return p <= rising[passing].max(initial=-1)


def wilson_interval(share: Any, count: Any) -> list[Any]:
    """Return the ends of the 95% Wilson score interval of a share of `count` trials.

    Given arrays, it returns them as nested lists.
    """
    centre = share + _Z**2 / (2 * count)
    half = _Z * np.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    low, high = (centre - half) / scale, (centre + half) / scale
    return [np.clip(low, 0, share).tolist(), np.clip(high, share, 1).tolist()]


def written_p(p: float) -> str:
    """Return p as a paper gives it. Far into the tail, its digits mean nothing."""
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"


def p_statement(p: float) -> str:
    """Return p with its letter, as in p = 0.0312 or p < 0.0001."""
    return f"p = {written_p(p)}".replace("= <", "<")
