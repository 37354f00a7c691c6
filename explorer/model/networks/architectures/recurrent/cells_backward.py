"""The backward pass of each recurrent cell, written out. δv is ∂L/∂v, by every later path.

A function is given one step's forward values `v` and the gradients of the state that it made. It
returns the gradient of its input, and what it sends back to the state before. A name that ends in
"_sum" is the gradient of what goes into that value's σ or tanh.
"""

from collections.abc import Callable, Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]
State = tuple[np.ndarray, ...]  # δh, and for the LSTM δc; each (units,)
# `tap(name, δ)` records a gradient, and returns it with zeros where the value was forced.
Tap = Callable[[str, np.ndarray], np.ndarray]


def rnn(w: Arrays, v: Arrays, state: State, tap: Tap) -> tuple[np.ndarray, State]:
    d_h = tap("h", state[0])
    # The step sends back W_hᵀ·(δh_t ⊙ (1 − h_t²))
    d_sum = tap("h_sum", d_h * (1 - v["h"] ** 2))
    return d_sum @ w["W_x"], (tap("h_before", d_sum @ w["W_h"]),)


def lstm(w: Arrays, v: Arrays, state: State, tap: Tap) -> tuple[np.ndarray, State]:
    d_h = tap("h", state[0])
    tanh_c = np.tanh(v["c"])
    # δo_t = δh_t ⊙ tanh(c_t)
    d_o = tap("o", d_h * tanh_c)
    # δc_t = δh_t ⊙ o_t ⊙ (1 − tanh² c_t) + f_{t+1} ⊙ δc_{t+1}
    d_c = tap("c", tap("tanh_c", d_h * v["o"]) * (1 - tanh_c**2) + state[1])
    # δc̃_t = δc_t ⊙ i_t;   δi_t = δc_t ⊙ c̃_t;   δf_t = δc_t ⊙ c_{t−1}
    d_candidate = tap("candidate", d_c * v["i"])
    d_i = tap("i", d_c * v["candidate"])
    d_f = tap("f", d_c * v["c_before"])
    # δ[h_{t−1}, x_t] = Σ over the four layers of Wᵀ·(δ ⊙ the slope of its σ or tanh)
    d_hx = tap("candidate_sum", d_candidate * (1 - v["candidate"] ** 2)) @ w["W_c"]
    for name, delta in (("f", d_f), ("i", d_i), ("o", d_o)):
        d_hx += _through_a_gate(w, v, name, delta, tap)
    units = len(d_h)
    # Along c, the step sends back f_t ⊙ δc_t
    return d_hx[units:], (tap("h_before", d_hx[:units]), tap("c_before", v["f"] * d_c))


def gru(w: Arrays, v: Arrays, state: State, tap: Tap) -> tuple[np.ndarray, State]:
    d_h = tap("h", state[0])
    units = len(d_h)
    # δz_t = δh_t ⊙ (h̃_t − h_{t−1});   δh̃_t = δh_t ⊙ z_t
    d_z = tap("z", d_h * (v["candidate"] - v["h_before"]))
    d_candidate = tap("candidate", d_h * v["z"])
    # δ[r_t ⊙ h_{t−1}, x_t] = Wᵀ·(δh̃_t ⊙ (1 − h̃_t²))
    d_rhx = tap("candidate_sum", d_candidate * (1 - v["candidate"] ** 2)) @ w["W"]
    d_reset = tap("reset", d_rhx[:units])
    # δr_t = δ(r_t ⊙ h_{t−1}) ⊙ h_{t−1}
    d_r = tap("r", d_reset * v["h_before"])
    d_hx = _through_a_gate(w, v, "z", d_z, tap) + _through_a_gate(w, v, "r", d_r, tap)
    # The step sends back (1 − z_t) ⊙ δh_t, r_t ⊙ δ(r_t ⊙ h_{t−1}), and what the gates send
    d_before = (1 - v["z"]) * d_h + v["r"] * d_reset + d_hx[:units]
    return d_rhx[units:] + d_hx[units:], (tap("h_before", d_before),)


def gru_torch(w: Arrays, v: Arrays, state: State, tap: Tap) -> tuple[np.ndarray, State]:
    d_h = tap("h", state[0])
    units = len(d_h)
    # δz_t = δh_t ⊙ (h_{t−1} − h̃_t);   δh̃_t = δh_t ⊙ (1 − z_t)
    d_z = tap("z", d_h * (v["h_before"] - v["candidate"]))
    d_candidate = tap("candidate", d_h * (1 - v["z"]))
    d_sum = tap("reset", tap("candidate_sum", d_candidate * (1 - v["candidate"] ** 2)))
    # δr_t = δh̃_t ⊙ (1 − h̃_t²) ⊙ (W_h·h_{t−1} + b_h)
    d_r = tap("r", d_sum * (w["W_h"] @ v["h_before"] + w.get("b_h", 0)))
    d_hx = _through_a_gate(w, v, "z", d_z, tap) + _through_a_gate(w, v, "r", d_r, tap)
    # The step sends back z_t ⊙ δh_t, W_hᵀ·(r_t ⊙ δh̃_t ⊙ (1 − h̃_t²)), and what the gates send
    d_before = v["z"] * d_h + tap("remembered_sum", v["r"] * d_sum) @ w["W_h"] + d_hx[:units]
    return d_sum @ w["W_x"] + d_hx[units:], (tap("h_before", d_before),)


def _through_a_gate(w: Arrays, v: Arrays, name: str, delta: np.ndarray, tap: Tap) -> np.ndarray:
    # δ[h_{t−1}, x_t] = W_gᵀ·(δg ⊙ g ⊙ (1 − g))
    return tap(f"{name}_sum", delta * v[name] * (1 - v[name])) @ w[f"W_{name}"]


BACKWARD_STEPS = {"rnn": rnn, "lstm": lstm, "gru": gru, "gru-torch": gru_torch}


def weight_terms(cell: str, name: str, v: Arrays, d: Arrays) -> tuple[np.ndarray, np.ndarray]:
    """Return the δ of the sums that a weight feeds, and the inputs that it multiplies.

    They are (steps, units) and (steps, inputs), and a step's share of ∂L/∂W is their outer product.
    A bias has the one input 1.
    """
    suffix = name[2:]
    if suffix in ("f", "i", "o", "z", "r"):
        fed = suffix
    elif cell == "rnn":
        fed = "h"
    else:
        fed = "remembered" if suffix == "h" else "candidate"
    h, x = v["h_before"], v["x"]
    if name.startswith("b"):
        inputs = np.ones((len(x), 1))
    elif suffix in ("h", "x"):
        inputs = h if suffix == "h" else x
    else:
        inputs = np.hstack([v["r"] * h if name == "W" else h, x])
    return d[f"{fed}_sum"], inputs
