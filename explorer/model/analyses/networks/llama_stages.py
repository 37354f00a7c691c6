"""The stages in which the block of Llama and Qwen differs from that of GPT-2."""

from dataclasses import replace

import numpy as np

from explorer.model.analyses.networks.opened_stage import OpenedStage, token_of, vectors_stage
from explorer.model.base.language import _
from explorer.model.base.numbers import compact, digits, fixed
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.notation import (
    affine_terms,
    factor,
    inner_unit,
)
from explorer.model.networks.architectures.transformer.rotary import pair_of, turned_pairs
from explorer.model.networks.architectures.transformer.stages import affine_symbols, primes
from explorer.model.results.figures import Grid
from explorer.model.results.flow import Rotations
from explorer.model.results.table import Column

_DIALS = 4
_FAINT = 4  # a row that is so many times smaller than the others hardly shows


def _root_mean_square(head: Head, symbol: str, x: np.ndarray, rms: float) -> str:
    numbers = f"{digits(x @ x, 6)} / {len(x)} + {compact(head.design.epsilon)}"
    return f"√(mean({symbol}²) + ε) = √({numbers}) = {factor(rms)}"


def rms_norm(head: Head) -> OpenedStage:
    x = head.token("before")
    rows = {"X": x, "γ": head.weights()["gamma"], "N": head.token("read")}
    caption = _(
        "The token's vector is divided by its root mean square, and each unit is scaled by its γ."
    )
    caption += " " + _("GPT-2 subtracts the mean first, and adds a bias last.")
    working = _root_mean_square(head, "X", x, float(head.token("rms")))
    return vectors_stage(caption, rows, head.at.unit, working)


def shared(head: Head) -> OpenedStage:
    design, other = head.design, head.keys[head.key]
    first = head.kv_number * design.group_size
    queries = head.block["self_q_projected"][:, head.at.step]
    rows = {
        f"q{number + 1}({token_of(head)})": queries[number]
        for number in range(first, first + design.group_size)
    }
    rows |= {f"k({other})": head["k_projected"][head.key], f"v({other})": head["v"][head.key]}
    caption = _(
        "Heads {first} to {last} have their own queries, but share one key and one value. So a "
        "token's keys and values take {kept:,} numbers in each layer, and not {whole:,}."
    ).format(
        first=first + 1,
        last=first + design.group_size,
        kept=2 * design.kv_heads * head.width,
        whole=2 * design.heads * head.width,
    )
    caption += " " + _("In GPT-2 each head has its own.")
    column = head.kv_number * head.width + head.unit
    terms = affine_terms(head.block["self_read"][head.key], head.weights(), "V", column, most=1)
    symbols = affine_symbols(head.trace.network, "N_j", "self", "V")
    working = f"V_j = {symbols} = {terms} = {fixed(head['v'][head.key, head.unit])}"
    return _with_last_row_magnified(vectors_stage(caption, rows, head.unit, working))


def _with_last_row_magnified(stage: OpenedStage) -> OpenedStage:
    """Return the stage with v drawn larger, if beside the queries and the key it would be blank."""
    grid = stage.figure
    assert isinstance(grid, Grid)
    others, own = np.abs(grid.values[:-1]).mean(), np.abs(grid.values[-1]).mean()
    if not 0 < _FAINT * own < others:
        return stage
    times = int(float(f"{others / own:.1g}"))
    values = np.vstack([grid.values[:-1], times * grid.values[-1]])
    rows = [*grid.rows[:-1], f"{times} × {grid.rows[-1]}"]
    return stage._replace(figure=replace(grid, values=values, rows=rows))


def qk_norm(head: Head) -> OpenedStage:
    step, key = head.at.step, head.key
    own, other = token_of(head), head.keys[key]
    rows = {
        f"q({own})": head["q_projected"][step],
        f"q′({own})": head["q_normed"][step],
        f"k({other})": head["k_projected"][key],
        f"k′({other})": head["k_normed"][key],
    }
    caption = _("Each head's query and key get an RMS norm too, which keeps the scores in bounds.")
    working = _root_mean_square(head, "Q", head["q_projected"][step], head["q_rms"][step])
    return vectors_stage(caption, rows, head.unit, working)


def rotary(head: Head) -> OpenedStage:
    design, m = head.design, pair_of(head)
    q, k = turned_pairs(head, "q", head.at.step), turned_pairs(head, "k", head.key)
    frequencies = np.array(design.rope_frequencies)
    # Most pairs hardly turn within a short text, so the dials crowd towards the fast ones.
    drawn = (np.linspace(0, 1, _DIALS) ** 2 * (len(frequencies) - 1)).round().astype(int)
    drawn[np.abs(drawn - m).argmin()] = m
    pairs = np.unique(drawn)
    figure = Rotations(
        [f"q({token_of(head)}), t = {q.position}", f"k({head.keys[head.key]}), s = {k.position}"],
        pairs.tolist(),
        np.stack([q.before[pairs], k.before[pairs]]),
        np.stack([q.angles[pairs], k.angles[pairs]]),
        m,
    )
    products = (q.after * k.after.conj()).real
    dot = "q{0}·k{0}".format(primes(design))
    columns = [
        Column("m", range(len(frequencies)), str),
        Column("ω", frequencies, compact),
        Column(dot, products, fixed),
    ]
    caption = _(
        "Each pair of units turns by its position times ω, in radians. The angle δ from k to q "
        "grows by (t − s)·ω, so only the distance enters the score."
    )
    caption += " " + _("GPT-2 instead adds a position's vector to the token's, once.")
    omega = digits(frequencies[m], 6)
    angle = f"φ = t·ω = {q.position} × {omega}"
    if design.rope_type == "default":
        power = f"{digits(design.rope_theta, 7)}^(−2 × {m} / {head.width})"
        angle = f"φ = t·ω = t·θ^(−2m/d) = {q.position} × {power}"
    delta = np.angle(q.before[m] * k.before[m].conj())
    lengths = f"{factor(abs(q.before[m]))} × {factor(abs(k.before[m]))}"
    cosine = f"cos({fixed(delta, 4)} + ({q.position} − {k.position}) × {omega})"
    sizes = "|q′|·|k′|" if design.qk_norm else "|q|·|k|"
    working = (
        f"{dot} = {sizes}·cos(δ + (t − s)·ω) = {lengths} × {cosine} = {fixed(products[m])}\n"
        f"{angle} = {fixed(q.angles[m], 4)}"
    )
    return OpenedStage(caption, figure, columns, working, listed="unit", marked=m)


def gate(head: Head) -> OpenedStage:
    unit = inner_unit(head)
    gates = head.token("silu", "feed")
    units = head.trace.source.units  # the cursor can point at no later one
    rows = {"silu(gate)": gates, "up": head.token("up", "feed"), "G": head.token("inner", "feed")}
    caption = _(
        "Each token alone makes two vectors of {count:,} units. One passes through "
        "silu(x) = x / (1 + exp(−x)), and is a gate for the other."
    ).format(count=len(gates))
    caption += " " + _("GPT-2 makes one vector, with GELU and no gate.")
    if len(gates) > units:
        caption += " " + _("The first {count:,} are shown.").format(count=units)
    lines = []
    for name in ("gate", "up"):
        symbols = affine_symbols(head.trace.network, "rms(X′)", "feed", name)
        terms = affine_terms(head.token("read", "feed"), head.weights("feed"), name, unit, most=2)
        lines.append(f"{name} = {symbols} = {terms} = {fixed(head.token(name, 'feed')[unit])}")
    working = "\n".join(lines)
    return vectors_stage(caption, {name: row[:units] for name, row in rows.items()}, unit, working)
