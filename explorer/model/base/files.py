"""Opening and safely replacing files, with errors that a user can act on."""

import bz2
import errno
import gzip
import lzma
import os
import re
import sys
import threading
import time
import uuid
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

COMPRESSED = (".gz", ".bz2", ".xz")
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
PART_SUFFIX = ".part"
PART_NAME = re.compile(r"\.[0-9a-f]{32}\.part$")  # of a file that `replacing` did not finish
_OPEN_FILES = Path("/proc/self/fd")
_HELD = (5, 32)  # Windows' "access denied" and "sharing violation"
_PAUSES = (0.02, 0.1, 0.3, 0.6, 1)  # seconds
_ENCRYPTED = 0x1
# zipfile raises NotImplementedError for a version of the format that it does not know.
_DAMAGE = (EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError)

Packed = tuple[zipfile.ZipFile, zipfile.ZipInfo]  # a file inside an archive


class NotTextError(WordscopeError):
    pass


class DiskFullError(WordscopeError):
    pass


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Explain whatever goes wrong while `path` is read."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, FileNotFoundError):
            message = _("{path} does not exist. Check the name, and whether it was moved.")
        elif isinstance(error, IsADirectoryError) or _is_a_folder_on_windows(error):
            message = _("{path} is a folder. Choose a file here.")
        elif isinstance(error, PermissionError):
            message = _("You have no permission to read {path}. Ask its owner for a copy.")
        else:
            message = _("{path} cannot be read: {reason}. It may be damaged; get a fresh copy.")
        reason = getattr(error, "strerror", None) or error
        raise WordscopeError(message.format(path=path, reason=reason)) from error


def _is_a_folder_on_windows(error: Exception) -> bool:
    """Return whether the error is from opening a folder, which Windows reports as no permission."""
    is_refused = sys.platform == "win32" and isinstance(error, PermissionError)
    return is_refused and Path(getattr(error, "filename", None) or "?").is_dir()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explain whatever goes wrong while `path` is written."""
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT) else WordscopeError
        raise kind(
            _(
                "Cannot write to {path}: {reason}. "
                "Use a folder that exists, that you may write to, and that has room."
            ).format(path=path, reason=error.strerror or error)
        ) from error


@contextmanager
def open_bytes(
    path: Path, packed: Packed | None = None
) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """Open a file, giving its decompressed bytes and a function for the fraction read so far."""
    if packed and packed[1].flag_bits & _ENCRYPTED:
        message = _("{path} is protected by a password. Unpack the archive, and open the folder.")
        raise WordscopeError(message.format(path=path))
    with reading(path), packed[0].open(packed[1]) if packed else path.open("rb") as raw:
        size = max(packed[1].file_size if packed else os.fstat(raw.fileno()).st_size, 1)
        start = raw.peek(10)  # type: ignore[attr-defined]
        decompress = next(
            (o for magic, o in _DECOMPRESSORS.items() if re.match(magic, start)), None
        )
        with decompress(raw) if decompress else raw as stream:
            yield stream, lambda: raw.tell() / size


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all, and leaves the old one until then.

    On Linux it has no name until it is whole, so a killed program leaves no copy of the data.
    Elsewhere it grows in plain sight, under its own name with an ending.
    """
    temporary = path.parent / f"{path.name[:40]}.{uuid.uuid4().hex}{PART_SUFFIX}"
    try:
        with writing(path):
            nameless = _nameless_file(path.parent)
            with nameless or temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
                if nameless:  # any `src_dir_fd` makes Python follow the link to the open file
                    os.link(_OPEN_FILES / str(file.fileno()), temporary, src_dir_fd=file.fileno())
            rename(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _nameless_file(folder: Path) -> IO[bytes] | None:
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system has them
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def rename(old: Path, new: Path) -> None:
    """Rename a file, replacing any that has the new name.

    On Windows, a virus scanner or OneDrive holds a new file for a moment, so it is tried again.
    """
    for pause in _PAUSES:
        try:
            old.replace(new)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD:
                raise
            time.sleep(pause)
    old.replace(new)


def unmap_in_the_background(array: Any) -> None:
    """Arrange for a memory-mapped array to be unmapped on another thread once it is dropped.

    Freeing a gigabyte of pages can cost the last thread that lets go a third of a second.
    """

    def release(held: list[object]) -> None:
        later = threading.Timer(0.1, held.clear)  # by when the array has dropped its own reference
        later.daemon = True
        later.start()

    weakref.finalize(array, release, [array.base]).atexit = False
