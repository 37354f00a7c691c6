"""What a point cloud shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.model.maps.colouring import NONE, TOP, Colouring
from explorer.ui.widgets.theme import CATEGORIES, RAMP, colours


class Line(NamedTuple):
    start: int  # indices into the points, and past them into `Scene.corners`
    end: int
    style: str  # arrow, dashes or dots


@dataclass(frozen=True, eq=False)
class Scene:
    positions: np.ndarray  # (points, 2), the most important first
    keys: np.ndarray  # (points,) ascending; a point keeps its key from scene to scene
    name: Callable[[int], str]  # of a key
    lit: Mapping[int, str] = field(default_factory=dict)  # index → the name of a theme colour
    corners: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # marked, unnamed
    lines: Sequence[Line] = ()
    shaded: Sequence[int] = ()  # the corners of a polygon
    colouring: Colouring | None = None
    marked: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the rest turn grey
    axes: tuple[str, str] | None = None  # their titles

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        ends = [[end(self.positions[:, at]) for at in (0, 1)] for end in (np.min, np.max)]
        both = np.vstack([ends, self.corners])
        return both.min(axis=0), both.max(axis=0)

    @cached_property
    def point_levels(self) -> np.ndarray:
        levels = np.full(len(self.keys), NONE, np.uint8)
        chosen = self.marked if len(self.marked) else slice(None)
        if self.colouring:
            levels[chosen] = self.colouring.levels[chosen]
        else:
            levels[self.marked] = 0
        return levels

    def readied(self) -> "Scene":
        """With what is slow worked out, so that the GUI thread need not."""
        _ready = (self.bounds, self.point_levels)
        return self

    def colour_table(self) -> np.ndarray:
        """(256, 4) red, green, blue and opacity for each level."""
        table = np.tile([*_rgb(colours().point), 90 if len(self.marked) else 160], (256, 1))
        if self.colouring and self.colouring.is_scale:
            stops = np.array(list(map(_rgb, RAMP)))
            places = np.linspace(0, TOP, len(RAMP))
            table[:NONE, :3] = np.transpose(
                [np.interp(range(NONE), places, each) for each in stops.T]
            )
        else:
            table[: len(CATEGORIES), :3] = list(
                map(_rgb, CATEGORIES if self.colouring else [colours().green])
            )
        table[:NONE, 3] = 255
        return table


def _rgb(name: str) -> list[int]:
    return list(bytes.fromhex(name[1:]))
