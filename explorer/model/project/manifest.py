"""The list of what a project holds. If it is lost, it is rebuilt from the project's files."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, replacing
from explorer.model.base.language import _
from explorer.model.project.entries import ID, Entry
from explorer.model.project.files.migrations import FORMAT_VERSION, NewerFormatError, migrated
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import (
    read_description,
    understood,
)
from explorer.model.project.places import SHAPES

MANIFEST = "wordscope-project.json"
OWN_FILE = regex.compile(
    rf"({ID})\.(?:safetensors|checkpoint|columns(?:\.damaged)?|[0-9a-f]+\.cache)"
)

_NOTES = {
    "samples": {str: str},
    "demos": {str: str},
    "lessons": {str: str},
    "scores": {str: int | float},
    "word lists": {str: [str]},
    "region names": {str: {str: str}},
    str: dict,
}


@dataclass(frozen=True)
class Manifest:
    entries: tuple[Entry, ...] = ()
    deleted: tuple[str, ...] = ()  # ids whose files stay until the project is next opened
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)  # such as word lists and places

    def encoded(self) -> bytes:
        values = {"format": FORMAT_VERSION, **dataclasses.asdict(self)}
        return json.dumps(values, indent=1, ensure_ascii=False).encode(errors="replace")

    def write(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as file:
            file.write(self.encoded())


def own_files(folder: Path) -> list[Path]:
    """Return the project's files, oldest first. Links are left out, as they may lead outside."""
    with reading(folder):
        found = [path for path in folder.glob("*") if OWN_FILE.fullmatch(path.name)]
        plain = [path for path in found if path.is_file() and not path.is_symlink()]
        return sorted(plain, key=lambda path: path.stat().st_mtime_ns)


def holds_a_project(folder: Path) -> bool:
    with reading(folder):
        return (folder / MANIFEST).exists() or bool(own_files(folder))


def read_manifest(folder: Path) -> tuple[Manifest, list[str], bool]:
    """Return the manifest, the project's problems, and whether the manifest had to be rebuilt."""
    files = own_files(folder)
    problems = []
    is_damaged = False
    try:
        manifest = _read(folder / MANIFEST)
    except NewerFormatError:
        raise
    except WordscopeError:
        manifest = Manifest()
        is_damaged = bool(files) or (folder / MANIFEST).exists()
    if is_damaged:
        message = _("{path} is damaged or missing. The Library was rebuilt from the other files.")
        problems.append(message.format(path=folder / MANIFEST))
    stored = {path.stem: path for path in files if path.suffix == ".safetensors"}
    entries = list(manifest.entries)
    for entry in entries:
        if not stored.pop(entry.id, None):
            message = _("“{name}” cannot be opened: its file {file} is missing.")
            problems.append(message.format(name=entry.name, file=f"{entry.id}.safetensors"))
    # A file is written before the manifest names it, and the program may have ended in between.
    for path in (path for key, path in stored.items() if key not in manifest.deleted):
        try:
            with understood(path):
                entries.append(Entry(**{**read_description(path)["entry"], "id": path.stem}))
        except WordscopeError as error:
            problems.append(str(error))
    return dataclasses.replace(manifest, entries=tuple(entries)), problems, is_damaged


def _read(path: Path) -> Manifest:
    with understood(path):
        if path.is_symlink():
            raise ValueError("a link")
        values = migrated(path, json.loads(path.read_bytes()))
        require_shape(values, {"entries": [dict], "deleted": [str], "notes": _NOTES | SHAPES})
        entries = tuple(Entry(**fields) for fields in values["entries"])
        return Manifest(entries, tuple(values["deleted"]), values["notes"])
