"""The stages of a transformer, each with the equation that its design and its weights give it."""

from explorer.model.base.language import N_
from explorer.model.networks.architectures.transformer.design import Design, design_of
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Stage

_SUM = "{x} + {added}"
_NORMED = "norm({x} + {added})"
_RESCALED = "{gamma} × {x} / {rms}"


def stages_of(network: Network) -> tuple[Stage, ...]:
    """Return the stages from a token to its prediction, by way of one block."""
    design = design_of(network)
    attending = [
        Stage(
            "scores", N_("Scores"), "S", "Q{0}·K{0}ᵀ / √d".format(primes(design)), "{dot} / √{d}"
        ),
        Stage("mask", N_("Mask"), "S′", "S + mask", _SUM),
        Stage("softmax", N_("Softmax"), "α", "exp(S′) / Σ exp(S′)", "{share}"),
        Stage("sum", N_("Weighted sum"), "Z", "α·V", "{alpha} × {v} + {others}"),
    ]
    return (
        *_entering(design),
        *_projecting(network, design),
        *attending,
        *_adding(network, design),
        *_predicting(network, design),
    )


def primes(design: Design) -> str:
    """Return the marks of Q and K as they enter the scores: one for a norm, and one for a turn."""
    return ("", "′", "″")[design.qk_norm + design.is_rotary]


def affine_symbols(network: Network, x: str, part: str, name: str) -> str:
    """Return x·W + b in symbols, without the bias if the blocks have none."""
    has_bias = f"encoder.0.{part}.b_{name}" in network.weights
    return f"{x}·W_{name} + b_{name}" if has_bias else f"{x}·W_{name}"


def _entering(design: Design) -> list[Stage]:
    tokens = Stage("input", N_("Tokens and positions"), "X", "E[token] + P[position]", _SUM)
    if design.is_rotary:
        tokens = Stage("input", N_("Tokens"), "X", "E[token]", "E[{id}]")
    if not design.norms_first:
        return [tokens._replace(equation=f"norm({tokens.equation})", filled=_NORMED)]
    if design.rms_norm:
        return [tokens, Stage("norm", N_("RMS norm"), "N", "γ·X / √(mean(X²) + ε)", _RESCALED)]
    filled = "{gamma} × {standard} + {beta}"
    return [tokens, Stage("norm", N_("Norm"), "N", "γ·(X − μ) / σ + β", filled)]


def _projecting(network: Network, design: Design) -> list[Stage]:
    read = "N" if design.norms_first else "X"
    q, k = (affine_symbols(network, read, "self", name) for name in "QK")
    stages = [Stage("qkv", N_("Q, K, V"), "Q", q, "{terms}")]
    if design.group_size > 1:
        stages = [
            stages[0]._replace(title=N_("Queries")),
            Stage("shared", N_("Shared K, V"), "K", k, "{terms}"),
        ]
    if design.qk_norm:
        equation = "γ_Q·Q / √(mean(Q²) + ε)"
        stages.append(Stage("qk_norm", N_("Norm of Q, K"), "Q′", equation, _RESCALED))
    if design.is_rotary:
        before = "Q′" if design.qk_norm else "Q"
        equation = f"{before}_m·cos φ − {before}_[m+d/2]·sin φ"
        filled = "{own} × cos({angle}) {sign} {other} × sin({angle})"
        stages.append(
            Stage("rotary", N_("Rotary positions"), f"Q{primes(design)}", equation, filled)
        )
    return stages


def _adding(network: Network, design: Design) -> list[Stage]:
    mixed = affine_symbols(network, "[Z_1, Z_2, …]", "self", "O")
    add = Stage("add", N_("Add"), "X′", f"X + {mixed}", _SUM)
    feed = Stage("feed", N_("Feed-forward"), "X″", "X′ + gelu(norm(X′)·W_1 + b_1)·W_2 + b_2", _SUM)
    if design.gated:
        gate, up = (affine_symbols(network, "rms(X′)", "feed", name) for name in ("gate", "up"))
        return [
            add,
            Stage("gate", N_("Gate"), "G", f"silu({gate}) ⊙ ({up})", "silu({gate}) × {up}"),
            feed._replace(equation=f"X′ + {affine_symbols(network, 'G', 'feed', 'down')}"),
        ]
    if design.norms_first:
        return [add, feed]
    return [
        add._replace(equation=f"norm({add.equation})", filled=_NORMED),
        feed._replace(equation="norm(X′ + gelu(X′·W_1 + b_1)·W_2 + b_2)", filled=_NORMED),
    ]


def _predicting(network: Network, design: Design) -> list[Stage]:
    if not network.predicts:
        return []
    lacks_bias = network.is_pretrained and "b_y" not in network.weights
    logits = "h·W_y" if lacks_bias else "h·W_y + b_y"
    output = Stage("output", N_("Prediction"), "ŷ", f"softmax({logits})", "{share}")
    if "pooler.W_P" not in network.weights:
        return [output]
    squash = design.pooler_activation
    equation = f"{squash}(X″[0]·W_P + b_P)"
    return [Stage("pooler", N_("Classifier"), "h", equation, squash + "({terms})"), output]
