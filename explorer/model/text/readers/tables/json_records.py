"""JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import Table, table_of, table_of_records, written

_DEEPEST_FIELD = 4
_LONGEST_PREFIX = 200  # characters of a name, beyond which its object stays one field


def read(reading: Reading) -> Table:
    with understood_as(reading.file, "JSON"):
        records = _records(list(_json_values(reading.text())))
        if all(isinstance(each, list) for each in records):
            rows = [(at, list(map(written, each))) for at, each in enumerate(records, 1)]
            return table_of(rows, reading)
        add = reading.file.meter()
        return table_of_records([dict(_fields(each, "", 0, add)) for each in records], reading)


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
            rows: dict[str, dict[str, Any]] = {row: {} for row in inner[0]}
            for name, cells in whole.items():
                for row, cell in cells.items():
                    rows.setdefault(row, {})[name] = cell
            return list(rows.values())
        return inner
    return [whole]


def _fields(
    value: object, name: str, depth: int, add: Callable[[int], None]
) -> Iterator[tuple[str, str]]:
    add(len(name))  # the file may spell it once for any number of fields
    if not isinstance(value, dict) or depth == _DEEPEST_FIELD or len(name) > _LONGEST_PREFIX:
        yield written(name).strip() or "text", written(value)
        return
    for inner, each in value.items():
        yield from _fields(each, f"{name}.{inner}" if name else inner, depth + 1, add)
