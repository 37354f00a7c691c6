"""Which character stands between a table's columns. Every reader uses this one rule."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

_QUOTED = regex.compile(r'"((?:[^"]++|"")*+)"')
_ROWS = 500
_TAB_BONUS = 1.2

csv.field_size_limit(2**31 - 1)  # a cell may be a whole novel


def agreements(sample: str, separators: Iterable[str], fewest: int = 2) -> dict[str, float]:
    """Return the share of rows that each separator cuts into equally many cells, the best first.

    A row counts only if it has at least `fewest` cells. Of two that tie, the first given wins.
    """

    def agreement(separator: str) -> float:
        if separator not in sample:
            return 0
        is_bare = separator in "\t| " and not is_quoted(sample, separator)
        rows = csv.reader(
            io.StringIO(sample, newline=None),
            delimiter=separator,
            quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
        )
        widths = Counter(len(cells) for cells in islice(rows, _ROWS) if any(cells))
        counts = [count for width, count in widths.items() if width >= fewest]
        # A tab is never part of a sentence, so its ragged rows count too.
        agreeing = _TAB_BONUS * sum(counts) if separator == "\t" else max(counts, default=0)
        return agreeing / max(widths.total(), 1)

    return dict(sorted(((mark, agreement(mark)) for mark in separators), key=lambda pair: -pair[1]))


def is_quoted(text: str, separator: str) -> bool:
    """Return whether the quotation marks are a spreadsheet's quoting, and not part of the text."""
    edges = ("", separator, "\n")
    at = text.find('"')
    while at >= 0:
        cell = _QUOTED.match(text, at)
        if not cell or (separator in cell[1] and "\n" in cell[1]):
            return False
        if text[max(at - 1, 0) : at] not in edges or text[cell.end() : cell.end() + 1] not in edges:
            return False
        at = text.find('"', cell.end())
    return True
