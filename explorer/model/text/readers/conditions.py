"""Choosing documents by their columns: `party = Democratic; year < 1900`."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numerals import is_missing, is_number, read_either_way
from explorer.model.text.readers.tables.columns import find_column
from explorer.model.text.values.dates import date_of_number, read_date, read_span
from explorer.model.text.values.notation import CONDITION, key, quoted, split, unquoted
from explorer.model.text.values.typed_column import DATE, NUMBER, TypedColumn, stated_types

_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "＝": "="}
ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    values: tuple[str, ...]  # any of which will do for =, and none for !=

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {' | '.join(map(quoted, self.values))}"

    def cells_meeting(self, column: TypedColumn, cells: Iterable[str]) -> set[str]:
        """Return the cells of a column that meet the condition. A missing value is in no range."""
        cells = set(cells)
        found = self._met(column, cells)
        if column.needs_an_answer and found != self._met(column.swapped, cells):
            raise column.ambiguity()
        return found

    def test_of_counts(self) -> Callable[[Any], Any]:
        """Return the condition as a test of a chapter's or document's number, or an array of them.

        NaN stands for what lies before the first chapter.
        """
        limits = [
            _number(self.column, value) for value in self.values if value or self.sign in ORDERS
        ]
        if self.sign in ORDERS:
            return lambda numbers: ORDERS[self.sign](numbers, limits[0])
        takes_none = "" in self.values

        def test(numbers: Any) -> Any:
            is_equal = np.isnan(numbers) & takes_none
            for limit in limits:
                is_equal |= numbers == limit
            return is_equal == (self.sign == "=")

        return test

    def _met(self, column: TypedColumn, cells: set[str]) -> set[str]:
        values = {cell: column.values[cell] for cell in cells if cell in column.values}
        if self.sign in ORDERS:
            side_of = _comparison(column, self.values[0])
            return {cell for cell, value in values.items() if ORDERS[self.sign](side_of(value), 0)}
        # A cell may have quotation marks of its own.
        keys = {key(form) for value in self.values for form in (value, f'"{value}"')}
        if column.is_exact and all(value in column.values or not value for value in self.values):
            equal = cells.intersection(self.values)
        else:
            equal = {cell for cell in cells if key(cell) in keys}
        for limit in self.values if column.is_ordered else ():
            if is_missing(limit):
                equal |= cells - values.keys()
            elif key(limit) not in map(key, column.unreadable):
                side_of = _comparison(column, limit)
                equal |= {cell for cell, value in values.items() if not side_of(value)}
        return equal if self.sign == "=" else cells - equal


def _comparison(column: TypedColumn, limit: str) -> Callable[[Any], int]:
    """Return a function that gives −1, 0 or 1 for a value before, at or after the limit."""
    if column.type == DATE:
        start, end = _span(column, limit)

        def side_of(moment: datetime) -> int:
            # Only where both name their time zones are two instants compared.
            if (moment.tzinfo is None) != (start.tzinfo is None):
                moment = moment.replace(tzinfo=start.tzinfo)
            return (moment >= end) - (moment < start)

        return side_of
    if column.type == NUMBER:
        number = _number(column.name, limit, column.decimal_mark)
        return lambda value: (value > number) - (value < number)
    if is_number(limit) or read_date(limit) or read_date(limit, day_first=True):
        message = _(
            "The column “{column}” holds words such as “{cell}”, which cannot be compared with "
            "{limit}. If it should hold numbers or dates, set its type (--column-type)."
        )
        odd = (
            cell
            for cell in column.values
            if not (is_number(cell) or read_date(cell) or is_missing(cell))
        )
        cell = next(odd, next(iter(column.values), ""))[:30]
        raise WordscopeError(message.format(column=column.name, cell=cell, limit=limit))
    word = key(limit)
    return lambda value: (key(value) > word) - (key(value) < word)


def _number(column: str, limit: str, decimal_mark: str = ".") -> float:
    if (number := read_either_way(limit, decimal_mark)) is None:
        message = _("The column “{column}” holds numbers, and “{limit}” is none.")
        raise WordscopeError(message.format(column=column, limit=limit))
    return number


def _span(column: TypedColumn, limit: str) -> tuple[datetime, datetime]:
    """Return the time that a limit covers. Its day and month are ordered as the column's are."""
    if len(limit) > 4 and (moment := date_of_number(limit)):
        limit = moment.isoformat()[: {5: 10, 6: 7, 8: 10}.get(len(limit))]
    usual, other = (read_span(limit, bool(column.day_first) == is_so) for is_so in (True, False))
    if column.day_first is None and usual and other and usual != other:
        message = _("{limit} could start with the day or the month. Write {one} or {other}.")
        one, another = usual[0].date(), other[0].date()
        raise WordscopeError(message.format(limit=limit, one=one, other=another))
    if (span := usual or other) is None:
        message = _(
            "The column “{column}” holds dates, and “{limit}” is none. "
            "Write one like 2021, 2021-03 or 2021-03-14."
        )
        raise WordscopeError(message.format(column=column.name, limit=limit))
    return span


def types_by_column(stated: str | None, columns: Sequence[str], owner: str) -> dict[str, str]:
    """Return the type that the setting gives to each column that it names."""
    pairs = stated_types(stated)
    return {find_column(columns, name, owner, "--column-type"): kind for name, kind in pairs}


def parse_conditions(text: str | None, columns: Sequence[str], owner: str) -> list[Condition]:
    conditions = []
    for typed in filter(None, split(text or "", ";；")):
        found = CONDITION.fullmatch(typed)
        if found is None:
            message = _(
                "“{condition}” is no condition. Write some like: "
                "party = Whig; year >= 1800; year <= 1850"
            )
            raise WordscopeError(message.format(condition=typed))
        if key(found[1]) == "chapter" and "chapter" not in map(key, columns):
            message = _("To choose chapters, first make a document a chapter (--document).")
            raise WordscopeError(message)
        column = find_column(columns, found[1], owner, "--where")
        sign = _SIGNS.get(found[2], found[2])
        values = [found[3]] if sign in ORDERS else map(unquoted, split(found[3], "|"))
        conditions.append(Condition(column, sign, tuple(values)))
    return conditions


def written(conditions: Iterable[Condition]) -> str:
    return "; ".join(map(str, conditions))


def short_name(conditions: Sequence[Condition]) -> str:
    """Return a short label for the conditions, such as 1790–1860 or Whig."""
    signs = [condition.sign for condition in conditions]
    values = [" | ".join(condition.values) for condition in conditions]
    if signs == [">=", "<="] and conditions[0].column == conditions[1].column:
        return (" – " if "-" in "".join(values) else "–").join(dict.fromkeys(values))
    if len(signs) == 1:
        return f"{signs[0]} {values[0]}".removeprefix("= ")
    return written(conditions) or _("All")


def nothing_meets(conditions: str | None, owner: str) -> WordscopeError:
    message = _("No document of {name} meets “{conditions}”. Loosen the condition (--where).")
    return WordscopeError(message.format(name=owner, conditions=conditions))
