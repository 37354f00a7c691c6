"""Bringing what an earlier release saved up to date, in memory, one version at a time.

A step is given a file's description, or a manifest, whose "content" is None. To change the format,
add a step to the end of `_STEPS`. A step never changes once it is released.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

Saved = dict[str, Any]


class NewerFormatError(WordscopeError):
    pass


def _as_asked(settings: Saved) -> Saved:
    """Return the settings as the user asked for them, given version 1's resolved ones.

    Those that depended on the computer count as automatic.
    """
    automatic = {"threads": None, "device": "auto", "backend": "auto"}
    return {name: automatic.get(name, value) for name, value in dict(settings).items()}


def _as_places(notes: Saved) -> Saved:
    """Pop version 1's map views, kept under a topic for each model, and return them as places."""
    views: Saved = {}
    for topic in [key for key in notes if key.startswith("views of ")]:
        for name, old in notes.pop(topic).items():
            while name in views:
                name += "′"
            place = {
                "layout": "embeddings",
                "front": ["map", "query"],
                "items": [topic.removeprefix("views of ")],
                "selection": {"query": old["query"], "group": old["selection"]},
                "views": {"map": {**old["map"], "viewpoint": old["viewpoint"]}},
            }
            views[name] = {"note": "", "place": place}
    return views


def _to_version_2(saved: Saved) -> None:
    content = saved.get("content")
    if content is None and (views := _as_places(saved["notes"])):
        saved["notes"]["views"] = views
    if content in ("embedding", "network") and saved["record"]:
        saved["record"]["asked"] = _as_asked(saved["record"]["settings"])
    if content == "corpus":
        saved["notes"] = []
    if content == "network":
        saved["architecture"] = "recurrent"
    if content == "checkpoint" and saved["facts"]:
        saved["facts"]["asked"] = _as_asked(saved["order"]["settings"])


def _to_version_3(saved: Saved) -> None:
    """Record the tokenizer's version, and update a manifest's saved views.

    Formats 1 and 2 each had their own tokenizer rules, which take the format's number.
    """
    content = saved.get("content")
    if content in ("corpus", "embedding", "network"):
        # Vectors that came without a corpus have no settings to hold it.
        holder = saved["settings"] if content == "corpus" else saved.get("corpus_settings", saved)
        holder["tokenizer_version"] = saved["format"]
    if content is None:
        _name_the_maps_networks(saved)
        for place in _places_in(saved):
            views = place.get("views", {})
            _give_tabs_their_window(views)
            views.get("concordance", {}).update(views.pop("collocates", {}))
            _give_what_if_its_panel(place)


def _name_the_maps_networks(manifest: Saved) -> None:
    """Add its network to each map by meaning, if just one fits. Version 2 did not save it."""
    networks = [entry for entry in manifest["entries"] if entry["content"] == "network"]
    pretrained = [entry["id"] for entry in networks if entry["summary"].get("hash")]
    readers = [entry["id"] for entry in networks if entry["summary"].get("kind") == "lm"]
    fitting = {"document-meanings": pretrained, "occurrences": sorted({*pretrained, *readers})}
    for view in manifest["notes"].get("views", {}).values():
        place = view.get("place", {})
        found = fitting.get(place.get("views", {}).get("map", {}).get("scope"), [])
        if len(found) == 1 and not {entry["id"] for entry in networks} & {*place.get("items", [])}:
            place["items"] = [*place.get("items", []), *found]


def _places_in(manifest: Saved) -> list[Saved]:
    notes = manifest["notes"]
    saved = [view.get("place", {}) for view in notes.get("views", {}).values()]
    return [*saved, *notes.get("place", {}).values()]


def _give_tabs_their_window(views: Saved) -> None:
    """Move the co-occurrence window, which version 2 kept as typed in Counts, to its tabs."""
    if typed := views.get("counts", {}).pop("window", None):
        size = str(typed.get("window")).strip()
        counting = {**typed, "window": int(size) if size.isdecimal() else 5}
        for name in views.keys() & {"cooccurrence", "ratios"}:
            views[name]["counting"] = counting


def _give_what_if_its_panel(place: Saved) -> None:
    """Join the two halves of What if, which were a tab of the Inspector and a form in Step."""
    views = place.get("views", {})
    if form := views.pop("step", None):
        views["what-if"] = form
    if views.get("inspector", {}).get("tab") == "what-if":
        del views["inspector"]["tab"]
        if "inspector" in place.get("front", []):
            place["front"].append("what-if")


_STEPS: tuple[Callable[[Saved], None], ...] = (_to_version_2, _to_version_3)
FORMAT_VERSION = 1 + len(_STEPS)


def migrated(path: Path, saved: Saved) -> Saved:
    version = saved["format"]
    if version > FORMAT_VERSION:
        message = _("{path} was saved by a newer Wordscope. Update Wordscope to open it.")
        raise NewerFormatError(message.format(path=path))
    if version < 1:
        raise ValueError("no such version")
    for step in _STEPS[version - 1 :]:
        step(saved)
    return {**saved, "format": FORMAT_VERSION}
