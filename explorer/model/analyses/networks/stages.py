"""What each stage of a block does with the chosen token: a picture, a table and the arithmetic."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.analyses.trace.base import weight_text
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, operand, sum_of_products
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column

_MOST_VALUES = 9  # rows of a weighted sum
_FEW_VECTORS = 3
_LISTED_UNITS = 4  # of a few vectors: the chosen unit, and those after it


class OpenedStage(NamedTuple):
    """One stage of a block in words and numbers."""

    caption: str
    grid: Grid
    columns: list[Column]
    working: str = ""  # a template for a formula: how a term of the stage's equation came about
    # The fields of the cursor that the grid's rows and columns, and the table's rows, stand for
    axes: tuple[str, str] = ("", "unit")
    listed: str = ""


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
    return OpenedStage(caption, grid, columns, axes=("layer", ""), listed="layer")


def _vectors(
    caption: str, rows: Mapping[str, np.ndarray], unit: int, working: str = ""
) -> OpenedStage:
    """Return a stage of vectors. The scale ignores a few huge units, which would pale the rest."""
    values = np.stack(list(rows.values()))
    scale = Scale(float(np.quantile(np.abs(values), 0.99)) or 1, signed=True)
    units = list(map(str, range(values.shape[1])))
    meaning = _("A column is a unit.")
    grid = Grid(
        values,
        list(rows),
        units,
        scale,
        None,
        units="columns",
        meaning=meaning,
        marked=(None, unit),
    )
    columns = [Column("", list(rows))]
    count = min(_LISTED_UNITS, len(units)) if len(rows) <= _FEW_VECTORS else 1
    for listed in (unit + np.arange(count)) % len(units):
        columns.append(Column(_("unit {unit}").format(unit=listed), values[:, listed], fixed))
    return OpenedStage(caption, grid, columns, working)


def _token(head: Head) -> str:
    return head.trace.names(head.at.stack)[head.at.step]


def _input(head: Head) -> OpenedStage:
    stack, _layer, step, unit = head.at[:4]
    entering = head.trace.under(stack)
    rows = {
        f"E[{_token(head)}]": entering["tokens"][step],
        f"P[{step}]": entering["positions"][step],
        "X": head.trace.tracks[stack].layers[0]["self_before"][step],
    }
    caption = _(
        "Attention cannot tell the order of the tokens, so each gets its position's vector."
    )
    return _vectors(caption, rows, unit)


def _norm(head: Head) -> OpenedStage:
    x = head.token("before")
    spread = np.sqrt(x.var() + design_of(head.trace.network).epsilon)
    working = (
        f"(X − μ) / σ = ({fixed(x[head.at.unit])} − {operand(fixed(x.mean()))}) / {fixed(spread)}"
    )
    caption = _("The token's vector is brought to a mean of 0 and a spread of 1, and then scaled.")
    return _vectors(caption, {"X": x, "N": head.token("read")}, head.at.unit, working)


def _qkv(head: Head) -> OpenedStage:
    other = head.keys[head.key]
    rows = {
        f"q({_token(head)})": head["q"][head.at.step],
        f"k({other})": head["k"][head.key],
        f"v({other})": head["v"][head.key],
    }
    column = head.weights()["W_Q"][:, head.number * head.width + head.unit]
    read = "N" if design_of(head.trace.network).norms_first else "X"
    caption = _(
        "Each token gets a query, what it looks for; a key, what it can be found by; and a value, "
        "what it passes on."
    )
    working = f"{read}·W_Q = {sum_of_products(head.token('read'), column)}"
    return _vectors(caption, rows, head.unit, working)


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
    return OpenedStage(caption, grid, columns, working, axes=("step", "key"), listed="key")


def _scores(head: Head) -> OpenedStage:
    scores = head.scores(slice(None))
    own = scores[head.at.step]
    columns = [Column("Q·Kᵀ", own * head.width**0.5, fixed), Column("S", own, fixed)]
    caption = _("The token's query meets every key. The better they match, the higher the score.")
    terms = sum_of_products(head["q"][head.at.step], head["k"][head.key])
    return _of_tokens(head, caption, scores, columns, f"Q·Kᵀ = {terms}")


def _mask(head: Head) -> OpenedStage:
    scores = head.scores(slice(None))
    own = scores[head.at.step]
    columns = [Column("S", own, fixed), Column("S′", own + head.mask[head.at.step], fixed)]
    caption = (
        _("A token must not see the ones that come after it, so their scores become −∞.")
        if head.mask.any()
        else _("Nothing is masked here: every token may see all the others.")
    )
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
    return _vectors(
        caption, rows, head.unit, f"α·V = {sum_of_products(alpha, head['v'][:, head.unit])}"
    )


def _add(head: Head) -> OpenedStage:
    rows = {
        "X": head.token("before"),
        _("attention"): head.token("added"),
        "X′": head.token("after"),
    }
    joined = head.block[f"{head.part}_context"][:, head.at.step].ravel()
    terms = sum_of_products(joined, head.weights()["W_O"][:, head.at.unit])
    bias = operand(fixed(head.weights()["b_O"][head.at.unit]))
    caption = _("What all the heads bring back is mixed, and added to the token's own vector.")
    return _vectors(caption, rows, head.at.unit, f"Z·W_O + b_O = {terms} + {bias}")


def _feed(head: Head) -> OpenedStage:
    names = {"X′": "before", _("feed-forward"): "added", "X″": "after"}
    rows = {title: head.token(name, "feed") for title, name in names.items()}
    inner = head.token("inner", "feed")
    w = head.weights("feed")
    terms = sum_of_products(inner, w["W_2"][:, head.at.unit])
    caption = _(
        "Each token alone goes through a layer of {count:,} units, of which {active:,} are above 0."
    ).format(count=len(inner), active=int((inner > 0).sum()))
    bias = operand(fixed(w["b_2"][head.at.unit]))
    return _vectors(caption, rows, head.at.unit, f"gelu(…)·W_2 + b_2 = {terms} + {bias}")


OPENERS: dict[str, Callable[[Head], OpenedStage]] = {
    "input": _input,
    "norm": _norm,
    "qkv": _qkv,
    "scores": _scores,
    "mask": _mask,
    "softmax": _softmax,
    "sum": _sum,
    "add": _add,
    "feed": _feed,
}
