"""How far a source may expand, so that a small file cannot ask for endless time or memory."""

import io
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import IO, TextIO

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.compute.devices import byte_size

MOST_MEMBERS = 200_000
MOST_EXPANDED = 50 << 30
MOST_EXPANSION = 500  # times the size on the disk; text packs about four to one
BLOCK = 1 << 20
_ALWAYS_ALLOWED = 64 << 20
_MEMBERS_ALWAYS_ALLOWED = 20_000
_LEAST_STORED = 5  # bytes on the disk for each member; a zip spends 76 on its headers alone
_MOST_FOLDERS = 100


class Allowance:
    """The limit on how far a source may expand, shared by all its files at every depth."""

    def __init__(self, path: Path, stored: int) -> None:
        """Set the limit from `stored`, the source's size on the disk in bytes."""
        self._path = path
        self._most = min(max(MOST_EXPANSION * stored, _ALWAYS_ALLOWED), MOST_EXPANDED)
        members = max(stored // _LEAST_STORED, _MEMBERS_ALWAYS_ALLOWED)
        self._most_members = min(members, MOST_MEMBERS)
        self._claims: dict[Hashable, tuple[int, int]] = {}
        self._size = 0
        self._members = 0

    def claim(self, file: Hashable, size: int, members: int = 0) -> None:
        """Count what a file has expanded to so far. Reading it again adds nothing."""
        old_size, old_members = self._claims.get(file, (0, 0))
        size, members = self._claims[file] = max(size, old_size), max(members, old_members)
        self._size += size - old_size
        self._members += members - old_members
        if self._size > self._most:
            problem = _("would expand to over {size}").format(size=byte_size(self._most))
        elif self._members > self._most_members:
            problem = _("holds over {count:,} files").format(count=self._most_members)
        else:
            return
        message = _(
            "{path} {problem}, which is the limit for a source of its size. "
            "If you trust it, unpack it or save it as plain text, and open that."
        )
        raise WordscopeError(message.format(path=self._path, problem=problem))


def require_shallow(name: str, owner: Path) -> None:
    """Refuse a file whose name has more folders in it than anyone makes by hand."""
    if name.count("/") > _MOST_FOLDERS:
        message = _(
            "The folders in {path} are nested too deeply: over {most} levels. "
            "Move the texts into one folder, and open that."
        )
        raise WordscopeError(message.format(path=owner, most=_MOST_FOLDERS))


class MeteredBytes(io.RawIOBase):
    """Bytes that are counted as they are read, since a compressed stream declares no size."""

    def __init__(self, stream: IO[bytes], add: Callable[[int], None]) -> None:
        self._stream = stream
        self._add = add

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        block = self._stream.read(min(len(buffer), BLOCK))
        self._add(len(block))
        buffer[: len(block)] = block
        return len(block)


class MeteredText(io.TextIOBase):
    """Text that is counted as it is read, even within a line that never ends."""

    def __init__(self, stream: TextIO, add: Callable[[int], None]) -> None:
        self._stream = stream
        self._add = add

    def read(self, size: int | None = -1, /) -> str:
        if size is None or size < 0:
            return "".join(iter(lambda: self.read(BLOCK), ""))
        text = self._stream.read(size)
        self._add(len(text))
        return text

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        pieces = []
        while True:
            pieces.append(piece := self._stream.readline(BLOCK if size < 0 else size))
            self._add(len(piece))
            if size >= 0 or len(piece) < BLOCK or piece.endswith(("\n", "\r")):
                return "".join(pieces)
