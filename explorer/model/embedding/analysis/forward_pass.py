"""Skip-gram as a network: a one-hot vector, two matrices, and a score for every word."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.embedding.embedding import Embedding

_BEST = 4
_WORST = 2


class ForwardPass(NamedTuple):
    """Skip-gram's forward pass for the centre word and the highest and lowest scoring words.

    The rows are in the vocabulary's order.
    """

    rows: list[int]
    centre: int  # its place among them
    best: int
    w: np.ndarray  # (rows, dim) centre vectors
    u: np.ndarray  # (rows, dim) context vectors
    scores: np.ndarray  # (rows,)


def forward_pass(model: Embedding, centre: int) -> ForwardPass:
    w = model.weights["centre"]
    u = model.weights["context"]
    # v = x·W picks the centre's row, and each word's score is u·v
    scores = u @ w[centre]
    best = top_rows(scores, _BEST).tolist()
    rows = sorted({centre, *best, *top_rows(-scores, _WORST).tolist()})
    return ForwardPass(
        rows, rows.index(centre), rows.index(best[0]), w[rows], u[rows], scores[rows]
    )
