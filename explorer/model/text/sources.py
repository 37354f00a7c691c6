"""Where a corpus comes from: a list of named parts, each of which opens as text."""

import io
import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

import regex

from explorer.model.errors import WordscopeError
from explorer.model.files import DECOMPRESSORS, OpenText, open_text, reading
from explorer.model.translation import _


@dataclass(frozen=True)
class Part:
    """A file, or a stretch of text that stands for one."""

    name: str
    size: int  # its weight in the progress bar
    open: Callable[[str | None], AbstractContextManager[OpenText]]  # takes the encoding
    metadata: Mapping[str, str] = field(default_factory=dict)


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def paths(self) -> tuple[Path, ...]:
        """The user's own files behind it, if any."""

    def parts(self) -> list[Part]: ...

    def default_document(self) -> str: ...


def text_part(name: str, text: str, metadata: Mapping[str, str]) -> Part:
    def open_it(encoding: str | None) -> AbstractContextManager[OpenText]:
        stream = io.StringIO(text, newline=None)
        return nullcontext(OpenText(stream, "utf-8", lambda: stream.tell() / max(len(text), 1)))

    return Part(name, len(text), open_it, metadata)


@dataclass(frozen=True)
class TypedText:
    name: str
    text: str
    paths: tuple[Path, ...] = ()

    def default_document(self) -> str:
        return "line"

    def parts(self) -> list[Part]:
        return [text_part(self.name, self.text, {})]


@dataclass(frozen=True)
class Files:
    """Files and folders. A folder gives every file below it, hidden ones apart."""

    paths: tuple[Path, ...]

    @property
    def name(self) -> str:
        path = self.paths[0].absolute()
        if len(self.paths) > 1:
            return _printable(path.parent.name or path.name)
        return _printable(
            Path(path.stem).stem if path.suffix.lower() in DECOMPRESSORS else path.stem
        )

    def default_document(self) -> str:
        return "file" if len(self.paths) > 1 or self.paths[0].is_dir() else "line"

    def parts(self) -> list[Part]:
        parts = []
        for root in self.paths:
            with reading(root):
                found = _files_below(root) if root.is_dir() else [root]
                for path in found:
                    name = path.name if path == root else path.relative_to(root).as_posix()
                    opener = partial(open_text, path)
                    parts.append(Part(_printable(name), path.stat().st_size, opener))
        if not parts:
            raise WordscopeError(
                _("The folder {path} holds no files. Choose one with text files in it.").format(
                    path=self.paths[0]
                )
            )
        return parts


def _files_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        with reading(Path(error.filename)):
            raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, found), key=_natural_order)


def _natural_order(path: Path) -> list[int | str]:
    """Chapter 2 comes before chapter 10."""
    pieces = regex.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, but whatever is saved and shown must be."""
    return name.encode(errors="replace").decode()
