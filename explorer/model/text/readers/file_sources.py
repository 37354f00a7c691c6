"""The user's files, folders and archives as a source."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import COMPRESSED, NotTextError, OpenText, reading
from explorer.model.base.language import _
from explorer.model.text.readers.archives import MOST_NESTED, Member, is_hidden, members_of
from explorer.model.text.readers.formatted import READERS
from explorer.model.text.readers.table_files import TABLE_SUFFIXES, read_table
from explorer.model.text.readers.tables import Table, find_column, guess_text_column, unified
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Contents, Part, opened_text, text_part

# Some of these start with enough plain letters to pass for text.
_NEVER_TEXT = {
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".svg", ".ico", ".heic"),
    *(".mp3", ".mp4", ".wav", ".exe", ".dll", ".db", ".ini", ".lnk", ".css", ".js"),
    *(".doc", ".xls", ".ppt", ".pptx", ".rtf", ".odt", ".ods", ".epub", ".rar", ".7z", ".tar"),
}


@dataclass(frozen=True)
class Files:
    """A folder or a zip archive gives every file within it, hidden ones apart."""

    paths: tuple[Path, ...]
    role: str | None = None  # "labelled" or "pairs": a table, whatever its name ends in
    # The preview asks again at every keystroke.
    _tables: dict[object, tuple[Table, str]] = field(
        default_factory=dict, compare=False, repr=False
    )

    @property
    def name(self) -> str:
        path = self.paths[0].absolute()
        if len(self.paths) > 1:
            return _printable(path.parent.name or path.name)
        return _printable(Path(path.stem).stem if path.suffix.lower() in COMPRESSED else path.stem)

    def contents(self, settings: CorpusSettings) -> Contents:
        skipped: list[str] = []
        files = [each for root in self.paths for each in _members(root, skipped)]
        if not (files or skipped):
            raise WordscopeError(
                _("The folder {path} holds no files. Choose one with text files in it.").format(
                    path=self.paths[0]
                )
            )
        is_alone = len(self.paths) == len(files) == 1 and not self.paths[0].is_dir()
        wants_table = is_alone and (self.role or settings.text_column or settings.label_column)
        parts: list[Part] = []
        column = None
        empty_rows = 0
        for file in files:
            try:
                if file.suffix in _NEVER_TEXT:
                    raise _not_readable(file)
                if file.suffix in READERS:
                    opener = partial(_open_formatted, file)
                    parts.append(Part(file.name, file.size, opener, is_slow=True))
                elif file.suffix in TABLE_SUFFIXES or wants_table:
                    rows, column, empty = self._rows(file, settings)
                    parts += rows
                    empty_rows += empty
                else:
                    parts.append(Part(file.name, file.size, file.open))
            except NotTextError:
                if is_alone:
                    raise
                skipped.append(file.name)
        unit = "line" if is_alone and column is None else "file"
        return Contents(parts, unit, column, skipped, empty_rows)

    def _rows(self, file: Member, settings: CorpusSettings) -> tuple[list[Part], str, int]:
        how = (file.path, settings.encoding, settings.first_row, settings.text_column)
        if how not in self._tables:
            self._tables.clear()
            self._tables[how] = read_table(file, settings)
        table, encoding = self._tables[how]
        if not table.lines or not table.columns:
            message = _("{name} is empty. Choose a file with text in it.")
            raise NotTextError(message.format(name=file.path))
        find = partial(find_column, table.columns, owner=str(file.path))
        label = settings.label_column and find(settings.label_column, flag="--label-column")
        if settings.text_column:
            column = find(settings.text_column, flag="--text-column")
        elif self.role == "pairs" and not table.has_header:
            column = next((name for name in table.columns if name != label), "1")
        else:
            column = guess_text_column(table, label)
        others = {name: unified(each) for name, each in table.columns.items() if name != column}
        name = _("{file}, row {line}")
        parts = [
            text_part(
                name.format(file=file.name, line=line),
                text + "\n",
                {title: values[at] for title, values in others.items()},
                encoding,
            )
            for at, (line, text) in enumerate(zip(table.lines, table.columns[column], strict=True))
            if text
        ]
        return parts, column, len(table.lines) - len(parts)


@dataclass(frozen=True)
class ParallelFiles:
    """Line n of the second is the target for line n of the first."""

    paths: tuple[Path, ...]

    @property
    def name(self) -> str:
        return _printable(" → ".join(path.name for path in self.paths))

    def contents(self, settings: CorpusSettings) -> Contents:
        texts = [Member(path, path.name, 0).read_text(settings.encoding) for path in self.paths]
        sources, targets = (text.lstrip("\ufeff").rstrip().split("\n") for text, _encoding in texts)
        if len(sources) != len(targets):
            raise WordscopeError(
                _(
                    "{0} has {2:,} lines, but {1} has {3:,}. "
                    "Parallel files must match line for line; find where they part."
                ).format(*self.paths, len(sources), len(targets))
            )
        name = _("{file}, row {line}")
        file = _printable(self.paths[0].name)
        parts = [
            text_part(name.format(file=file, line=at), f"{a}\n", {"target": b.strip()}, texts[0][1])
            for at, (a, b) in enumerate(zip(sources, targets, strict=True), 1)
            if a.strip()
        ]
        lonely = sum(
            bool(b.strip()) and not a.strip() for a, b in zip(sources, targets, strict=True)
        )
        return Contents(parts, "file", empty_rows=lonely)


def _open_formatted(file: Member, encoding: str | None) -> AbstractContextManager[OpenText]:
    return opened_text(*READERS[file.suffix](file, encoding))


def _not_readable(file: Member) -> NotTextError:
    return NotTextError(
        _(
            "Wordscope does not read {suffix} files such as {path}. "
            "Save it as plain text, docx, xlsx, CSV or PDF first."
        ).format(suffix=file.suffix, path=file.path)
    )


def _members(root: Path, skipped: list[str]) -> Iterator[Member]:
    with reading(root):
        paths = _files_below(root) if root.is_dir() else [root]
        files = [
            Member(path, _printable(name), path.stat().st_size)
            for path in paths
            for name in [path.name if path == root else path.relative_to(root).as_posix()]
        ]
    for file in sorted(files, key=_natural_order):
        try:
            yield from _unpacked(file, 0)
        except NotTextError:
            if file.path == root:
                raise
            skipped.append(file.name)


def _unpacked(file: Member, depth: int) -> Iterator[Member]:
    if file.suffix != ".zip":
        yield file
    elif depth == MOST_NESTED:
        message = _(
            "{path} lies more than {depth} archives deep. Unpack them, and open the folder."
        )
        raise WordscopeError(message.format(path=file.path, depth=MOST_NESTED))
    else:
        for member in sorted(members_of(file), key=_natural_order):
            yield from _unpacked(member, depth + 1)


def _files_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        with reading(Path(error.filename)):
            raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
    return list(filter(Path.is_file, found))


def _natural_order(file: Member) -> list[int | str]:
    """Chapter 2 comes before chapter 10."""
    pieces = regex.split(r"([0-9]{1,18})", file.name)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, but whatever is saved and shown must be."""
    return name.encode(errors="replace").decode()
