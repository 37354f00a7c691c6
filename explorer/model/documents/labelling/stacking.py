"""Weighing several scores into one probability: Wolpert (1992), "Stacked generalization"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.documents.labelling.discriminant import Products

# A normal prior on each weight, which decides while there are too few labels to do so.
_COSINE, _DISTANCE, _COUNT = (4.0, 8.0), (0.0, 4.0), (0.3, 0.5)  # mean, standard deviation
_MOST_STEPS = 20


class Evidence(NamedTuple):
    """Each row's scores for each class, from discriminants that did not learn from that row."""

    scores: np.ndarray  # (2·discriminants + 1, rows, classes)
    is_known: np.ndarray  # (rows, classes) whether they had seen the class

    @classmethod
    def of(cls, products: Sequence[Products], counts: np.ndarray) -> "Evidence":
        """Return each discriminant's cosine and distance scores, and the log of the class's count.

        The cosine (Hatch et al. 2006) is the better while a mean is of few documents, and so too
        long. The distance is the better where one class is most of the corpus.
        """
        counts = np.broadcast_to(counts, products[0].dots.shape)
        cosines = [dots / _lengths(norms) for dots, norms in products]
        distances = [dots - norms / 2 for dots, norms in products]
        return cls(np.array([*cosines, *distances, np.log(counts.clip(1))]), counts > 0)

    def rows(self, chosen: np.ndarray) -> "Evidence":
        return Evidence(self.scores[:, chosen], self.is_known[chosen])

    def logits(self, weights: np.ndarray) -> np.ndarray:
        return np.where(self.is_known, np.tensordot(weights, self.scores, 1), -np.inf)


def as_linear(
    weights: np.ndarray, norms: Sequence[np.ndarray], counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the (discriminants, classes) factors of the dots in the logits, and the biases."""
    of_cosines, of_distances = weights[:-1].reshape(2, -1, 1)
    stacked = np.vstack(norms)
    bias = weights[-1] * np.log(counts.clip(1)) - (of_distances * stacked).sum(axis=0) / 2
    return of_cosines / _lengths(stacked) + of_distances, bias


def fit_weights(evidence: Evidence, labels: np.ndarray) -> np.ndarray:
    """Return the likeliest weights of a softmax over the scores, by Newton's method.

    None is negative (Breiman 1996). Leaving a row out makes its own class the smaller, which a
    negative weight could exploit.
    """
    from scipy.optimize import nnls
    from scipy.special import log_softmax

    each = len(evidence.scores) // 2
    mean, deviation = np.array([_COSINE] * each + [_DISTANCE] * each + [_COUNT]).T
    is_learnable = evidence.is_known[np.arange(len(labels)), labels]
    if not is_learnable.any():
        return mean
    evidence, labels = evidence.rows(is_learnable), labels[is_learnable]
    scores, own = evidence.scores, (np.arange(len(labels)), labels)
    flat = scores.reshape(len(mean), -1)

    def loss_at(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(evidence.logits(weights), axis=1)
        return (((weights - mean) / deviation) ** 2).sum() / 2 - log_p[own].sum(), log_p

    weights = mean
    loss, log_p = loss_at(weights)
    for _step in range(_MOST_STEPS):
        weighted = scores * np.exp(log_p)
        expected = weighted.sum(axis=2)
        gradient = (expected - scores[:, *own]).sum(axis=1) + (weights - mean) / deviation**2
        hessian = weighted.reshape(flat.shape) @ flat.T - expected @ expected.T
        root = np.linalg.cholesky(hessian + np.diag(deviation**-2))
        step = nnls(root.T, root.T @ weights - np.linalg.solve(root, gradient))[0] - weights
        while -gradient @ step > 0.05 and (tried := loss_at(weights + step))[0] > loss:
            step /= 2
        if -gradient @ step <= 0.05:  # what is left to gain, in nats
            break
        weights, (loss, log_p) = weights + step, tried
    return weights


def _lengths(norms: np.ndarray) -> np.ndarray:
    return np.sqrt(norms.clip(1e-8))
