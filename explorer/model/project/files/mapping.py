"""A file's bytes as an array that nothing done to the file can change."""

import mmap
import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import DiskFullError, unmap_in_the_background, writing
from explorer.model.base.language import _

LARGEST_READ_WHOLE = 32 << 20  # bytes


def private_copy(read_blocks: Callable[[], Iterable[bytes]], size: int) -> np.ndarray:
    """Return the blocks as one read-only array, which is mapped from a nameless file if large.

    Touching a mapped page that its file has lost kills the process, so a file that another
    program could overwrite is never mapped itself.
    """
    if size > LARGEST_READ_WHOLE:
        scratch = Path(tempfile.gettempdir())
        with suppress(DiskFullError), writing(scratch), tempfile.TemporaryFile() as copy:
            copy.writelines(read_blocks())
            copy.flush()
            mapped = np.memmap(copy, np.uint8, "r")
            unmap_in_the_background(mapped)
            return np.asarray(mapped)
    return np.frombuffer(b"".join(read_blocks()), np.uint8)


class _Mapping(mmap.mmap):
    path: Path
    descriptor: int  # follows the file when it is renamed, deleted or replaced, which do no harm
    stamp: tuple[int, int]


def require_unchanged(arrays: Iterable[np.ndarray]) -> None:
    """Of the files that they are mapped from. It touches none of their contents."""
    for mapping in {_owner(each) for each in arrays}:
        if mapping is not None and _has_changed(mapping):
            message = _("{path} was changed by another program while it was open.")
            raise WordscopeError(message.format(path=mapping.path))


def _owner(array: np.ndarray) -> _Mapping | None:
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return owner if isinstance(owner, _Mapping) else None


def _has_changed(mapping: _Mapping) -> bool:
    try:
        return _stamp(mapping.descriptor) != mapping.stamp
    except OSError:  # its disk has gone
        return True


def _stamp(descriptor: int) -> tuple[int, int]:
    status = os.fstat(descriptor)
    return status.st_size, status.st_mtime_ns
