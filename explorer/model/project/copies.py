"""A whole project copied to another folder, or unpacked from an archive."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import IO

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import PART_SUFFIX, reading, rename, replacing, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.project.entries import Entry, Item, pack
from explorer.model.project.files.columns_file import COLUMNS
from explorer.model.project.files.tensor_file import require_intact, write_tensor_file
from explorer.model.project.manifest import MANIFEST, OWN_FILE, own_files, read_manifest
from explorer.model.project.project import Project, with_entry
from explorer.model.text.readers.archives import require_modest_zip

ARCHIVE_SUFFIX = ".wordscope"
_BLOCK_BYTES = 1 << 20


class _Copier:
    def __init__(self, stage: str, total: int) -> None:
        self._stage = stage
        self._total = max(total, 1)
        self._done = 0
        self._ticker = Ticker()

    def copy(self, name: Path, source: IO[bytes], target: IO[bytes]) -> Work[None]:
        while True:
            with reading(name):
                block = source.read(_BLOCK_BYTES)
            if not block:
                return
            self._done += target.write(block)
            if self._ticker.due():
                yield Progress(self._stage, self._done / self._total)


def require_empty(folder: Path) -> None:
    with reading(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            message = _("{path} is not an empty folder. A project needs a folder of its own.")
            raise WordscopeError(message.format(path=folder))


def unused_folder(parent: Path, name: str) -> Path:
    folders = (parent / (name if at == 1 else f"{name} ({at})") for at in count(1))
    return next(folder for folder in folders if not folder.exists())


def save_as(
    project: Project, folder: Path, in_memory: Mapping[str, Item] | None = None
) -> Work[list[Entry]]:
    """Copy all that can be rescued of a project to `folder`, and return the entries lost.

    `in_memory` holds items by id, which stand in for files that are missing or damaged.
    """
    require_empty(folder)
    items = {**(in_memory or {}), **project.unsaved}
    manifest = project.manifest
    files: list[Path] = []
    lost = []
    with _appearing(folder) as scratch:
        stored = [path for path in own_files(project.folder) if path.suffix != f".{COLUMNS}"]
        for entry in manifest.entries:
            if (yield from is_stored_intact(project, entry)):
                files += [path for path in stored if path.name.startswith(entry.id)]
            elif entry.id in items:
                file = with_entry(entry, pack(items[entry.id]))
                yield from write_tensor_file(scratch / f"{entry.id}.safetensors", file)
            else:
                lost.append(entry)
                continue
            yield from project.columns.write(entry, scratch)
        copier = _Copier(_("Saving"), sum(path.stat().st_size for path in files))
        for path in files:
            with _opened(path) as source, replacing(scratch / path.name) as target:
                yield from copier.copy(path, source, target)
        entries = tuple(entry for entry in manifest.entries if entry not in lost)
        replace(manifest, entries=entries, deleted=()).write(scratch)
    return lost


def is_stored_intact(project: Project, entry: Entry) -> Work[bool]:
    try:
        yield from uninterruptible(lambda: require_intact(project.path(entry.id)), _("Checking"))
    except WordscopeError:
        return False
    return True


def is_archive(path: Path) -> bool:
    """Return whether the file is a packed project, even if it was renamed or zipped by hand."""
    try:
        with zipfile.ZipFile(path) as archive:
            return any(_base_name(name) == MANIFEST for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return path.suffix.lower() == ARCHIVE_SUFFIX


def unpack_archive(path: Path, folder: Path) -> Work[None]:
    """Unpack a packed project into `folder`, which must be empty.

    Only files named like a project's own are unpacked, so no path can lead outside the folder.
    """
    require_empty(folder)
    with reading(path), zipfile.ZipFile(path) as archive, _appearing(folder) as scratch:
        require_modest_zip(archive, path)
        members = {_base_name(member.filename): member for member in archive.infolist()}
        wanted = {
            name: member
            for name, member in members.items()
            if name == MANIFEST or OWN_FILE.fullmatch(name)
        }
        copier = _Copier(_("Unpacking"), sum(member.file_size for member in wanted.values()))
        damage = []
        for name, member in wanted.items():
            try:
                with archive.open(member) as source, replacing(scratch / name) as target:
                    yield from copier.copy(path, source, target)
            except WordscopeError as error:
                if isinstance(error.__cause__, OSError):
                    raise
                damage.append(error)  # opening the project names what is missing
            except (zipfile.BadZipFile, RuntimeError):
                message = _("{path} is damaged or locked. Unpack it yourself, and open the folder.")
                raise WordscopeError(message.format(path=path)) from None
        if len(damage) == len(wanted):
            message = _("{path} is damaged, or was not made by Wordscope. Restore it from a copy.")
            raise WordscopeError(message.format(path=path))
        read_manifest(scratch)  # refuses a newer format


@contextmanager
def _appearing(folder: Path) -> Iterator[Path]:
    """Fill a folder that then appears whole, or not at all."""
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = unused_folder(folder.parent, f"{folder.name}{PART_SUFFIX}")
        scratch.mkdir()
    try:
        yield scratch
        with writing(folder):
            if folder.exists():
                for path in sorted(scratch.iterdir()):  # the manifest sorts last
                    shutil.move(path, folder / path.name)
            else:
                rename(scratch, folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _opened(path: Path) -> IO[bytes]:
    with reading(path):
        return path.open("rb")


def _base_name(member: str) -> str:
    return member.replace("\\", "/").rpartition("/")[2]
