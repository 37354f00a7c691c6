"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.names import SPLITS, TEXT
from explorer.model.text.readers.tables.table import (
    SourceTable,
    table_of,
    table_of_records,
    written,
)
from explorer.model.text.values.notation import key

_DEEPEST_FIELD = 4
_LONGEST_PREFIX = 200  # characters of a name, beyond which its object stays one field
_LONGEST_REMARK = 300  # characters beside a list, beyond which they are a text of their own
_SETS = SPLITS | {"pos", "neg", "positive", "negative", "neutral"}  # lists, and not columns
_META = re.compile(r'"(?:sender_name|timestamp_ms|creation_timestamp|string_map_data)"')
_BYTES_AS_CHARACTERS = re.compile(r"(?<!\\)(?:\\u00[89a-fA-F][\da-fA-F]){2,}")


def read(reading: Reading) -> list[SourceTable]:
    with understood_as(reading.file, "JSON"):
        text = reading.text()
        if _META.search(text, 0, 1 << 16):
            text = _BYTES_AS_CHARACTERS.sub(_mended, text)
        values = list(_json_values(text))
        lists = dict(_lists(values[0], "", 0)) if len(values) == 1 else {"": values}
        add = reading.file.meter()
        return [
            replace(_table(records, reading, add), part=("list", name or "—"))
            for name, records in lists.items()
        ]


def _table(records: list[Any], reading: Reading, add: Callable[[int], None]) -> SourceTable:
    if all(isinstance(record, list) for record in records):
        rows = [(at, list(map(written, record))) for at, record in enumerate(records, 1)]
        return table_of(rows, reading)
    return table_of_records([dict(_fields(record, "", 0, add)) for record in records], reading)


def _mended(escapes: re.Match[str]) -> str:
    """Decode escapes in which each UTF-8 byte is a character of its own, as in Meta's exports."""
    try:
        return bytes.fromhex(escapes[0].replace("\\u00", "")).decode()
    except UnicodeDecodeError:
        return escapes[0]


def _json_values(text: str) -> Iterator[Any]:
    """Yield the text's one JSON value, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    at = 0
    while True:
        while text[at : at + 1].isspace():
            at += 1
        if at == len(text):
            return
        value, at = decoder.raw_decode(text, at)
        yield value


def _lists(whole: Any, name: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield each list of records, which exports wrap in objects, or store by column or by id."""
    if not isinstance(whole, dict):
        yield name, whole if isinstance(whole, list) else [whole]
        return
    prefix = f"{name[:_LONGEST_PREFIX]}." if name else ""
    holders = {inner: value for inner, value in whole.items() if _holds_records(value, depth)}
    lists = [value for value in whole.values() if isinstance(value, list)]
    are_objects = len(whole) > 1 and all(isinstance(value, dict) for value in whole.values())
    if are_objects and not any(map(_only_wraps, whole.values())):
        yield name, _by_id(whole)
    elif holders:
        for inner, value in holders.items():
            yield from _lists(value, prefix + inner, depth + 1)
        rest = {inner: value for inner, value in whole.items() if inner not in holders}
        if any(isinstance(value, str) and len(value) > _LONGEST_REMARK for value in rest.values()):
            yield name, [rest]  # such as a post, beside the list of its comments
    elif not whole or len(lists) < len(whole):
        yield name, [whole]
    elif len(set(map(len, lists))) == 1 and not _SETS.issuperset(map(key, whole)):
        yield name, [dict(zip(whole, cells, strict=True)) for cells in zip(*lists, strict=True)]
    else:
        yield from ((prefix + inner, value) for inner, value in whole.items())


def _holds_records(value: Any, depth: int) -> bool:
    if isinstance(value, dict) and depth < _DEEPEST_FIELD:
        return any(_holds_records(child, depth + 1) for child in value.values())
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def _only_wraps(value: dict[str, Any]) -> bool:
    """Return whether an object has no text of its own, as a record would."""
    return _holds_records(value, 0) and not any(key(name) in TEXT for name in value)


def _by_id(whole: dict[str, dict[str, Any]]) -> list[Any]:
    inner = list(whole.values())
    if not all(name.isdecimal() for name in inner[0]):
        return inner
    rows: dict[str, dict[str, Any]] = {}  # pandas writes column → row → value
    for name, cells in whole.items():
        for row, cell in cells.items():
            rows.setdefault(row, {})[name] = cell
    return list(rows.values())


def _fields(
    value: object, name: str, depth: int, add: Callable[[int], None]
) -> Iterator[tuple[str, str]]:
    add(len(name))  # the file may spell it once for any number of fields
    if not isinstance(value, dict) or depth == _DEEPEST_FIELD or len(name) > _LONGEST_PREFIX:
        yield written(name).strip() or "text", written(value)
        return
    for inner, child in value.items():
        yield from _fields(child, f"{name}.{inner}" if name else inner, depth + 1, add)
