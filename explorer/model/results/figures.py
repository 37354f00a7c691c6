"""The data of heat maps and charts, apart from how they are drawn."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.results.colours import Scale
from explorer.model.results.table import Table

_AMPLE = 10  # documents in a group
_TOPS = (0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class FigureData:
    """All that a figure shows. Each kind of figure extends this with its own numbers."""

    title: str = ""
    source: str = ""  # what it is a figure of, if not what its result is of
    detail: str = ""  # which part of that, for a reader who has only the figure


@dataclass(frozen=True, eq=False)
class Grid(FigureData):
    """A matrix with named rows and columns, which is drawn as a heat map."""

    values: np.ndarray  # (rows, columns); NaN marks a gap
    rows: Sequence[str]
    columns: Sequence[str]
    scale: Scale = field(default_factory=Scale)
    number: Callable[[float], str] | None = lambda value: digits(value, 3)
    has_bar: bool = True
    units: Literal["rows", "columns"] | None = None  # numbered like a ruler, so not each labelled
    meaning: str = ""  # of its rows and columns, for a reader who has only the figure
    forks: np.ndarray | None = None  # of a dendrogram of its rows: (forks, 4, 2) row, and height
    marked: tuple[int | None, int | None] = (None, None)  # a cell, or a whole row or column

    def part(self, rows: slice, columns: slice) -> "Grid":
        values = self.values[rows, columns]
        forks = None if self.forks is None else self.forks - (rows.start, 0)
        return replace(
            self, values=values, rows=self.rows[rows], columns=self.columns[columns], forks=forks
        )

    def text(self, value: float) -> str:
        return "⋯" if math.isnan(value) or self.number is None else self.number(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Shares(FigureData):
    """Each value's share of each group, with its interval: bars, or lines if groups are periods."""

    values: Sequence[str]
    groups: Sequence[str]
    counts: np.ndarray  # (values, groups)
    intervals: np.ndarray  # (2, values, groups) the low and the high ends
    directions: np.ndarray  # (values, groups) 1 or −1 for more or fewer than chance explains, or 0
    periods: np.ndarray | None  # (groups,) datetime64
    numbers: Table  # a row for each cell
    marked: tuple[int | None, int | None] = (None, None)  # a cell, or a whole value or group

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.counts.sum(axis=0)

    @cached_property
    def shares(self) -> np.ndarray:
        return self.counts / self.sizes

    @cached_property
    def overall(self) -> np.ndarray:
        """Each value's share of all the groups together."""
        return self.counts.sum(axis=1) / self.counts.sum()

    @property
    def alone(self) -> int | None:
        """The value whose line through time is shown without the others, which is the marked."""
        return None if self.periods is None else self.marked[0]

    @property
    def shown(self) -> list[int]:
        """The values that are drawn."""
        return list(range(len(self.values))) if self.alone is None else [self.alone]

    @cached_property
    def top(self) -> float:
        """The round share at which the scale ends. Tiny groups, with wild shares, do not set it."""
        is_ample = self.sizes >= min(_AMPLE, np.median(self.sizes))
        reach, shares = self.intervals[1, self.shown], self.shares[self.shown]
        highest = max(reach[:, is_ample].max(), self.overall[self.shown].max())
        for further in (shares.max(), reach.max()):
            if further < 1.5 * highest:  # then it costs little to show them all
                highest = max(highest, further)
        return next(top for top in _TOPS if top >= highest)

    def text(self, value: int, group: int) -> str:
        """Return a cell's count, share and interval in words."""
        low, high = self.intervals[:, value, group]
        text = _(
            "{count:,} of {size:,} documents: {share:.1%} (95% interval {low:.1%} to {high:.1%})"
        )
        count, size = self.counts[value, group], self.sizes[group]
        return text.format(count=count, size=size, share=count / size, low=low, high=high)


@dataclass(frozen=True, eq=False)
class Series:
    """One line, or one set of dots or bars, of a chart."""

    x: Sequence[float] | np.ndarray
    y: Sequence[float] | np.ndarray
    colour: str = "accent"  # the name of a theme colour
    # A line, dashes, dots, marked (a line with dots), mark (large dots), steps or bars.
    # Steps are a histogram's outline: each edge twice, and each count twice between two zeros.
    style: str = "line"
    name: str = ""  # for the legend
    spread: np.ndarray | None = None  # how far a band around it reaches, up and down
    labels: Sequence[str] = ()  # the word that each point stands for, if it has one

    def parts(self) -> list["Series"]:
        """Return it as it is drawn: a band is an outline of its own, and bars are steps."""
        x, y = np.asarray(self.x, float), np.asarray(self.y, float)
        if self.style == "bars":
            corners = (np.add.outer(x, [-0.4, -0.4, 0.4, 0.4]), np.outer(y, [0, 1, 1, 0]))
            return [Series(corners[0].ravel(), corners[1].ravel(), self.colour, "steps")]
        if self.spread is None:
            return [self]
        x, y, spread = np.stack([x, y, self.spread])[:, ~np.isnan(y)]
        outline = (np.append(x, x[::-1]), np.append(y + spread, (y - spread)[::-1]))
        return [Series(*outline, self.colour, "band"), self]


class ChartAxis(NamedTuple):
    """One axis of a chart."""

    title: str
    is_log: bool = False
    limits: tuple[float, float] | None = None  # None to fit the series
    labels: Sequence[str] = ()  # of the values 0, 1, 2…, if they stand for names
    date_unit: str = ""  # numpy's code, if the values count days, months or years from 1970
    is_reversed: bool = False


@dataclass(frozen=True, eq=False)
class Chart(FigureData):
    """Lines, dots or bars on two axes."""

    series: Sequence[Series]
    x: ChartAxis
    y: ChartAxis

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", f"{self.y.title} / {self.x.title}")

    def continues(self, earlier: "Chart") -> bool:
        """Return whether this is the earlier chart again, perhaps with more points or series."""
        titles = [(chart.title, chart.x.title, chart.y.title) for chart in (self, earlier)]
        if titles[0] != titles[1] or not (self.series and earlier.series):
            return False
        new, old = self.series[0], earlier.series[0]
        return all(
            np.array_equal(now[: len(before)], before, equal_nan=True)
            for now, before in ((new.x, old.x), (new.y, old.y))
        )
