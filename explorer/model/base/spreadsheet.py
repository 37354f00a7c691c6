"""A table as text that a spreadsheet opens."""

import csv
import io
import re
from collections.abc import Iterable

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%?")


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
