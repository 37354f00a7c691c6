"""The backward equations of each cell, and the numbers that one unit puts into them at one step.

In the templates, {f} is a forward value and {d_f} its gradient. They are listed in the order in
which they are computed, and named after the forward stage whose wires they run along.
"""

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import compact, operand, without_needless_brackets
from explorer.model.networks.architectures.recurrent.notation import unit_values
from explorer.model.networks.gradients import Gradients
from explorer.model.networks.trace import TracePosition, WorkedEquation

# A stage → its equation, and that with numbers. "h_before" is what the step sends back.
_EQUATIONS = {
    "rnn": {"h_before": ("→ δh_[t−1] = W_hᵀ·(δh_t ⊙ (1 − h_t²))", "{own} + {rest}")},
    "lstm": {
        "o": ("δo_t = δh_t ⊙ tanh(c_t)", "{d_free_h} × tanh({c})"),
        "c": (
            "δc_t = δh_t ⊙ o_t ⊙ (1 − tanh² c_t) + f_[t+1] ⊙ δc_[t+1]",
            "{d_free_h} × {o} × {slope} + {d_c_later}",
        ),
        "candidate": ("δc̃_t = δc_t ⊙ i_t", "{d_kept} × {i}"),
        "i": ("δi_t = δc_t ⊙ c̃_t", "{d_kept} × {candidate}"),
        "f": ("δf_t = δc_t ⊙ c_[t−1]", "{d_kept} × {c_before}"),
        "c_before": ("→ δc_[t−1] = f_t ⊙ δc_t", "{f} × {d_kept}"),
        "h_before": (
            "→ δh_[t−1] = Σ_g W_gᵀ·(δg_t ⊙ g′_t),  g = f, i, c̃, o",
            "{by_f} + {by_i} + {by_candidate} + {by_o}",
        ),
    },
    "gru": {
        "candidate": ("δh̃_t = δh_t ⊙ z_t", "{d_kept} × {z}"),
        "z": ("δz_t = δh_t ⊙ (h̃_t − h_[t−1])", "{d_kept} × ({candidate} − {h_before})"),
        "r": ("δr_t = Wᵀ·(δh̃_t ⊙ (1 − h̃_t²)) ⊙ h_[t−1]", "{d_reset} × {h_before}"),
        "h_before": (
            "→ δh_[t−1] = (1 − z_t) ⊙ δh_t + Σ_g W_gᵀ·(…),  g = h̃, z, r",
            "(1 − {z}) × {d_kept} + {by_candidate} + {by_z} + {by_r}",
        ),
    },
    "gru-torch": {
        "candidate": ("δh̃_t = δh_t ⊙ (1 − z_t)", "{d_kept} × (1 − {z})"),
        "z": ("δz_t = δh_t ⊙ (h_[t−1] − h̃_t)", "{d_kept} × ({h_before} − {candidate})"),
        "r": ("δr_t = δh̃_t ⊙ (1 − h̃_t²) ⊙ (W_h·h_[t−1] + b_h)", "{d_reset} × {candidate_h}"),
        "h_before": (
            "→ δh_[t−1] = z_t ⊙ δh_t + Σ_g W_gᵀ·(…),  g = h̃, z, r",
            "{z} × {d_kept} + {by_candidate} + {by_z} + {by_r}",
        ),
    },
}
_RNN_SLOPE = ("δh_t ⊙ (1 − h_t²)", "{d_free_h} × (1 − {h}²)")


def unit_gradients(gradients: Gradients, at: TracePosition) -> dict[str, float]:
    """Return the gradient on each of a cell's wires, by the name of the value that it carries."""
    layer = gradients.deltas[at.stack][at.layer]
    d = {name: float(delta[at.step, at.unit]) for name, delta in layer.items() if name != "x"}
    cell = gradients.trace.network.cell
    if cell == "rnn":
        d |= dict.fromkeys(("sum", "h_h", "h_x", "h_b"), d["h_sum"])
    else:  # a sum hands its gradient to both of its terms
        state = "c" if cell == "lstm" else "h"
        d |= dict.fromkeys(("kept", "added"), 0 if _is_forced(gradients, at, state) else d[state])
    return d


def backward_lines(gradients: Gradients, at: TracePosition) -> list[WorkedEquation]:
    """Return the step's loss if it counts, and then each backward equation with its numbers."""
    trace = gradients.trace
    cell = trace.network.cell
    d = unit_gradients(gradients, at)
    values = unit_values(trace, at.stack, at.layer, at.step, at.unit)
    values |= {f"d_{name}": delta for name, delta in d.items()} | _sent_back(gradients, at)
    values["d_free_h"] = 0 if _is_forced(gradients, at, "h") else d["h"]
    if cell == "lstm":
        sent = gradients.deltas[at.stack][at.layer]["c_before"][at.step + 1 :, at.unit]
        values |= {"slope": 1 - values["tanh_c"] ** 2, "d_c_later": sent[0] if len(sent) else 0}
    texts = {name: operand(compact(value)) for name, value in values.items()}
    equations = {"h": (_sources_of_h(gradients, at), "{d_from_above} + {d_from_later}")}
    equations |= {"h_sum": _RNN_SLOPE} if cell == "rnn" else {}
    lines = [
        WorkedEquation(name, symbols, without_needless_brackets(numbers.format_map(texts)), d[name])
        for name, (symbols, numbers) in (equations | _EQUATIONS[cell]).items()
    ]
    if at.stack == trace.output_stack and gradients.is_counted[at.step]:
        loss = float(gradients.losses[at.step])
        chance = f"−log ŷ[{gradients.target_name(at.step)}] = −log({compact(np.exp(-loss))})"
        lines.insert(0, WorkedEquation("loss", _("L_t = −log ŷ_t[target]"), chance, loss))
    return lines


def _sources_of_h(gradients: Gradients, at: TracePosition) -> str:
    trace = gradients.trace
    if at.layer < trace.network.layers - 1:
        return _("δh_t = from the layer above + from step t+1")
    if trace.memory is None:
        return _("δh_t = W_yᵀ·(ŷ_t − onehot) + from step t+1")
    if at.stack == "decoder":
        return _("δh_t = from the output + from step t+1")
    return _("δh_t = from the attention + from the next step")


def _sent_back(gradients: Gradients, at: TracePosition) -> dict[str, float]:
    """Return what each of the cell's layers sends back to this unit of the state before."""
    trace = gradients.trace
    cell = trace.network.cell
    d = {name: delta[at.step] for name, delta in gradients.deltas[at.stack][at.layer].items()}
    w = trace.network.cell_weights(at.stack, at.layer)
    if cell == "rnn":
        own = d["h_sum"][at.unit] * w["W_h"][at.unit, at.unit]
        return {"own": own, "rest": d["h_before"][at.unit] - own}
    gates = [name[2:] for name in w if name[:2] == "W_" and f"{name[2:]}_sum" in d]
    sent = {f"by_{gate}": d[f"{gate}_sum"] @ w[f"W_{gate}"][:, at.unit] for gate in gates}
    if cell == "lstm":
        return sent | {"by_candidate": d["candidate_sum"] @ w["W_c"][:, at.unit]}
    if cell == "gru":
        r = trace.tracks[at.stack].layers[at.layer]["r"][at.step, at.unit]
        return sent | {"by_candidate": r * d["reset"][at.unit]}
    return sent | {"by_candidate": d["remembered_sum"] @ w["W_h"][:, at.unit]}


def _is_forced(gradients: Gradients, at: TracePosition, name: str) -> bool:
    changes = (each for each in gradients.trace.changes if each.name == name)
    return any(
        each.applies(at.stack, at.step, at.layer) and each.unit in (None, at.unit)
        for each in changes
    )
