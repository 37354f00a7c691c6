"""GloVe on the CPU.

    J = Σ f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)²

Pairs are taken LANES at a time, so that everything between the dot products and the updates,
the powers and square roots included, is a handful of vector instructions for all of them.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.compute.simd import (
    LANES,
    aligned_rows,
    element,
    exp_of_negative,
    inlined,
    kernel,
    load,
    maximum,
    minimum,
    prefetch,
    sqrt,
    store,
    take_next,
    total,
    zeros,
)
from explorer.model.embedding.methods.glove.objective import ALPHA
from explorer.model.embedding.methods.glove.settings import CLIP, SUM_GROWTH
from explorer.model.embedding.methods.glove.tiles import SIDE, SIDE_BITS

BIAS, SUM = range(2)  # the columns of `Side.numbers`
# The rows of the scratch array, which has a column for each pair in hand.
_ERROR, _LOG_X, _STEP_I, _STEP_J, _GROWTH = range(5)


class SideParameters(NamedTuple):
    """The centre words' parameters, or the context words'."""

    vectors: np.ndarray  # (words, width)
    numbers: np.ndarray  # (words, 2) the bias and the AdaGrad sum


def scratch() -> np.ndarray:
    return aligned_rows(5, LANES)


@kernel
def train_runs(
    centre: SideParameters,
    context: SideParameters,
    cells: np.ndarray,
    log_x: np.ndarray,
    runs: np.ndarray,
    log_x_max: float,
    rate: float,
    cursor: np.ndarray,
    stop: int,
    held: np.ndarray,
) -> tuple[float, int]:
    """Train on runs from the shared `cursor` until `stop`; return the loss and the pair count."""
    loss = 0.0
    pairs = 0
    while True:
        turn = take_next(cursor)
        if turn >= stop:
            return loss, pairs
        start = runs[turn, 0]
        end = runs[turn, 1]
        corner = (runs[turn, 2], runs[turn, 3])
        run_loss = zeros()
        for first in range(start, end, LANES):
            last = min(first + LANES, end)
            _find_errors(centre, context, cells, log_x, first, last, corner, held)
            run_loss = run_loss + _size_steps(held, log_x_max, rate)
            _move(centre, context, cells, first, last, end, corner, held)
        loss += total(run_loss)
        pairs += end - start


@inlined
def _pair(cells: np.ndarray, at: int, corner: tuple[int, int]) -> tuple[np.uint64, np.uint64]:
    cell = element(cells, at)
    return np.uint64(corner[0] + (cell >> SIDE_BITS)), np.uint64(corner[1] + (cell & (SIDE - 1)))


@inlined
def _find_errors(
    centre: SideParameters,
    context: SideParameters,
    cells: np.ndarray,
    log_x: np.ndarray,
    first: int,
    last: int,
    corner: tuple[int, int],
    held: np.ndarray,
) -> None:
    width = centre.vectors.shape[1]
    store(held, _ERROR * held.shape[1], zeros())  # a lane without a pair then adds no loss
    for at in range(first, last):
        i, j = _pair(cells, at, corner)
        w_i = np.int64(i) * width
        w_j = np.int64(j) * width
        lane = np.uint64(at - first)
        products = zeros()
        for d in range(0, width, LANES):
            products = products + load(centre.vectors, w_i + d) * load(context.vectors, w_j + d)
        # w_i·w̃_j + b_i + b̃_j − log X_ij
        biases = centre.numbers[i, BIAS] + context.numbers[j, BIAS]
        held[_ERROR, lane] = total(products) + (biases - element(log_x, at))
        held[_LOG_X, lane] = element(log_x, at)
        held[_STEP_I, lane] = centre.numbers[i, SUM]
        held[_STEP_J, lane] = context.numbers[j, SUM]


@inlined
def _size_steps(held: np.ndarray, log_x_max: float, rate: float) -> Any:
    """Replace the AdaGrad sums in `held` by steps, and return the pairs' losses."""
    width = held.shape[1]
    error = load(held, _ERROR * width)
    # f(x) = (x / x_max)^α below x_max, else 1
    f = exp_of_negative(minimum(load(held, _LOG_X * width) - log_x_max, 0.0) * ALPHA)
    g = maximum(minimum(f * error * 2.0, CLIP), -CLIP)
    growth = g * g * SUM_GROWTH
    store(held, _GROWTH * width, growth)
    for row in (_STEP_I, _STEP_J):
        store(held, row * width, g * rate / sqrt(load(held, row * width) + growth))
    return f * error * error


@inlined
def _move(
    centre: SideParameters,
    context: SideParameters,
    cells: np.ndarray,
    first: int,
    last: int,
    end: int,
    corner: tuple[int, int],
    held: np.ndarray,
) -> None:
    width = centre.vectors.shape[1]
    for at in range(first, last):
        i, j = _pair(cells, at, corner)
        next_i, next_j = _pair(cells, min(at + LANES, end - 1), corner)
        w_i = np.int64(i) * width
        w_j = np.int64(j) * width
        lane = np.uint64(at - first)
        step_i = held[_STEP_I, lane]
        step_j = held[_STEP_J, lane]
        for d in range(0, width, LANES):
            prefetch(centre.vectors, np.int64(next_i) * width + d, True)
            prefetch(context.vectors, np.int64(next_j) * width + d, True)
            # w_i −= step_i · w̃_j;   w̃_j −= step_j · w_i
            old_i = load(centre.vectors, w_i + d)
            old_j = load(context.vectors, w_j + d)
            store(centre.vectors, w_i + d, old_i - old_j * step_i)
            store(context.vectors, w_j + d, old_j - old_i * step_j)
        centre.numbers[i, BIAS] -= step_i
        context.numbers[j, BIAS] -= step_j
        centre.numbers[i, SUM] += held[_GROWTH, lane]
        context.numbers[j, SUM] += held[_GROWTH, lane]
