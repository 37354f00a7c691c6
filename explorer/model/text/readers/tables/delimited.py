"""The rows of a CSV or TSV file, whichever separator and quoting it was saved with."""

import csv
import io
from collections import Counter
from itertools import islice

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import Row, Table, table_of

_SAMPLE = 1 << 17
# These are never quoted, as they are chosen not to occur in the text.
_MARKS = ("_!_", "|||", "||", "+++$+++", "<SEP>", "###", "@@@", ":::", "::", "\x01")
_EXCEL_HINT = regex.compile(r'"?sep=(.)"?\s*\n')
_QUOTED = regex.compile(r'"((?:[^"]++|"")*+)"')

csv.field_size_limit(2**31 - 1)  # a cell may be a whole novel


def read(reading: Reading) -> Table:
    file = reading.file
    rows, separator = delimited_rows(reading.text(), str(file.path), file.suffix != ".csv")
    if separator != "\t":
        _require_even_rows(rows, separator, file)
    return table_of(rows, reading)


def delimited_rows(text: str, name: str, prefers_tabs: bool) -> tuple[list[Row], str]:
    """Also returns the separator."""
    if hint := _EXCEL_HINT.match(text):
        separator = hint[1]
        text = "\n" + text[hint.end() :]
    else:
        separator = _separator(text[:_SAMPLE], prefers_tabs)
    if separator in _MARKS or (separator in "\t|" and not _is_quoted(text, separator)):
        lines = enumerate(text.split("\n"), 1)
        return [(at, line.split(separator)) for at, line in lines], separator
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


def _require_even_rows(rows: list[Row], separator: str, file: Member) -> None:
    """An unquoted comma in the text would silently push the rest of it into another column."""
    widths = [len(cells) for _line, cells in rows if any(cells)]
    usual = max(Counter(widths).most_common(1)[0][0], *widths[:1]) if widths else 0
    for line, cells in rows:
        if any(map(str.strip, cells[usual:])):
            raise WordscopeError(
                _(
                    "Line {line} of {name} has {found} cells where the others have {usual}. Put "
                    "text that holds a “{separator}” in quotation marks, or if this is no table, "
                    "end the file's name in .txt."
                ).format(
                    line=line, name=file.path, found=len(cells), usual=usual, separator=separator
                )
            )


def _separator(sample: str, prefers_tabs: bool) -> str:
    """The one that cuts the most rows into the same number of cells. Prose is full of commas."""

    def agreement(separator: str) -> float:
        quoting = csv.QUOTE_NONE if separator in "\t|" and not _is_quoted(sample, separator) else 0
        reader = csv.reader(io.StringIO(sample), delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
        widths = Counter(len(cells) for cells in islice(reader, 500) if any(cells))
        if separator == "\t":  # never part of a sentence, so ragged rows count too
            return (widths.total() - widths[1]) / max(widths.total(), 1) * 1.2
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        return usual / max(widths.total(), 1)

    scores = {each: agreement(each) for each in "\t;|,"}
    lines = [each for each in sample.split("\n")[:500] if each.strip()]
    for mark in _MARKS if scores["\t"] < 1 else ():
        is_everywhere = sum(mark in each for each in lines) > 0.8 * len(lines)
        if is_everywhere and (mark in _MARKS[:2] or mark in lines[0]):
            return mark
    best = max(scores, key=scores.__getitem__)
    if prefers_tabs and (scores["\t"] or scores[best] < 0.95):
        return "\t"
    return best if scores[best] > 0.5 * (best == "|") else ","


def _is_quoted(text: str, separator: str) -> bool:
    """Whether the quotation marks are a spreadsheet's quoting, and not part of the text."""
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
