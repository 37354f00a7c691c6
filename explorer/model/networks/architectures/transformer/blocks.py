"""The transformer, written out. Every value that is shown is computed here.

X is (batch, tokens, units). Q, K and V are (batch, heads, tokens, d), and α is
(batch, heads, queries, keys). K and V have fewer heads than Q where query heads share them.
"""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, silu

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.runner import Tap, Weights, untapped

Cache = dict[str, tuple[Tensor, Tensor]]  # a block's K and V so far, for "self" and for "cross"

_CAST_AT_A_TIME = 2**17  # numbers. Whole matrices would leave gaps in the heap, gigabytes in all.


def sinusoids(places: Tensor, units: int) -> Tensor:
    # P[t, 2m] = sin(t / 10000^(2m / units)) / √units, and P[t, 2m + 1] has the cosine
    unit = torch.arange(units, device=places.device)
    angles = places[:, None] / 10_000 ** ((unit - unit % 2).to(places.dtype) / units)
    return torch.where(unit % 2 == 0, angles.sin(), angles.cos()) / units**0.5


def rotary_angles(places: Tensor, design: Design) -> Tensor:
    # angle[t, m] = t·θ^(−2m/d)
    return places[:, None] * places.new_tensor(design.rope_frequencies)


def rotate(x: Tensor, angles: Tensor) -> Tensor:
    # Each pair (x_m, x_{m + d/2}) is turned by its angle (Su et al. 2021).
    first, second = x.chunk(2, dim=-1)
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, first * sin + second * cos], dim=-1)


def affine(w: Weights, name: str, x: Tensor) -> Tensor:
    # X·W + b
    matrix, bias = w[f"W_{name}"], w.get(f"b_{name}")
    if matrix.dtype == x.dtype:
        return linear(x, matrix.mT, bias)
    # A large model's weights are cast to X's precision a few columns at a time, and not kept.
    slabs = matrix.split(max(_CAST_AT_A_TIME // len(matrix), 1), dim=1)
    product = torch.cat([x @ slab.to(x.dtype) for slab in slabs], dim=-1)
    return product if bias is None else product + bias


def norm(w: Weights, x: Tensor, design: Design, tap: Tap = untapped) -> Tensor:
    if design.rms_norm:
        return rms_norm(w["gamma"], x, design, tap)
    # norm(X) = γ ⊙ (X − μ) / √(σ² + ε) + β, with μ and σ² over each token's units
    return layer_norm(x, x.shape[-1:], w["gamma"].to(x), w["beta"].to(x), design.epsilon)


def rms_norm(gamma: Tensor, x: Tensor, design: Design, tap: Tap, name: str = "rms") -> Tensor:
    # rms(x) = γ ⊙ x / √(mean(x²) + ε) (Zhang and Sennrich 2019)
    root = tap(name, (x.square().mean(dim=-1) + design.epsilon).sqrt())
    return gamma.to(x) * x / root[..., None]


def split_heads(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(-1, (heads, -1)).transpose(1, 2)


def merge_heads(heads: Tensor) -> Tensor:
    return heads.transpose(1, 2).flatten(2)


def positioned(
    w: Weights, name: str, x: Tensor, angles: Tensor | None, design: Design, tap: Tap
) -> Tensor:
    """Return the heads of "q" or "k" after Qwen3's norm and the rotation, where there are such."""
    if angles is None:
        return x
    x = tap(f"{name}_projected", x)
    if design.qk_norm:
        x = rms_norm(w[f"gamma_{name.upper()}"], x, design, tap, f"{name}_rms")
        x = tap(f"{name}_normed", x)
    return rotate(x, angles)


def queries(w: Weights, x: Tensor, design: Design) -> Tensor:
    # Q = X·W_Q + b_Q
    return split_heads(affine(w, "Q", x), design.heads)


def keys_and_values(w: Weights, x: Tensor, heads: int) -> tuple[Tensor, Tensor]:
    # K = X·W_K + b_K;  V = X·W_V + b_V
    return split_heads(affine(w, "K", x), heads), split_heads(affine(w, "V", x), heads)


def attention(w: Weights, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, tap: Tap) -> Tensor:
    q, k, v = tap("q", q), tap("k", k), tap("v", v)
    if (group_size := q.shape[1] // k.shape[1]) > 1:
        # Neighbouring query heads share one K and V (Ainslie et al. 2023).
        k, v = k.repeat_interleave(group_size, dim=1), v.repeat_interleave(group_size, dim=1)
    # α = softmax(Q·Kᵀ / √d + mask)
    scores = q @ k.mT / q.shape[-1] ** 0.5
    alpha = tap("alpha", tap("masked", scores + mask).softmax(dim=-1))
    # attention(X) = [α·V of every head]·W_O + b_O
    context = tap("context", alpha @ v)
    return affine(w, "O", merge_heads(context))


def feed_forward(w: Weights, x: Tensor, design: Design, tap: Tap) -> Tensor:
    if design.gated:
        # (silu(X·W_gate) ⊙ X·W_up)·W_down (Shazeer 2020)
        gate = tap("silu", silu(tap("gate", affine(w, "gate", x))))
        return affine(w, "down", tap("inner", gate * tap("up", affine(w, "up", x))))
    # gelu(X·W_1 + b_1)·W_2 + b_2
    return affine(w, "2", tap("inner", gelu(affine(w, "1", x), approximate=design.gelu)))


def residual(
    w: Weights, x: Tensor, layer: Callable[[Tensor], Tensor], design: Design, tap: Tap
) -> Tensor:
    x = tap("before", x)
    if design.norms_first:
        # X ← X + layer(norm(X))
        return tap("after", x + tap("added", layer(tap("read", norm(w, x, design, tap)))))
    # BERT: X ← norm(X + layer(X))
    return tap("after", norm(w, x + tap("added", layer(tap("read", x))), design))


def block(
    w: Mapping[str, Weights],
    x: Tensor,
    masks: Mapping[str, Tensor],
    angles: Tensor | None,
    cache: Cache,
    design: Design,
    taps: Callable[[str], Tap],
) -> Tensor:
    """Return the output of one block, and append these tokens' K and V to `cache`.

    A decoder's block also reads the source's K and V from `cache`. `angles` are those of rotary
    positions, (tokens, d/2).
    """

    def to_itself(x: Tensor) -> Tensor:
        own, tap = w["self"], taps("self")
        k, v = keys_and_values(own, x, design.kv_heads)
        q = positioned(own, "q", queries(own, x, design), angles, design, tap)
        k = positioned(own, "k", k, angles, design, tap)
        if "self" in cache:
            earlier_k, earlier_v = cache["self"]
            k = torch.cat([earlier_k, k], dim=2)
            v = torch.cat([earlier_v, v], dim=2)
        cache["self"] = (k, v)
        return attention(own, q, k, v, masks["self"], tap)

    def to_the_source(x: Tensor) -> Tensor:
        q = queries(w["cross"], x, design)
        return attention(w["cross"], q, *cache["cross"], masks["cross"], taps("cross"))

    def by_itself(x: Tensor) -> Tensor:
        return feed_forward(w["feed"], x, design, taps("feed"))

    for part, layer in (("self", to_itself), ("cross", to_the_source), ("feed", by_itself)):
        if w[part]:
            x = residual(w[part], x, layer, design, taps(part))
    return x


def pooler(w: Weights, x: Tensor, design: Design) -> Tensor:
    # BERT classifies from tanh(x·W_P + b_P), and DistilBERT has relu in the place of tanh.
    x = affine(w, "P", x)
    return x.relu() if design.pooler_activation == "relu" else x.tanh()


def blank_filler(w: Weights, x: Tensor, design: Design) -> Tensor:
    # BERT predicts from norm(gelu(X·W_H + b_H))
    return norm(w, gelu(affine(w, "H", x), approximate=design.gelu), design)
