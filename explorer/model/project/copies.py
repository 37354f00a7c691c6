"""A whole project copied to another folder, packed into one archive, or unpacked from one."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, rename, replacing, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.project.entries import Entry, Item
from explorer.model.project.files.tensor_file import require_intact, write_tensor_file
from explorer.model.project.manifest import MANIFEST, OWN_FILE, Manifest, own_files, read_manifest
from explorer.model.project.places import without_items
from explorer.model.project.project import Project, listed_file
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


class _Gathered(NamedTuple):
    manifest: Manifest  # lists only what `files` holds
    files: list[Path]
    lost: list[Entry]  # neither in memory nor intact in the project's folder

    def copier(self) -> _Copier:
        return _Copier(_("Saving"), sum(each.stat().st_size for each in self.files))


def require_empty(folder: Path) -> None:
    with reading(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            message = _("{path} is not an empty folder. A project needs a folder of its own.")
            raise WordscopeError(message.format(path=folder))


def unused_folder(parent: Path, name: str) -> Path:
    folders = (parent / (name if at == 1 else f"{name} ({at})") for at in count(1))
    return next(each for each in folders if not each.exists())


def save_as(
    project: Project, folder: Path, in_memory: Mapping[str, Item] | None = None
) -> Work[list[Entry]]:
    """It rescues what it can, and returns the entries that it could not.

    `in_memory`, by id, stands in for files that are missing or damaged.
    """
    require_empty(folder)
    with _appearing(folder) as scratch:
        gathered = yield from _gathered(project, scratch, in_memory or {})
        copier = gathered.copier()
        for path in gathered.files:
            if path.parent != scratch:
                with _opened(path) as source, replacing(scratch / path.name) as target:
                    yield from copier.copy(path, source, target)
        gathered.manifest.write(scratch)
    return gathered.lost


def write_archive(
    project: Project,
    path: Path,
    in_memory: Mapping[str, Item] | None = None,
    left_out: Collection[str] = (),
    lessons: Callable[[], Mapping[str, str]] = dict,
) -> Work[None]:
    """It holds all that the project lists, but for those ids, or is not written.

    `lessons` gives the texts of some that are to travel with the project's own.
    """
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        gathered = yield from _gathered(project, Path(scratch), in_memory or {}, left_out)
        if gathered.lost:
            message = _(
                "Nothing was packed, as these are missing from {folder}, or damaged: {names}. "
                "If the folder was renamed or moved, open it with File → Open Project. "
                "Otherwise put them back, or use File → Save Project As to keep the rest."
            )
            names = ", ".join(each.name for each in gathered.lost)
            raise WordscopeError(message.format(folder=project.folder, names=names))
        copier = gathered.copier()
        packing = (zipfile.ZIP_DEFLATED, True, 1)
        with replacing(path) as file, zipfile.ZipFile(file, "w", *packing) as archive:
            notes = gathered.manifest.notes
            notes = notes | {"lessons": {**notes.get("lessons", {}), **lessons()}}
            archive.writestr(MANIFEST, replace(gathered.manifest, notes=notes).encoded())
            for each in gathered.files:
                with _opened(each) as source, archive.open(each.name, "w", force_zip64=True) as to:
                    yield from copier.copy(each, source, to)


def is_archive(path: Path) -> bool:
    """Also one that has been renamed, or a project's folder that someone has zipped."""
    try:
        with zipfile.ZipFile(path) as archive:
            return any(_base_name(each) == MANIFEST for each in archive.namelist())
    except (zipfile.BadZipFile, ValueError):
        return path.suffix.lower() == ARCHIVE_SUFFIX


def unpack_archive(path: Path, folder: Path) -> Work[None]:
    """Only names that a project's own files have are unpacked, so none can lead outside."""
    require_empty(folder)
    with reading(path), zipfile.ZipFile(path) as archive, _appearing(folder) as scratch:
        require_modest_zip(archive, path)
        members = {_base_name(each.filename): each for each in archive.infolist()}
        wanted = {n: each for n, each in members.items() if n == MANIFEST or OWN_FILE.fullmatch(n)}
        copier = _Copier(_("Unpacking"), sum(each.file_size for each in wanted.values()))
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


def _gathered(
    project: Project, scratch: Path, in_memory: Mapping[str, Item], left_out: Collection[str] = ()
) -> Work[_Gathered]:
    """A file for each entry. What exists only in memory is written into `scratch`."""
    manifest = project.manifest
    if left_out:
        wanted = tuple(each for each in manifest.entries if each.id not in left_out)
        manifest = Manifest(wanted, notes=without_items(manifest.notes, set(left_out)))
    items = {**in_memory, **project.unsaved}
    stored = own_files(project.folder)
    files: list[Path] = []
    lost: list[Entry] = []
    for entry in manifest.entries:
        path = project.folder / f"{entry.id}.safetensors"
        is_intact = partial(_passes, partial(require_intact, path))
        if path in stored and (yield from uninterruptible(is_intact, _("Saving"))):
            files += [each for each in stored if each.name.partition(".")[0] == entry.id]
        elif entry.id in items:
            files.append(scratch / path.name)
            yield from write_tensor_file(files[-1], listed_file(entry, items[entry.id]))
        else:
            lost.append(entry)
    entries = tuple(each for each in manifest.entries if each not in lost)
    return _Gathered(replace(manifest, entries=entries, deleted=()), files, lost)


def _passes(check: Callable[[], object]) -> bool:
    try:
        check()
    except WordscopeError:
        return False
    return True


@contextmanager
def _appearing(folder: Path) -> Iterator[Path]:
    """Fill a folder that then appears whole, or not at all."""
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = unused_folder(folder.parent, f".{folder.name}.part")
        scratch.mkdir()
    try:
        yield scratch
        with writing(folder):
            if folder.exists():
                for each in sorted(scratch.iterdir()):  # the manifest sorts last
                    shutil.move(each, folder / each.name)
            else:
                rename(scratch, folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _opened(path: Path) -> IO[bytes]:
    with reading(path):
        return path.open("rb")


def _base_name(member: str) -> str:
    return member.replace("\\", "/").rpartition("/")[2]
