"""The equations of each cell, and the numbers that one unit puts into them at one step.

In the templates, x_t and h_[t−1] have subscripts, and {names} are keys of `unit_values`.
"""

import numpy as np
import regex

from explorer.model.base.language import N_
from explorer.model.base.numbers import fixed, operand, without_needless_brackets
from explorer.model.networks.trace import Stage, Trace


def _gate(name: str, title: str) -> Stage:
    equation = f"σ(W_{name}·[h_[t−1], x_t] + b_{name})"
    return Stage(name, title, f"{name}_t", equation, "σ({@_h} + {@_x} + {@_b})".replace("@", name))


def _candidate(symbol: str, equation: str, of_h: str = "{candidate_h}") -> Stage:
    filled = f"tanh({of_h} + {{candidate_x}} + {{candidate_b}})"
    return Stage("candidate", N_("Candidate"), symbol, equation, filled)


def _state(equation: str, filled: str) -> Stage:
    return Stage("h", N_("Hidden state"), "h_t", equation, filled)


_GRU_GATES = (_gate("z", N_("Update gate")), _gate("r", N_("Reset gate")))
STAGES = {
    "rnn": (_state("tanh(W_h·h_[t−1] + W_x·x_t + b)", "tanh({h_h} + {h_x} + {h_b})"),),
    "lstm": (
        _gate("f", N_("Forget gate")),
        _gate("i", N_("Input gate")),
        _candidate("c̃_t", "tanh(W_c·[h_[t−1], x_t] + b_c)"),
        Stage(
            "c",
            N_("Memory"),
            "c_t",
            "f_t ⊙ c_[t−1] + i_t ⊙ c̃_t",
            "{f} × {c_before} + {i} × {candidate}",
        ),
        _gate("o", N_("Output gate")),
        _state("o_t ⊙ tanh(c_t)", "{o} × tanh({c})"),
    ),
    "gru": (
        *_GRU_GATES,
        _candidate("h̃_t", "tanh(W·[r_t ⊙ h_[t−1], x_t] + b)"),
        _state("(1 − z_t) ⊙ h_[t−1] + z_t ⊙ h̃_t", "(1 − {z}) × {h_before} + {z} × {candidate}"),
    ),
    "gru-torch": (
        *_GRU_GATES,
        _candidate("h̃_t", "tanh(r_t ⊙ (W_h·h_[t−1] + b_h) + W_x·x_t + b)", "{r} × {candidate_h}"),
        _state("z_t ⊙ h_[t−1] + (1 − z_t) ⊙ h̃_t", "{z} × {h_before} + (1 − {z}) × {candidate}"),
    ),
}
GATES = ("f", "i", "o", "z", "r")
SCORES = {"general": "s_iᵀ·W_a·h_j", "dot": "s_iᵀ·h_j", "concat": "v_aᵀ·tanh(W_a·[s_i, h_j])"}

_BIAS = regex.compile(r" \+ (?:b(?:_\w)?|\{\w+_b\})(?=\))")


def written_out(stage: Stage, values: dict[str, float], has_biases: bool) -> tuple[str, str]:
    """Return the right-hand side of a stage's equation, in symbols and in numbers."""
    equation, filled = (
        template if has_biases else _BIAS.sub("", template) for template in stage[3:]
    )
    numbers = filled.format_map({name: operand(fixed(value)) for name, value in values.items()})
    return equation, without_needless_brackets(numbers)


def unit_values(trace: Trace, stack: str, layer: int, step: int, unit: int) -> dict[str, float]:
    """Return every number in one unit's equations at one step, by name.

    These are its gates and states, the terms that each gate gets from h, x and b, and the products.
    """
    track = trace.tracks[stack]
    cell = trace.network.cell
    w = {name: array[unit] for name, array in trace.network.cell_weights(stack, layer).items()}
    now = {name: array[step] for name, array in track.layers[layer].items()}
    h = track.before(layer, "h", step)
    x = now.pop("x")
    v = {name: array[unit] for name, array in now.items()} | {"h_before": h[unit]}

    def split(name: str, suffix: str, state: np.ndarray) -> None:
        whole = w.get(f"W{suffix}")
        of_h, of_x = (w["W_h"], w["W_x"]) if whole is None else np.split(whole, [len(state)])
        v.update({f"{name}_h": of_h @ state, f"{name}_x": of_x @ x})
        v[f"{name}_b"] = w.get(f"b{suffix}", 0)

    for gate in now.keys() & GATES:
        split(gate, f"_{gate}", h)
    if cell == "rnn":
        split("h", "", h)
        v["sum"] = v["h_h"] + v["h_x"] + v["h_b"]
    elif cell == "lstm":
        split("candidate", "_c", h)
        v["c_before"] = track.before(layer, "c", step)[unit]
        v["kept"] = v["f"] * v["c_before"]
        v["added"] = v["i"] * v["candidate"]
        v["tanh_c"] = np.tanh(v["c"])
    else:
        split("candidate", "", now["r"] * h if cell == "gru" else h)
        v["candidate_h"] += w.get("b_h", 0)
        taken = v["z"] if cell == "gru" else 1 - v["z"]
        v["kept"] = (1 - taken) * h[unit]
        v["added"] = taken * v["candidate"]
        v["reset"] = v["r"] * (h[unit] if cell == "gru" else v["candidate_h"])
    return {name: float(value) for name, value in v.items()}


def score_terms(trace: Trace, step: int, source: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the two vectors whose dot product is the attention score."""
    assert trace.memory is not None
    w = trace.network.weights
    kind = trace.network.record.settings["attention"]
    s = trace.tracks["decoder"].layers[-1]["h"][step]
    h = trace.memory[source]
    if kind == "concat":
        return w["v_a"], np.tanh(w["W_a"] @ np.concatenate([s, h]))
    return s, w["W_a"] @ h if kind == "general" else h


def memory_lengths(cell: str, values: dict[str, np.ndarray]) -> np.ndarray:
    """Return each unit's memory length in steps, which is 1 / (1 − k).

    k is the mean share of its state that a step keeps. An RNN has no gate that gives this share, so
    its k is the correlation of each state with the next.
    """
    if cell == "rnn":
        h = values["h"] - values["h"].mean(axis=0)
        kept = (h[1:] * h[:-1]).sum(axis=0) / np.maximum((h * h).sum(axis=0), 1e-12)
    else:
        kept = values["f" if cell == "lstm" else "z"].mean(axis=0)
    return 1 / np.maximum(kept if cell == "gru" else 1 - kept, 1e-6)
