"""Luong attention, written out.

s is (batch, targets, units), h is (batch, sources, units); scores are (batch, targets, sources).
"""

import torch
from torch import Tensor, cat, tanh
from torch.nn.functional import linear

from explorer.model.networks.runner import Tap, Weights


def dot(w: Weights, s: Tensor, h: Tensor) -> Tensor:
    # score(s_i, h_j) = s_iᵀ·h_j
    return s @ h.mT


def general(w: Weights, s: Tensor, h: Tensor) -> Tensor:
    # score(s_i, h_j) = s_iᵀ·W_a·h_j
    return s @ w["W_a"] @ h.mT


def concat(w: Weights, s: Tensor, h: Tensor) -> Tensor:
    # score(s_i, h_j) = v_aᵀ·tanh(W_a·[s_i, h_j])
    of_s, of_h = w["W_a"].chunk(2, dim=1)
    return tanh(linear(s, of_s)[:, :, None] + linear(h, of_h)[:, None]) @ w["v_a"]


SCORES = {"dot": dot, "general": general, "concat": concat}


def attend(w: Weights, kind: str, s: Tensor, h: Tensor, is_token: Tensor, tap: Tap) -> Tensor:
    """Return the attentional hidden state, which W_s multiplies. `is_token` is (batch, sources)."""
    if kind == "none":
        return tanh(linear(s, w["W_c"]))
    # α_ij = exp(score(s_i, h_j)) / Σ_k exp(score(s_i, h_k)), and exactly 0 on padding
    scores = tap("scores", SCORES[kind](w, s, h)).masked_fill(~is_token[:, None], -torch.inf)
    alpha = tap("alpha", scores.softmax(dim=-1))
    # context_i = Σ_j α_ij·h_j
    context = tap("context", alpha @ h)
    # ŷ_i = softmax(W_s·tanh(W_c·[context_i, s_i]))
    return tanh(linear(cat([context, s], dim=-1), w["W_c"]))
