"""A corpus's columns: their types and groups, and the documents that conditions choose."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numerals import BLANKS
from explorer.model.text.added_columns import TOPICS
from explorer.model.text.corpus import CHAPTER, DOCUMENT, Corpus
from explorer.model.text.guesses import classifier_cautions
from explorer.model.text.readers.conditions import (
    Condition,
    nothing_meets,
    parse_conditions,
    types_by_column,
    written,
)
from explorer.model.text.readers.tables.columns import find_column
from explorer.model.text.values.typed_column import (
    DATE,
    UNITS,
    Groups,
    TypedColumn,
    type_column,
)

T = TypeVar("T")

_MOST_OFFERED = 2000
_FEWEST_POINTS = 8  # on a line through time
SENSE = N_("sense")  # of an occurrence on the map
_BUILT_IN = (
    *(N_("chapter"), N_("file"), N_("folder"), N_("subfolder"), N_("split"), N_("sheet")),
    *(N_("list"), N_("document"), SENSE),
)
_UNIT_TITLES = {"year": N_("year"), "month": N_("month"), "day": N_("day")}


class Offer(NamedTuple):
    """What a column offers for filtering and grouping the documents."""

    values: list[str]  # in order, if they have one; of a great many, only some
    column: TypedColumn
    divisions: list[str]  # the ways to group by it, the most useful first, as in date:month

    @property
    def summary(self) -> str:
        """The column's range or its first values, and how many of its cells are missing."""
        values = self.values
        if self.column.is_ordered and len(values) > 1:
            shown = _("{low} to {high}").format(low=values[0], high=values[-1])
        else:
            shown = ", ".join(value[:20] for value in values[:3])
            if len(values) > 3:
                shown += ", …"
        if missing := self.column.missing:
            return _("{values}; missing: {count:,}").format(values=shown, count=missing)
        return shown

    def meeting(self, conditions: Sequence[Condition]) -> list[str]:
        """Return the values that meet these conditions, or none if one cannot be tested."""
        column = self.column
        if column.is_ordered:
            stated = f"number-{'comma' if column.decimal_mark == ',' else 'point'}"
            shown = type_column(column.name, self.values, DATE if column.type == DATE else stated)
            column = replace(shown, day_first=column.day_first)
        try:
            met = [condition.cells_meeting(column, self.values) for condition in conditions]
        except WordscopeError:
            return []
        return [value for value in self.values if all(value in cells for cells in met)]


# Both are of a corpus's own columns, so they outlast a change of its added ones.
_types: WeakKeyDictionary[Corpus, dict[str, TypedColumn]] = WeakKeyDictionary()
_offers: WeakKeyDictionary[Corpus, list[dict[str, Offer]]] = WeakKeyDictionary()


def column_title(name: str) -> str:
    column, _colon, unit = name.rpartition(":")
    if column and unit in UNITS:
        return _("{column} ({unit})").format(column=column, unit=_(_UNIT_TITLES[unit]))
    return _(name) if name in _BUILT_IN else name


def topic_column(corpus: Corpus) -> str | None:
    """Return the name of the corpus's newest column of topics, if it has one."""
    return [None, *(name for name, added in corpus.added.items() if added.kind == TOPICS)][-1]


def stated_types_of(corpus: Corpus) -> dict[str, str]:
    return types_by_column(corpus.settings.column_type, corpus.all_columns, corpus.name)


def typed_column(corpus: Corpus, name: str) -> TypedColumn:
    """Return a column with its type, which is inferred from the filtered-out rows too."""
    if added := corpus.added.get(name):
        return added.typed(name)
    known = _types.setdefault(corpus.as_read, {})
    if name not in known:
        if _is_counted(corpus, name):
            known[name] = type_column(name, corpus.column(name))
        else:
            parts = {record.position: record for record in corpus.records + corpus.filtered_out}
            cells = (corpus.cell(parts[at], name) for at in sorted(parts))
            known[name] = type_column(name, cells, stated_types_of(corpus).get(name))
    return known[name]


def column_and_unit(corpus: Corpus, division: str) -> tuple[TypedColumn, str | None]:
    """Return the column that `year` or `date:month` names, and numpy's code for its unit."""
    name, _colon, unit = division.rpartition(":")
    if division in corpus.all_columns or unit.lower() not in UNITS:
        name, unit = division, ""
    column = typed_column(corpus, find_column(corpus.all_columns, name, corpus.name, "--by"))
    if unit and column.type != DATE:
        message = _("The column “{column}” holds no dates to group (--column-type).")
        raise WordscopeError(message.format(column=column.name))
    return column, UNITS.get(unit.lower())


def groups_by(corpus: Corpus, division: str) -> Groups:
    """Return the documents' groups by a column, or by the days, months or years of its dates."""
    column, unit = column_and_unit(corpus, division)
    if added := corpus.added.get(column.name):
        return added.groups(corpus.document_numbers)
    return column.groups(corpus.column(column.name), unit)


def ranks_in(corpus: Corpus, name: str) -> np.ndarray | None:
    """Return each document's place in the order of a column of numbers or dates."""
    column = typed_column(corpus, name)
    if not column.is_ordered:
        return None
    return column.groups(corpus.column(name), "Y" if column.needs_an_answer else "s").indices


def labels_in(corpus: Corpus, name: str) -> list[str]:
    """Return each document's cell as a class to learn, or "" where it is missing."""
    column = typed_column(corpus, name)
    # Among ratings, a coder's "none" or "other" is a class.
    return [
        cell if cell in column.values or cell not in BLANKS else "" for cell in corpus.column(name)
    ]


def offers(corpus: Corpus, with_filtered_out: bool = False) -> dict[str, Offer]:
    """Return an `Offer` for each column worth showing. The first call for a corpus is slow."""
    if corpus.as_read not in _offers:
        kept = _offers_of(corpus, is_whole=False)
        whole = _offers_of(corpus, is_whole=True) if corpus.filtered_out else kept
        _offers[corpus.as_read] = [kept, whole]
    found = dict(_offers[corpus.as_read][with_filtered_out])
    for name, added in corpus.added.items():
        is_whole = with_filtered_out or not corpus.filtered_out
        if values := added.values if is_whole else added.groups(corpus.document_numbers).labels:
            found[name] = Offer(list(values[:_MOST_OFFERED]), added.typed(name), [name])
    return found


def divisions(offered: dict[str, Offer]) -> dict[str, str]:
    """Return the title of each way to group the documents."""
    return {name: column_title(name) for offer in offered.values() for name in offer.divisions}


def _offers_of(corpus: Corpus, is_whole: bool) -> dict[str, Offer]:
    records = corpus.records + corpus.filtered_out if is_whole else corpus.records
    found = {}
    for name in corpus.shown_columns:
        if name in corpus.added:
            continue
        if _is_counted(corpus, name):
            documents, chapters = corpus.totals
            numbers = corpus.document_chapters if name == CHAPTER else corpus.document_numbers
            every = np.arange(1, chapters + 1) if name == CHAPTER else np.arange(documents)
            numbers = every if is_whole else numbers[numbers >= (name == CHAPTER)]
            cells = list(map(str, _thinned(numbers.tolist())))
            column = type_column(name, cells)
        else:
            cells = [corpus.cell(record, name) for record in records]
            column = typed_column(corpus, name)
        values = column.groups(cells, "Y" if column.needs_an_answer else None).labels
        values = _thinned(values) if column.is_ordered else values[:_MOST_OFFERED]
        found[name] = Offer(values, column, _divisions(column, cells))
    return {name: offer for name, offer in found.items() if offer.values}


def _divisions(column: TypedColumn, cells: Sequence[str]) -> list[str]:
    """Return the ways to group by a column.

    For dates, the coarsest unit that gives enough points for a line comes first.
    """
    if column.type != DATE:
        return [column.name]
    if column.needs_an_answer:
        return [f"{column.name}:year", column.name]
    sizes = {column.name: len(column.groups(cells).labels)}
    for unit in ("month", "year"):
        if 1 < (size := len(column.groups(cells, UNITS[unit]).labels)) < min(sizes.values()):
            sizes[f"{column.name}:{unit}"] = size
    return sorted(sizes, key=lambda name: (sizes[name] < _FEWEST_POINTS, sizes[name]))


def _thinned(values: list[T]) -> list[T]:
    return [*values[: -1 : len(values) // _MOST_OFFERED + 1], *values[-1:]]


def _is_counted(corpus: Corpus, name: str) -> bool:
    return name in (CHAPTER, DOCUMENT) and name not in corpus.columns


def conditions_on(corpus: Corpus, text: str | None) -> list[Condition]:
    return parse_conditions(text, corpus.all_columns, corpus.name)


def documents_meeting(corpus: Corpus, text: str | None) -> np.ndarray:
    """Return a (documents,) bool mask of those that meet the conditions. Raise if none does."""
    meets = np.ones(corpus.documents, bool)
    for condition in conditions_on(corpus, text):
        name = condition.column
        if _is_counted(corpus, name):
            chapters = np.where(corpus.document_chapters, corpus.document_chapters, np.nan)
            numbers = chapters if name == CHAPTER else corpus.document_numbers
            meets &= condition.test_of_counts()(numbers)
        else:
            cells = corpus.column(name)
            met = condition.cells_meeting(typed_column(corpus, name), cells)
            meets &= np.fromiter(map(met.__contains__, cells), bool)
    if not meets.any():
        raise nothing_meets(text, corpus.name)
    return meets


def column_cautions(corpus: Corpus, conditions: Sequence[str | None], by: str | None) -> list[str]:
    """Return what was guessed or left unread in the columns that a result rests on."""
    names = [condition.column for text in conditions for condition in conditions_on(corpus, text)]
    names += [column_and_unit(corpus, by)[0].name] if by else []
    used = [name for name in dict.fromkeys(names) if not _is_counted(corpus, name)]
    unread = filter(None, (typed_column(corpus, name).caution for name in used))
    return [*classifier_cautions(corpus, (), *used), *unread]


def open_questions(corpus: Corpus) -> list[str]:
    """Return a message for each column of dates whose days cannot yet be told from its months."""
    columns = (offer.column for offer in offers(corpus).values())
    return [str(column.ambiguity()) for column in columns if column.needs_an_answer]


def divided(corpus: Corpus, division: str, count: int) -> list[str]:
    """Return conditions that divide the corpus into at most `count` slices.

    An ordered column gives periods with about equal numbers of tokens. Any other gives its largest
    groups.
    """
    column = column_and_unit(corpus, division)[0]
    values, groups, _keys = groups_by(corpus, division)
    if len(values) < 2:
        message = _("The column {column} of {name} has only one value. Choose another (--by).")
        raise WordscopeError(message.format(column=column_title(division), name=corpus.name))
    sizes = np.bincount(groups, np.diff(corpus.document_tokens))[: len(values)]
    if not column.is_ordered:
        largest = np.argsort(-sizes, kind="stable")[:count].tolist()
        return [str(Condition(column.name, "=", (values[at],))) for at in largest]
    reached = sizes.cumsum()[:-1] / sizes.sum()
    cuts = {1 + int(np.abs(reached - at / count).argmin()) for at in range(1, count)}
    edges = range(len(values) + 1) if len(values) <= count else [0, *sorted(cuts), len(values)]
    ends = [{">=": values[a], "<=": values[b - 1]} for a, b in pairwise(edges)]
    return [
        written(Condition(column.name, sign, (value,)) for sign, value in bounds.items())
        for bounds in ends
    ]
