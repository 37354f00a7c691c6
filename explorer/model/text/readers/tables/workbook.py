"""Excel's xlsx."""

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import Row, Table, table_of, written

_LAST_ROW = 1 << 20  # Excel's
_POINTER = 8  # bytes that a cell takes, even if it is empty


def read(reading: Reading) -> Table:
    return table_of(sheet_rows(reading), reading)


def sheet_rows(reading: Reading) -> list[Row]:
    """Of the sheet with the most rows; the others are usually notes."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    add = reading.file.meter()

    def cell(value: object) -> str:
        text = written(unescape(value) if isinstance(value, str) else value)  # as in _x000D_
        add(len(text))  # any number of cells may refer to one long string
        return text

    def cells(row: tuple[object, ...]) -> list[str]:
        """Up to the last with a value. A cell that is only formatted may stand far beyond it."""
        found: list[str] = []
        to_come = len(row) - row.count(None)
        while to_come:
            value = row[len(found)]
            found.append("" if value is None else cell(value))
            to_come -= value is not None
        add(_POINTER * (len(found) + 1) + len(row) // 16)
        return found

    with understood_as(reading.file, "xlsx"):
        sheets = []
        for sheet in load_workbook(reading.zipped(), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            found = []
            for at, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if at > _LAST_ROW:
                    message = _("{path} has a row beyond Excel's last, {most:,}. Save it as CSV.")
                    raise WordscopeError(message.format(path=reading.file.path, most=_LAST_ROW))
                if filled := cells(row):
                    found.append((at, filled))
            sheets.append((sheet.sheet_state == "visible", len(found), found))
        return max(sheets, key=lambda each: each[:2])[2]
