"""A project: a folder with a manifest, and one file for each corpus or model."""

import dataclasses
import hashlib
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import PART_NAME, PART_SUFFIX, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.project.column_store import ColumnStore
from explorer.model.project.entries import (
    CORPUS,
    NETWORK,
    Entry,
    Item,
    entry_for,
    pack,
    read_item,
)
from explorer.model.project.files.tensor_file import TensorFile, read_tensor_file, write_tensor_file
from explorer.model.project.lock import ProjectLock
from explorer.model.project.manifest import MANIFEST, Manifest, own_files, read_manifest
from explorer.model.project.notes import LESSONS, notes_after_deleting
from explorer.model.project.places import LAST, PLACE, VIEWS, Place, entries_of
from explorer.model.text.corpus import Corpus


class NotSavedError(WordscopeError):
    """An item could not be saved. The project still lists it, and holds it in memory."""

    def __init__(self, cause: WordscopeError, entry: Entry) -> None:
        message = _("{problem} The result is open, but not saved: use File → Save Project As.")
        super().__init__(message.format(problem=cause))
        self.entry = entry


class Project:
    """An open project, which any thread may use.

    Whoever opens a folder first may write to it, until `close`. For others it is read-only.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problems: list[str] = []
        self.why_read_only: str | None = _("No project is open.")
        self.unsaved: dict[str, Item] = {}
        self.columns = ColumnStore()
        self.manifest = Manifest()
        self._changing = threading.RLock()
        self._claim = ProjectLock(folder)

    @classmethod
    def open(cls, folder: Path, *, purges: bool = True) -> "Project":
        """Return the project in a folder. What was deleted is now removed for good, if `purges`."""
        project = cls(folder)
        project.manifest, project.problems, is_damaged = read_manifest(folder)
        project.problems += project.columns.read(folder, project.entries)
        try:
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                project._take_over(is_damaged)
                if purges:
                    project.purge()
        except WordscopeError as error:
            project.why_read_only = str(error)
        return project

    def close(self) -> None:
        self.why_read_only = _("No project is open.")
        self._claim.release()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.manifest.entries

    def entry(self, entry_id: str | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def listed(self, content: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.content == content]

    def corpus_of(self, item: Item) -> str | None:
        """Return the id of the text that a model from elsewhere learnt from, if it is here."""
        text = getattr(getattr(item, "record", None), "corpus_hash", "")
        return next(
            (entry.id for entry in self.listed(CORPUS) if entry.summary.get("hash") == text), None
        )

    def path(self, entry_id: str, suffix: str = "safetensors") -> Path:
        path = self.folder / f"{entry_id}.{suffix}"
        if path.is_symlink():
            message = _("{path} is a link to somewhere else. Put the file itself in its place.")
            raise WordscopeError(message.format(path=path))
        return path

    def has_file(self, entry_id: str) -> bool:
        return os.path.lexists(self.folder / f"{entry_id}.safetensors")

    def load(self, entry: Entry) -> Any:
        if entry.id in self.unsaved:
            return self.up_to_date(self.unsaved[entry.id], entry)
        try:
            return self.up_to_date(read_item(self.path(entry.id), entry.content), entry)
        except WordscopeError as error:
            raise WordscopeError(f"“{entry.name}”: {error}") from error

    def up_to_date(self, item: Any, entry: Entry) -> Any:
        """Return an entry's item, and for a corpus with the added columns that it has now."""
        added = self.columns.of(entry)
        return item.with_added(added) if isinstance(item, Corpus) and added != item.added else item

    def save_columns(self) -> Work[None]:
        """Write the added columns that have changed, but for those of a corpus that has no file."""
        for entry in self.entries:
            if not (self.columns.is_saved(entry) or entry.id in self.unsaved):
                self._require_writable()
                yield from self.columns.save(entry, self.folder)

    def add(
        self,
        item: Item,
        name: str,
        corpus: Entry | None = None,
        instead_of: Entry | None = None,
        vectors: Entry | None = None,
    ) -> Work[Entry]:
        """Save an item in the project, and return its entry.

        `instead_of` is an earlier reading of the same text. It is deleted, unless a model, a
        saved view or a lesson needs it.
        """
        needed = {other.corpus for other in self.entries}
        for view in self.notes(VIEWS).values():
            needed.update(view.get("place", {}).get("items", ()))
        for text in self.notes(LESSONS).values():
            needed.update(other.id for other in self.entries if other.id in text)
        old = instead_of.id if instead_of and instead_of.id not in needed else None
        name = _unused_name(name, (other.name for other in self.entries if other.id != old))
        entry = entry_for(item, name, corpus.id if corpus else self.corpus_of(item))
        entry = replace(entry, vectors=vectors.id if vectors else None)
        if entry.content == NETWORK and "hash" in entry.summary:
            # A pretrained model is listed once. Opened from another place, it has moved there.
            entry = next((other for other in self.entries if other.summary == entry.summary), entry)
        yield Progress(_("Saving"))
        if isinstance(item, Corpus):
            self.columns.now[entry.id] = item.added
        try:
            yield from self.write(self.path(entry.id), with_entry(entry, pack(item)))
            if self.columns.of(entry):
                yield from self.columns.save(entry, self.folder)
            self._change(lambda now: _with(_without(now, old), entry))
        except WordscopeError as error:
            with self._changing:
                self.unsaved[entry.id] = item
                self.manifest = _with(self.manifest, entry)
            raise NotSavedError(error, entry) from error
        if old:
            self._delete_files(old)
        return entry

    def rename(self, entry: Entry, name: str) -> None:
        def renamed(now: Manifest) -> Manifest:
            free = _unused_name(name, (other.name for other in now.entries if other.id != entry.id))
            entries = (
                replace(other, name=free) if other.id == entry.id else other
                for other in now.entries
            )
            return replace(now, entries=tuple(entries))

        self._change(renamed)

    def remove(self, entry: Entry) -> None:
        """Unlist an entry. `restore` can undo that until `purge`, or until the project closes."""
        self._change(lambda now: _without(now, entry.id))

    def erase(self, entry: Entry) -> None:
        """Delete an entry permanently.

        Its files go first, since a full disk has no room for a new manifest.
        """
        with self._changing:
            self._require_writable()
            self.manifest = _without(self.manifest, entry.id)
            self._forget([entry.id])
            self._delete_files(entry.id)
            self._try_to_write_manifest()

    def purge(self) -> None:
        """Delete the files of all that has been removed."""
        with self._changing:
            self._require_writable()
            # An earlier reading that has given way to a new one has no file, and is no secret.
            deleted = self.manifest.deleted
            self._forget([key for key in deleted if key in self.unsaved or self.has_file(key)])
            left = tuple(key for key in self.manifest.deleted if not self._delete_files(key))
            self.manifest = replace(self.manifest, deleted=left)
            self._try_to_write_manifest()

    def restore(self, entry: Entry) -> None:
        self._change(lambda now: _with(now, entry))

    def notes(self, topic: str) -> dict[str, Any]:
        return self.manifest.notes.get(topic, {})

    def note(self, topic: str, name: str, value: Any) -> None:
        """Store a note under a topic and a name, or delete it if `value` is None."""

        def noted(now: Manifest) -> Manifest:
            notes = {**now.notes.get(topic, {}), name: value}
            kept = {key: note for key, note in notes.items() if note is not None}
            return replace(now, notes={**now.notes, topic: kept})

        self._change(noted)

    def save_view(self, name: str, view: dict[str, Any], instead_of: str | None = None) -> None:
        def saved(now: Manifest) -> Manifest:
            views = {
                title: other
                for title, other in now.notes.get(VIEWS, {}).items()
                if title != instead_of
            }
            views[_unused_name(name, views)] = view
            return replace(now, notes={**now.notes, VIEWS: views})

        self._change(saved)

    def keep_place(self, place: Place) -> None:
        """Remember where the user is in the project.

        If that cannot be written, it stays in memory, so that a copy of the project still gets it.
        """
        with self._changing:
            notes = {**self.manifest.notes, PLACE: {LAST: place}}
            self.manifest = replace(self.manifest, notes=notes)
            self._try_to_write_manifest()

    def cached(
        self, entry: Entry | None, key: object, make: Callable[[], Work[TensorFile]]
    ) -> Work[TensorFile]:
        """Return the file cached for this entry and key, or make it and cache it.

        It can always be made again, so a failure to read or write the cache is ignored.
        """
        if entry is None:
            return (yield from make())
        path = self.path(entry.id, hashlib.sha256(repr(key).encode()).hexdigest()[:24] + ".cache")
        with suppress(WordscopeError):
            return read_tensor_file(path)
        made = yield from make()
        with suppress(WordscopeError):
            yield from self.write(path, made)
        return made

    def write(self, path: Path, file: TensorFile) -> Work[None]:
        self._require_writable()
        return write_tensor_file(path, file)

    def _require_writable(self) -> None:
        if self.why_read_only:
            raise WordscopeError(self.why_read_only)
        if not self.folder.exists():
            message = _(
                "The project is no longer at {folder}. If it was renamed or moved, open it with "
                "File → Open Project. Otherwise, File → Save Project As keeps what is open."
            )
            raise WordscopeError(message.format(folder=self.folder))

    def _take_over(self, is_damaged: bool) -> None:
        if not self._claim.acquire():
            message = _("This project is open in another window, so here it is read-only.")
            raise WordscopeError(message)
        self.why_read_only = None
        for abandoned in self.folder.glob(f"*{PART_SUFFIX}"):
            if PART_NAME.search(abandoned.name):
                abandoned.unlink()
        if is_damaged and (self.folder / MANIFEST).exists():
            (self.folder / MANIFEST).replace(self.folder / f"{MANIFEST}.damaged")

    def _forget(self, deleted: list[str]) -> None:
        """Drop what is held in memory of these entries, and the notes that could quote them."""
        for key in deleted:
            self.unsaved.pop(key, None)
            self.columns.forget(key)
        notes = notes_after_deleting(self.manifest.notes, deleted)
        self.manifest = replace(self.manifest, notes=notes)

    def _try_to_write_manifest(self) -> None:
        """Write the manifest if possible. If the disk is full, the next change writes it."""
        with suppress(WordscopeError):
            self._change(lambda now: now)

    def _delete_files(self, entry_id: str) -> bool:
        try:
            for path in own_files(self.folder):
                if path.name.partition(".")[0] == entry_id:
                    path.unlink()
        except OSError:  # Windows will not delete a file that another program has open
            return False
        return True

    def _change(self, change: Callable[[Manifest], Manifest]) -> None:
        with self._changing:
            self._require_writable()
            changed = change(self.manifest)
            saved = tuple(entry for entry in changed.entries if entry.id not in self.unsaved)
            replace(changed, entries=saved).write(self.folder)
            self.manifest = changed


def why_not_shown(project: Project, name: str) -> str:
    """Return which of a saved view's texts and models are gone, or "" if none is."""
    view = project.notes(VIEWS).get(name, {})
    gone = [key for key in entries_of(view.get("place", {})) if project.entry(key) is None]
    if named := [view["names"][key] for key in gone if key in view.get("names", {})]:
        message = _("“{name}” cannot be shown without these, which were deleted: {names}.")
        return message.format(name=name, names=", ".join(named))
    message = _("A text or a model that “{name}” showed has been deleted.")
    return message.format(name=name) if gone else ""


def with_entry(entry: Entry, file: TensorFile) -> TensorFile:
    """Return the file with its own entry in it, from which a lost manifest is rebuilt."""
    return TensorFile({**file.description, "entry": dataclasses.asdict(entry)}, file.arrays)


def _with(manifest: Manifest, entry: Entry) -> Manifest:
    if entry in manifest.entries:
        return manifest
    entry = replace(
        entry, name=_unused_name(entry.name, (other.name for other in manifest.entries))
    )
    deleted = tuple(key for key in manifest.deleted if key != entry.id)
    return replace(manifest, entries=(*manifest.entries, entry), deleted=deleted)


def _without(manifest: Manifest, entry_id: str | None) -> Manifest:
    entries = tuple(entry for entry in manifest.entries if entry.id != entry_id)
    return replace(
        manifest, entries=entries, deleted=(*manifest.deleted, *filter(None, [entry_id]))
    )


def _unused_name(wanted: str, others: Iterable[str]) -> str:
    taken = set(others)
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)
