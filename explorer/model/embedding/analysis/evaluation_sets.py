"""Reading analogy questions, or word pairs with their ratings, as people publish them."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from explorer.model.base.decoding import read_lines
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.base.numerals import is_number, read_either_way
from explorer.model.base.separators import agreements
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables import workbook
from explorer.model.text.readers.tables.header import Row
from explorer.model.text.settings import CorpusSettings

_WORD_TITLE = re.compile(r"(?i)(?:word|term|单?词[语汇]?|詞)[ _]?[1-4abcd一二]?")
_SCORE_TITLE = re.compile(r"(?i)sim|score|mean|average|rating|gold|相似|相关|平均|分")
_MISSING = re.compile(r"(?i)n/?a|nan|null|none|#n/a|[-—?]*|.*\d.*")
_PART_OF_SPEECH = re.compile(r"-[nvj]$")  # as MEN has it
_MOST_TITLE_ROWS = 10


class Items(NamedTuple):
    sections: list[str]  # one for each item
    fields: list[list[str]]  # four words, or two words and a number


def read_items(path: Path, encoding: str | None, notes: Notes) -> Items:
    rows: list[Row] = []
    sections = {}
    section = ""
    for line, cells in _rows(path, encoding, notes):
        first = next(filter(None, cells), "#")
        if first.startswith((":", "：")):
            section = " ".join(cells).strip(":： ")
            # Whatever stands above the first section, and is no question, is a title.
            rows = rows if any(len(earlier) == 4 for _line, earlier in rows) else []
        elif not first.startswith("#"):
            while not cells[-1]:
                cells.pop()
            rows.append((line, ["_".join(cell.split()) for cell in cells]))
            sections[line] = section
    if not rows:
        message = _("{path} is empty. Choose a file of analogies or word pairs.")
        raise WordscopeError(message.format(path=path))
    widths = Counter(len(cells) for _line, cells in reversed(rows))
    width = max(widths, key=lambda size: (size > 2, widths[size]))
    body = [cells for _line, cells in rows if len(cells) >= width]
    body = body[1:] or body  # the first may be a header
    columns = {at: [cells[at] for cells in body] for at in range(width)}
    numeric = [
        at for at, column in columns.items() if 2 * sum(map(is_number, column)) >= len(column)
    ]
    worded = [at for at, column in columns.items() if at not in numeric and any(column)]
    # Numbers before the words count the lines, unless they are all that there is.
    after = [at for at in numeric if worded[1:] and at > worded[1]]
    if after or (numeric and len(worded) < 4):
        items = _pairs(rows, columns, worded, after or numeric, path, notes)
        return Items([""] * len(items), items)
    return _analogies(rows, columns, worded, sections, path)


def _rows(path: Path, encoding: str | None, notes: Notes) -> list[Row]:
    if path.suffix.lower() in workbook.SUFFIXES:
        sheets = workbook.sheets_of(Reading(Member(path, path.name, 0), CorpusSettings(), notes))
        largest = sorted(sheets, key=lambda sheet: (sheet.is_visible, len(sheet.rows)))[-1:]
        rows = [row for sheet in largest for row in sheet.rows]
        return [(line, [cell.strip() for cell in cells]) for line, cells in rows]
    lines = read_lines(path, encoding, notes)
    sample = [line for line in lines[:500] if line and line[0] not in ":：#"]
    best, share = next(iter(agreements("\n".join(sample), "\t;,，|", fewest=3).items()))
    separator = best if share >= 0.5 else ""

    def cells(line: str) -> list[str]:
        if not separator or separator not in line:
            return line.strip('"').split()
        found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip() for cell in found]

    return [(at, cells(line)) for at, line in enumerate(lines, 1)]


def _pairs(
    rows: list[Row],
    columns: dict[int, list[str]],
    worded: list[int],
    numeric: list[int],
    path: Path,
    notes: Notes,
) -> list[list[str]]:
    def cell(cells: list[str], at: int) -> str:
        return cells[at] if at < len(cells) else ""

    titles: list[str] = []
    start = 0
    for _line, cells in rows[:_MOST_TITLE_ROWS]:
        # A flawed first pair is reported, and not taken for a header.
        is_wide = sum(map(bool, cells)) > 1 and bool(worded) and bool(cell(cells, worded[0]))
        rating = cell(cells, numeric[-1])
        has_titles = any(map(_WORD_TITLE.fullmatch, cells)) or any(
            map(_SCORE_TITLE.search, cells[2:])
        )
        is_named = has_titles and not is_number(rating)
        is_rated = _MISSING.fullmatch(rating) and len(cells) >= len(columns) - 1
        if is_wide and not is_named and (is_rated or any(map(_WORD_TITLE.fullmatch, titles))):
            break
        titles = cells
        start += 1
    # Parts of speech and the kinds of a relation are few, or mere letters.
    varied = [
        at
        for at in worded
        if len(set(columns[at])) > min(len(columns[at]) // 8, 8)
        and not all(len(text) == 1 and text.isascii() for text in columns[at])
    ]
    named = [at for at in worded if _WORD_TITLE.fullmatch(cell(titles, at))]
    words = next(
        (candidates[:2] for candidates in (named, varied, worded) if len(candidates) > 1), [0, 1]
    )
    score = next((at for at in numeric if _SCORE_TITLE.search(cell(titles, at))), numeric[0])
    # No rating reaches a thousand, so its comma is a decimal one.
    mark = "," if any("," in text for text in columns[score]) else "."
    items = []
    for line, cells in rows[start:] or rows:
        item = [cell(cells, at) for at in (*words, score)]
        if not (all(item) and is_number(item[2])):
            raise _misfit(path, line, cells)
        items.append([*item[:2], str(read_either_way(item[2], mark))])
    if all(_PART_OF_SPEECH.search(word) for item in items for word in item[:2]):
        items = [[a[:-2], b[:-2], rating] for a, b, rating in items]
    if len(columns) > 3:
        a, b, rating = (cell(titles, at) or str(at + 1) for at in (*words, score))
        message = _(
            "The words are from the columns “{a}” and “{b}”, and the ratings from “{rating}”."
        )
        notes.add(path, message, a=a, b=b, rating=rating)
    return items


def _analogies(
    rows: list[Row],
    columns: dict[int, list[str]],
    worded: list[int],
    sections: dict[int, str],
    path: Path,
) -> Items:
    """Return the analogy questions in the rows, each with its section.

    If there are five columns of words, the one that varies least names the sections.
    """
    kind = min(worded, key=lambda at: len(set(columns[at]))) if len(worded) == 5 else None
    words = [at for at in worded if at != kind] if len(columns) > 4 else list(columns)
    found = Items([], [])
    for line, cells in rows:
        item = [cells[at] for at in words if at < len(cells)]
        is_header = all(map(_WORD_TITLE.fullmatch, item)) or "".join(item).lower() == "abcd"
        if not found.fields and (is_header or sum(map(bool, cells)) == 1) and line != rows[-1][0]:
            continue
        if len(cells) != len(columns) or len(item) != 4 or not all(item):
            raise _misfit(path, line, cells)
        found.sections.append(sections[line] if kind is None else cells[kind])
        found.fields.append(item)
    return found


def _misfit(path: Path, line: int, cells: list[str]) -> WordscopeError:
    message = _(
        "Line {number} of {path} does not fit: “{line}”. Every line must hold four "
        "words (an analogy), or every line two words and a number."
    )
    return WordscopeError(message.format(number=line, path=path, line=" ".join(cells)[:80]))
