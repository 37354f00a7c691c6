"""Every architecture, under the name that a saved network gives."""

from explorer.model.networks.architectures.architecture import Architecture
from explorer.model.networks.architectures.recurrent.architecture import Recurrent
from explorer.model.networks.architectures.transformer.architecture import Transformer
from explorer.model.networks.network import Network

ARCHITECTURES: dict[str, Architecture] = {"recurrent": Recurrent(), "transformer": Transformer()}


def architecture_of(network: Network) -> Architecture:
    return ARCHITECTURES[network.architecture]
