"""word2vec's two distributions: which tokens to skip, and which words to draw as noise."""

import numpy as np

NOISE_POWER = 0.75


def keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """P(keep) = √(t/f) + t/f, at most 1, for a word's frequency f and t = `sample`."""
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1.0)


def noise_probabilities(counts: np.ndarray) -> np.ndarray:
    weights = counts**NOISE_POWER
    return weights / weights.sum()


def alias_table(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Walker's table: pick a word evenly, keep it with its chance, or else take its alias."""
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
    """Each word's share of the text that subsampling leaves."""
    kept = counts * keep_probabilities(counts, sample)
    return kept / kept.sum()
