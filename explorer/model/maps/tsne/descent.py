"""Laying points out by gradient descent, and placing more among them."""

from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from explorer.model.compute.simd import kernel
from explorer.model.maps.tsne.forces import (
    affinities,
    attraction,
    rank_weights,
    repulsion,
    repulsion_in_space,
)

_EXAGGERATIONS = (12,) * 100 + (1,) * 300  # of the attraction, at each iteration
_MOMENTUM = 0.8
_LONGEST_STEP = 5
_NEAR = 2  # on the map, within which points are of one cluster


def descend(
    neighbours: np.ndarray, start: np.ndarray, pool: Executor, threads: int
) -> Iterator[tuple[float, np.ndarray]]:
    """Yield, after each iteration, the fraction done and the (points, 2 or 3) positions."""
    p = affinities(neighbours)
    y = (start * (1e-4 / start.std())).astype(np.float32)
    step = np.zeros_like(y)
    gains = np.ones_like(y)
    for done, exaggeration in enumerate(_EXAGGERATIONS, 1):
        pull = pool.submit(attraction, p, y)
        push = repulsion(y, threads) if y.shape[1] == 2 else repulsion_in_space(y, pool)
        y = y.copy()  # the caller may keep the last
        rate = len(y) / exaggeration  # Belkina et al. (2019)
        _move(
            y.ravel(),
            (exaggeration * pull.result() - push).ravel(),
            rate,
            step.ravel(),
            gains.ravel(),
        )
        yield done / len(_EXAGGERATIONS), y


@kernel
def _move(
    y: np.ndarray, gradient: np.ndarray, rate: float, step: np.ndarray, gains: np.ndarray
) -> None:
    """Take one gradient step in place, with momentum and adaptive gains.

    A coordinate gains speed for as long as it keeps its direction (Jacobs, 1988).
    """
    for at in range(len(y)):
        gain = gains[at] + 0.2 if gradient[at] * step[at] < 0 else gains[at] * 0.8 + 0.01
        wanted = _MOMENTUM * step[at] - rate * gain * gradient[at]
        gains[at] = gain
        step[at] = min(max(wanted, -_LONGEST_STEP), _LONGEST_STEP)
        y[at] += step[at]


def among(neighbours: np.ndarray) -> np.ndarray:
    """Return each point's position: the weighted mean of the largest group of its neighbours.

    `neighbours` is (points, count, dims), and the result is (points, dims).

    Their plain mean would lie in the empty space between clusters.
    """
    weights = rank_weights(neighbours.shape[1])
    apart = np.linalg.norm(neighbours[:, :, None] - neighbours[:, None], axis=3)
    groups = (apart < _NEAR) * weights
    chosen = groups[np.arange(len(groups)), groups.sum(axis=2).argmax(axis=1)]
    return np.einsum("pn,pnd->pd", chosen, neighbours) / chosen.sum(axis=1, keepdims=True)
