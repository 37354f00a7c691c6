"""A table of named columns, made from rows or from records."""

import datetime
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numerals import is_number
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.header import Row, find_header
from explorer.model.text.values.notation import key

_MOST_PADDING = 30  # cells of a table, for each that its file gives
_CELLS_OF_A_FILE = 100_000  # that are always allowed
_FIELDS_NAMED = 5


class Span(NamedTuple):
    """A cell that is merged with those below it."""

    top: int  # its row's number
    bottom: int
    column: int


@dataclass(frozen=True, eq=False)
class SourceTable:
    columns: dict[str, list[str]]  # without a header, they are named by their numbers from 1
    lines: list[int]
    has_header: bool
    part: tuple[str, str] | None = None  # its place in its file, such as ("sheet", "2022")
    spans: Mapping[str, list[Span]] = field(default_factory=dict)  # by their columns' names
    blank_above: Mapping[int, int] = field(default_factory=dict)  # rows, by the next one's line

    def renamed(self, names: Sequence[str], skipped: int = 0) -> "SourceTable":
        """Return the table with these column names, and without its first `skipped` rows."""
        new = dict(zip(self.columns, names, strict=True))
        return replace(
            self,
            columns={new[name]: cells[skipped:] for name, cells in self.columns.items()},
            lines=self.lines[skipped:],
            has_header=True,
            spans={new[name]: spans for name, spans in self.spans.items()},
        )

    def with_merged_labels(self, text_column: str) -> dict[str, list[str]]:
        """Return the columns with a merged label in each of its rows. A merged text stands once."""
        columns = dict(self.columns)
        for name in self.spans.keys() - {text_column}:
            cells = columns[name] = list(columns[name])
            reached = 0  # merged cells cannot overlap, so any that do are passed over
            for span in sorted(self.spans[name]):
                start, end = (
                    bisect_left(self.lines, span.top),
                    bisect_right(self.lines, span.bottom),
                )
                if reached <= start < end and self.lines[start] == span.top:
                    cells[start:end] = [cells[start]] * (end - start)
                    reached = end
        return columns


def written(value: object) -> str:
    """Return a cell's or a field's value as text."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, dict):  # as Telegram writes a stretch of bold text
        return written(value["text"] if "text" in value else list(value.values()))
    if isinstance(value, list):
        is_rich_text = {str, dict} == set(map(type, value))
        return ("" if is_rich_text else " ").join(map(written, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON can spell half a surrogate pair, which no file can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def most_columns(rows: int, given: int, always: int = _CELLS_OF_A_FILE) -> int:
    """Return the most columns that a table may have, given its rows and its file's cells.

    The limit keeps the padded table in proportion to the `given` cells, but allows `always` cells
    in any case.
    """
    return max(_MOST_PADDING * (given + rows), always) // max(rows, 1)


def width_of(rows: Sequence[Row], path: Path) -> int:
    """Return the length of the longest row, unless padding the others to it would swamp them."""
    line, longest = max(rows, key=lambda row: len(row[1]), default=(0, []))
    if len(longest) > most_columns(len(rows), sum(len(cells) for _line, cells in rows)):
        message = _(
            "Line {line:,} of {name} has {count:,} cells, far more than the others. "
            "Mend or remove that line."
        )
        raise WordscopeError(message.format(line=line, name=path, count=len(longest)))
    return len(longest)


def _shared_fields(records: list[dict[str, str]], reading: Reading) -> list[str]:
    """Return the names of all the fields, or of the commonest if records have few in common."""
    uses = Counter(name for record in records for name in record)
    most = most_columns(len(records), uses.total())
    if len(uses) <= most:
        return list(uses)
    settings = reading.settings
    asked = {key(name) for name in (settings.text_column, settings.label_column) if name}
    kept = {name for name, _count in uses.most_common(most)}
    kept |= {name for name in uses if asked and key(name) in asked}
    lengths = Counter[bool]()
    for record in records:
        for name, value in record.items():
            lengths[name in kept] += 0 if is_number(value) else len(value)
    if lengths[False] > lengths[True] and not settings.text_column:
        message = _(
            "The records of {name} have {count:,} different fields, and keep their text in no "
            "common one. Give the text the same field in every record."
        )
        raise WordscopeError(message.format(name=reading.file.path, count=len(uses)))
    rare = [name for name in uses if name not in kept]
    message = _(
        "Fields of {name} that few records have, and that were left out: {count:,} ({names})."
    )
    names = [name[:30] for name in rare[:_FIELDS_NAMED]]
    if len(rare) > _FIELDS_NAMED:
        names.append("…")
    reading.note(message, count=len(rare), names=", ".join(names))
    return [name for name in uses if name in kept]


def table_of_records(records: list[dict[str, str]], reading: Reading) -> SourceTable:
    names = _shared_fields(records, reading)
    columns = {name: [record.get(name, "").strip() for record in records] for name in names}
    return SourceTable(columns, list(range(1, len(records) + 1)), has_header=True)


def table_of(rows: Iterable[Row], reading: Reading, spans: Iterable[Span] = ()) -> SourceTable:
    """Return the table of these rows, which are numbered as a spreadsheet shows them."""
    settings = reading.settings
    kept = []
    blank_above = {}
    following = 1
    for line, cells in rows:
        if any(stripped := [cell.strip() for cell in cells]):
            kept.append((line, stripped))
            if line > following:
                blank_above[line] = line - following
            following = line + 1
    width = width_of(kept, reading.file.path)
    named = (settings.text_column, settings.label_column)
    expected = {key(name) for name in named if name and not name.strip().isdecimal()}
    header = None
    if settings.first_row != "data":
        header = find_header(kept, expected, settings.first_row == "names")
    if header and 1 < header.start < len(kept):
        message = _(
            "The columns of {name} are named in line {line}, and its data start in {start}."
        )
        reading.note(message, line=kept[header.at][0], start=kept[header.start][0])
    titles = header.titles if header else []
    body = kept[header.start :] if header else kept
    columns: dict[str, list[str]] = {}
    names = {}
    for index in range(width):
        values = [cells[index] if index < len(cells) else "" for _line, cells in body]
        title = " ".join(titles[index].split()) if index < len(titles) else ""
        if title or any(values):
            name = title or str(index + 1 if titles else len(columns) + 1)
            names[index] = f"{name} ({index + 1})" if name in columns else name
            columns[names[index]] = values
    merged: dict[str, list[Span]] = {}
    for span in (candidate for candidate in spans if candidate.column in names):
        merged.setdefault(names[span.column], []).append(span)
    lines = [line for line, _cells in body]
    return SourceTable(columns, lines, header is not None, spans=merged, blank_above=blank_above)
