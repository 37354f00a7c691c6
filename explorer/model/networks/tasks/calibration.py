"""Temperature scaling (Guo et al. 2017), so that a confidence is the chance of being right."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.model.networks.network import Network
from explorer.model.networks.trace import softmax

_COLDEST, _HOTTEST = 0.02, 100


class Scored(NamedTuple):
    """The logits and true labels of rows that a network was not trained on."""

    logits: np.ndarray  # (rows, classes)
    labels: np.ndarray


def fit_temperature(scored: Scored) -> float:
    """Return the T for which softmax(logits / T) has the least cross-entropy.

    As in Platt (1999), n rows make a label only (n + 1) / (n + 2) certain. Otherwise a few right
    answers would be taken for proof that the network cannot err.
    """
    logits = scored.logits.astype(float)
    count, classes = logits.shape
    targets = np.full(logits.shape, 1 / (count + 2) / (classes - 1))
    targets[np.arange(count), scored.labels] = (count + 1) / (count + 2)
    low, high = _COLDEST, _HOTTEST
    for _step in range(20):  # the loss is convex in 1 / T, so its slope can be bisected
        middle = (low * high) ** 0.5
        is_too_sure = ((softmax(logits / middle) - targets) * logits).sum() >= 0
        low, high = (middle, high) if is_too_sure else (low, middle)
    return high


def fold_temperatures(validations: Sequence[Scored], tests: Sequence[Scored]) -> list[float]:
    """Return a temperature for the network of each fold.

    A small validation set flatters the epoch that it selected. So with several folds, no
    temperature is lower than the one fitted to all their test rows, with the logits scaled to the
    same spread.
    """
    own = list(map(fit_temperature, validations))
    if len(tests) == 1:
        return own
    spreads = [
        float(np.vstack([validation.logits, test.logits]).std(axis=1).mean()) or 1
        for validation, test in zip(validations, tests, strict=True)
    ]
    logits = np.vstack([test.logits / spread for test, spread in zip(tests, spreads, strict=True)])
    pooled = fit_temperature(Scored(logits, np.concatenate([test.labels for test in tests])))
    return [
        max(temperature, pooled * spread) for temperature, spread in zip(own, spreads, strict=True)
    ]


def at_temperature(network: Network, temperature: float) -> Network:
    """Return the network with T divided into its output layer, so that every view agrees."""
    weights = dict(network.weights)
    for name in weights.keys() & {"W_y", "b_y"}:
        weights[name] = weights[name] / np.float32(temperature)
    return replace(network, weights=weights)
