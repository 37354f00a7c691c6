"""The stages of a transformer, and the numbers that one token puts into their equations."""

from typing import Any

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.numbers import (
    fixed,
    log_total,
    operand,
    softmax_share,
    without_needless_brackets,
)
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Stage, WorkedEquation

_SUM = "{x} + {added}"
_STAGES = (
    Stage("input", N_("Tokens and positions"), "X", "E[token] + P[position]", _SUM),
    Stage("norm", N_("Norm"), "N", "γ·(X − μ) / σ + β", "{gamma} × {standard} + {beta}"),
    Stage("qkv", N_("Q, K, V"), "Q", "N·W_Q + b_Q", _SUM),
    Stage("scores", N_("Scores"), "S", "Q·Kᵀ / √d", "{product} / √{d:.0f}"),
    Stage("mask", N_("Mask"), "S′", "S + mask", _SUM),
    Stage("softmax", N_("Softmax"), "α", "exp(S′) / Σ exp(S′)", "{share}"),
    Stage("sum", N_("Weighted sum"), "Z", "α·V", "{alpha} × {v} + {others}"),
    Stage("add", N_("Add"), "X′", "X + [Z_1, Z_2, …]·W_O + b_O", _SUM),
    Stage("feed", N_("Feed-forward"), "X″", "X′ + gelu(norm(X′)·W_1 + b_1)·W_2 + b_2", _SUM),
    Stage("output", N_("Prediction"), "ŷ", "softmax(h·W_y + b_y)", "{share}"),
)
_NORMED = "norm({x} + {added})"
_NORMS_LAST = {
    "input": {"equation": "norm(E[token] + P[position])", "filled": _NORMED},
    "qkv": {"equation": "X·W_Q + b_Q"},
    "add": {"equation": "norm(X + [Z_1, Z_2, …]·W_O + b_O)", "filled": _NORMED},
    "feed": {"equation": "norm(X′ + gelu(X′·W_1 + b_1)·W_2 + b_2)", "filled": _NORMED},
}


def stages_of(network: Network) -> tuple[Stage, ...]:
    stages = _STAGES if network.predicts else _STAGES[:-1]
    if design_of(network).norms_first:
        return stages
    return tuple(
        stage._replace(**_NORMS_LAST.get(stage.name, {}))
        for stage in stages
        if stage.name != "norm"
    )


def lines_of(head: Head) -> list[WorkedEquation]:
    """Return each stage's equation, with the chosen token's numbers filled in.

    The prediction's line is for the likeliest output, and is left out if the stack predicts
    nothing.
    """
    found = _numbers(head)
    lines = []
    for stage in (stage for stage in head.trace.stages if stage.name in found):
        value, parts = found[stage.name]
        texts = {
            name: term if name in ("d", "share") else operand(fixed(term))
            for name, term in parts.items()
        }
        numbers = without_needless_brackets(stage.filled.format_map(texts))
        if stage.name == "sum" and head.is_silenced:
            numbers = _("forced")
        lines.append(
            WorkedEquation(stage.name, f"{stage.symbol} = {stage.equation}", numbers, float(value))
        )
    if head.at.layer:
        below = _("X″ of layer {number}").format(number=head.at.layer)
        x = head.token("before", "self")[head.at.unit]
        lines[0] = WorkedEquation("input", "X", below, float(x))
    return lines


def _numbers(head: Head) -> dict[str, tuple[float, dict[str, Any]]]:
    """Return each stage's value, and the terms of its equation."""
    trace = head.trace
    stack, _layer, step, unit = head.at[:4]
    w = head.weights()
    entering = {name: array[step, unit] for name, array in trace.under(stack).items()}
    x = head.token("before")
    spread = np.sqrt(x.var() + design_of(trace.network).epsilon)
    q = head["q"][step]
    b_q = w["b_Q"][head.number * head.width + head.unit]
    scores = head.scores(step)
    masked = scores + head.mask[step]
    alpha = head["alpha"][step]
    v = head["v"][:, head.unit]
    key = head.key

    def added(part: str) -> tuple[float, dict[str, float]]:
        before, more, after = (
            head.token(name, part)[unit] for name in ("before", "added", "after")
        )
        return after, {"x": before, "added": more}

    found = {
        "input": (
            trace.tracks[stack].layers[0]["self_before"][step, unit],
            {"x": entering["tokens"], "added": entering["positions"]},
        ),
        "norm": (
            head.token("read")[unit],
            {
                "gamma": w["gamma"][unit],
                "standard": (x[unit] - x.mean()) / spread,
                "beta": w["beta"][unit],
            },
        ),
        "qkv": (q[head.unit], {"x": q[head.unit] - b_q, "added": b_q}),
        "scores": (scores[key], {"product": q @ head["k"][key], "d": head.width}),
        "mask": (masked[key], {"x": scores[key], "added": head.mask[step, key]}),
        "softmax": (alpha[key], {"share": softmax_share(masked[key], masked)}),
        "sum": (
            head["context"][step, head.unit],
            {"alpha": alpha[key], "v": v[key], "others": alpha @ v - alpha[key] * v[key]},
        ),
        "add": added(head.part),
        "feed": added("feed"),
    }
    if trace.network.predicts and stack == trace.output_stack:
        logits = trace.logits(step)
        total = log_total(logits)
        found["output"] = (
            np.exp(logits.max() - total),
            {"share": softmax_share(logits.max(), logits)},
        )
    return found
