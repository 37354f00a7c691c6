"""A program that turns a workbook on its input into pickled rows on its output.

calamine lays a sheet out as one rectangle, and ends its process if there is no room for that. So it
runs apart, and imports nothing of Wordscope, which lets it start at once.
"""

import io
import pickle
import sys
from itertools import islice

_ROWS_AT_A_TIME = 1000  # they are unpickled holding the GIL


def main() -> None:
    from python_calamine import (
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for described in book.sheets_metadata:
        if described.typ != SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = book.get_sheet_by_name(described.name, load_merged_cells=True)
            ranges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # it is ODS, whatever its name ends in
            sheet, ranges = book.get_sheet_by_name(described.name, load_merged_cells=False), None
        if sheet.start is None or sheet.end is None:
            continue
        # Rows come from the sheet's top, but cells from the first column that is used.
        left = sheet.start[1]
        merged = None if ranges is None else [(a, b, c - left) for (a, c), (b, _right) in ranges]
        is_visible = described.visible == SheetVisibleEnum.Visible
        pickle.dump((described.name, is_visible, left, merged), sys.stdout.buffer)
        rows = (row for row in enumerate(sheet.iter_rows(), 1) if row[1].count("") < len(row[1]))
        while block := list(islice(rows, _ROWS_AT_A_TIME)):
            pickle.dump(block, sys.stdout.buffer)


if __name__ == "__main__":
    main()
