"""The views that a lesson may show, the settings that it may give them, and saved views."""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.registry import ANALYSES
from explorer.model.base.errors import WordscopeError
from explorer.model.networks.trace import Change
from explorer.model.project.demos import DEMOS
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.places import Place, entries_of
from explorer.model.project.project import Project

# "update" is One update, of whichever method is in view.
UPDATES = {kind: f"{kind}-update" for kind in ("skipgram", "cbow", "glove")}

_BESIDE_OTHERS = ("query", "inspector", "step")
_ALONE = [name for name in ANALYSES if name not in (*_BESIDE_OTHERS, *UPDATES.values())]
VIEWS = ("corpus", "update", *_ALONE)

_CORPUS = {"tab": frozenset({"preview", "suggestions"}), "options": dict}  # a form, with no result


def settings_of(view: str) -> set[str]:
    """Return the names that a step's `set` may have, for this view."""
    names = {field.name for kind in _analyses_of(view) for field in dataclasses.fields(kind)}
    return set(_CORPUS) if view == "corpus" else names


def unfit_settings(values: Mapping[str, Any], view: str) -> list[str]:
    """Return the names that the view lacks, or whose values it would not take."""
    return [name for name, value in values.items() if not _takes(view, name, value)]


def _analyses_of(view: str) -> list[type[Analysis]]:
    names = UPDATES.values() if view == "update" else [view]
    return [ANALYSES[name] for name in names if name in ANALYSES]


def _takes(view: str, name: str, value: Any) -> bool:
    if view == "corpus":
        with suppress(KeyError, TypeError):
            require_shape(value, _CORPUS[name])
            return True
    for kind in _analyses_of(view):
        with suppress(KeyError, TypeError, WordscopeError):
            kind().with_value(name, value)
            return True
    return False


def step_at(place: Place, project: Project) -> dict[str, Any]:
    """Return the keys of a step that shows this place.

    A demo or a sample goes by its own key where it can, so that it need not be packed.
    """
    compared = entries_of({**place, "items": []})
    shown = list(filter(None, map(project.entry, place["items"])))
    needed = {*compared, *(entry.corpus for entry in shown)}
    demos = {project.notes("demos").get(key + demo.edition): key for key, demo in DEMOS.items()}
    samples = {entry_id: key for key, entry_id in project.notes("samples").items()}
    step: dict[str, Any] = {"library": [key for key in compared if key not in place["items"]]}
    for entry in shown:
        if entry.id in demos and entry.id not in needed:
            step.setdefault("demo", []).append(demos[entry.id])
        elif entry.id in samples and not (entry.id in needed or project.columns.of(entry)):
            step["sample"] = samples[entry.id]
        else:
            step["library"].append(entry.id)
    view = {key: value for key, value in place.items() if key != "items"}
    if changes := view.get("inspection", {}).get("changes"):  # as tables, since TOML has no null
        named = [Change(*change)._asdict() for change in changes]
        view["inspection"] = view["inspection"] | {"changes": named}
    return {key: value for key, value in step.items() if value} | {"view": _without_nulls(view)}


def place_of(view: Mapping[str, Any]) -> Place:
    """Return a step's `view` as a place, but for its items, which the step's other keys name."""
    place = {key: value for key, value in view.items() if key != "items"}
    if changes := place.get("inspection", {}).get("changes"):
        listed = [list(Change(**change)) for change in changes]
        place["inspection"] = place["inspection"] | {"changes": listed}
    return place


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
