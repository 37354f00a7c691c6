"""The data of the diagrams of a trace, apart from how they are drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.model.networks.beam import Branch, path_to
from explorer.model.networks.trace import Change, WorkedEquation
from explorer.model.results.colours import Scale
from explorer.model.results.figures import FigureData

_OF_STATES = Scale(1, signed=True)


@dataclass(frozen=True, eq=False)
class CellValues(FigureData):
    """One unit's values on the wires of a recurrent cell."""

    kind: str  # rnn, lstm, gru or gru-torch
    values: Mapping[str, float]
    stage: str | None = None  # the name of the value whose wires are lit; None lights them all
    is_backward: bool = False  # then the values are gradients, and flow against the wires


@dataclass(frozen=True, eq=False)
class UnrolledStates(FigureData):
    """A recurrent layer's state at every step, with each step's input and prediction."""

    inputs: Sequence[str]
    outputs: Sequence[str]  # empty for a stack that predicts nothing
    states: Sequence[np.ndarray]  # from h₀
    symbol: str = "h"
    step: int = 0
    is_backward: bool = False  # then the states are gradients, and the outputs are losses
    scale: Scale = _OF_STATES


@dataclass(frozen=True, eq=False)
class EncoderDecoderStep(FigureData):
    """The tokens of an encoder and of its decoder, and the attention between them at one step."""

    inputs: Sequence[str]
    outputs: Sequence[str]
    alpha: np.ndarray | None  # (inputs,) at the decoder's step; None without attention
    step: int  # of the decoder
    reading: int | None  # the encoder's step, while that is the one in view


@dataclass(frozen=True, eq=False)
class AttentionLinks(FigureData):
    """Two rows of tokens, and the weights of attention that join them."""

    keys: Sequence[str]
    queries: Sequence[str]
    alpha: np.ndarray  # (queries, keys)
    step: int  # the query whose links stand out


@dataclass(frozen=True, eq=False)
class BeamBranches(FigureData):
    """The tree of outputs that a beam search tried. The first branch is its root."""

    branches: Sequence[Branch]
    names: Sequence[str]  # of each branch's token

    def changes_to_take(self, branch: int) -> tuple[Change, ...]:
        """Return the changes that force the decoder along the path to a branch."""
        tokens = (self.branches[at].token for at in path_to(self.branches, branch))
        return tuple(Change("decoder", step, "token", token) for step, token in enumerate(tokens))


@dataclass(frozen=True, eq=False)
class StepEquations(FigureData):
    """The equations of one step, each in symbols and in numbers."""

    lines: Sequence[WorkedEquation]
    lit: int | None = None  # the line of the stage in view
    is_backward: bool = False  # gradients may be too small for a fixed number of decimals
