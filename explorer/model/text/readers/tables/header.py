"""Finding the rows that name a table's columns. Strong evidence is weighed before weak."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from explorer.model.base.numerals import is_missing, is_number
from explorer.model.text.readers.tables.names import KNOWN
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.values.dates import read_date
from explorer.model.text.values.notation import key

Row = tuple[int, list[str]]  # its line or row number, and its cells

SAMPLE = 2000  # rows
_TYPED_SAMPLE = 60
_SENTENCE = re.compile(r"[.!?。！？，]|.{31}", re.DOTALL)
_QUESTION = re.compile(r"[?？][\s*]*$|^(?:Q\d+|\d+\s*、)")
_MOST_TITLE_ROWS = 10
_MOST_FURTHER_ROWS = 2
_QUALTRICS = '{"ImportId"'  # the start of its third row
_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "text", "time"}
_ORANGE_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")


class Header(NamedTuple):
    at: int  # among the rows
    start: int  # of the data
    titles: list[str]


def find_header(rows: Sequence[Row], expected: set[str], is_certain: bool) -> Header | None:
    """Return the table's header, or None if it seems to start with data.

    `expected` holds the column names that the user asked for.
    """
    if types := _orange_rows(rows):
        return Header(0, 1 + types, rows[0][1])
    at = _header_row([cells for _line, cells in rows[:SAMPLE]], expected, is_certain)
    if at is None:
        return None
    titles = rows[at][1]
    more = _further_rows([cells for _line, cells in rows[at + 1 : at + _TYPED_SAMPLE]])
    if more:
        # Under a heading that spans several columns, each has a name of its own.
        below = rows[at + 1][1]
        titles = [*titles, *[""] * (len(below) - len(titles))]
        for index, name in enumerate(below):
            if not titles[index] or rows[at][1][index + 1 : index + 2] == [""]:
                titles[index] = " ".join(dict.fromkeys(filter(None, [titles[index], name])))
    return Header(at, at + 1 + more, titles)


def is_figure(cell: str) -> bool:
    """Return whether a cell is a number or a date."""
    return is_number(cell) or bool(read_date(cell) or read_date(cell, day_first=True))


def _orange_rows(rows: Sequence[Row]) -> int:
    """Return how many of Orange's extra header rows the table has.

    Below the names, Orange writes a row of types or a class's values, and one of roles.
    """
    if len(rows) < 3:
        return 0
    types, roles = rows[1][1], rows[2][1]
    has_roles = all(map(_ORANGE_ROLES.fullmatch, roles))
    if has_roles and _ORANGE_TYPES.intersection(types):
        return 2
    return int(_ORANGE_TYPES.issuperset(filter(None, types)) and rows[2][0] > rows[1][0] + 1)


def _header_row(rows: list[list[str]], expected: set[str], is_certain: bool) -> int | None:
    """Return the index of the row that names the columns, or None. A title may stand above it."""
    filled = [sum(map(bool, cells)) for cells in rows]
    if not filled:
        return None
    usual = Counter(filled[::-1]).most_common(1)[0][0]
    top = [at for at, count in enumerate(filled[:_MOST_TITLE_ROWS]) if count >= min(usual, 2)]
    for at in top:
        if at > 1 and rows[at][0].startswith(_QUALTRICS):
            return at - 2
    for at in top:
        names = [key(cell) for cell in rows[at] if cell]
        if expected & set(names) or (len(names) > 1 and KNOWN.issuperset(names)):
            return at
    first = next((at for at in top if filled[at] >= usual - (usual > 2)), 0)
    if is_certain or _names_columns(rows[first], rows[first + 1 :]):
        return first
    # A heading that spans columns leaves gaps in its row, and the data come straight after it.
    above = next((at for at in reversed(top) if at < first), None)
    return above if above is not None and _names_columns(rows[above], rows[first:]) else None


def _names_columns(cells: list[str], below: list[list[str]]) -> bool:
    if not below:
        return sum(key(cell) in KNOWN for cell in cells) > 1
    columns = [
        (cell, values) for at, cell in enumerate(cells) if cell and (values := _values(below, at))
    ]
    # Years may name columns, but otherwise a figure above figures is one of them.
    figures = [
        is_figure(cell)
        for cell, values in columns
        if _are_figures(values[len(values) > 3 :])  # the first may be a second name
        and not is_missing(cell)
        and not _is_a_year_above(cell, values)
    ]
    keys = [(key(cell), list(map(key, values))) for cell, values in columns]
    known = sum(cell in KNOWN and cell not in values for cell, values in keys)
    if figures.count(False) + known > 1 or (figures and not any(figures)):
        return True
    has_sentences = any(_SENTENCE.search(cell) and not _QUESTION.search(cell) for cell in cells)
    is_odd_one = any(
        cell not in values and len(values) >= 8 * len(set(values)) and not is_figure(cell)
        for cell, values in keys
    )
    is_plain = not any(map(_SENTENCE.search, cells))
    if (known or is_odd_one) and not any(figures) and (is_plain or (known and len(cells) > 2)):
        return True
    if any(cell in values or is_figure(cell) for cell, values in keys):
        return False
    asks = [
        len(values) > 3
        and 10 * sum(bool(_QUESTION.search(value)) for value in values) < len(values)
        for cell, values in columns
        if _QUESTION.search(cell)
    ]
    if asks and all(asks) and (not has_sentences or is_odd_one):
        return True
    above_sentences = [_stands_above_sentences(cell, values) for cell, values in keys]
    return is_plain and sum(above_sentences) >= min(len(columns), 2) > 0


def _further_rows(rows: list[list[str]]) -> int:
    """Return how many more rows describe the columns, as Qualtrics's and SurveyMonkey's do."""
    for at, cells in enumerate(rows[:_MOST_FURTHER_ROWS]):
        if cells[0].startswith(_QUALTRICS):
            return at + 1
    if len(rows) < 3:
        return 0
    body = rows[1:]
    full = [at for at in range(len(rows[0])) if len(_values(body, at)) == len(body)]
    above = [rows[0][at] for at in full if _are_figures(_values(body, at))]
    are_names = all(not is_figure(cell) and not (cell and is_missing(cell)) for cell in above)
    is_long = any(len(cell) > 60 and not _QUESTION.search(cell) for cell in rows[0])
    # A row of data may lack its figures too, but then it has a text, and seldom lacks three.
    return int(are_names and (sum(map(bool, above)) > 1 or (len(above) > 2 and not is_long)))


def _values(rows: list[list[str]], at: int) -> list[str]:
    return [cells[at] for cells in rows if at < len(cells) and cells[at]]


def _are_figures(values: list[str]) -> bool:
    given = [value for value in values[:_TYPED_SAMPLE] if not is_missing(value)]
    return bool(given) and 10 * sum(not is_figure(value) for value in given) <= len(given) - 1


def _is_a_year_above(cell: str, values: list[str]) -> bool:
    def is_year(text: str) -> bool:
        return len(text) == 4 and "1900" <= text <= "2100"

    return is_year(cell) and len(values) > 3 and not any(len(value) == 4 for value in values)


def _stands_above_sentences(cell: str, values: list[str]) -> bool:
    def words(text: str) -> float:
        return len(HAN.findall(text)) / 2 + len(HAN.sub(" ", text).split())

    lengths = list(map(words, values))
    is_short = words(cell) <= 2 and words(cell) < min(lengths)
    return is_short and len(values) > 1 and sum(lengths) >= 2.5 * words(cell) * len(values)
