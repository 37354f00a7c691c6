"""Drawing the next token from a language model's logits: temperature, top-k, then top-p.

Top-k is from Fan et al. 2018, and top-p, or nucleus sampling, from Holtzman et al. 2020.
"""

from typing import NamedTuple

import numpy as np

HIGHEST_TEMPERATURE = 3
HIGHEST_TOP_K = 1000


class Sampling(NamedTuple):
    """The settings of a draw. A temperature of 0 takes the likeliest token."""

    temperature: float = 0.7
    top_k: int = 50  # 0 cuts nothing
    top_p: float = 0.9  # 1 cuts nothing


class Distribution(NamedTuple):
    """Every token that could come next, by rank: the likeliest has rank 0."""

    ids: np.ndarray
    logits: np.ndarray
    probabilities: np.ndarray  # after the temperature, and before any cut
    within_top_k: int  # how many tokens top-k keeps
    edges: np.ndarray  # a number from edges[r] up to edges[r + 1] draws the kept token of rank r

    def draw(self, number: float) -> int:
        """Return the rank of the token on which a number from [0, 1) falls."""
        return int(np.searchsorted(self.edges, number, side="right")) - 1


def distribution(logits: np.ndarray, sampling: Sampling) -> Distribution:
    """Return the tokens' probabilities, and the share of [0, 1) that each has after the cuts."""
    temperature, top_k, top_p = sampling
    ids = np.argsort(-logits, kind="stable")
    ids = ids[logits[ids] > -np.inf]
    z = logits[ids].astype(float)
    # p = softmax(z / T)
    with np.errstate(over="ignore"):
        odds = np.exp((z - z[0]) / temperature) if temperature else np.eye(1, len(z))[0]
    p = odds / odds.sum()
    # A token that ties with the k-th stays too.
    within_top_k = int((z >= z[min(top_k or len(z), len(z)) - 1]).sum())
    # Top-p keeps the fewest tokens that hold p of what top-k has left.
    totals = np.cumsum(p[:within_top_k])
    kept = int(np.searchsorted(totals, top_p * totals[-1])) + 1 if top_p < 1 else within_top_k
    return Distribution(ids, z, p, within_top_k, np.append(0, totals[:kept] / totals[kept - 1]))


def random_number(seed: int, step: int) -> float:
    """Return a step's number from [0, 1). It is the same whatever tokens came before."""
    return float(np.random.default_rng([seed, step]).random())
