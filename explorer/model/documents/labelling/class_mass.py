"""Class mass normalisation (Zhu, Ghahramani and Lafferty 2003), held within bounds.

A class with few labels takes too many documents or too few, as those labels happen to lie. Its bias
is moved so that it takes nearer to its likely share of the corpus, as far as that share is known.
"""

import numpy as np

_CONCENTRATIONS = np.geomspace(0.3, 300, 20)[:, None]
_ROUNDS = 4
_MOST = 2.5  # nats, for a class of one label; the error of a mean falls as the root of its count
_TOO_EVEN = 0.001  # a p-value


def mass_shift(logits: np.ndarray, counts: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Return what to add to each class's logit, given the logits of a sample of the corpus.

    `counts` are of all the labels that were learnt from, and `drawn` of those drawn at random.
    """
    from scipy.special import softmax

    shift = np.zeros(len(counts))
    is_known = counts > 0
    logits, counts, drawn = logits[:, is_known], counts[is_known], drawn[is_known]
    if len(counts) < 2 or not drawn.any() or is_too_even(drawn):
        return shift
    chances = softmax(logits, axis=1)
    shares, bound = chances.mean(axis=0).clip(*_likely_shares(drawn)), _MOST / np.sqrt(counts)
    factors = np.ones(len(counts))
    for _round in range(_ROUNDS):
        masses = factors * ((1 / (chances @ factors)) @ chances) / len(chances)
        factors = (factors * shares / masses.clip(1e-9)).clip(np.exp(-bound), np.exp(bound))
    shift[is_known] = np.log(factors)
    return shift


def is_too_even(counts: np.ndarray) -> bool:
    """Return whether, by the lower tail of χ², the labels were evidently chosen class by class."""
    from scipy.special import chdtr

    statistic = len(counts) * counts.var() / counts.mean()
    return len(counts) > 3 and bool(chdtr(len(counts) - 1, statistic) < _TOO_EVEN)


def _likely_shares(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each share's posterior mean, less and plus half its standard deviation.

    The prior is a symmetric Dirichlet, whose concentration is itself inferred from the counts.
    """
    from scipy.special import gammaln, softmax

    each, total = _CONCENTRATIONS, _CONCENTRATIONS * len(counts)
    likelihoods = (gammaln(each + counts) - gammaln(each)).sum(axis=1)
    likelihoods += (gammaln(total) - gammaln(total + counts.sum())).ravel()
    means = (counts + each) / (counts.sum() + total)
    squares = means * (counts + each + 1) / (counts.sum() + total + 1)
    mean, square = softmax(likelihoods) @ np.array([means, squares])
    doubt = np.sqrt(square - mean**2) / 2
    return mean - doubt, mean + doubt
