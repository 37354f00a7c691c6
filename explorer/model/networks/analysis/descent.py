"""Copies of a recurrent network: with stronger recurrent weights, or after one update."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.model.networks.architectures.recurrent.backward import weight_gradients
from explorer.model.networks.gradients import Gradients, lengths, output_gradients
from explorer.model.networks.network import Network


class Descent(NamedTuple):
    """One step of plain gradient descent on every weight."""

    network: Network  # after the step
    norm: float  # of the gradient of all the weights together
    scale: float  # by which clipping shortened it


def amplified(network: Network, gain: float) -> Network:
    """Return a copy in which every weight that multiplies h_{t−1} is `gain` times as large."""
    if gain == 1:
        return network
    weights = dict(network.weights)
    for name, weight in network.weights.items():
        if "." in name and weight.ndim == 2 and not name.endswith("W_x"):
            weights[name] = weight.copy()
            weights[name][:, : len(weight)] *= gain  # the columns of h come before those of x
    return replace(network, weights=weights)


def all_weight_gradients(gradients: Gradients) -> dict[str, np.ndarray]:
    """Return ∂L/∂W for each of a recurrent network's weights, by its name."""
    below = weight_gradients(gradients.trace, gradients.d_readout, gradients.deltas)
    return below | output_gradients(gradients)


def descend(gradients: Gradients, rate: float, clip: float | None) -> Descent:
    """Return a copy after one step. A gradient longer than `clip` is first cut to that length."""
    network = gradients.trace.network
    found = all_weight_gradients(gradients)
    norm = float(lengths(np.array([np.linalg.norm(each) for each in found.values()])))
    scale = clip / norm if clip and norm > clip else 1.0
    # W ← W − η·scale·∂L/∂W
    weights = {
        name: (weight - rate * scale * found[name]).astype(weight.dtype)
        for name, weight in network.weights.items()
    }
    return Descent(replace(network, weights=weights), norm, scale)
