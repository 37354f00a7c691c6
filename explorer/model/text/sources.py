"""Where a corpus comes from: a list of named parts, each of which opens as text."""

import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from explorer.model.base.decoding import OpenText
from explorer.model.base.notes import Notes
from explorer.model.text.settings import CorpusSettings


class SourceRow(NamedTuple):
    """What a corpus would otherwise forget of a table's row, and needs to give the table back."""

    cells: Mapping[str, str]  # as written: those that reading changed, or all if it has no text
    has_text: bool = True
    blank_above: int = 0  # rows


@dataclass(frozen=True, slots=True)
class Part:
    """A file, a table's row, or a stretch of text that stands for one."""

    name: str
    size: int  # its weight in the progress bar
    open: Callable[[], AbstractContextManager[OpenText]]
    metadata: Mapping[str, str] = field(default_factory=dict)
    is_slow: bool = False  # whether opening it takes long
    file: str = ""  # the file that it comes from, if the source has several
    # Its own row, among the adjacent ones that have no text; or none, if that would tell nothing.
    rows: Sequence[SourceRow] = ()


@dataclass(frozen=True)
class Contents:
    parts: list[Part]
    document: str  # what a document is, unless the settings say
    text_column: str | None = None  # of a table
    skipped: list[str] = field(default_factory=list)  # files that hold no text
    empty_rows: int = 0  # of a table: those with other cells, but no text
    notes: Notes = field(default_factory=Notes)  # they grow as the parts are opened
    header: Sequence[str] = ()  # a table's columns in their order, with that of the text


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def paths(self) -> tuple[Path, ...]:
        """The user's own files that the source reads, if any."""

    def contents(self, settings: CorpusSettings) -> Contents: ...


def opened_text(text: str, encoding: str = "utf-8") -> AbstractContextManager[OpenText]:
    stream = io.StringIO(text, newline=None)
    return nullcontext(OpenText(stream, encoding, lambda: stream.tell() / max(len(text), 1)))


def text_part(name: str, text: str, metadata: Mapping[str, str], encoding: str = "utf-8") -> Part:
    return Part(name, len(text), lambda: opened_text(text, encoding), metadata)


@dataclass(frozen=True)
class TypedText:
    name: str
    text: str
    paths: tuple[Path, ...] = ()

    def contents(self, settings: CorpusSettings) -> Contents:
        return Contents([text_part(self.name, self.text, {})], "line")
