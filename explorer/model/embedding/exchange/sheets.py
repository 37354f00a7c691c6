"""Vectors as spreadsheets, R and pandas write them, with titles, row numbers or commas."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from explorer.model.base.numerals import BLANKS, is_number
from explorer.model.base.separators import agreements

_FRACTION = regex.compile(r"\d[.,]\d")
_TOP_ROWS = 5  # among which the numbers must start


@dataclass(frozen=True)
class SheetLayout:
    separator: str
    width: int
    skipped: int  # rows above the numbers
    titles: list[str]  # one for each column, or none
    labels: list[int]  # the columns that hold text
    is_surely_vectors: bool

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return _rows(lines, self.separator)

    def numbers(self, cells: list[str]) -> list[str]:
        kept = (
            [cell for at, cell in enumerate(cells) if at not in self.labels]
            if self.labels
            else cells
        )
        return kept if self.separator == "," else [cell.replace(",", ".") for cell in kept]


def layout_of(lines: list[str]) -> SheetLayout | None:
    """Return the layout that a file's first lines imply, or None if they are not a sheet."""
    found = (_layout(lines, separator) for separator in agreements("\n".join(lines), "\t;, "))
    return next(filter(None, found), None)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Yield each line's cells. Lines are parsed singly, so a stray quote spoils only one row."""
    for line in lines:
        if line.startswith('"') or f'{separator}"' in line:
            cells = next(csv.reader([line.strip("\n")], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split() if separator == " " else line.split(separator)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _is_number(cell: str) -> bool:
    """Return whether a cell belongs in a numeric column, as a missing or infinite value does."""
    return is_number(cell) or (bool(cell) and cell in BLANKS) or cell.lstrip("+-").lower() == "inf"


def _layout(lines: list[str], separator: str) -> SheetLayout | None:
    rows = list(_rows(lines, separator))
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0] if rows else 0
    columns = list(zip(*(row for row in rows[1:] if len(row) == width), strict=True))
    # A column of words may hold a few numbers, and one of numbers its title or a flaw.
    numeric = [
        at for at, column in enumerate(columns) if 2 * sum(map(_is_number, column)) > len(column)
    ]
    fractions = sum(any(map(_FRACTION.search, columns[at])) for at in numeric)

    def is_data(cells: list[str]) -> bool:
        numbers = [cells[at] for at in numeric if len(cells) == width and _is_number(cells[at])]
        are_titles = fractions and len(numbers) > 2 and _counts_up(numbers)
        return 2 * len(numbers) > len(numeric) and not are_titles

    skipped = next((at for at, row in enumerate(rows[:_TOP_ROWS]) if is_data(row)), None)
    if skipped is None:
        return None
    body = [row for row in rows[skipped:] if len(row) == width]
    starts_with_words = not all(_is_number(row[0]) for row in body)
    labels = [at for at in range(width) if at not in numeric or (at == 0 and starts_with_words)]
    if width - len(labels) < 2 or len(labels) > (1 if separator == " " else 3):
        return None
    header = rows[skipped - 1] if skipped else []
    titles = [""] * (width - len(header)) + header if 0 <= width - len(header) <= 1 else []
    words = [row[at] for row in body for at in labels]
    are_words = 2 * len(set(words)) > len(body) and all(
        len(word.split()) < 4 and len(word.encode()) < 40 for word in words
    )
    is_sure = not labels or (are_words and fractions >= (3 if len(labels) == 1 else 10))
    return SheetLayout(separator, width, skipped, titles, labels, is_sure)


def _counts_up(cells: list[str]) -> bool:
    """Return whether the cells are consecutive integers that start from 0 or 1."""
    return any(cells == [str(at + start) for at in range(len(cells))] for start in (0, 1))
