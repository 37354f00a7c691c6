"""A file's bytes as an array. Touching a mapped page that the file has lost kills the process."""

import mmap
import os
import weakref
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import unmap_in_the_background
from explorer.model.base.language import _

LARGEST_READ_WHOLE = 32 << 20  # bytes


class _Mapping(mmap.mmap):
    path: Path
    descriptor: int  # follows the file when it is renamed, deleted or replaced, which do no harm
    stamp: tuple[int, int]


def file_bytes(path: Path) -> np.ndarray:
    """Read-only. A small file is read, so that nothing done to it later can matter."""
    with path.open("rb") as file:
        stamp = _stamp(file.fileno())
        if stamp[0] <= LARGEST_READ_WHOLE:
            return np.frombuffer(file.read(), np.uint8)
        mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
        mapping.path = path
        mapping.stamp = stamp
        mapping.descriptor = os.dup(file.fileno())
    weakref.finalize(mapping, os.close, mapping.descriptor)
    array = np.ndarray(len(mapping), np.uint8, mapping)
    unmap_in_the_background(array)
    return array


def require_unchanged(arrays: Iterable[np.ndarray]) -> None:
    """Of the files that they are mapped from. It touches none of their contents."""
    for mapping in {_owner(each) for each in arrays}:
        if mapping is not None and _has_changed(mapping):
            message = _("{path} was changed by another program while it was open.")
            raise WordscopeError(message.format(path=mapping.path))


def are_mapped(arrays: Iterable[np.ndarray]) -> bool:
    return any(_owner(each) is not None for each in arrays)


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
