"""Checking every key of a lesson's steps before any is played."""

from collections.abc import Iterator
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.catalogue import METHODS
from explorer.model.counts.settings import WindowSettings
from explorer.model.lessons.lesson import ACTIONS, Step, inherits
from explorer.model.lessons.points import POINTS
from explorer.model.lessons.questions import CHOICE, MODEL_ANSWERS, MOST_POINTS, OPEN
from explorer.model.lessons.views import place_of, unfit_settings
from explorer.model.project.demos import DEMOS
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.places import PLACE_SHAPE

_TELLING: dict[str, Any] = {"say": str, "settings": dict, "point": POINTS} | ACTIONS
_STEP = _TELLING | {"id": str, "inherit": bool, "ask": dict}
_ANY_QUESTION: dict[str, Any] = {"answer": (*MODEL_ANSWERS, CHOICE, OPEN), "points": int | float}
_CHECKED = _TELLING | _ANY_QUESTION | {"choices": list}
_SHAPES = {
    **{key: [str] for key in ("library", "demo", "words", "choices")},
    "pick": [int],
    "force": {str: int | float},
}


def faults_in(steps: list[Step]) -> Iterator[tuple[int, str]]:
    """Yield the number of each step that has a fault, with the key at fault."""
    shown = "map"
    ids = set()
    for at, step in enumerate(steps, 1):
        faults = _faults(step, _STEP, "say")
        if "ask" in step and "ask" not in faults:
            faults += [f"ask.{key}" for key in _faults_of_question(step["ask"])]
        if not faults and step["id"] in ids:
            faults.append("id")
        for prefix, part in () if faults else (("", step), ("ask.", step.get("ask", {}))):
            ids.add(step["id"])
            shown = part.get("show", shown if inherits(part) else "map")
            faults += (f"{prefix}set.{key}" for key in unfit_settings(part.get("set", {}), shown))
        yield from ((at, key) for key in faults)


def _faults_of_question(ask: Step) -> list[str]:
    if ask.get("answer") == OPEN:
        return _faults(ask, _ANY_QUESTION, "answer")
    if ask.get("answer") == CHOICE:
        return _faults(ask, _CHECKED | {"key": int}, "choices", "key")
    return _faults(ask, _CHECKED, "answer")


def _faults(step: Step, kinds: dict[str, Any], *needed: str) -> list[str]:
    return [key for key in sorted({*needed, *step}) if not _is_valid(key, step, kinds.get(key, ()))]


def _is_valid(key: str, step: Step, allowed: Any) -> bool:
    value: Any = step.get(key)
    if not (value in allowed if isinstance(allowed, tuple) else isinstance(value, allowed)):
        return False
    try:
        require_shape({key: value}, _SHAPES)
        if key == "settings":
            METHODS[step["train"]].settings_type(**value)
        elif key == "window":
            WindowSettings(window=value)
        elif key == "view":
            require_shape(place_of(value), PLACE_SHAPE)
        elif key == "key":
            return bool(1 <= value <= len(step["choices"]))
        elif key == "points":
            return bool(0 <= value <= MOST_POINTS)
    except (WordscopeError, KeyError, TypeError, ValueError, AttributeError):
        return False
    return key != "demo" or set(value) <= set(DEMOS)
