"""A corpus's columns: the values that they hold, and the documents that conditions choose."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.text.corpus import CHAPTER, DOCUMENT, Corpus
from explorer.model.text.readers.conditions import (
    ORDERS,
    Condition,
    as_number,
    nothing_meets,
    parse_conditions,
    written,
)
from explorer.model.text.readers.tables.columns import find_column
from explorer.model.text.readers.tables.names import is_number

T = TypeVar("T")

_MOST_OFFERED = 2000
_DATE = regex.compile(r"\d{4}-\d\d(-\d\d([ T][\d:.]+Z?)?)?")
SENSE = N_("sense")  # of an occurrence on the map
_BUILT_IN = (N_("chapter"), N_("file"), N_("folder"), N_("document"), SENSE)


class Offer(NamedTuple):
    values: list[str]  # of a great many numbers, only some
    is_ordered: bool  # numbers or dates, and then in order


_offers: WeakKeyDictionary[Corpus, list[dict[str, Offer]]] = WeakKeyDictionary()


def column_title(name: str) -> str:
    return _(name) if name in _BUILT_IN else name


def offers(corpus: Corpus, with_filtered_out: bool = False) -> dict[str, Offer]:
    """For each column that is worth showing. The first call for a corpus is slow."""
    if corpus not in _offers:
        kept = _offers_of(corpus, False)
        _offers[corpus] = [kept, _offers_of(corpus, True) if corpus.filtered_out else kept]
    return _offers[corpus][with_filtered_out]


def _offers_of(corpus: Corpus, is_whole: bool) -> dict[str, Offer]:
    records = corpus.records + corpus.filtered_out * is_whole
    found = {}
    for name in corpus.shown_columns:
        if name in corpus.columns or name not in (CHAPTER, DOCUMENT):
            cells = [corpus.cell(record, name) for record in records]
        else:
            documents, chapters = corpus.totals
            numbers = corpus.document_chapters if name == CHAPTER else corpus.document_numbers
            every = np.arange(1, chapters + 1) if name == CHAPTER else np.arange(documents)
            numbers = every if is_whole else numbers[numbers >= (name == CHAPTER)]
            cells = list(map(str, _thinned(numbers.tolist())))
        values, is_ordered = distinct(cells)
        found[name] = Offer(_thinned(values) if is_ordered else values[:_MOST_OFFERED], is_ordered)
    return {name: offer for name, offer in found.items() if offer.values}


def _thinned(values: list[T]) -> list[T]:
    return [*values[: -1 : len(values) // _MOST_OFFERED + 1], *values[-1:]]


def distinct(cells: list[str]) -> Offer:
    values = list(filter(None, dict.fromkeys(cells)))
    if all(map(is_number, values)):
        return Offer(sorted(values, key=as_number), True)
    if all(map(_DATE.fullmatch, values)):
        return Offer(sorted(values), True)
    return Offer(values, False)


def conditions_on(corpus: Corpus, text: str | None) -> list[Condition]:
    return parse_conditions(text, corpus.all_columns, corpus.name)


def documents_meeting(corpus: Corpus, text: str | None) -> np.ndarray:
    """(documents,) bool. Some document must."""
    meets = np.ones(corpus.documents, bool)
    for condition in conditions_on(corpus, text):
        is_counted = condition.column == DOCUMENT and DOCUMENT not in corpus.columns
        if is_counted and condition.sign in ORDERS and is_number(limit := condition.values[0]):
            meets &= ORDERS[condition.sign](corpus.document_numbers, as_number(limit))
        else:
            meets &= np.fromiter(map(cache(condition.holds), corpus.column(condition.column)), bool)
    if not meets.any():
        raise nothing_meets(text, corpus.name)
    return meets


def divided(corpus: Corpus, column: str, count: int) -> list[str]:
    """Conditions for up to so many periods of about equal length, or for the largest groups."""
    column = find_column(corpus.all_columns, column, corpus.name, "--by")
    cells = corpus.column(column)
    values, is_ordered = distinct(cells)
    if len(values) < 2:
        message = _("The column {column} of {name} has only one value. Choose another (--by).")
        raise WordscopeError(message.format(column=column, name=corpus.name))
    index = {value: at for at, value in enumerate(values, 1)}
    groups = [index.get(each, 0) for each in cells]
    sizes = np.bincount(groups, np.diff(corpus.document_tokens))[1:]
    if not is_ordered:
        largest = np.argsort(-sizes, kind="stable")[:count].tolist()
        return [str(Condition(column, "=", (values[at],))) for at in largest]
    reached = sizes.cumsum()[:-1] / sizes.sum()
    cuts = {1 + int(np.abs(reached - at / count).argmin()) for at in range(1, count)}
    edges = range(len(values) + 1) if len(values) <= count else [0, *sorted(cuts), len(values)]
    return [
        written([Condition(column, ">=", (values[a],)), Condition(column, "<=", (values[b - 1],))])
        for a, b in pairwise(edges)
    ]
