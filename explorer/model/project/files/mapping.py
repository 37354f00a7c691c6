"""A file's bytes as an array that nothing done to the file can change."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from explorer.model.base.files import DiskFullError, unmap_in_the_background, writing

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
