"""Comparing networks on one text: what each predicts, and which tokens that depends on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.inference import gradient_reach, trace
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace

_LIKELIEST = 3


@dataclass(frozen=True, eq=False)
class NetworkReading:
    """One network's output for a text. If it cannot read the text, `problem` says why."""

    network: Network
    trace: Trace | None = None
    step: int = 0  # the step whose output is described
    likeliest: Sequence[tuple[str, float]] = ()  # tokens or labels, with their probabilities
    reach: np.ndarray | None = None  # (tokens,) the norm of that output's gradient at each token
    output: str = ""  # the whole output, for a network with no reach to show, such as a translator
    problem: str = ""


def compare_networks(
    networks: Sequence[Network], text: str, step: int | None = None
) -> list[NetworkReading]:
    """Return each network's likeliest outputs for the text, and its gradient reach.

    `step` counts the first network's tokens from 0. Without it, or for a network that cuts the text
    differently, the output is the one that the network gives as its answer.
    """
    readings: list[NetworkReading] = []
    for network in networks:
        try:
            own = trace(network, text)
        except WordscopeError as error:
            readings.append(NetworkReading(network, problem=str(error)))
            continue
        if InspectorView.REACH not in architecture_of(network).views(network):
            readings.append(NetworkReading(network, own, output=network.target.decode(own.outputs)))
            continue
        first = readings[0].trace if readings else own
        is_in_step = first and first.memory is None and first.source.tokens == own.source.tokens
        at = own.focus if step is None or not is_in_step else min(step, len(own.source.tokens) - 1)
        probabilities = own.probabilities(at)
        best = top_rows(probabilities, _LIKELIEST)
        likeliest = [(network.target.tokens[row], float(probabilities[row])) for row in best]
        reach = gradient_reach(own, at, int(own.outputs[at]))
        readings.append(NetworkReading(network, own, at, likeliest, reach))
    return readings
