"""Finding in a view's result what a step points at, and what it speaks of beside that."""

from collections.abc import Mapping
from typing import Any

from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula, Result
from explorer.model.results.table import Table

# What a step may point at in a panel beside its view → that panel's analysis, and the part
BESIDE = {
    "answers": ("query", "answers"),
    "tokens": ("inspector", "tokens"),
    **{part: ("step", part) for part in ("equations", "prediction", "outcome")},
}
POINTS = ("figure", "second figure", "table", "formula", *BESIDE)

_KINDS: dict[str, type] = {"figure": FigureData, "table": Table, "formula": Formula}


def part_named(result: Result, point: str) -> str | None:
    """Return the name of the result's first figure, table or formula, or of its second figure."""
    kind = point.removeprefix("second ")
    names = list(result.of_kind(_KINDS[kind]))
    return next(iter(names if kind == point else names[1:]), None)


def side_panels(scene: Mapping[str, Any]) -> set[str]:
    """Return the side panels that a step speaks of. One that points at nothing may mean any."""
    point = scene.get("point")
    panels = {"query", "step", "vocabulary"} if point is None else set(BESIDE.get(point, ())[:1])
    if scene.get("show") == "map" and scene.get("query"):
        panels.add("query")
    return panels | {scene.get("show", "")}
