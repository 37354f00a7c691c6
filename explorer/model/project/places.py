"""A place in a project: the items in view, and what the window was asking of them.

A project keeps the last one, and any that were saved as views. Every key is optional.
"""

from typing import Any

PLACE = "place"  # a topic of the manifest's notes, with one note
LAST = "last"
VIEWS = "views"  # another, with a "note" and a "place" under each name

Place = dict[str, Any]

_NUMBER = int | float
MAP_SHAPE = {
    **dict.fromkeys(("scope", "method", "word"), str),
    **dict.fromkeys(("seed", "neighbours", "dims", "clusters", "layer", "senses"), int),
    "automatic": bool,
    "components": [int],
    "axes": [str],
    "isolated": [str],
    "colour": str | None,
    "viewpoint": ([_NUMBER], _NUMBER),
    "turn": (_NUMBER, _NUMBER),
    "replay": _NUMBER,
    "document": str,
    "documents": [str],
}
_PLACE = {
    "layout": str,
    "front": [str],
    "items": [str],
    "selection": {"query": [(_NUMBER, str)], "group": [str]},
    "inspection": {
        **dict.fromkeys(("text", "stack"), str),
        **dict.fromkeys(("layer", "step", "unit", "head"), int),
        "key": int | None,
        "stage": int | None,
        "changes": [(str, int, str, _NUMBER, int, int | None, bool)],
    },
    "views": {"map": MAP_SHAPE, str: dict},  # other views pass over a value that does not suit them
}
SHAPES = {PLACE: {str: _PLACE}, VIEWS: {str: {"note": str, "place": _PLACE}}}
