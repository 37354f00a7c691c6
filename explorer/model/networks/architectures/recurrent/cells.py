"""The recurrent cells, written out. Every value that is shown is computed here."""

import torch
from torch import Tensor, cat, sigmoid, tanh
from torch.nn.functional import linear

from explorer.model.networks.runner import Tap, Weights

State = tuple[Tensor, ...]  # h, and for the LSTM c; each (batch, units)


def rnn(w: Weights, x: Tensor, state: State, tap: Tap) -> State:
    (h,) = state
    # h_t = tanh(W_h·h_{t−1} + W_x·x_t + b)
    return (tap("h", tanh(linear(h, w["W_h"]) + linear(x, w["W_x"], w.get("b")))),)


def lstm(w: Weights, x: Tensor, state: State, tap: Tap) -> State:
    h, c = state
    hx = cat([h, x], dim=-1)
    # f_t = σ(W_f·[h_{t−1}, x_t] + b_f)
    f = tap("f", sigmoid(linear(hx, w["W_f"], w.get("b_f"))))
    # i_t = σ(W_i·[h_{t−1}, x_t] + b_i)
    i = tap("i", sigmoid(linear(hx, w["W_i"], w.get("b_i"))))
    # c̃_t = tanh(W_c·[h_{t−1}, x_t] + b_c)
    candidate = tap("candidate", tanh(linear(hx, w["W_c"], w.get("b_c"))))
    # c_t = f_t ⊙ c_{t−1} + i_t ⊙ c̃_t
    c = tap("c", f * c + i * candidate)
    # o_t = σ(W_o·[h_{t−1}, x_t] + b_o)
    o = tap("o", sigmoid(linear(hx, w["W_o"], w.get("b_o"))))
    # h_t = o_t ⊙ tanh(c_t)
    return tap("h", o * tanh(c)), c


def gru(w: Weights, x: Tensor, state: State, tap: Tap) -> State:
    (h,) = state
    z, r = _update_and_reset(w, cat([h, x], dim=-1), tap)
    # h̃_t = tanh(W·[r_t ⊙ h_{t−1}, x_t] + b)
    candidate = tap("candidate", tanh(linear(cat([r * h, x], dim=-1), w["W"], w.get("b"))))
    # h_t = (1 − z_t) ⊙ h_{t−1} + z_t ⊙ h̃_t
    return (tap("h", (1 - z) * h + z * candidate),)


def gru_torch(w: Weights, x: Tensor, state: State, tap: Tap) -> State:
    """Compute one step of torch.nn.GRU.

    It resets after the matrix product, and its z keeps the old state.
    """
    (h,) = state
    z, r = _update_and_reset(w, cat([h, x], dim=-1), tap)
    # h̃_t = tanh(r_t ⊙ (W_h·h_{t−1} + b_h) + W_x·x_t + b)
    remembered = r * linear(h, w["W_h"], w.get("b_h"))
    candidate = tap("candidate", tanh(remembered + linear(x, w["W_x"], w.get("b"))))
    # h_t = z_t ⊙ h_{t−1} + (1 − z_t) ⊙ h̃_t
    return (tap("h", z * h + (1 - z) * candidate),)


def _update_and_reset(w: Weights, hx: Tensor, tap: Tap) -> tuple[Tensor, Tensor]:
    # z_t = σ(W_z·[h_{t−1}, x_t] + b_z)
    z = tap("z", sigmoid(linear(hx, w["W_z"], w.get("b_z"))))
    # r_t = σ(W_r·[h_{t−1}, x_t] + b_r)
    return z, tap("r", sigmoid(linear(hx, w["W_r"], w.get("b_r"))))


CELL_STEPS = {"rnn": rnn, "lstm": lstm, "gru": gru, "gru-torch": gru_torch}


def backwards(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Return (batch, steps, size) with each sequence reversed and its padding still at the end."""
    steps = torch.arange(sequences.shape[1], device=sequences.device)
    order = (lengths[:, None] - 1 - steps) % len(steps)
    return sequences.gather(1, order[..., None].expand_as(sequences))
