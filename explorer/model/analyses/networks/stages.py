"""What each stage of a block does with the chosen token: a picture, a table and the arithmetic."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.model.analyses.networks import llama_stages
from explorer.model.analyses.networks.opened_stage import OpenedStage, token_of, vectors_stage
from explorer.model.analyses.trace.base import weight_text
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, operand, sum_of_products
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.transformer.design import is_causal
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens
from explorer.model.networks.architectures.transformer.notation import affine_terms
from explorer.model.networks.architectures.transformer.stages import affine_symbols, primes
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column

_MOST_VALUES = 9  # rows of a weighted sum


def layer_by_layer(lens: Lens, layer: int) -> OpenedStage:
    """Return the last stage: what the logit lens predicts after each layer."""
    layers = [_("Layer {number}").format(number=at + 1) for at in range(len(lens.best))]
    grid = Grid(
        lens.probabilities,
        layers,
        lens.candidates,
        number="{:.0%}".format,
        meaning=_("How likely each of the final candidates would be, if the model stopped there."),
        marked=(layer, None),
    )
    columns = [
        Column(_("Layer"), range(1, len(layers) + 1)),
        Column(_("Prediction"), lens.best),
        Column("P", lens.chances, "{:.1%}".format, 1),
    ]
    caption = _("What it would predict after each layer.")
    return OpenedStage(caption, grid, columns, axes=("layer", ""), listed="layer", marked=layer)


def _input(head: Head) -> OpenedStage:
    stack, _layer, step, unit = head.at[:4]
    entering = head.trace.under(stack)
    if head.design.is_rotary:
        caption = _("A token enters as its vector alone. Its position will turn Q and K instead.")
        return vectors_stage(caption, {f"E[{token_of(head)}]": entering["tokens"][step]}, unit)
    rows = {
        f"E[{token_of(head)}]": entering["tokens"][step],
        f"P[{step}]": entering["positions"][step],
        "X": head.trace.tracks[stack].layers[0]["self_before"][step],
    }
    caption = _(
        "Attention cannot tell the order of the tokens, so each gets its position's vector."
    )
    return vectors_stage(caption, rows, unit)


def _norm(head: Head) -> OpenedStage:
    if head.design.rms_norm:
        return llama_stages.rms_norm(head)
    x = head.token("before")
    spread = np.sqrt(x.var() + head.design.epsilon)
    working = (
        f"(X − μ) / σ = ({fixed(x[head.at.unit])} − {operand(fixed(x.mean()))}) / {fixed(spread)}"
    )
    caption = _("The token's vector is brought to a mean of 0 and a spread of 1, and then scaled.")
    return vectors_stage(caption, {"X": x, "N": head.token("read")}, head.at.unit, working)


def _qkv(head: Head) -> OpenedStage:
    other = head.keys[head.key]
    form = "_projected" if head.design.is_rotary else ""
    rows = {
        f"q({token_of(head)})": head[f"q{form}"][head.at.step],
        f"k({other})": head[f"k{form}"][head.key],
        f"v({other})": head["v"][head.key],
    }
    column = head.weights()["W_Q"][:, head.number * head.width + head.unit]
    read = "N" if head.design.norms_first else "X"
    caption = _(
        "Each token gets a query, what it looks for; a key, what it can be found by; and a value, "
        "what it passes on."
    )
    working = f"{read}·W_Q = {sum_of_products(head.token('read'), column)}"
    return vectors_stage(caption, rows, head.unit, working)


def _of_tokens(
    head: Head, caption: str, values: np.ndarray, columns: list[Column], working: str = ""
) -> OpenedStage:
    """Return a stage of queries against keys. They are weights if the last column has bars."""
    are_weights = columns[-1].full_bar is not None
    scale = (
        Scale()
        if are_weights
        else Scale(float(np.nanmax(np.abs(values), initial=0)) or 1, signed=True)
    )
    number = weight_text if are_weights else partial(fixed, places=1)
    meaning = _("Each row is a token, and the columns are those that it attends to.")
    queries = head.trace.names(head.at.stack)
    marked = (head.at.step, head.key)
    grid = Grid(values, queries, head.keys, scale, number, meaning=meaning, marked=marked)
    columns = [Column(_("Token"), head.keys), *columns]
    return OpenedStage(caption, grid, columns, working, ("step", "key"), "key", head.key)


def _scores(head: Head) -> OpenedStage:
    scores = head.scores(slice(None))
    own = scores[head.at.step]
    dot = "Q{0}·K{0}ᵀ".format(primes(head.design))
    columns = [Column(dot, own * head.width**0.5, fixed), Column("S", own, fixed)]
    caption = _("The token's query meets every key. The better they match, the higher the score.")
    terms = sum_of_products(head["q"][head.at.step], head["k"][head.key])
    return _of_tokens(head, caption, scores, columns, f"{dot} = {terms}")


def _mask(head: Head) -> OpenedStage:
    scores = head.scores(slice(None))
    own = scores[head.at.step]
    columns = [Column("S", own, fixed), Column("S′", own + head.mask[head.at.step], fixed)]
    caption = _("Nothing is masked here: every token may see all the others.")
    if head.mask.any():
        caption = _("A cut link's score becomes −∞.")
    if head.part == "self" and is_causal(head.trace.network, head.at.stack):
        caption = _("A token must not see the ones that come after it, so their scores become −∞.")
    if window := head.design.sliding_window(head.at.layer):
        caption += " " + _("In this layer it sees only the last {count:,}.").format(count=window)
    return _of_tokens(head, caption, np.where(head.mask, np.nan, scores), columns)


def _softmax(head: Head) -> OpenedStage:
    step = head.at.step
    masked = head.scores(step) + head.mask[step]
    columns = [Column("S′", masked, fixed), Column("α", head["alpha"][step], fixed, 1)]
    caption = _("The scores become weights that add up to 1 along each row.")
    return _of_tokens(head, caption, head["alpha"], columns)


def _sum(head: Head) -> OpenedStage:
    alpha = head["alpha"][head.at.step]
    keys = head.keys
    kept = [at for at in np.sort(top_rows(alpha, _MOST_VALUES)).tolist() if alpha[at]]
    rows = {
        f"{fixed(alpha[at], 2)} × v({keys[at]}, {at + 1})": alpha[at] * head["v"][at] for at in kept
    }
    rows["Z"] = head["context"][head.at.step]
    caption = _("Each token's value times its weight; their sum is what this head brings back.")
    return vectors_stage(
        caption, rows, head.unit, f"α·V = {sum_of_products(alpha, head['v'][:, head.unit])}"
    )


def _add(head: Head) -> OpenedStage:
    rows = {
        "X": head.token("before"),
        _("attention"): head.token("added"),
        "X′": head.token("after"),
    }
    joined = head.block[f"{head.part}_context"][:, head.at.step].ravel()
    symbols = affine_symbols(head.trace.network, "Z", "self", "O")
    terms = affine_terms(joined, head.weights(), "O", head.at.unit)
    caption = _("What all the heads bring back is mixed, and added to the token's own vector.")
    return vectors_stage(caption, rows, head.at.unit, f"{symbols} = {terms}")


def _feed(head: Head) -> OpenedStage:
    names = {"X′": "before", _("feed-forward"): "added", "X″": "after"}
    rows = {title: head.token(name, "feed") for title, name in names.items()}
    inner = head.token("inner", "feed")
    w = head.weights("feed")
    if head.design.gated:
        caption = _("The gated units are mixed, and added to the token's own vector.")
        symbols = affine_symbols(head.trace.network, "G", "feed", "down")
        working = f"{symbols} = {affine_terms(inner, w, 'down', head.at.unit)}"
        return vectors_stage(caption, rows, head.at.unit, working)
    terms = affine_terms(inner, w, "2", head.at.unit)
    caption = _(
        "Each token alone goes through a layer of {count:,} units, of which {active:,} are above 0."
    ).format(count=len(inner), active=int((inner > 0).sum()))
    return vectors_stage(caption, rows, head.at.unit, f"gelu(…)·W_2 + b_2 = {terms}")


def _pooler(head: Head) -> OpenedStage:
    trace, unit = head.trace, head.at.unit
    token, first = trace.names()[0], trace.source.layers[-1]["h"][0]
    caption = _(
        "The classifier reads only the first token, {token}, after the last layer. Attention has "
        "gathered the text into it."
    ).format(token=token)
    terms = sum_of_products(first, trace.network.weights["pooler.W_P"][:, unit])
    rows = {f"X″({token})": first, "h": trace.readout[0]}
    return vectors_stage(caption, rows, unit, f"X″[0]·W_P = {terms}")


OPENERS: dict[str, Callable[[Head], OpenedStage]] = {
    "input": _input,
    "norm": _norm,
    "qkv": _qkv,
    "shared": llama_stages.shared,
    "qk_norm": llama_stages.qk_norm,
    "rotary": llama_stages.rotary,
    "scores": _scores,
    "mask": _mask,
    "softmax": _softmax,
    "sum": _sum,
    "add": _add,
    "gate": llama_stages.gate,
    "feed": _feed,
    "pooler": _pooler,
}
