"""The rows of a CSV or TSV file, whichever separator and quoting it was saved with."""

import csv
import io
from collections import Counter

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.separators import agreements, is_quoted
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.header import Row, is_figure
from explorer.model.text.readers.tables.names import KNOWN
from explorer.model.text.readers.tables.table import SourceTable, table_of
from explorer.model.text.values.notation import key

_SAMPLE = 1 << 17
# These are never quoted, as they are chosen not to occur in the text.
_MARKS = ("_!_", "|||", "||", "+++$+++", "<SEP>", "###", "@@@", ":::", "::", "\x01")
_EXCEL_HINT = regex.compile(r'"?sep=(.)"?\s*\n')
_NONE = "\x1f"  # the separator of a single column
_MOST_TITLES = 4  # lines above those rows
_FEWEST_ROWS = 3  # by which a table is known under another name


def read(reading: Reading) -> list[SourceTable]:
    file = reading.file
    text = reading.text()
    rows, separator = delimited_rows(text, str(file.path), file.suffix != ".csv")
    if separator != "\t":
        _require_even_rows(rows, separator, file)
    # A spreadsheet counts a row once, however many lines it has, and hides the line "sep=;".
    shown = rows[1:] if _EXCEL_HINT.match(text) else rows
    return [table_of(enumerate((cells for _line, cells in shown), 1), reading)]


def looks_like_a_table(head: str) -> bool:
    """Return whether a file's first lines are rows, and not prose or verse with a regular comma."""
    lines = [line for line in head.split("\n") if line.strip()]
    separator = _separator("\n".join(lines), prefers_tabs=True)
    if len(lines) < _FEWEST_ROWS or separator not in "\t,;|":
        return False
    if separator == "\t" and not is_quoted(head, "\t"):
        rows = [line.split("\t") for line in lines]
    else:
        rows = list(csv.reader(lines, delimiter=separator))
    titles = next((at for at, cells in enumerate(rows[:_MOST_TITLES]) if cells[1:]), _MOST_TITLES)
    rows = rows[titles : len(rows) - (len(rows[-1]) == 1)]  # and the last may be a footer
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    # A tab that only indents a paragraph leaves one cell filled.
    if len(rows) < _FEWEST_ROWS or min(map(len, rows)) < 2 or 2 * filled.count(1) > len(rows):
        return False
    if separator == "\t" or any(key(cell) in KNOWN for cell in rows[0]):
        return True
    if any(cells[1].startswith(" ") for cells in rows):
        return False
    ends = ([cells[at] for cells in rows[1:]] for at in (0, -1))
    return any(
        all(map(is_figure, column)) or 4 * len(set(column)) <= len(column) for column in ends
    )


def delimited_rows(text: str, name: str, prefers_tabs: bool) -> tuple[list[Row], str]:
    """Return the rows of delimited text, and the separator between their cells."""
    if hint := _EXCEL_HINT.match(text):
        separator = hint[1]
        text = "\n" + text[hint.end() :]
    else:
        separator = _separator(text[:_SAMPLE], prefers_tabs)
    if separator in _MARKS or (separator in f"\t|{_NONE}" and not is_quoted(text, separator)):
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
                    "end the file's name in .txt and keep markup (--keep-markup)."
                ).format(
                    line=line, name=file.path, found=len(cells), usual=usual, separator=separator
                )
            )


def _separator(sample: str, prefers_tabs: bool) -> str:
    scores = agreements(sample, "\t;|,")
    lines = [line for line in sample.split("\n")[:500] if line.strip()]
    for mark in _MARKS if scores["\t"] < 1 else ():
        is_everywhere = sum(mark in line for line in lines) > 0.8 * len(lines)
        if is_everywhere and (mark in _MARKS[:2] or mark in lines[0]):
            return mark
    best, share = next(iter(scores.items()))
    if prefers_tabs and (scores["\t"] or share < 0.95):
        return "\t"
    if not share or _is_one_column(lines, best, share):
        return _NONE
    return best if share > 0.5 or best != "|" else ","


def _is_one_column(lines: list[str], separator: str, share: float) -> bool:
    """Return whether the separator is only the punctuation of a single column of text."""
    text = "\n".join(lines)
    is_punctuation = text.count(f"{separator} ") >= 0.9 * text.count(separator)
    if separator in lines[0]:
        names = lines[0].split(separator)
        return is_punctuation and share < 0.8 and not any(key(name) in KNOWN for name in names)
    bare = sum(separator not in line for line in lines)
    # Above a table, a line without the separator is a title.
    has_header = any(key(cell) in KNOWN for line in lines[1:4] for cell in line.split(separator))
    return not has_header and (is_punctuation or key(lines[0]) in KNOWN or 2 * bare > len(lines))
