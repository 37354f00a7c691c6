"""A place in a project: the items in view, and the settings of the window's views.

A project keeps the last one, and any that were saved as views. Every key is optional.
"""

from collections.abc import Mapping
from typing import Any

PLACE = "place"  # a topic of the manifest's notes, with one note
LAST = "last"
VIEWS = "views"  # a topic with a note for each saved view: its "note", "place" and "names"

Place = dict[str, Any]

_NUMBER = int | float
PLACE_SHAPE = {
    "layout": str,
    "front": [str],
    "items": [str],
    "selection": {"query": [(_NUMBER, str)], "group": [str]},
    "inspection": {
        **dict.fromkeys(("text", "stack", "label"), str),
        **dict.fromkeys(("layer", "step", "unit", "head"), int),
        "key": int | None,
        "stage": int | None,
        "only": int | None,
        "backward": bool,
        "changes": [(str, int, str, _NUMBER, int, int | None, bool)],
    },
    "views": {str: dict},  # a view passes over a value that does not suit it
}
# The settings of views whose values are the ids of a project's entries
_ENTRY_SETTINGS = {
    "compare-vectors": ("a", "b"),
    "compare-networks": ("second", "third"),
    "topics": ("encoder",),
}
SHAPES = {
    PLACE: {str: PLACE_SHAPE},
    VIEWS: {str: {"note": str, "place": PLACE_SHAPE, "names": {str: str}}},
}


def entries_of(place: Mapping[str, Any]) -> list[str]:
    """Return the ids of the entries that a place shows: those in view, and those compared."""
    views = place.get("views", {})
    chosen = (
        views.get(view, {}).get(key) for view, keys in _ENTRY_SETTINGS.items() for key in keys
    )
    is_of_periods = views.get("compare-vectors", {}).get("subject") == "periods"
    compared = [] if is_of_periods else [key for key in chosen if key and isinstance(key, str)]
    return list(dict.fromkeys([*place.get("items", ()), *compared]))
