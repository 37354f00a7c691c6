"""Reading CSV, TSV, xlsx and JSON into tables."""

import datetime
import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member, require_modest_zip, understood_as
from explorer.model.text.readers.delimited import Row, delimited_rows
from explorer.model.text.readers.tables import Table, table_of
from explorer.model.text.settings import CorpusSettings

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson")
_DEEPEST_FIELD = 4


def read_table(file: Member, settings: CorpusSettings) -> tuple[Table, str]:
    """Also returns the encoding."""
    named = (settings.text_column, settings.label_column)
    if file.suffix in (".xlsx", ".xlsm"):
        return table_of(_sheet_rows(file), settings.first_row, named), "xlsx"
    text, encoding = file.read_text(settings.encoding)
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        return _json_table(text, file, settings), encoding
    rows, separator = delimited_rows(text, str(file.path), prefers_tabs=file.suffix != ".csv")
    if separator != "\t":
        _require_even_rows(rows, separator, file)
    return table_of(rows, settings.first_row, named), encoding


def _require_even_rows(rows: list[Row], separator: str, file: Member) -> None:
    """An unquoted comma in the text would silently push the rest of it into another column."""
    widths = [len(cells) for _line, cells in rows if any(cells)]
    usual = max(Counter(widths).most_common(1)[0][0], *widths[:1]) if widths else 0
    for line, cells in rows:
        if any(map(str.strip, cells[usual:])):
            raise WordscopeError(
                _(
                    "Line {line} of {name} has {found} cells where the others have {usual}. Put "
                    "text that holds a “{separator}” in quotation marks, or if this is no table, "
                    "end the file's name in .txt."
                ).format(
                    line=line, name=file.path, found=len(cells), usual=usual, separator=separator
                )
            )


def _sheet_rows(file: Member) -> list[Row]:
    """Of the sheet with the most rows; the others are usually notes."""
    from openpyxl import load_workbook

    data = io.BytesIO(file.read_bytes())
    with understood_as(file, "xlsx"):
        require_modest_zip(zipfile.ZipFile(data), file.path)
        sheets = []
        for sheet in load_workbook(data, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            found = [
                (at, list(map(_written, row))) for at, row in rows if row.count(None) < len(row)
            ]
            sheets.append((sheet.sheet_state == "visible", len(found), found))
        return max(sheets, key=lambda each: each[:2])[2]


def _written(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, list):
        return " ".join(map(_written, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON can spell half a surrogate pair, which no file can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _json_table(text: str, file: Member, settings: CorpusSettings) -> Table:
    with understood_as(file, "JSON"):
        records = _records(list(_json_values(text.lstrip("\ufeff"))))
        if all(isinstance(each, list) for each in records):
            rows = [(at, list(map(_written, each))) for at, each in enumerate(records, 1)]
            return table_of(rows, settings.first_row, (settings.text_column, settings.label_column))
        flat = [dict(_fields(each, "", 0)) for each in records]
    names = list(dict.fromkeys(name for each in flat for name in each))
    rows = [(at, [each.get(name, "") for name in names]) for at, each in enumerate(flat, 1)]
    columns = {name: [cells[at].strip() for _line, cells in rows] for at, name in enumerate(names)}
    return Table(columns, [line for line, _cells in rows], has_header=True)


def _json_values(text: str) -> Iterator[Any]:
    """One value, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    at = 0
    while True:
        while text[at : at + 1].isspace():
            at += 1
        if at == len(text):
            return
        value, at = decoder.raw_decode(text, at)
        yield value


def _records(values: list[Any]) -> list[Any]:
    """The list of records, which exports often wrap in an object, or store by column or by id."""
    if len(values) != 1 or not isinstance(values[0], list | dict):
        return values
    if isinstance(whole := values[0], list):
        return whole
    lists = [each for each in whole.values() if isinstance(each, list)]
    nested = [each for each in lists if each and isinstance(each[0], list | dict)]
    if nested:
        return max(nested, key=len)
    if len(lists) == len(whole) and len(set(map(len, lists))) == 1:
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*lists, strict=True)]
    if len(whole) > 1 and all(isinstance(each, dict) for each in whole.values()):
        inner = list(whole.values())
        if all(name.isdecimal() for name in inner[0]):  # as pandas writes: column → row → value
            return [{name: whole[name].get(row) for name in whole} for row in inner[0]]
        return inner
    return [whole]


def _fields(value: object, name: str, depth: int) -> Iterable[tuple[str, str]]:
    if not isinstance(value, dict) or depth == _DEEPEST_FIELD:
        return [(_written(name).strip() or "text", _written(value))]
    return [
        field
        for inner, each in value.items()
        for field in _fields(each, f"{name}.{inner}" if name else inner, depth + 1)
    ]
