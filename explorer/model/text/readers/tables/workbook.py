"""Workbooks: xlsx, xlsb, xls and ODS."""

import io
import pickle
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from explorer.model.base.language import _
from explorer.model.compute.processes import WorkerError, running_script
from explorer.model.text.readers.archives import Member, understood_as
from explorer.model.text.readers.limits import MOST_EXPANDED
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables import calamine_process, delimited
from explorer.model.text.readers.tables.header import Row
from explorer.model.text.readers.tables.html_tables import html_tables
from explorer.model.text.readers.tables.table import SourceTable, Span, table_of, written

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_OLE, _ZIP = b"\xd0\xcf\x11\xe0", b"PK"
_FREE_MEMORY = 400 << 20  # that calamine may take before it counts towards the source's limit
_POINTER = 8  # bytes that a cell takes, even if it is empty
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Worksheet(NamedTuple):
    name: str
    is_visible: bool
    rows: list[Row]
    spans: list[Span]


def read(reading: Reading) -> list[SourceTable]:
    file = reading.file
    if file.suffix == ".xls" and not file.head(4).startswith((_OLE, _ZIP)):
        # Many databases give this ending to a web page or to delimited text.
        text = reading.text()
        if not text.lstrip().startswith("<"):
            return delimited.read(reading)
        with understood_as(file, "xls"):
            pages = enumerate(html_tables(text), 1)
            sheets = [
                Worksheet(str(at), is_visible=True, rows=list(enumerate(rows, 1)), spans=[])
                for at, rows in pages
            ]
    else:
        sheets = sheets_of(reading)
    shown = [sheet for sheet in sheets if sheet.is_visible] or sheets
    if hidden := [sheet.name for sheet in sheets if not sheet.is_visible and shown is not sheets]:
        message = _("Hidden sheets of {name} were left out: {sheets}. To read one, unhide it.")
        reading.note(message, sheets=", ".join(hidden))
    return [
        replace(table_of(sheet.rows, reading, sheet.spans), part=("sheet", sheet.name))
        for sheet in shown
    ]


def sheets_of(reading: Reading) -> list[Worksheet]:
    """Return the sheets that hold anything."""
    file = reading.file
    add = file.meter()
    sheets: list[Worksheet] = []
    with understood_as(file, file.suffix[1:]):
        data = reading.zipped().getvalue() if file.head(2) == _ZIP else file.read_bytes()
        output = _run_calamine(data, file)
        stream = io.BytesIO(output)
        while stream.tell() < len(output):
            found = pickle.load(stream)
            if isinstance(found, tuple):
                name, is_visible, left, merged = found
                merged = _ods_spans(data, name, left) if merged is None else merged
                spans = [
                    Span(top + 1, bottom + 1, at) for top, bottom, at in merged if bottom > top
                ]
                sheets.append(Worksheet(name, is_visible, [], spans))
                continue
            for line, values in found:
                cells = list(map(written, values))
                add(sum(map(len, cells)) + _POINTER * len(cells))
                sheets[-1].rows.append((line, cells))
    return sheets


def _run_calamine(data: bytes, file: Member) -> bytes:
    with running_script(calamine_process.__file__, data) as child:
        while (output := child.output()) is None:
            file.expands_to(child.memory() - _FREE_MEMORY)
        if child.process.returncode:
            reason = child.last_words()
            if "python_calamine." not in reason or "limit exceeded" in reason:  # no room
                file.expands_to(MOST_EXPANDED + 1)
            raise WorkerError(reason.partition(": ")[2])
    return output


def _ods_spans(data: bytes, sheet: str, left: int) -> Iterator[tuple[int, int, int]]:
    """Yield the top, bottom and column of each merged cell, which calamine omits for ODS."""
    from lxml import etree

    def count(element: Any, what: str) -> int:
        return int(element.get(f"{_ODF}number-{what}", 1))

    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    if b"rows-spanned" not in content:
        return
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, huge_tree=True))
    for table in (node for node in root.iter(f"{_ODF}table") if node.get(f"{_ODF}name") == sheet):
        top = 0
        for row in table.iter(f"{_ODF}table-row"):
            at = -left
            for cell in row:
                yield top, top + count(cell, "rows-spanned") - 1, at
                at += count(cell, "columns-repeated")
            top += count(row, "rows-repeated")
