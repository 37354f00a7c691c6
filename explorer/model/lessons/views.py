"""The views that a lesson may show, and the settings that it may give them."""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.registry import ANALYSES
from explorer.model.base.errors import WordscopeError
from explorer.model.project.files.shapes import require_shape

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
