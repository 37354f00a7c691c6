"""The data of a transformer's flow: each token's vectors on their way to the prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.results.colours import Scale
from explorer.model.results.figures import FigureData, Grid

MOST_ROWS = 20  # tokens that are drawn at once

Position = Mapping[str, object]  # fields of the cursor, to which a click leads


class Strip(NamedTuple):
    """One vector of each token."""

    symbol: str
    values: np.ndarray  # (tokens, units)
    scale: Scale
    sign: str = ""  # "+" or "=" after the strip before it, or "⊕" where the residual is added
    only: int | None = None  # the one token that has it. `values` then has just that row.


class FlowColumn(NamedTuple):
    """A stage of the chosen layer, or the whole of another layer."""

    name: str  # the stage's, or "layer"
    title: str
    abbreviations: Sequence[str]  # ever shorter, for where the title has no room
    position: Position
    strips: Sequence[Strip] = ()
    note: str = ""  # what the logit lens predicts from its output


class FlowAttention(NamedTuple):
    """The chosen head's attention."""

    keys: Sequence[str]  # of the whole text
    weights: np.ndarray  # (tokens, keys)
    cuts: np.ndarray  # (tokens, keys) True where What if has cut the link
    heads: Sequence[str]
    head: int
    is_cross: bool  # the keys are the encoder's tokens
    is_silenced: bool


class FlowPredictions(NamedTuple):
    """The likeliest outputs at each token. They have one row if all the tokens share them."""

    labels: Sequence[Sequence[str]]
    probabilities: np.ndarray  # (tokens, candidates)
    originals: np.ndarray | None  # the same without the changes of What if
    is_shared: bool
    reader: int | None = None  # the one token that a classifier reads, if it does not read all


@dataclass(frozen=True, eq=False)
class Rotations(FigureData):
    """Some pairs of units of a query and of a key, and the angles by which positions turn them."""

    names: Sequence[str]  # of the query and the key
    pairs: Sequence[int]  # m, for the pair (x_m, x_{m + d/2})
    before: np.ndarray  # (2, pairs), each pair as a complex number
    angles: np.ndarray  # (2, pairs) in radians
    chosen: int  # one of `pairs`

    @property
    def after(self) -> np.ndarray:
        return self.before * np.exp(1j * self.angles)


@dataclass(frozen=True, eq=False)
class TokenFlow(FigureData):
    """A window of a text's tokens, as they pass through a transformer.

    The arrays have a row for each token of `window`, which reaches far enough for any `MOST_ROWS`
    tokens that include the one at `step`.
    """

    tokens: Sequence[str]  # of the whole text
    window: range
    step: int
    columns: Sequence[FlowColumn]
    layer: str  # the chosen layer's title
    attention: FlowAttention
    predictions: FlowPredictions | None
    encoder: Position | None = None  # the way back from a decoder
    opened: str | None = None  # the name of the stage that is open
    numbers: Grid | Rotations | None = None  # of that stage
