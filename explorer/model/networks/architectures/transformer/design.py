"""The few ways in which one transformer's equations differ from another's."""

from typing import NamedTuple

from explorer.model.networks.network import Network

WIDENING = 4  # the feed-forward layer's width over the model's, in models trained here


class Design(NamedTuple):
    """The choices that define a transformer's equations.

    The defaults are GPT-2's, which is the design that Wordscope trains. A layer has a bias if the
    network has one among its weights.
    """

    heads: int
    norms_first: bool = True
    gelu: str = "tanh"  # the approximation, or "none"
    epsilon: float = 1e-5
    causal: bool = False  # it masks later tokens, even if it is not used as a language model
    rms_norm: bool = False  # in the place of the layer norm
    gated: bool = False  # the feed-forward layer is SwiGLU
    qk_norm: bool = False  # each head's Q and K pass through an rms norm
    group_size: int = 1  # how many query heads share one K and V
    # Rotary positions: the angle by which each pair of a head's units turns for each position. It
    # is θ^(−2m/d), unless `rope_type` names a way of rescaling that.
    rope_frequencies: tuple[float, ...] = ()
    rope_theta: float = 0
    rope_type: str = "default"
    # How many tokens a token sees in each block, counting itself. None is all of them.
    sliding_windows: tuple[int | None, ...] = ()
    # A classifier reads the "mean" of the tokens, or the "first" or the "last" of them.
    classifier_pooling: str = "mean"
    pooler_activation: str = ""  # "tanh" or "relu", if a further layer comes before its output

    @property
    def is_rotary(self) -> bool:
        return bool(self.rope_frequencies)

    @property
    def kv_heads(self) -> int:
        return self.heads // self.group_size

    def kv_head(self, head: int) -> int:
        """Return the number of the head of K and V that this query head reads."""
        return head // self.group_size

    def sliding_window(self, layer: int) -> int | None:
        return self.sliding_windows[layer] if self.sliding_windows else None


def design_of(network: Network) -> Design:
    settings = network.record.settings
    return Design(**{name: settings[name] for name in Design._fields if name in settings})


def is_causal(network: Network, stack: str) -> bool:
    """Return whether the stack's tokens are masked from attending to later ones."""
    return network.is_causal_lm or stack == "decoder" or design_of(network).causal
