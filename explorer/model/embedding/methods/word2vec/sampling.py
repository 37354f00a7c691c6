"""word2vec's two distributions: which tokens to skip, and which words to draw as noise."""

import numpy as np

NOISE_POWER = 0.75


def keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """Return the probability that subsampling keeps each word.

    P(keep) = min(√(t/f) + t/f, 1), where f is the word's relative frequency and t is `sample`.
    """
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1.0)


def noise_probabilities(counts: np.ndarray) -> np.ndarray:
    weights = counts**NOISE_POWER
    return weights / weights.sum()


def alias_table(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return Walker's alias table, as each word's chance and its alias.

    To sample, pick a word uniformly, and keep it with its chance or else take its alias.
    """
    chance = (probabilities * len(probabilities)).tolist()
    alias = list(range(len(chance)))
    short = [word for word, share in enumerate(chance) if share < 1]
    tall = [word for word, share in enumerate(chance) if share >= 1]
    while short and tall:
        word = short.pop()
        alias[word] = donor = tall[-1]
        chance[donor] -= 1 - chance[word]
        if chance[donor] < 1:
            short.append(tall.pop())
    return np.minimum(chance, 1.0), np.array(alias)


def kept_shares(counts: np.ndarray, sample: float) -> np.ndarray:
    """Return each word's share of the text that is left after subsampling."""
    kept = counts * keep_probabilities(counts, sample)
    return kept / kept.sum()
