"""A column's type, decided once from all its cells, and the value of each cell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numerals import BLANKS, decimal_mark_of, is_missing, read_either_way
from explorer.model.text.values.dates import date_of_number, is_day_first, read_date

NUMBER, DATE, CATEGORY, TEXT = "number", "date", "category", "text"
# The types that a user may state for a column
TYPES = {
    NUMBER: N_("number"),
    "number-point": N_("number, as in 1,200.5"),
    "number-comma": N_("number, as in 1.200,5"),
    DATE: N_("date"),
    "date-dmy": N_("date, day first"),
    "date-mdy": N_("date, month first"),
    CATEGORY: N_("category"),
    TEXT: N_("text"),
}
UNITS = {"year": "Y", "month": "M", "day": "D"}  # with numpy's codes

_STATED = re.compile(rf"\s*(.+?)\s*[=＝]\s*({'|'.join(TYPES)})\s*(?:[;；]|$)", re.IGNORECASE)
_NAMES_A_DATE = re.compile(r"(?i)(?<!candi)(?<!up)date|timestamp|created|日期|年月|时间戳|時間戳")
_NAMES_A_TIME = re.compile(r"(?i)time|_at$|utc|时间|時間")
_MOST_UNREADABLE = 0.1  # of the filled cells of a column of numbers or dates
_LONGEST_CATEGORY = 60  # characters, on average


class Groups(NamedTuple):
    labels: list[str]  # as they are shown, and as a condition on the column reads them
    indices: np.ndarray  # (cells,) into `labels`, or past them for a missing value
    keys: np.ndarray | None  # (labels,) numbers or datetime64; None for categories


@dataclass(frozen=True, eq=False)
class TypedColumn:
    name: str
    type: str  # NUMBER, DATE, CATEGORY or TEXT
    values: Mapping[str, Any]  # for each cell that has one: a number, a datetime, or itself
    missing: int = 0  # cells
    unreadable: Mapping[str, int] = field(default_factory=dict)  # counts; they are missing too
    decimal_mark: str = "."
    day_first: bool | None = None  # None unless some date has its day and month before its year
    doubtful: str = ""  # a cell that could be read in two ways, where nothing says which
    is_exact: bool = False  # whether Pos and pos are two categories, where it has both

    @property
    def is_ordered(self) -> bool:
        return self.type in (NUMBER, DATE)

    @property
    def needs_an_answer(self) -> bool:
        """Whether its days cannot be told from its months."""
        return self.type == DATE and bool(self.doubtful)

    @property
    def caution(self) -> str:
        """A note on what was guessed or could not be read, or "" if there is nothing to say."""
        notes = []
        if self.unreadable:
            notes.append(
                _(
                    "Cells of the column “{column}” that are no {type}, and count as missing: "
                    "{count:,}, such as “{cell}” (--column-type)."
                ).format(
                    column=self.name,
                    type=_(TYPES[self.type]),
                    count=sum(self.unreadable.values()),
                    cell=next(iter(self.unreadable))[:30],
                )
            )
        if self.type == NUMBER and self.doubtful:
            message = _("In the column “{column}”, {cell} is read as {value} (--column-type).")
            value = self.values[self.doubtful]
            notes.append(message.format(column=self.name, cell=self.doubtful, value=value))
        return " ".join(notes)

    def ambiguity(self) -> WordscopeError:
        """Return the error for a result that depends on which is the day and which the month."""
        message = _(
            "The column “{column}” does not show whether {cell} starts with the day or the month. "
            "Set its type in the corpus options (--column-type {name}=date-dmy or {name}=date-mdy)."
        )
        name = self.name if self.name.isidentifier() else f'"{self.name}"'
        return WordscopeError(message.format(column=self.name, cell=self.doubtful, name=name))

    @cached_property
    def swapped(self) -> "TypedColumn":
        """The same dates, read with the day and the month the other way round."""
        day_first = not self.day_first
        values = {cell: read_date(cell, day_first) or date for cell, date in self.values.items()}
        return replace(self, values=values, day_first=day_first)

    @cached_property
    def finest_unit(self) -> str:
        """The numpy unit that its dates are grouped by, unless another is asked for."""
        moments = _moments(self.values.values())
        if len(moments) > 1 and np.ptp(moments.astype("M8[D]")) == 0 < np.ptp(moments):
            return "s"
        return next(
            (unit for unit in "YM" if (moments.astype(f"M8[{unit}]") == moments).all()), "D"
        )

    def groups(self, cells: Sequence[str], unit: str | None = None) -> Groups:
        """Return these cells grouped by value, in order if the values have one.

        A date is taken as it was written, in its own time zone, and rounded down to `unit`.
        """
        distinct = [cell for cell in dict.fromkeys(cells) if cell in self.values]
        if self.needs_an_answer and unit != "Y":
            raise self.ambiguity()
        keys = None
        labels, places = distinct, np.arange(len(distinct))
        if self.is_ordered:
            values = list(map(self.values.__getitem__, distinct))
            if self.type == DATE:
                every = _moments(values).astype(f"M8[{unit or self.finest_unit}]")
            else:
                every = np.array(values, object)  # so that long ids stay exact
            keys, places = np.unique(every, return_inverse=True)
            labels = [str(key).replace(".", self.decimal_mark) for key in keys]
        index = dict(zip(distinct, places.tolist(), strict=True))
        return Groups(labels, np.array([index.get(cell, len(labels)) for cell in cells], int), keys)


def stated_types(text: str | None) -> list[tuple[str, str]]:
    """Return the names and types in `date=date-dmy; code=category`."""
    if rest := _STATED.sub("", text or "").strip():
        message = _("“{text}” is no column's type. Write NAME=TYPE, with one of: {types}.")
        raise WordscopeError(message.format(text=rest, types=", ".join(TYPES)))
    return [(name.strip('"'), kind.lower()) for name, kind in _STATED.findall(text or "")]


def type_column(name: str, cells: Iterable[str], stated: str | None = None) -> TypedColumn:
    """Return the column with the type that is `stated`, or else the one that its cells show."""
    counts = Counter(cells)
    kind, _dash, variant = (stated or "").partition("-")
    if kind not in (CATEGORY, TEXT):
        filled = {cell: count for cell, count in counts.items() if not is_missing(cell)}
        total = sum(filled.values())
        # Among a handful of numbers, one slip is allowed.
        allowed = total if kind else max(int(_MOST_UNREADABLE * total), total > 4)
        readers = {NUMBER: _as_numbers, DATE: _as_dates}
        order = [DATE, NUMBER] if _has_dates(name, filled) else [NUMBER, DATE]
        for candidate in [kind] if kind else order:
            found = readers[candidate](name, filled, variant, allowed)
            if found and found.values:
                unread = sum(found.unreadable.values())
                return replace(found, missing=counts.total() - total + unread)
        if kind and filled:
            message = _("No cell of the column “{column}” is a {type}. The first is “{cell}”.")
            first = next(iter(filled))[:60]
            raise WordscopeError(message.format(column=name, type=_(TYPES[kind]), cell=first))
    words = [cell for cell in counts if cell not in BLANKS]
    are_codes = len(words) > 1 and all(len(word) < 5 and word.isupper() for word in words)
    blanks = {""} if stated else BLANKS - {"NA"} if are_codes else BLANKS  # as in NA, EU, APAC
    values = {cell: cell for cell in counts if cell not in blanks}
    given = sum(map(counts.__getitem__, values))
    is_long = sum(map(len, values)) > _LONGEST_CATEGORY * len(values)
    is_text = len(values) > given / 2 and (is_long or len(values) > 100)
    kind = kind if kind in (CATEGORY, TEXT) else TEXT if is_text else CATEGORY
    return TypedColumn(name, kind, values, counts.total() - given)


def _has_dates(name: str, cells: Mapping[str, int]) -> bool:
    """Return whether cells that could be numbers are better read as dates."""
    numbers = {cell for cell in cells if cell.replace(".", "", 1).isdecimal()}
    if others := [cell for cell in cells if cell not in numbers]:
        return any(map(read_date, others[:100]))
    lengths = {len(cell.partition(".")[0]) for cell in numbers}
    if lengths <= {8, 14} or _NAMES_A_DATE.search(name):
        return lengths != {4} or any(cell.partition(".")[2].strip("0") for cell in numbers)
    return bool(_NAMES_A_TIME.search(name)) and lengths <= {10, 13}


def _as_numbers(
    name: str, cells: Mapping[str, int], variant: str, allowed: int
) -> TypedColumn | None:
    if (found := _read_all(cells, read_either_way, allowed)) is None:
        return None
    values, unreadable = found
    stated = {"point": ".", "comma": ","}.get(variant)
    mark, doubtful = (stated, "") if stated else decimal_mark_of(values)
    if mark == ",":
        values = {cell: read_either_way(cell, mark) for cell in values}
    return TypedColumn(name, NUMBER, values, 0, unreadable, mark, doubtful=doubtful)


def _as_dates(
    name: str, cells: Mapping[str, int], variant: str, allowed: int
) -> TypedColumn | None:
    day_first, doubtful = (variant == "dmy", "") if variant else is_day_first(cells)

    def read(cell: str) -> datetime | None:
        return (
            date_of_number(cell)
            or read_date(cell, day_first)
            or (read_date(cell, not day_first) if doubtful else None)
        )

    if (found := _read_all(cells, read, allowed)) is None:
        return None
    return TypedColumn(name, DATE, found[0], 0, found[1], day_first=day_first, doubtful=doubtful)


def _read_all(
    cells: Mapping[str, int], read: Callable[[str], Any], allowed: int
) -> tuple[dict[str, Any], dict[str, int]] | None:
    """Return the values, and the counts of cells without one; or None once those are too many."""
    values, unreadable = {}, {}
    for cell, count in cells.items():
        if (value := read(cell)) is not None:
            values[cell] = value
        elif (allowed := allowed - count) < 0:
            return None
        else:
            unreadable[cell] = count
    return values, unreadable


def _moments(dates: Iterable[datetime]) -> np.ndarray:
    return np.array([date.replace(tzinfo=None) for date in dates], "M8[s]")
