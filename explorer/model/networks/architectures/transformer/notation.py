"""The numbers that one token puts into the equations of a transformer's stages."""

from collections.abc import Callable

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import (
    digits,
    fixed,
    log_total,
    operand,
    softmax_share,
    sum_of_products,
    without_needless_brackets,
)
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.rotary import pair_of, turned_pairs
from explorer.model.networks.architectures.transformer.stages import stages_of as stages_of
from explorer.model.networks.trace import WorkedEquation

Filling = tuple[float, dict[str, float | str]]  # a stage's value, and the terms of its equation


def lines_of(head: Head) -> list[WorkedEquation]:
    """Return each stage's equation, with the chosen token's numbers filled in.

    The prediction's line is for the likeliest output, and is left out if the stack predicts
    nothing. The line of a shared K is for the token that is attended to.
    """
    lines = []
    for stage in head.trace.stages:
        if stage.name == "output" and head.at.stack != head.trace.output_stack:
            continue
        value, terms = _FILLINGS[stage.name](head)
        texts = {
            name: term if isinstance(term, str) else operand(fixed(term))
            for name, term in terms.items()
        }
        numbers = without_needless_brackets(stage.filled.format_map(texts))
        symbols = f"{stage.symbol} = {stage.equation}"
        if stage.name == "sum" and head.is_silenced:
            numbers = _("forced")
        elif stage.name == "shared":
            symbols = f"K_j = {stage.equation.replace('N', 'N_j')}"
        elif stage.name == "rotary":
            symbols = _rotary_symbols(head, stage.symbol)
        lines.append(WorkedEquation(stage.name, symbols, numbers, float(value)))
    if head.at.layer:
        below = _("X″ of layer {number}").format(number=head.at.layer)
        x = head.token("before", "self")[head.at.unit]
        lines[0] = WorkedEquation("input", "X", below, float(x))
    return lines


def factor(value: float) -> str:
    """Format a factor or a divisor. A small one gets the further digits that the result needs."""
    return operand(fixed(value) if abs(value) >= 1 else digits(value))


def affine_terms(
    x: np.ndarray, w: dict[str, np.ndarray], name: str, unit: int, most: int = 3
) -> str:
    """Write out one unit of x·W + b as its `most` largest terms, the rest, and any bias."""
    terms = sum_of_products(x, w[f"W_{name}"][:, unit], most)
    bias = w.get(f"b_{name}")
    return terms if bias is None else f"{terms} + {operand(fixed(bias[unit]))}"


def inner_unit(head: Head) -> int:
    """Return the index of the chosen unit within the feed-forward layer."""
    return head.at.unit % len(head.token("inner", "feed"))


def _rotary_symbols(head: Head, after: str) -> str:
    before = "Q′" if head.design.qk_norm else "Q"
    first, second = f"{before}_m", f"{before}_[m+d/2]"
    if head.unit == pair_of(head):
        return f"{after}_m = {first}·cos φ − {second}·sin φ"
    return f"{after}_[m+d/2] = {second}·cos φ + {first}·sin φ"


def _input(head: Head) -> Filling:
    stack, _layer, step, unit = head.at[:4]
    entering = head.trace.under(stack)
    track = head.trace.tracks[stack]
    x = track.layers[0]["self_before"][step, unit]
    if head.design.is_rotary:
        return x, {"id": str(track.ids[step])}
    return x, {"x": entering["tokens"][step, unit], "added": entering["positions"][step, unit]}


def _rescaling(gamma: float, x: float, rms: float) -> dict[str, float | str]:
    return {"gamma": factor(gamma), "x": factor(x), "rms": factor(rms)}


def _norm(head: Head) -> Filling:
    w, x, unit = head.weights(), head.token("before"), head.at.unit
    value = head.token("read")[unit]
    if head.design.rms_norm:
        return value, _rescaling(w["gamma"][unit], x[unit], float(head.token("rms")))
    standard = (x[unit] - x.mean()) / np.sqrt(x.var() + head.design.epsilon)
    return value, {"gamma": w["gamma"][unit], "standard": standard, "beta": w["beta"][unit]}


def _projection(head: Head, name: str, number: int, step: int) -> Filling:
    w, column = head.weights(), number * head.width + head.unit
    value = head[f"{name}_projected" if head.design.is_rotary else name][step, head.unit]
    if (bias := w.get(f"b_{name.upper()}")) is None:
        read = head.block[f"{head.part}_read"][step]
        return value, {"terms": affine_terms(read, w, name.upper(), column, most=1)}
    return value, {"terms": f"{fixed(value - bias[column])} + {operand(fixed(bias[column]))}"}


def _qk_norm(head: Head) -> Filling:
    step, unit = head.at.step, head.unit
    gamma = head.weights()["gamma_Q"][unit]
    terms = _rescaling(gamma, head["q_projected"][step, unit], head["q_rms"][step])
    return head["q_normed"][step, unit], terms


def _rotary(head: Head) -> Filling:
    q, m = turned_pairs(head, "q", head.at.step), pair_of(head)
    first, second = q.before[m].real, q.before[m].imag
    own, sign, other = (first, "−", second) if head.unit == m else (second, "+", first)
    terms = {"own": own, "sign": sign, "other": other, "angle": fixed(q.angles[m], 4)}
    return head["q"][head.at.step, head.unit], terms


def _scores(head: Head) -> Filling:
    dot = head["q"][head.at.step] @ head["k"][head.key]
    return head.scores(head.at.step)[head.key], {"dot": dot, "d": str(head.width)}


def _mask(head: Head) -> Filling:
    score, mask = head.scores(head.at.step)[head.key], head.mask[head.at.step, head.key]
    return score + mask, {"x": score, "added": mask}


def _softmax(head: Head) -> Filling:
    masked = head.scores(head.at.step) + head.mask[head.at.step]
    share = softmax_share(masked[head.key], masked)
    return head["alpha"][head.at.step, head.key], {"share": share}


def _sum(head: Head) -> Filling:
    alpha, v, key = head["alpha"][head.at.step], head["v"][:, head.unit], head.key
    terms = {"alpha": alpha[key], "v": v[key], "others": alpha @ v - alpha[key] * v[key]}
    return head["context"][head.at.step, head.unit], terms


def _added(head: Head, part: str) -> Filling:
    x, added, after = (
        head.token(name, part)[head.at.unit] for name in ("before", "added", "after")
    )
    return after, {"x": x, "added": added}


def _gate(head: Head) -> Filling:
    unit = inner_unit(head)
    gate, up, inner = (head.token(name, "feed")[unit] for name in ("gate", "up", "inner"))
    return inner, {"gate": fixed(gate), "up": up}


def _pooler(head: Head) -> Filling:
    trace, unit = head.trace, head.at.unit
    first, w = trace.source.layers[-1]["h"][0], trace.network.under("pooler")
    terms = f"{fixed(first @ w['W_P'][:, unit])} + {operand(fixed(w['b_P'][unit]))}"
    return trace.readout[0, unit], {"terms": terms}


def _output(head: Head) -> Filling:
    logits = head.trace.logits(head.at.step)
    return np.exp(logits.max() - log_total(logits)), {"share": softmax_share(logits.max(), logits)}


_FILLINGS: dict[str, Callable[[Head], Filling]] = {
    "input": _input,
    "norm": _norm,
    "qkv": lambda head: _projection(head, "q", head.number, head.at.step),
    "shared": lambda head: _projection(head, "k", head.kv_number, head.key),
    "qk_norm": _qk_norm,
    "rotary": _rotary,
    "scores": _scores,
    "mask": _mask,
    "softmax": _softmax,
    "sum": _sum,
    "add": lambda head: _added(head, head.part),
    "gate": _gate,
    "feed": lambda head: _added(head, "feed"),
    "pooler": _pooler,
    "output": _output,
}
