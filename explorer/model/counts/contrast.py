"""Which words are used differently in two samples."""

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.counts.cooccurrence import quotient


def log_likelihood(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return Dunning's G² for each word's 2×2 table, positive where it is commoner in `a`.

    A bare ratio would put words seen once on top; G² weighs the ratio by the evidence for it.
    """
    total_a = a.sum()
    total_b = b.sum()
    both = a + b
    total = total_a + total_b
    g2 = np.zeros(len(a))
    for observed, line, sample in (
        (a, both, total_a),
        (b, both, total_b),
        (total_a - a, total - both, total_a),
        (total_b - b, total - both, total_b),
    ):
        ratio = quotient(observed * float(total), line * float(sample))
        g2 += 2 * observed * np.log(np.where(ratio > 0, ratio, 1))
    return np.maximum(g2, 0) * np.sign(a * float(total_b) - b * float(total_a))


def leaning(scores: np.ndarray, top: int) -> np.ndarray:
    """Return the indices of the `top` highest scores, keeping only those above zero."""
    best = top_rows(scores, top)
    return best[scores[best] > 0]
