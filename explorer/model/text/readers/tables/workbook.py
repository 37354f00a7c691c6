"""Excel's xlsx."""

from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import Row, Table, table_of, written


def read(reading: Reading) -> Table:
    return table_of(sheet_rows(reading), reading)


def sheet_rows(reading: Reading) -> list[Row]:
    """Of the sheet with the most rows; the others are usually notes."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cell(value: object) -> str:
        return written(unescape(value) if isinstance(value, str) else value)  # as in _x000D_

    with understood_as(reading.file, "xlsx"):
        sheets = []
        for sheet in load_workbook(reading.zipped(), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            found = [(at, list(map(cell, row))) for at, row in rows if row.count(None) < len(row)]
            sheets.append((sheet.sheet_state == "visible", len(found), found))
        return max(sheets, key=lambda each: each[:2])[2]
