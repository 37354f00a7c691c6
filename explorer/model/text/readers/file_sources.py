"""The user's files, folders and archives as a source."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from explorer.model.base.decoding import OpenText
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import COMPRESSED, NotTextError, reading
from explorer.model.base.language import _
from explorer.model.base.notes import Notes, printable
from explorer.model.text.readers.archives import (
    ARCHIVE_SUFFIXES,
    MOST_NESTED,
    Member,
    is_hidden,
    members_of,
)
from explorer.model.text.readers.folders import folder_labels
from explorer.model.text.readers.formats import DELIMITED, PLAIN, SUBTITLES, Format, format_of
from explorer.model.text.readers.limits import Allowance, require_shallow
from explorer.model.text.readers.lines.stream import mended
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.rows import SourceTables, require_shared_columns, with_rows
from explorer.model.text.readers.tables.table import SourceTable
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Contents, Part, opened_text

_PLAIN_IN_A_ROW = 20  # after so many, the rest of a folder's .txt files are assumed to be plain


@dataclass(frozen=True)
class Files:
    """A source made of files. A folder or an archive gives all its files but the hidden ones."""

    paths: tuple[Path, ...]
    role: str | None = None  # "labelled" or "pairs": a table, whatever its name ends in
    without: tuple[Path, ...] = ()  # files in a folder that are a command's own earlier output
    # The preview asks again at every keystroke.
    _tables: dict[object, Contents] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        path = self.paths[0].absolute()
        if len(self.paths) > 1:
            return printable(path.parent.name or path.name)
        return printable(Path(path.stem).stem if path.suffix.lower() in COMPRESSED else path.stem)

    def contents(self, settings: CorpusSettings) -> Contents:
        names = ("encoding", "first_row", "text_column", "label_column", "keep_markup")
        how = tuple(getattr(settings, name) for name in names)
        found = self._tables.get(how) or self._contents(settings)
        self._tables.clear()
        if found.text_column:
            self._tables[how] = found
        return found

    @cached_property
    def _files(self) -> tuple[list[Member], list[str]]:
        """The files, and the names of the archives among them that do not open."""
        skipped: list[str] = []
        stored = [(root, file) for root in self.paths for file in _stored_in(root)]
        for output in filter(Path.exists, self.without):
            stored = [(root, file) for root, file in stored if not output.samefile(file.path)]
        whole = self.paths[0] if len(self.paths) == 1 else self.paths[0].absolute().parent
        allowance = Allowance(whole, sum(file.size for _root, file in stored))
        files: list[Member] = []
        for root, file in stored:
            try:
                files += _unpacked(replace(file, shared=allowance), 0)
            except NotTextError:
                if file.path == root:
                    raise
                skipped.append(file.name)
        if not (files or skipped):
            message = _("The folder {path} holds no files. Choose one with text files in it.")
            raise WordscopeError(message.format(path=self.paths[0]))
        return files, skipped

    def _contents(self, settings: CorpusSettings) -> Contents:
        files, unopened = self._files
        skipped = list(unopened)
        is_alone = len(self.paths) == len(files) == 1 and not self.paths[0].is_dir()
        wants_table = is_alone and (self.role or settings.text_column or settings.label_column)
        notes = Notes()
        kinds: dict[Reading, Format] = {}
        tables: dict[Reading, list[SourceTable]] = {}
        plain_in_a_row = 0
        for file in files:
            source = Reading(file, settings, notes, is_alone)
            try:
                kind = format_of(file, plain_in_a_row < _PLAIN_IN_A_ROW or file.suffix != ".txt")
                plain_in_a_row = plain_in_a_row + 1 if kind is PLAIN else 0
                if kind.is_markup and settings.keep_markup:
                    kind = PLAIN
                if wants_table and kind is PLAIN:
                    kind = DELIMITED
                if kind.table:
                    tables[source] = with_rows(kind.table(source), source)
                kinds[source] = kind
            except NotTextError:
                if is_alone:
                    raise
                skipped.append(file.name)
        rows = SourceTables(tables, self.role == "pairs")
        folders = folder_labels([source.file.path.parent for source in kinds])
        parts: list[Part] = []
        for source, kind in kinds.items():
            file = source.file
            labels = folders.get(file.path.parent, {})
            if source in tables:
                parts += rows.parts_of(source, labels)
            else:
                opener = partial(_open, kind, source)
                name = "" if is_alone else file.name
                parts.append(Part(file.name, file.size, opener, labels, bool(kind.text), name))
        require_shared_columns(parts, self.name)
        usual = "line" if is_alone and not tables else "file"
        units = {kind.document for kind in kinds.values()}
        unit = units.pop() if len(units) == 1 else None
        found = (rows.text_column, skipped, rows.empty_rows, notes, rows.header)
        return Contents(parts, unit or usual, *found)


@dataclass(frozen=True)
class ParallelFiles:
    """A source made of two files, in which line n of the second is the target for the first's."""

    paths: tuple[Path, ...]

    @property
    def name(self) -> str:
        return printable(" → ".join(path.name for path in self.paths))

    def contents(self, settings: CorpusSettings) -> Contents:
        notes = Notes()
        files = [Reading(Member(p, printable(p.name), 0), settings, notes) for p in self.paths]
        sides = [file.text().removesuffix("\n").split("\n") for file in files]
        shorter = min(map(len, sides))
        sources, targets = (
            lines if any(map(str.strip, lines[shorter:])) else lines[:shorter] for lines in sides
        )
        if len(sources) != len(targets):
            raise WordscopeError(
                _(
                    "{0} has {2:,} lines, but {1} has {3:,}. "
                    "Parallel files must match line for line; find where they part."
                ).format(*self.paths, len(sources), len(targets))
            )
        table = SourceTable(
            {"source": list(map(str.strip, sources)), "target": list(map(str.strip, targets))},
            list(range(1, len(sources) + 1)),
            has_header=True,
        )
        files[0].settings = replace(settings, text_column="source", label_column=None)
        rows = SourceTables({files[0]: with_rows([table], files[0])}, is_pairs=True)
        parts = rows.parts_of(files[0], {})
        blank = sum(not (a.strip() or b.strip()) for a, b in zip(sources, targets, strict=True))
        return Contents(parts, "file", empty_rows=rows.empty_rows - blank, notes=notes)


def _open(kind: Format, source: Reading) -> AbstractContextManager[OpenText]:
    file = source.file
    if kind.text:
        text = kind.text(source)
        return mended(opened_text(text, source.encoding), source, keeps_lines=kind is SUBTITLES)
    return mended(file.open_text(source.named_encoding(), source.notes), source)


def _stored_in(root: Path) -> list[Member]:
    with reading(root):
        files = (
            _files_below(root, root)
            if root.is_dir()
            else [Member(root, printable(root.name), root.stat().st_size)]
        )
    return sorted(files, key=_natural_order)


def _unpacked(file: Member, depth: int) -> Iterator[Member]:
    if file.suffix not in ARCHIVE_SUFFIXES:
        yield file
    elif depth == MOST_NESTED:
        message = _(
            "{path} lies more than {depth} archives deep. Unpack them, and open the folder."
        )
        raise WordscopeError(message.format(path=file.path, depth=MOST_NESTED))
    else:
        for member in sorted(members_of(file), key=_natural_order):
            yield from _unpacked(member, depth + 1)


def _files_below(root: Path, folder: Path, prefix: str = "") -> list[Member]:
    require_shallow(prefix, root)
    found = []
    with reading(folder):
        for entry in list(os.scandir(folder)):
            if is_hidden(entry.name):
                continue
            path, name = folder / entry.name, prefix + printable(entry.name)
            if entry.is_dir(follow_symlinks=False):
                found += _files_below(root, path, f"{name}/")
            elif entry.is_file(follow_symlinks=False) or path.is_file():
                found.append(Member(path, name, entry.stat().st_size))
    return found


def _natural_order(file: Member) -> list[int | str]:
    """Return a sort key by which chapter 2 comes before chapter 10."""
    pieces = re.split(r"([0-9]{1,18})", file.name)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
