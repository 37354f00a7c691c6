"""The few ways in which one transformer's equations differ from another's."""

from typing import NamedTuple

from explorer.model.networks.network import Network

WIDENING = 4  # the feed-forward layer's width over the model's, in models trained here


class Design(NamedTuple):
    """The choices that define a transformer's equations.

    The defaults are GPT-2's, which is the design that Wordscope trains.
    """

    heads: int
    norms_first: bool = True
    gelu: str = "tanh"  # the approximation, or "none"
    epsilon: float = 1e-5


def design_of(network: Network) -> Design:
    settings = network.record.settings
    return Design(**{name: settings[name] for name in Design._fields if name in settings})


def is_causal(network: Network, stack: str) -> bool:
    """Return whether the stack's tokens are masked from attending to later ones."""
    return network.is_causal_lm or stack == "decoder"
