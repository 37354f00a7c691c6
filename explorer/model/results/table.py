"""A table as columns of values, each with the way in which it is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np


class Lazily(Sequence[Any]):
    """Values that are worked out only when their rows are shown or exported."""

    def __init__(self, value_of: Callable[[Any], Any], keys: np.ndarray) -> None:
        self._value_of = value_of
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, at: Any) -> Any:
        keys = self._keys[at]
        return Lazily(self._value_of, keys) if isinstance(at, slice) else self._value_of(keys)


@dataclass(frozen=True, eq=False)
class Column:
    """A table's column, with its values unrounded."""

    title: str
    values: Sequence[Any] | np.ndarray
    number: Callable[[Any], str] | None = None  # writes a value; None for a column of text
    full_bar: float | None = None  # the value at which a bar behind the number fills its cell
    exported: Sequence[Any] | None = None  # in place of values that are shortened for the screen
    is_hidden: bool = False  # it is only exported
    ranks: np.ndarray | None = None  # what it is sorted by, if not its values


@dataclass(frozen=True, eq=False)
class Table:
    """A table of a result. `pandas.DataFrame(table.to_dict())` gives it as a data frame."""

    title: str
    columns: Sequence[Column]
    order: np.ndarray | None = None  # the rows to list, if not all of them as they stand
    _: KW_ONLY
    marked: int | None = None  # the row that the rest of the result speaks of
    muted_from: float = np.inf  # this row and the later ones are shown in grey
    # The spare width goes to the last column of text, to all of those evenly, or to none.
    widths: Literal["last", "even", "tight"] = "last"

    @property
    def listed(self) -> np.ndarray:
        """The indices of the rows, in the order in which they are listed."""
        size = len(self.columns[0].values) if self.columns else 0
        return np.arange(size) if self.order is None else self.order

    def rows(self) -> Iterator[list[object]]:
        """Return the titles, and then each row's values, whole and unrounded."""
        titles: list[object] = [column.title for column in self.columns]
        whole = [c.values if c.exported is None else c.exported for c in self.columns]
        return chain([titles], ([values[at] for values in whole] for at in self.listed))

    def rounded_rows(self) -> Iterator[list[object]]:
        """Return `rows` with four decimals, or three significant digits of a smaller number."""

        def rounded(cell: object) -> object:
            if not isinstance(cell, float):
                return cell
            return round(float(cell), 4) if abs(cell) >= 0.01 else float(f"{cell:.3g}")

        return (list(map(rounded, row)) for row in self.rows())

    def to_dict(self) -> dict[str, list[Any]]:
        """Return a list of plain values for each column. A title that repeats gets a number."""
        _titles, *rows = self.rows()
        columns: dict[str, list[Any]] = {}
        for at, column in enumerate(self.columns):
            title = f"{column.title} ({at + 1})" if column.title in columns else column.title
            cells = (row[at] for row in rows)
            columns[title] = [c.item() if isinstance(c, np.generic) else c for c in cells]
        return columns
