"""The data of a text whose tokens are coloured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.model.base.numbers import digits
from explorer.model.results.colours import Ramp, Scale
from explorer.model.results.figures import FigureData


@dataclass(frozen=True, eq=False)
class ShadedTokens(FigureData):
    """Tokens that are coloured by one number each."""

    name: str  # of the numbers
    tokens: Sequence[str]
    values: np.ndarray
    scale: Scale
    unknown: Sequence[bool]  # whether the model's vocabulary lacks each token
    marked: int | None = None  # the token that the rest of the result speaks of

    def ramp(self) -> Ramp:
        """Return the legend of the colours."""
        scale = self.scale
        return Ramp(self.name, scale.stops, digits(scale.low, 2), digits(scale.high, 2))
