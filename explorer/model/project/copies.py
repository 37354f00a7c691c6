"""A whole project copied to another folder, packed into one archive, or unpacked from one."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import IO

from explorer.model.errors import WordscopeError
from explorer.model.files import reading, replacing, writing
from explorer.model.progress import Progress, Ticker, Work
from explorer.model.project.manifest import MANIFEST, OWN_FILE, own_files, read_manifest
from explorer.model.project.project import Project, listed_file
from explorer.model.project.tensor_file import write_tensor_file
from explorer.model.text.archives import require_modest_zip
from explorer.model.translation import _

ARCHIVE_SUFFIX = ".wordscope"
_BLOCK_BYTES = 1 << 20


class _Copier:
    def __init__(self, stage: str, total: int) -> None:
        self._stage, self._total, self._done, self._ticker = stage, max(total, 1), 0, Ticker()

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
    return next(each for each in folders if not each.exists())


def save_as(project: Project, folder: Path) -> Work[None]:
    """With everything that could not be saved where the project is."""
    require_empty(folder)
    manifest = replace(project.manifest, deleted=())
    with _appearing(folder) as scratch:
        files, copier = yield from _gathered(project, scratch)
        for path in files:
            if path.parent != scratch:
                with _opened(path) as source, replacing(scratch / path.name) as target:
                    yield from copier.copy(path, source, target)
        manifest.write(scratch)


def write_archive(project: Project, path: Path) -> Work[None]:
    manifest = replace(project.manifest, deleted=())
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        files, copier = yield from _gathered(project, Path(scratch))
        packing = (zipfile.ZIP_DEFLATED, True, 1)
        with replacing(path) as file, zipfile.ZipFile(file, "w", *packing) as archive:
            archive.writestr(MANIFEST, manifest.encoded())
            for each in files:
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


def _gathered(project: Project, scratch: Path) -> Work[tuple[list[Path], _Copier]]:
    """The files of what is listed. Those of unsaved things are written into `scratch`."""
    entries = {each.id: each for each in project.entries}
    unsaved = {key: thing for key, thing in project.unsaved.items() if key in entries}
    for key, thing in unsaved.items():
        yield from write_tensor_file(
            scratch / f"{key}.safetensors", listed_file(entries[key], thing)
        )
    kept = entries.keys() - unsaved.keys()
    files = [each for each in own_files(project.folder) if each.name.partition(".")[0] in kept]
    files += own_files(scratch)
    return files, _Copier(_("Saving"), sum(each.stat().st_size for each in files))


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
                scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _opened(path: Path) -> IO[bytes]:
    with reading(path):
        return path.open("rb")


def _base_name(member: str) -> str:
    return member.replace("\\", "/").rpartition("/")[2]
