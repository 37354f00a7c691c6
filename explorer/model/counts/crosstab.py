"""One column against another: counts, shares within each group, and a test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.counts.categories import Categories, categories_of
from explorer.model.counts.contingency import IndependenceTest, expected_counts, independence_test
from explorer.model.counts.significance import p_statement, wilson_interval, written_p
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import column_and_unit, column_cautions
from explorer.model.text.corpus import Corpus

MOST_PERIODS = 1500  # four years of days
MARKS = {1: "▲", 0: "", -1: "▼"}
_NOTABLE_BIAS = 0.05  # of V, which is large by chance alone in a sparse table


@dataclass(frozen=True, eq=False)
class CrossTable:
    """A contingency table of documents. Its arrays have the shape (values, groups)."""

    values: Categories  # of the column whose shares are given
    groups: Categories  # within which those shares add up to 1
    counts: np.ndarray
    test: IndependenceTest | None  # None if there are too few documents, values or groups
    cautions: list[str]  # on documents that were left out, and on how the columns were read

    @property
    def title(self) -> str:
        return _("{column} by {by}").format(column=self.values.title, by=self.groups.title)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of documents in each group, with shape (groups,)."""
        return self.counts.sum(axis=0)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each value's share of each group."""
        return self.counts / self.sizes

    @cached_property
    def intervals(self) -> np.ndarray:
        """The ends of each share's 95% Wilson interval, with shape (2, values, groups)."""
        return np.array(wilson_interval(self.shares, self.sizes))

    @cached_property
    def directions(self) -> np.ndarray:
        """1 or −1 where a cell has more or fewer documents than chance explains, and else 0."""
        return self.test.directions if self.test else np.zeros_like(self.counts)

    def documents(self, value: int | None, group: int | None) -> np.ndarray:
        """Return the documents of a cell, or of a whole value or group if the other is None."""
        sides = ((self.values.of_documents, value), (self.groups.of_documents, group))
        first, second = (found >= 0 if at is None else found == at for found, at in sides)
        return np.flatnonzero(first & second)

    def table(self) -> Table:
        """Return a row for each cell, with its count, its share, that share's interval, and p."""
        value, group = np.indices(self.counts.shape).reshape(2, -1)
        whole, percent = "{:,}".format, "{:.1%}".format
        columns = [
            Column(self.values.title, [self.values.labels[at] for at in value.tolist()]),
            Column(self.groups.title, [self.groups.labels[at] for at in group.tolist()]),
            Column(_("Documents"), self.counts.ravel(), whole),
            Column(_("Group size"), self.sizes[group], whole),
            Column(_("Share"), self.shares.ravel(), percent),
            Column(_("95% interval, low"), self.intervals[0].ravel(), percent),
            Column(_("95% interval, high"), self.intervals[1].ravel(), percent),
        ]
        if self.test:
            words = {1: _("more"), 0: "", -1: _("fewer")}
            columns += [
                Column(_("Expected count"), expected_counts(self.counts).ravel(), "{:,.1f}".format),
                Column("p", self.test.cell_p.ravel(), written_p),
                Column(_("Beyond chance"), [words[way] for way in self.directions.flat]),
            ]
        return Table(self.title, columns, widths="tight")

    def wide_table(self) -> Table:
        """Return the table as a paper prints it: a row for each value, and a column for each group.

        A cell has its count and its share. The last row and the last column are the totals.
        """

        def column(title: str, counts: np.ndarray, directions: np.ndarray) -> Column:
            size = counts.sum()
            cells = zip(counts.tolist(), directions.tolist(), strict=True)
            texts = [f"{MARKS[way]} {n:,} ({n / size:.1%})".lstrip() for n, way in cells]
            return Column(title, [*texts, f"{size:,} (100%)"], str)

        totals = self.counts.sum(axis=1)
        columns = [
            Column(self.values.title, [*self.values.labels, _("Total")]),
            *map(column, self.groups.labels, self.counts.T, self.directions.T),
            column(_("Total"), totals, 0 * totals),
        ]
        return Table(self.title, columns, widths="tight")

    @property
    def statistics(self) -> str:
        """The test as a paper reports it, or "" if there is none."""
        if (test := self.test) is None:
            return ""
        n = self.sizes.sum()
        parts = [f"χ²({test.degrees_of_freedom}, N = {n:,}) = {fixed(test.chi_squared, 1)}"]
        if test.permutations:
            sign = "≤" if test.p * (test.permutations + 1) < 1.5 else "="
            parts.append(_("permutation p {sign} {p:.4f}").format(sign=sign, p=test.p))
        else:
            parts.append(p_statement(test.p))
        parts.append(_("Cramér's V = {v:.2f}").format(v=test.cramers_v))
        if test.cramers_v - test.corrected_v > _NOTABLE_BIAS:
            parts.append(_("or {v:.2f} corrected for bias").format(v=test.corrected_v))
        return ", ".join(parts)

    @property
    def summary(self) -> str:
        """What the test found, in a sentence."""
        if self.test is None:
            for side in (self.values, self.groups):
                if len(side.labels) < 2:
                    text = _("“{column}” has only one value here, so there is nothing to test.")
                    return text.format(column=side.title)
            text = _("Too few documents ({count:,}) to test a table of this size.")
            return text.format(count=self.sizes.sum())
        if self.test.is_significant:
            text = _("“{column}” differs by “{by}” more than chance explains: {test}.")
        else:
            text = _("There is no evidence that “{column}” differs by “{by}”: {test}.")
        return text.format(column=self.values.title, by=self.groups.title, test=self.statistics)

    @property
    def methods(self) -> str:
        """How the table was made and tested, for a methods section."""
        sentences = [
            _(
                "“{column}” was cross-tabulated with “{by}” over {count:,} documents. Shares are "
                "within each group, with 95% Wilson score intervals."
            ).format(column=self.values.title, by=self.groups.title, count=self.sizes.sum()),
            *self.cautions,
        ]
        if self.test:
            sentences.append(
                _(
                    "Association was tested by Pearson's chi-squared without a continuity "
                    "correction, taking the documents as independent, and measured by Cramér's V."
                )
            )
            if self.test.cramers_v - self.test.corrected_v > _NOTABLE_BIAS:
                sentences.append(_("V was corrected for bias as in Bergsma (2013)."))
            if self.test.permutations:
                text = _("As expected counts were small, p is from {count:,} random permutations.")
                sentences.append(text.format(count=self.test.permutations))
            if self.test.is_significant:
                sentences.append(
                    _(
                        "Each cell was compared with the rest of the table by Fisher's exact test "
                        "(twice the one-sided p), with the false discovery rate held at 5% "
                        "(Benjamini and Hochberg 1995)."
                    )
                )
        return " ".join(sentences)


def cross_tabulate(corpus: Corpus, column: str, by: str) -> CrossTable:
    """Return the shares of one column's values within each group of another, with a test.

    Either may hold categories, numbers or dates, as in `date:month`. Documents that lack either
    value are left out, and the cautions say how many.
    """
    if column_and_unit(corpus, column)[0].name == column_and_unit(corpus, by)[0].name:
        raise WordscopeError(_("Choose two different columns."))
    values, groups = categories_of(corpus, column), categories_of(corpus, by, MOST_PERIODS)
    is_counted = (values.of_documents >= 0) & (groups.of_documents >= 0)
    if not is_counted.any():
        message = _("No document has a value in both “{column}” and “{by}”.")
        raise WordscopeError(message.format(column=values.title, by=groups.title))
    notes = [
        _left_out(values, groups, int((~is_counted).sum())),
        values.note,
        groups.note,
        *dict.fromkeys(column_cautions(corpus, (), column) + column_cautions(corpus, (), by)),
    ]
    values, groups = values.among(is_counted), groups.among(is_counted)
    counts = np.zeros((len(values.labels), len(groups.labels)), np.int64)
    np.add.at(counts, (values.of_documents[is_counted], groups.of_documents[is_counted]), 1)
    return CrossTable(values, groups, counts, independence_test(counts), list(filter(None, notes)))


def _left_out(values: Categories, groups: Categories, count: int) -> str:
    if not count:
        return ""
    lacking = (f"{side.title}: {side.missing:,}" for side in (values, groups) if side.missing)
    text = _("Documents left out for a missing value: {count:,} of {total:,} ({columns}).")
    return text.format(count=count, total=len(values.of_documents), columns="; ".join(lacking))
