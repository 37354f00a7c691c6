"""Every architecture, under the name that a saved network gives."""

from explorer.model.sequence.architecture import Architecture
from explorer.model.sequence.network import Network
from explorer.model.sequence.recurrent import Recurrent

ARCHITECTURES: dict[str, Architecture] = {"recurrent": Recurrent()}


def architecture_of(network: Network) -> Architecture:
    return ARCHITECTURES[network.architecture]
