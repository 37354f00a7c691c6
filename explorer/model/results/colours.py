"""What a figure's colours stand for. Most are given by name, and the theme supplies the hues."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SERIES = ("accent", "highlight", "green", "purple", "red", "muted")  # for the lines of a chart
# Each kind of network keeps its colour in every view.
_NETWORK_COLOURS = {"rnn": "accent", "lstm": "highlight", "gru": "green", "gru-torch": "green"}
_NETWORK_COLOURS |= {"transformer": "purple"}
# Each gate keeps its colour in every view.
GATE_COLOURS = {"f": "red", "i": "green", "o": "accent", "z": "green", "r": "red"}
GATE_COLOURS |= {"candidate": "purple", "c": "highlight", "h": "text"}
# For points on a map, on either background: Okabe and Ito's hues, the same again in another
# lightness, and stops along viridis.
CATEGORIES = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#b8ab00",
    "#8a5a44",
    "#4a4ad9",
    "#a86f00",
    "#63d6b0",
    "#ff9d73",
    "#93407a",
    "#2b7f8c",
    "#6d7a1a",
    "#c9a58f",
)
RAMP = ("#5b3a8c", "#3b6fa0", "#21918c", "#5ec962", "#e8cf1c")


def network_colours(cells: Sequence[str]) -> list[str]:
    """Return the colour of each kind of network. A second of one kind takes a spare colour."""
    usual = [_NETWORK_COLOURS.get(cell, "muted") for cell in cells]
    spare = (colour for colour in ("red", "muted", *SERIES[:4]) if colour not in usual)
    return [next(spare) if colour in usual[:at] else colour for at, colour in enumerate(usual)]


def rgb(colour: str) -> list[int]:
    """Return the red, green and blue of a colour that is written #rrggbb."""
    return list(bytes.fromhex(colour[1:]))


@dataclass(frozen=True)
class Scale:
    """The range of values that a colour ramp spans."""

    high: float = 1
    signed: bool = False  # then it runs from −high
    colour: str = "accent"
    logarithmic: bool = False  # for counts, where a few are huge

    @classmethod
    def fitting(cls, values: np.ndarray, colour: str = "accent") -> "Scale":
        return cls(float(np.abs(values).max(initial=0)) or 1, bool((values < 0).any()), colour)

    @property
    def low(self) -> float:
        return -self.high if self.signed else 0

    def levels(self, values: np.ndarray) -> np.ndarray:
        """Return each value's place on the ramp, from 0 to 254."""
        shares = np.nan_to_num(values) / self.high
        if self.logarithmic:
            shares = np.log1p(shares * 200) / np.log1p(200)
        shares = (shares + 1) / 2 if self.signed else shares
        return np.ascontiguousarray((shares.clip(0, 1) * 254).round(), np.uint8)

    @property
    def stops(self) -> tuple[str, ...]:
        """The names of its colours, from low to high."""
        return ("highlight", "surface", self.colour)[not self.signed :]


class Key(NamedTuple):
    name: str
    colour: str  # the name of a theme colour, or #rrggbb
    # Or ring, arrow, line, dashes, dotted, box, up and down (triangles), word (bold letters), none
    mark: str = "dot"


class Ramp(NamedTuple):
    name: str
    colours: Sequence[str]
    low: str
    high: str


LegendEntry = Key | Ramp
