"""Tables as files that a spreadsheet opens, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%?")
_NEEDS_ESCAPING = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST = 60  # a column of a workbook, in letters


def table_text(rows: Iterable[Iterable[object]], separator: str) -> str:
    """Return the rows as delimited text, such as CSV.

    A cell that would be taken for a formula gets the apostrophe that marks it as text.
    """
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    is_risky = isinstance(value, str) and value.lstrip(" ").startswith(_STARTS_A_FORMULA)
    return f"'{value}" if is_risky and not _NEGATIVE_NUMBER.fullmatch(str(value)) else value


def workbook_bytes(sheets: Mapping[str, Iterable[Iterable[object]]]) -> bytes:
    """Return an Excel workbook with these sheets of rows, each of which begins with its titles.

    Unlike a CSV file, it can say that a cell is text. So 007 keeps its zeros, and =1+1 is no sum.
    """
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for down, row in enumerate(rows, 1):
            for across, value in enumerate(row, 1):
                is_text = isinstance(value, str)
                cell = sheet.cell(down, across, _escaped(str(value)) if is_text else value)
                if is_text:
                    cell.data_type, cell.quotePrefix = "s", True
                    column = sheet.column_dimensions[cell.column_letter]
                    needed = (
                        len(str(value)[:_WIDEST].encode("gb18030", "replace")) + 2
                    )  # Han is wide
                    column.width = max(column.width, min(needed, _WIDEST))
        for cell in sheet[1]:
            cell.font = Font(bold=True)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _escaped(text: str) -> str:
    """Write as _xHHHH_ what XML cannot hold, and the start of anything that looks like that."""
    return _NEEDS_ESCAPING.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
