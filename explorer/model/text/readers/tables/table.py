"""Rows as a table: finding its header."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.names import KNOWN, is_number, key
from explorer.model.text.tokenizing.chinese import HAN

Row = tuple[int, list[str]]  # its line or row number, and its cells

SAMPLE = 2000  # rows
_NAME = re.compile(r"[^.!?。！？，]{0,30}")
_MOST_TITLE_ROWS = 10
_MOST_PADDING = 30  # cells of a table, for each that its file gives
_CELLS_OF_A_FILE = 100_000  # that are always allowed
_FIELDS_NAMED = 5
_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "text", "time"}
_ORANGE_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, list[str]]  # without a header, they are named by their numbers from 1
    lines: list[int]
    has_header: bool


def written(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, list):
        return " ".join(map(written, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON can spell half a surrogate pair, which no file can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def most_columns(rows: int, given: int, always: int = _CELLS_OF_A_FILE) -> int:
    """Return how wide a table may be, if its size is to follow that of the cells `given`."""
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
    uses = Counter(name for each in records for name in each)
    most = most_columns(len(records), uses.total())
    if len(uses) <= most:
        return list(uses)
    settings = reading.settings
    asked = {key(name) for name in (settings.text_column, settings.label_column) if name}
    kept = {name for name, _count in uses.most_common(most)}
    kept |= {name for name in uses if asked and key(name) in asked}
    lengths = Counter[bool]()
    for each in records:
        for name, value in each.items():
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
    names = [name[:30] for name in rare[:_FIELDS_NAMED]] + ["…"] * (len(rare) > _FIELDS_NAMED)
    reading.note(message, count=len(rare), names=", ".join(names))
    return [name for name in uses if name in kept]


def table_of_records(records: list[dict[str, str]], reading: Reading) -> Table:
    names = _shared_fields(records, reading)
    columns = {name: [each.get(name, "").strip() for each in records] for name in names}
    return Table(columns, list(range(1, len(records) + 1)), has_header=True)


def table_of(rows: Iterable[Row], reading: Reading) -> Table:
    settings = reading.settings
    kept = [(line, [cell.strip() for cell in cells]) for line, cells in rows]
    kept = [row for row in kept if any(row[1])]
    width = width_of(kept, reading.file.path)
    named = (settings.text_column, settings.label_column)
    expected = {key(name) for name in named if name and not name.strip().isdecimal()}
    at = None
    start = 0
    if settings.first_row != "data":
        types = _orange_rows(kept)
        at = 0 if types else _header_row(kept, expected, settings.first_row == "names")
        start = 0 if at is None else at + 1 + types
    if at is not None and 1 < start < len(kept):
        message = _(
            "The columns of {name} are named in line {line}, and its data start in {start}."
        )
        reading.note(message, line=kept[at][0], start=kept[start][0])
    titles = [] if at is None else kept[at][1]
    body = kept[start:]
    columns: dict[str, list[str]] = {}
    for index in range(width):
        values = [cells[index] if index < len(cells) else "" for _line, cells in body]
        title = " ".join(titles[index].split()) if index < len(titles) else ""
        if title or any(values):
            name = title or str(index + 1 if titles else len(columns) + 1)
            columns[f"{name} ({index + 1})" if name in columns else name] = values
    return Table(columns, [line for line, _cells in body], at is not None)


def _orange_rows(rows: list[Row]) -> int:
    """Below the names, Orange writes a row of types or a class's values, and one of roles."""
    if len(rows) < 3:
        return 0
    types, roles = rows[1][1], rows[2][1]
    has_roles = all(map(_ORANGE_ROLES.fullmatch, roles))
    if has_roles and _ORANGE_TYPES.intersection(types):
        return 2
    return int(_ORANGE_TYPES.issuperset(filter(None, types)) and rows[2][0] > rows[1][0] + 1)


def _header_row(rows: list[Row], expected: set[str], is_certain: bool) -> int | None:
    """A title may stand above it. None where the table seems to start with data."""
    filled = [sum(map(bool, cells)) for _line, cells in rows[:SAMPLE]]
    if not filled:
        return None
    usual = Counter(filled[::-1]).most_common(1)[0][0]
    top = [at for at, count in enumerate(filled[:_MOST_TITLE_ROWS]) if count >= min(usual, 2)]
    for at in top:
        names = [key(cell) for cell in rows[at][1] if cell]
        if expected & set(names) or (len(names) > 1 and KNOWN.issuperset(names)):
            return at
    first = next((at for at in top if filled[at] >= usual - (usual > 2)), 0)
    cells = rows[first][1]
    if is_certain or not all(map(_NAME.fullmatch, cells)):
        return first if is_certain else None
    below = [each for _line, each in rows[first + 1 : SAMPLE]]
    columns = [
        (key(cell), values)
        for at, cell in enumerate(cells)
        if cell and (values := [key(each[at]) for each in below if at < len(each) and each[at]])
    ]
    for cell, values in columns:
        is_odd_one = len(values) >= 8 * len(set(values)) or all(map(is_number, values))
        if cell not in values and (cell in KNOWN or (is_odd_one and not is_number(cell))):
            return first
    if any(cell in values or is_number(cell) for cell, values in columns):
        return None
    above_sentences = [_stands_above_sentences(cell, values) for cell, values in columns]
    return first if sum(above_sentences) >= min(len(columns), 2) > 0 else None


def _stands_above_sentences(cell: str, values: list[str]) -> bool:
    def words(text: str) -> float:
        return len(HAN.findall(text)) / 2 + len(HAN.sub(" ", text).split())

    lengths = list(map(words, values))
    is_short = words(cell) <= 2 and words(cell) < min(lengths)
    return is_short and len(values) > 1 and sum(lengths) >= 2.5 * words(cell) * len(values)
