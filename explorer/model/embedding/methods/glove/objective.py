"""GloVe's loss and gradients for one pair of words, written out plainly.

The One update view shows these functions, and the kernels must agree with them. w_i and b_i belong
to the centre word, and w_j and b_j, written w̃_j and b̃_j, to the context word.
"""

from typing import NamedTuple

import numpy as np

ALPHA = 0.75


class PairTerms(NamedTuple):
    w_i: np.ndarray
    w_j: np.ndarray
    b_i: np.ndarray
    b_j: np.ndarray


def weighting(x: np.ndarray | float, x_max: float, alpha: float = ALPHA) -> np.ndarray:
    # f(x) = (x / x_max)^α below x_max, else 1
    return np.minimum(x / x_max, 1) ** alpha


def error(pair: PairTerms, x: float) -> float:
    # w_i·w̃_j + b_i + b̃_j − log X_ij
    return float(pair.w_i @ pair.w_j + pair.b_i + pair.b_j - np.log(x))


def loss(pair: PairTerms, x: float, x_max: float) -> float:
    # J = f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)²
    return float(weighting(x, x_max) * error(pair, x) ** 2)


def gradients(pair: PairTerms, x: float, x_max: float) -> PairTerms:
    # g = ∂J / ∂b_i = ∂J / ∂b̃_j = 2 · f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)
    g = 2 * weighting(x, x_max) * error(pair, x)
    # ∂J / ∂w_i = g · w̃_j;   ∂J / ∂w̃_j = g · w_i
    return PairTerms(g * pair.w_j, g * pair.w_i, g, g)
