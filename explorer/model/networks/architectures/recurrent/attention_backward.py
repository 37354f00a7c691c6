"""The backward pass of Luong attention, written out. δv is ∂L/∂v.

s is (targets, units), h is (sources, units), and α and the scores are (targets, sources).
"""

from typing import NamedTuple

import numpy as np

from explorer.model.networks.architectures.recurrent.cells_backward import Arrays


class AttentionGradients(NamedTuple):
    s: np.ndarray
    h: np.ndarray
    weights: dict[str, np.ndarray]


def attend(
    w: Arrays, kind: str, v: Arrays, d_readout: np.ndarray, is_forced: np.ndarray
) -> AttentionGradients:
    """Return the gradients of the decoder's states, of the encoder's, and of the weights.

    `v` holds s, h, readout, alpha and context. `is_forced` marks the steps whose α was forced.
    """
    s, h = v["s"], v["h"]
    # The readout is tanh(W_c·[context, s]), or without attention tanh(W_c·s)
    d_sum = d_readout * (1 - v["readout"] ** 2)
    if kind == "none":
        return AttentionGradients(d_sum @ w["W_c"], np.zeros_like(h), {"W_c": d_sum.T @ s})
    d_context, d_s = np.split(d_sum @ w["W_c"], [h.shape[1]], axis=1)
    # δα_ij = δcontext_i·h_j
    alpha, d_alpha = v["alpha"], d_context @ h.T
    # δscore_ij = α_ij·(δα_ij − Σ_k α_ik·δα_ik)
    d_scores = alpha * (d_alpha - (alpha * d_alpha).sum(axis=1, keepdims=True))
    d_scores[is_forced] = 0
    scored = _SCORES[kind](w, s, h, d_scores)
    # δh_j = Σ_i α_ij·δcontext_i, and what its scores send
    weights = {"W_c": d_sum.T @ np.hstack([v["context"], s]), **scored.weights}
    return AttentionGradients(d_s + scored.s, alpha.T @ d_context + scored.h, weights)


def _dot(w: Arrays, s: np.ndarray, h: np.ndarray, d: np.ndarray) -> AttentionGradients:
    # score = s_iᵀ·h_j
    return AttentionGradients(d @ h, d.T @ s, {})


def _general(w: Arrays, s: np.ndarray, h: np.ndarray, d: np.ndarray) -> AttentionGradients:
    # score = s_iᵀ·W_a·h_j
    return AttentionGradients(d @ h @ w["W_a"].T, d.T @ s @ w["W_a"], {"W_a": s.T @ d @ h})


def _concat(w: Arrays, s: np.ndarray, h: np.ndarray, d: np.ndarray) -> AttentionGradients:
    # score = v_aᵀ·u_ij, with u_ij = tanh(W_a·[s_i, h_j])
    of_s, of_h = np.split(w["W_a"], 2, axis=1)
    from_s, from_h = s @ of_s.T, h @ of_h.T
    d_from_s, d_from_h = np.zeros_like(from_s), np.zeros_like(from_h)
    d_v = np.zeros_like(w["v_a"])
    for i, d_row in enumerate(d):  # all at once, u would be (targets, sources, units)
        u = np.tanh(from_s[i] + from_h)
        d_v += d_row @ u
        d_sum = np.outer(d_row, w["v_a"]) * (1 - u**2)
        d_from_s[i] = d_sum.sum(axis=0)
        d_from_h += d_sum
    weights = {"W_a": np.hstack([d_from_s.T @ s, d_from_h.T @ h]), "v_a": d_v}
    return AttentionGradients(d_from_s @ of_s, d_from_h @ of_h, weights)


_SCORES = {"dot": _dot, "general": _general, "concat": _concat}
