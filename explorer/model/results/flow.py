"""The data of a flow chart: rows of boxes, where each row opens up a box of the row above."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.model.results.colours import Key
from explorer.model.results.figures import FigureData


class FlowBox(NamedTuple):
    """One box of a flow chart."""

    key: object  # what a click on it reports
    title: str
    note: str = ""
    is_lit: bool = False
    is_open: bool = False  # the next row shows what is in it
    ink: str = "muted"  # of the note


@dataclass(frozen=True, eq=False)
class FlowChart(FigureData):
    """Rows of boxes that are joined by arrows."""

    lines: Sequence[Sequence[FlowBox]]
    keys: Sequence[Key] = ()
