"""What a manifest's notes keep when items are deleted, and when the project is packed."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from explorer.model.base.language import N_, _
from explorer.model.project.places import PLACE, VIEWS, Place, entries_of

LESSONS = "lessons"
REGION_NAMES = "region names"  # by the id of an entry
_OF_ENTRIES = ("samples", "demos", "class")  # whose values are ids
_CHOICES = {
    VIEWS: N_("Saved view: {name}"),
    "word lists": N_("Word list: {name}"),
    LESSONS: N_("Lesson: {name}"),
}

ManifestNotes = dict[str, dict[str, Any]]


def choices_among(notes: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Return a key and a title for each note that a person may leave out of a pack."""
    return {
        f"{topic}/{name}": _(title).format(name=name)
        for topic, title in _CHOICES.items()
        for name in notes.get(topic, ())
    }


def notes_to_share(
    notes: ManifestNotes, packed: Mapping[str, str], left_out: Collection[str]
) -> ManifestNotes:
    """Return the ticked notes, and those of the packed entries. Any other topic stays behind.

    `packed` has the entries' present names, by id.
    """

    def of_topic(topic: str) -> Iterable[tuple[str, Any]]:
        return notes.get(topic, {}).items()

    def is_whole(place: Place) -> bool:
        """Return whether it may go. The teacher's screen could give a lesson's answer away."""
        return set(place.get("items", ())) <= set(packed) and not shared[LESSONS]

    shared = {
        topic: {name: note for name, note in of_topic(topic) if f"{topic}/{name}" not in left_out}
        for topic in _CHOICES
    }
    shared[VIEWS] = {
        name: view | {"names": {key: packed[key] for key in entries_of(view.get("place", {}))}}
        for name, view in shared[VIEWS].items()
        if _items_of(view) <= set(packed)
    }
    for topic in _OF_ENTRIES:
        shared[topic] = {name: key for name, key in of_topic(topic) if key in packed}
    shared[REGION_NAMES] = {key: names for key, names in of_topic(REGION_NAMES) if key in packed}
    shared[PLACE] = {
        name: _in_sight(place) if is_whole(place) else _without_questions(place)
        for name, place in of_topic(PLACE)
    }
    return shared


def views_left_behind(
    notes: ManifestNotes, packed: Collection[str], left_out: Collection[str]
) -> list[str]:
    """Return the ticked saved views that cannot go, since something that they show does not."""
    ticked = (name for name in notes.get(VIEWS, {}) if f"{VIEWS}/{name}" not in left_out)
    return [name for name in ticked if not _items_of(notes[VIEWS][name]) <= set(packed)]


def notes_after_deleting(notes: ManifestNotes, deleted: Collection[str]) -> ManifestNotes:
    """Return the notes without what was typed or chosen that could quote the deleted entries."""
    if not deleted:
        return notes
    kept = dict(notes)
    # A box keeps what was typed into it after its text has gone out of view.
    kept[PLACE] = {name: _without_questions(place) for name, place in notes.get(PLACE, {}).items()}
    kept[VIEWS] = {
        name: view
        if _items_of(view).isdisjoint(deleted)
        # Its list of items still says what is missing.
        else view
        | {"place": _without_questions(view["place"]) | {"items": sorted(_items_of(view))}}
        for name, view in notes.get(VIEWS, {}).items()
    }
    names = notes.get(REGION_NAMES, {})
    kept[REGION_NAMES] = {key: by_region for key, by_region in names.items() if key not in deleted}
    for topic in _OF_ENTRIES:
        kept[topic] = {
            name: key for name, key in notes.get(topic, {}).items() if key not in deleted
        }
    return {topic: topic_notes for topic, topic_notes in kept.items() if topic in notes}


def _items_of(view: Mapping[str, Any]) -> set[str]:
    return set(entries_of(view.get("place", {})))


def _in_sight(place: Place) -> Place:
    """Return the place with only the questions that its panels and tabs in front were showing."""
    views = place.get("views", {})
    front = place.get("front", [])
    shown = [*front, *(views.get(panel, {}).get("tab") for panel in front)]
    kept = _without_questions(place) | {
        "views": {name: question for name, question in views.items() if name in shown}
    }
    for part, panel in (("selection", "query"), ("inspection", "inspector")):
        if part in place and panel in front:
            kept[part] = place[part]
    return kept


def _without_questions(place: Place) -> Place:
    return {key: place[key] for key in ("layout", "front", "items") if key in place}
