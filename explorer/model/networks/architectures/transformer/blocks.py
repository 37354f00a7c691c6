"""The transformer, written out. Every value that is shown is computed here.

X is (batch, tokens, units). Q, K and V are (batch, heads, tokens, d), and α is
(batch, heads, queries, keys).
"""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.runner import Tap, Weights

Cache = dict[str, tuple[Tensor, Tensor]]  # a block's K and V so far, for "self" and for "cross"


def sinusoids(places: Tensor, units: int) -> Tensor:
    # P[t, 2m] = sin(t / 10000^(2m / units)) / √units, and P[t, 2m + 1] has the cosine
    unit = torch.arange(units, device=places.device)
    angles = places[:, None] / 10_000 ** ((unit - unit % 2).to(places.dtype) / units)
    return torch.where(unit % 2 == 0, angles.sin(), angles.cos()) / units**0.5


def affine(w: Weights, name: str, x: Tensor) -> Tensor:
    # X·W + b. A large model's weights are cast to X's precision one at a time, and not kept.
    return linear(x, w[f"W_{name}"].mT.to(x.dtype), w[f"b_{name}"].to(x.dtype))


def norm(w: Weights, x: Tensor, design: Design) -> Tensor:
    # norm(X) = γ ⊙ (X − μ) / √(σ² + ε) + β, with μ and σ² over each token's units
    return layer_norm(x, x.shape[-1:], w["gamma"].to(x), w["beta"].to(x), design.epsilon)


def split_heads(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(-1, (heads, -1)).transpose(1, 2)


def merge_heads(heads: Tensor) -> Tensor:
    return heads.transpose(1, 2).flatten(2)


def attention(w: Weights, x: Tensor, keys: tuple[Tensor, Tensor], mask: Tensor, tap: Tap) -> Tensor:
    k, v = keys
    # Q = X·W_Q + b_Q
    q = tap("q", split_heads(affine(w, "Q", x), k.shape[1]))
    # α = softmax(Q·Kᵀ / √d + mask)
    scores = q @ tap("k", k).mT / q.shape[-1] ** 0.5
    alpha = tap("alpha", tap("masked", scores + mask).softmax(dim=-1))
    # attention(X) = [α·V of every head]·W_O + b_O
    context = tap("context", alpha @ tap("v", v))
    return affine(w, "O", merge_heads(context))


def keys_and_values(w: Weights, x: Tensor, heads: int) -> tuple[Tensor, Tensor]:
    # K = X·W_K + b_K;  V = X·W_V + b_V
    return split_heads(affine(w, "K", x), heads), split_heads(affine(w, "V", x), heads)


def feed_forward(w: Weights, x: Tensor, design: Design, tap: Tap) -> Tensor:
    # gelu(X·W_1 + b_1)·W_2 + b_2
    return affine(w, "2", tap("inner", gelu(affine(w, "1", x), approximate=design.gelu)))


def residual(
    w: Weights, x: Tensor, layer: Callable[[Tensor], Tensor], design: Design, tap: Tap
) -> Tensor:
    x = tap("before", x)
    if design.norms_first:
        # X ← X + layer(norm(X))
        return tap("after", x + tap("added", layer(tap("read", norm(w, x, design)))))
    # BERT: X ← norm(X + layer(X))
    return tap("after", norm(w, x + tap("added", layer(tap("read", x))), design))


def block(
    w: Mapping[str, Weights],
    x: Tensor,
    masks: Mapping[str, Tensor],
    cache: Cache,
    design: Design,
    taps: Callable[[str], Tap],
) -> Tensor:
    """Return the output of one block, and append these tokens' K and V to `cache`.

    A decoder's block also reads the source's K and V from `cache`.
    """

    def to_itself(x: Tensor) -> Tensor:
        k, v = keys_and_values(w["self"], x, design.heads)
        if "self" in cache:
            earlier_k, earlier_v = cache["self"]
            k = torch.cat([earlier_k, k], dim=2)
            v = torch.cat([earlier_v, v], dim=2)
        cache["self"] = (k, v)
        return attention(w["self"], x, (k, v), masks["self"], taps("self"))

    def to_the_source(x: Tensor) -> Tensor:
        return attention(w["cross"], x, cache["cross"], masks["cross"], taps("cross"))

    def by_itself(x: Tensor) -> Tensor:
        return feed_forward(w["feed"], x, design, taps("feed"))

    for part, layer in (("self", to_itself), ("cross", to_the_source), ("feed", by_itself)):
        if w[part]:
            x = residual(w[part], x, layer, design, taps(part))
    return x


def blank_filler(w: Weights, x: Tensor, design: Design) -> Tensor:
    # BERT predicts from norm(gelu(X·W_H + b_H))
    return norm(w, gelu(affine(w, "H", x), approximate=design.gelu), design)
