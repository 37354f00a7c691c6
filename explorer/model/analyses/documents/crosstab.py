"""Any column against any other: a figure, a table, a test, and the documents of a cell."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.documents.base import listing
from explorer.model.analyses.inputs import Inputs, NothingToAnalyseError
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.settings import Option, setting
from explorer.model.counts.categories import MOST_CATEGORIES, MOST_NUMBERS
from explorer.model.counts.crosstab import MARKS, CrossTable, cross_tabulate
from explorer.model.counts.significance import p_statement
from explorer.model.project.entries import CORPUS
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid, Shares
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Table
from explorer.model.text.added_columns import PREDICTIONS, TOPICS
from explorer.model.text.columns import Offer, column_and_unit, column_title, offers
from explorer.model.text.corpus import Corpus
from explorer.model.text.guesses import classifier_cautions
from explorer.model.text.values.typed_column import DATE, NUMBER, TEXT, UNITS
from explorer.model.write_up import methods_paragraph

_MOST_BARS = 12  # groups; more are a heat map


class _Crossed(NamedTuple):
    """All that does not depend on the chosen cell."""

    found: CrossTable
    shares: Shares
    table: Table


@dataclass(frozen=True, eq=False)
class CrosstabResult(Result):
    """The result of `CrosstabAnalysis`, with the arrays behind it."""

    cross_table: CrossTable
    cell: tuple[int | None, int | None]  # the indices of the chosen value and group


@dataclass(frozen=True, kw_only=True)
class CrosstabAnalysis(Analysis):
    """The shares of a `column`'s values within each group of `by`, and a `summary` of their test.

    They are a `figure` of bars or of lines through time, or a `heat_map` for many groups; a `table`
    as a paper prints it; and `cells`, with a row of numbers for each. `cell` names a value and a
    group, either of which may be "" for all, and `documents` lists theirs.
    """

    name = "crosstab"
    uses = (CORPUS,)
    resets: ClassVar = {"column": ("cell",), "by": ("cell",)}

    column: str = setting("", Option(str, N_("The column whose shares are given")))
    by: str = setting("", Option(str, N_("The column that makes the groups")))
    cell: tuple[str, str] | None = None

    def compute(self, inputs: Inputs) -> Work[Result]:
        corpus = inputs.corpus
        offered = {name: e for name, e in offers(corpus).items() if e.column.type != TEXT}
        titles = {way: column_title(way) for offer in offered.values() for way in _ways(offer)}
        column, by = self._columns(corpus, offered)
        crossing = partial(uninterruptible, partial(_cross, corpus, column, by), _("Counting"))
        result: Result
        try:
            crossed = yield from inputs.memos[CORPUS].work(
                "crosstab", (corpus, column, by), crossing
            )
        except WordscopeError as error:  # the boxes must still offer the other columns
            result = Result({"problem": error.with_traceback(None)})
        else:
            result = self._result(corpus, crossed)
            column, by = crossed.found.values.name, crossed.found.groups.name
        chosen = {"column": column, "by": by}
        options = {key: titles | {name: column_title(name)} for key, name in chosen.items()}
        return replace(result, chosen=chosen, options=options)

    def _columns(self, corpus: Corpus, offered: Mapping[str, Offer]) -> tuple[str, str]:
        """Return the two columns: those that are set, and for the rest the most useful."""
        taken = {self.column.rpartition(":")[0], self.column, self.by.rpartition(":")[0], self.by}
        free = sorted(
            (name for name in offered if name not in taken),
            key=lambda name: (_rank(offered[name], corpus), name in corpus.added),
        )
        if len(free) < (not self.column) + (not self.by):
            raise NothingToAnalyseError(
                _("A cross-table needs two columns. Find topics, or open a table that has more.")
            )
        column = self.column
        if not column:
            kinds = {corpus.added[name].kind: name for name in corpus.added if name in free}
            undated = (name for name in free if offered[name].column.type != DATE)
            column = kinds.get(TOPICS) or kinds.get(PREDICTIONS) or next(undated, free[0])
        return column, self.by or next(name for name in free if name != column)

    def _result(self, corpus: Corpus, crossed: _Crossed) -> CrosstabResult:
        found, shares, table = crossed
        cell = self._cell_in(found)
        shares = replace(shares, marked=cell or (None, None))
        parts: dict[str, ResultPart] = {"summary": Statement(found.summary)}
        if shares.periods is None and len(shares.groups) > _MOST_BARS:
            parts["heat_map"] = _heat_map(shares)
        else:
            parts["figure"] = shares
        parts["table"] = table
        if found.directions.any():
            key = _("{more} more and {fewer} fewer documents than chance explains.")
            parts["key"] = Statement(key.format(more=MARKS[1], fewer=MARKS[-1]))
        parts["cells"] = shares.numbers
        if cell:
            sides = zip((found.values, found.groups), cell, strict=True)
            names = [f"{side.title}: {side.labels[at]}" for side, at in sides if at is not None]
            title = "; ".join(names) or found.title
            documents = found.documents(*cell)
            parts["cell"] = Statement(f"{title}\n{_about(crossed, cell, len(documents))}")
            parts["documents"] = listing(corpus, documents, title)
        return CrosstabResult(
            parts,
            found,
            cell or (None, None),
            cautions=found.cautions,
            write_methods=partial(_methods, corpus, found),
        )

    def _cell_in(self, found: CrossTable) -> tuple[int | None, int | None] | None:
        """Return the chosen cell's indices, or None if the table has no such cell."""
        if self.cell is None:
            return None
        sides = zip((found.values.labels, found.groups.labels), self.cell, strict=True)
        try:
            value, group = (labels.index(name) if name else None for labels, name in sides)
        except ValueError:
            return None
        return value, group


def _ways(offer: Offer) -> list[str]:
    """Return a column's name, or for dates a name for each unit that they can be grouped by."""
    column = offer.column
    if column.type != DATE or column.finest_unit not in "DMY":
        return [column.name]
    units = "DMY"["DMY".index(column.finest_unit) :]
    return [f"{column.name}:{word}" for word, unit in reversed(UNITS.items()) if unit in units]


def _rank(offer: Offer, corpus: Corpus) -> int:
    """Return how readily a column is chosen for a person, from 0. A few full groups come first."""
    column, count = offer.column, len(offer.values)
    if count < 2 or column.needs_an_answer or 2 * column.missing > corpus.totals[0]:
        return 5
    if column.type == DATE:
        return 2
    if column.type == NUMBER:
        return 1 if count <= MOST_NUMBERS and 2 * count <= corpus.documents else 4
    return 0 if count <= _MOST_BARS else 3 if count <= MOST_CATEGORIES else 4


def _cross(corpus: Corpus, column: str, by: str) -> _Crossed:
    found = cross_tabulate(corpus, column, by)
    detail = [found.statistics]  # which an exported figure carries, as it does not the cautions
    if classifier_cautions(corpus, (), column, by):
        detail.append(_("from a classifier's guesses"))
    shares = Shares(
        values=found.values.labels,
        groups=found.groups.labels,
        counts=found.counts,
        intervals=found.intervals,
        directions=found.directions,
        periods=found.groups.periods,
        numbers=found.table(),
        title=found.title,
        detail=", ".join(filter(None, detail)),
    )
    return _Crossed(found, shares, found.wide_table())


def _heat_map(shares: Shares) -> Grid:
    return Grid(
        shares.shares,
        shares.values,
        shares.groups,
        Scale(shares.top),
        "{:.0%}".format,
        meaning=_("Share of each group. A column adds up to 100%."),
        marked=shares.marked,
        title=shares.title,
        detail=shares.detail,
    )


def _about(crossed: _Crossed, cell: tuple[int | None, int | None], count: int) -> str:
    value, group = cell
    if value is None or group is None:
        return _("Documents: {count:,}").format(count=count)
    text, test = crossed.shares.text(value, group), crossed.found.test
    if test is None:
        return text
    verdicts = {
        1: _("more than chance explains"),
        0: _("within chance for so many cells"),
        -1: _("fewer than chance explains"),
    }
    verdict = verdicts[test.directions[value, group]]
    return f"{text} · {p_statement(test.cell_p[value, group])}, {verdict}"


def _methods(corpus: Corpus, found: CrossTable) -> str:
    names = (column_and_unit(corpus, side.name)[0].name for side in (found.values, found.groups))
    made = [corpus.added[name].methods for name in names if name in corpus.added]
    return methods_paragraph(corpus, " ".join(filter(None, [*made, found.methods])))
