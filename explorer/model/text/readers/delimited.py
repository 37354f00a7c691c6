"""The rows of a CSV or TSV file, whichever separator and quoting it was saved with."""

import csv
import io
from collections import Counter
from itertools import islice

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

Row = tuple[int, list[str]]  # its line or row number, and its cells

_SAMPLE = 1 << 17
_EXCEL_HINT = regex.compile(r'"?sep=(.)"?\s*\n')
_WELL_QUOTED = regex.compile(r'"((?:[^"]++|"")*+)"(?![^\t\n])')

csv.field_size_limit(2**31 - 1)  # a cell may be a whole novel


def delimited_rows(text: str, name: str, prefers_tabs: bool) -> tuple[list[Row], str]:
    """Also returns the separator."""
    text = text.lstrip("\ufeff")
    if hint := _EXCEL_HINT.match(text):
        separator = hint[1]
        text = "\n" + text[hint.end() :]
    else:
        separator = _separator(text[:_SAMPLE], prefers_tabs)
    if separator == "\t" and not _is_quoted(text):
        return [(at, line.split("\t")) for at, line in enumerate(text.split("\n"), 1)], separator
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    rows = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise WordscopeError(
            _(
                "Line {line} of {name} opens a quotation mark that does not close at the end of "
                "its cell. Mend that line, or save the table with tabs between its columns."
            ).format(line=line, name=name)
        ) from None
    return rows, separator


def _separator(sample: str, prefers_tabs: bool) -> str:
    """The one that cuts the most rows into the same number of cells. Prose is full of commas."""

    def agreement(separator: str) -> float:
        quoting = csv.QUOTE_NONE if separator == "\t" and not _is_quoted(sample) else 0
        reader = csv.reader(io.StringIO(sample), delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
        widths = Counter(len(cells) for cells in islice(reader, 500) if any(cells))
        if separator == "\t":  # never part of a sentence, so ragged rows count too
            return (widths.total() - widths[1]) / max(widths.total(), 1) * 1.2
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        return usual / max(widths.total(), 1)

    scores = {each: agreement(each) for each in "\t;,"}
    best = max(scores, key=scores.__getitem__)
    if prefers_tabs and (scores["\t"] or scores[best] < 0.95):
        return "\t"
    return best if scores[best] else ","


def _is_quoted(text: str) -> bool:
    """Whether a TSV's quotation marks are a spreadsheet's quoting, and not part of its text."""
    at = text.find('"')
    while at >= 0:
        cell = _WELL_QUOTED.match(text, at)
        starts_a_cell = at == 0 or text[at - 1] in "\t\n"
        if not (cell and starts_a_cell) or ("\t" in cell[1] and "\n" in cell[1]):
            return False
        at = text.find('"', cell.end())
    return True
