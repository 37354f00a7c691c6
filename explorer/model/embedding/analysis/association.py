"""Words along an axis between two sets of words, and WEAT (Caliskan et al. 2017)."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.model.embedding.vectors import Vectors

_MOST_SPLITS = 100_000


def mean_cosines(unit: np.ndarray, vectors: Vectors, pole: Sequence[str]) -> np.ndarray:
    """s(w) is this for the attribute words A, less this for B."""
    found = {each.word: each.unit for each in map(vectors.vector_for, pole)}
    return unit @ np.mean(list(found.values()), axis=0)


class Weat(NamedTuple):
    effect: float
    p: float  # one-sided
    splits: int
    is_exact: bool  # whether those are all the splits that there are


def weat(x: np.ndarray, y: np.ndarray) -> Weat:
    """From s(w) for the target words X and Y."""
    both = np.concatenate([x, y]).astype(float)
    # (mean of s over X − mean of s over Y) / standard deviation of s over both
    effect = (x.mean() - y.mean()) / (both.std(ddof=1) or 1)
    # p is the share of the ways to split the words in which the first set leans to A as much.
    is_exact = math.comb(len(both), len(x)) <= _MOST_SPLITS
    if is_exact:
        sums = np.array([sum(each) for each in combinations(both.tolist(), len(x))])
    else:
        random = np.random.default_rng(0)
        block = np.tile(both, (_MOST_SPLITS // 100, 1))
        drawn = [random.permuted(block, axis=1)[:, : len(x)].sum(axis=1) for _n in range(100)]
        sums = np.concatenate(drawn)
        sums[0] = both[: len(x)].sum()  # the real split is one of them
    p = float(np.mean(sums >= both[: len(x)].sum() - 1e-12))
    return Weat(float(effect), p, len(sums), is_exact)
