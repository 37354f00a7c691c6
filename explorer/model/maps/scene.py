"""What a point cloud shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.maps.colouring import NONE, Colouring
from explorer.model.maps.regions import BETWEEN_WORDS, INKS, Regions
from explorer.model.maps.terrain import Terrain
from explorer.model.results.colours import CATEGORIES, RAMP, Key, LegendEntry, Ramp, rgb
from explorer.model.results.figures import FigureData
from explorer.model.text.tokenizing.chinese import HAN

_LONGEST_LABEL = 30
_LONGEST_WIDE_LABEL = 10
_LONGEST_TAG = 23  # two dates, with a dash between
_STRONGEST = 0.42  # the opacity of the densest ground
_GROUND = "#8495ab"  # its colour, where the regions are not tinted
FEW = 3200  # so many points are drawn one by one; more become an image
FIRST_TURN = (-0.5, 0.35)  # of a scene in space: about the upright, then forwards


class Line(NamedTuple):
    """A line between two points of a scene."""

    start: int  # indices into the points, and past them into `Scene.corners`
    end: int
    style: str  # arrow, dashes, dots or thread


class MapAxis(NamedTuple):
    """What one direction of a scene stands for."""

    title: str
    poles: tuple[str, str] | None = None  # what lies towards its low end, and its high end


class Viewpoint(NamedTuple):
    """The part of a scene that a person has zoomed or panned to."""

    centre: tuple[float, ...]
    scale: float  # pixels to a unit
    size: tuple[int, int]  # in pixels


@dataclass(frozen=True, eq=False)
class Scene(FigureData):
    """Labelled points in two or three dimensions, with all that is drawn among them."""

    positions: np.ndarray  # (points, 2 or 3), the most important first
    keys: np.ndarray  # (points,) ascending; a point keeps its key from scene to scene
    name: Callable[[int], str]  # of a key
    lit: Mapping[int, str] = field(default_factory=dict)  # index → a theme colour, or #rrggbb
    corners: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # marked, unnamed
    lines: Sequence[Line] = ()
    shaded: Sequence[int] = ()  # the corners of a polygon
    colouring: Colouring | None = None
    marked: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the rest turn grey
    axes: Sequence[MapAxis] | None = None
    ranks: Mapping[int, int] = field(default_factory=dict)  # index → its place among the answers
    explained: Sequence[Key] = ()  # what the lit colours, the corners and the lines mean
    tags: Mapping[int, str] = field(default_factory=dict)  # index → what tells it from a namesake
    regions: Regions | None = None
    terrain: Terrain | None = None
    trails: Mapping[int, np.ndarray] = field(default_factory=dict)  # index → where it has been
    frame: np.ndarray | None = None  # what a fitted view takes in, if not the points
    former: np.ndarray | None = None  # the keys in the scene before, or −1, if those were others
    noun: str = N_("Word")
    # For exports, by key: a name in place of one that is shortened, and further columns
    exported_name: Callable[[int], str] | None = None
    columns: Sequence[tuple[str, Callable[[int], object]]] = ()
    turn: tuple[float, float] = FIRST_TURN
    viewpoint: Viewpoint | None = None  # None takes in the whole

    @classmethod
    def empty(cls) -> "Scene":
        return cls(np.empty((0, 2)), np.empty(0, int), str)

    @property
    def dims(self) -> int:
        return int(self.positions.shape[1])

    def label(self, index: int) -> str:
        name = self.name(int(self.keys[index]))
        most = _LONGEST_WIDE_LABEL if HAN.search(name) else _LONGEST_LABEL
        name = name if len(name) <= most else name[:most] + "…"
        if index in self.tags:
            tag = self.tags[index].partition(": ")[0]
            name += f" ({tag})" if len(tag) <= _LONGEST_TAG else f" ({tag[:_LONGEST_TAG]}…)"
        return f"{self.ranks[index]}. {name}" if index in self.ranks else name

    @property
    def axis_titles(self) -> Sequence[str]:
        return [axis.title for axis in self.axes] if self.axes else "xyz"[: self.dims]

    def region_lines(self, scale: int, region: int) -> list[str]:
        assert self.regions is not None
        name = self.regions.name(scale, region)
        return [word[:_LONGEST_LABEL] for word in name.split(BETWEEN_WORDS)[:3]]

    def legend(self) -> list[LegendEntry]:
        entries: list[LegendEntry] = [*self.explained]
        if self.colouring and self.colouring.is_scale:
            entries.append(Ramp(self.colouring.title, RAMP, *self.colouring.names))
        elif self.colouring:
            keys = map(Key, self.colouring.names, CATEGORIES)
            entries += compress(keys, self._is_used)
        elif len(self.marked):
            entries.append(Key(_("Selected"), "green"))
        if self.colouring and self._is_used[NONE]:
            is_missing = self.colouring.is_scale and not len(self.marked)
            entries.append(Key(_("No value") if is_missing else _("Others"), "point"))
        return entries

    @property
    def is_tinted(self) -> bool:
        """Whether points are coloured by region, as they are with no colouring or selection."""
        return self.regions is not None and not (self.colouring or len(self.marked))

    @cached_property
    def backdrop(self) -> np.ndarray | None:
        """The terrain as premultiplied RGBA of shape (y, x, 4), with the top row first."""
        if self.terrain is None:
            return None
        hues = CATEGORIES if self.is_tinted else [_GROUND] * len(CATEGORIES)
        table = np.array([[*rgb(hue), 255] for hue in hues[:INKS]], np.float32)
        return (self.terrain.inks[::-1] @ (_STRONGEST * table)).astype(np.uint8)

    @cached_property
    def _is_used(self) -> np.ndarray:
        """Whether any point has each colour level."""
        return np.bincount(self.point_levels, minlength=NONE + 1) > 0

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        points = self.positions if self.frame is None else self.frame
        ends = [[end(along) for along in points.T] for end in (np.min, np.max)]
        both = np.vstack([ends, *self.corners])
        return both.min(axis=0), both.max(axis=0)

    @cached_property
    def radius(self) -> float:
        """The radius of a ball around the middle of the bounds that holds all but outliers."""
        points = self.positions if self.frame is None else self.frame
        distances = np.linalg.norm(points[:100_000] - np.mean(self.bounds, axis=0), axis=1)
        return float(np.quantile(distances, 0.998, method="higher")) or 1

    @cached_property
    def point_levels(self) -> np.ndarray:
        levels = np.full(len(self.keys), NONE, np.uint8)
        chosen = self.marked if len(self.marked) else slice(None)
        if self.colouring:
            levels[chosen] = self.colouring.levels[chosen]
        elif self.is_tinted and self.regions:
            levels[:] = self.regions.inks[self.regions.districts]
        else:
            levels[self.marked] = 0
        return levels

    def readied(self) -> "Scene":
        """Return this scene with its slow properties worked out, so that it is quick to draw."""
        _ready = (
            self.bounds,
            self.point_levels,
            self._is_used,
            self.backdrop,
            self.dims > 2 and self.radius,
        )
        return self
