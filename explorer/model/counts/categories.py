"""A column as a handful of categories: its values, ranges of its numbers, or periods."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.text.columns import column_and_unit, column_title, groups_by
from explorer.model.text.corpus import Corpus
from explorer.model.text.values.typed_column import DATE, NUMBER, UNITS, Groups, TypedColumn

MOST_CATEGORIES = 100
_MOST_ADDED = 300  # topics or labels, whose number a person chose
_KEPT = 20  # of a column that has more than the most
MOST_NUMBERS = 12  # that are listed one by one, as the points of a rating scale are
_BINS = 5
# When no unit is asked for: the most periods, and the fewest documents in one on average
_USUAL_PERIODS, _USUAL_SIZE = 100, 20
_YEARS = range(1000, 2200)


@dataclass(frozen=True, eq=False)
class Categories:
    """Which category of a column each document belongs to."""

    name: str  # as it is asked for, such as airline or date:month
    labels: list[str]  # in their own order, or else the largest first
    of_documents: np.ndarray  # (documents,) indices into `labels`; −1 where the cell is missing
    periods: np.ndarray | None = None  # (labels,) datetime64, for dates
    note: str = ""  # on how values were put together

    @property
    def title(self) -> str:
        return column_title(self.name)

    @property
    def missing(self) -> int:
        """How many documents have no value."""
        return int((self.of_documents < 0).sum())

    def among(self, is_counted: np.ndarray) -> "Categories":
        """Return only the categories that some of these documents have."""
        kept = np.unique(self.of_documents[is_counted])
        places = np.full(len(self.labels) + 1, -1)
        places[kept] = np.arange(len(kept))
        labels = [self.labels[at] for at in kept.tolist()]
        periods = None if self.periods is None else self.periods[kept]
        return Categories(self.name, labels, places[self.of_documents], periods, self.note)


def categories_of(corpus: Corpus, division: str, most_periods: int = MOST_CATEGORIES) -> Categories:
    """Return the documents' categories in a column, or in `date:day`, `date:month` or `date:year`.

    Dates without a unit get the finest whose periods are neither very many nor nearly empty. A
    column of ids or free text raises an error.
    """
    column, unit = column_and_unit(corpus, division)
    if column.type == DATE:
        return _periods(column, corpus.column(column.name), unit, most_periods)
    groups = groups_by(corpus, division)
    sizes = np.bincount(groups.indices, minlength=len(groups.labels) + 1)[:-1]
    if column.type != NUMBER:
        most = _MOST_ADDED if column.name in corpus.added else MOST_CATEGORIES
        return _largest(column.name, groups, sizes, most)
    assert groups.keys is not None
    if len(sizes) <= most_periods and all(key in _YEARS for key in groups.keys):
        years = (groups.keys.astype(int) - 1970).astype("M8[Y]")
        return Categories(column.name, groups.labels, _indices(groups), years)
    if len(sizes) <= MOST_NUMBERS:
        return Categories(column.name, groups.labels, _indices(groups))
    return _ranges(column.name, groups, sizes)


def _indices(groups: Groups, places: np.ndarray | None = None) -> np.ndarray:
    """Return each document's category, given the category of each group."""
    places = np.arange(len(groups.labels)) if places is None else places
    return np.append(places, -1)[groups.indices]


def _periods(column: TypedColumn, cells: list[str], unit: str | None, most: int) -> Categories:
    if unit:
        units = [unit]
    elif column.finest_unit == "s":  # all on one day
        units = ["h"]
    else:
        units = list("DMY"["DMY".index(column.finest_unit) :])
    unit, groups = units[0], column.groups(cells, units[0])
    for coarser in units[1:]:
        count = len(groups.labels)
        if count <= _USUAL_PERIODS and len(cells) >= _USUAL_SIZE * count:
            break
        fewer = column.groups(cells, coarser)
        if count > _USUAL_PERIODS or len(fewer.labels) > 2:
            unit, groups = coarser, fewer
    name = next((f"{column.name}:{word}" for word in UNITS if UNITS[word] == unit), column.name)
    if len(groups.labels) > most:
        message = _(
            "The column “{column}” has {count:,} periods, and a table can take {most:,}. "
            "Choose months or years."
        )
        count = len(groups.labels)
        raise WordscopeError(message.format(column=column_title(name), count=count, most=most))
    return Categories(name, groups.labels, _indices(groups), groups.keys)


def _largest(name: str, groups: Groups, sizes: np.ndarray, most: int) -> Categories:
    """Return the values from the commonest down. Of very many, the rare ones are put together."""
    order = np.argsort(-sizes, kind="stable")
    labels = [groups.labels[at] for at in order.tolist()]
    places = np.argsort(order)
    if len(labels) <= most:
        return Categories(name, labels, _indices(groups, places))
    facts = {"column": column_title(name), "count": len(labels), "documents": sizes.sum()}
    if 2 * len(labels) > sizes.sum():
        message = _(
            "The column “{column}” has {count:,} different values in {documents:,} documents, "
            "which is too many to count by. Choose a column whose values recur."
        )
        raise WordscopeError(message.format(**facts))
    note = _(
        "The column “{column}” has {count:,} values. The {kept} commonest are shown, and the "
        "rest are counted together."
    ).format(kept=_KEPT, **facts)
    other = _("(other {count:,} values)").format(count=len(labels) - _KEPT)
    indices = _indices(groups, places.clip(max=_KEPT))
    return Categories(name, [*labels[:_KEPT], other], indices, note=note)


def _ranges(name: str, groups: Groups, sizes: np.ndarray) -> Categories:
    """Return ranges of numbers with about equally many documents. Equal numbers stay together."""
    assert groups.keys is not None
    reached = np.append(0, sizes.cumsum())
    edges = [0]
    while edges[-1] < len(sizes):
        # Each takes its share of what is left, so that a heap of zeros costs only one range.
        start = edges[-1]
        wanted = reached[start] + (reached[-1] - reached[start]) / (_BINS + 1 - len(edges))
        edges.append(max(int(np.abs(reached - wanted).argmin()), start + 1))
    spans = [(start, end - 1) for start, end in pairwise(edges)]
    ends = {at: groups.keys[at] for span in spans for at in span}
    for significant in range(3, 18):  # as few digits as tell the ends apart
        texts = {
            at: str(key) if isinstance(key, int) else digits(float(key), significant)
            for at, key in ends.items()
        }
        if len(set(texts.values())) == len(texts):
            break
    labels = [
        texts[low] if low == high else _("{low} to {high}").format(low=texts[low], high=texts[high])
        for low, high in spans
    ]
    note = _(
        "The numbers of the column “{column}” are divided into {count} ranges, as equal in size "
        "as ties allow."
    ).format(column=column_title(name), count=len(labels))
    places = np.repeat(np.arange(len(labels)), np.diff(edges))
    return Categories(name, labels, _indices(groups, places), note=note)
