"""A word, a phrase, or the pairs behind a count, in their original text."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import USUAL_WINDOW, counter_of
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _, ngettext
from explorer.model.base.numbers import digits, exact, fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.collocates import collocates, with_collocate
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.shared_contexts import pairs_with
from explorer.model.project.entries import CORPUS
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.search.arranging import Forms, dispersion, forms_of, sorted_by_context
from explorer.model.text.search.concordance import (
    Hit,
    Occurrences,
    Quotation,
    hits,
    quotations,
    word_occurrences,
)
from explorer.model.text.search.finding import find, not_found
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.model.write_up import methods_paragraph

TABS = {
    "aligned": N_("Aligned"),
    "sentences": N_("Sentences"),
    "collocates": N_("Collocates"),
    "dispersion": N_("Where"),
}

_PAGE = 50
_ORDERS = {"": N_("In text order"), "left": N_("By left context"), "right": N_("By right context")}
_OF_A_QUERY = ("form", "collocate", "page", "centres", "context")


class Listing(NamedTuple):
    """The hits of a question, at each stage of narrowing them."""

    forms: Forms
    of_the_form: Occurrences
    shown: Occurrences  # of those, the ones with the collocate, in order
    more: Uncounted  # places that have the characters of a Chinese word, and are no hits
    heading: str


@dataclass(frozen=True, eq=False)
class ConcordanceResult(Result):
    listing: Listing
    page: Table  # the rows of `hits` that are on this page
    hits: list[Hit]  # of those rows
    sentences: list[tuple[str, Quotation]]  # of those rows, each with a caption


@dataclass(frozen=True, kw_only=True)
class ConcordanceAnalysis(Analysis):
    """The table `hits`; or, as `tab` says, the table `collocates` or the chart `dispersion`.

    It finds the pairs of `centres` and `context`, or else the `query`, the `word`, the selected
    word or a frequent one, whichever is given first.
    """

    name = "concordance"
    uses = (CORPUS, QUERY)
    word_fields = ("query",)
    resets: ClassVar = {
        "query": ("word", *_OF_A_QUERY),
        **dict.fromkeys(("where", "order", "form", "collocate"), ("page",)),
    }

    query: str = ""  # a word, a phrase or a pattern
    word: str = ""  # a word of the vocabulary, with its aliases
    centres: tuple[str, ...] = ()
    context: str = ""
    counting: WindowSettings = USUAL_WINDOW  # of those pairs
    where: str = ""
    order: str = setting("", Option(str, N_("Order"), choices=_ORDERS))
    form: str = setting("", Option(str, N_("Which form")))
    tab: str = setting("aligned", Option(str, N_("Concordance"), choices=TABS))
    page: int = 1
    window: int = setting(5, Option(int, N_("Window"), limits=(1, 50)))  # of the collocates
    fewest: int = setting(3, Option(int, N_("Fewest times together"), limits=(1, 9999)))
    collocate: str = ""  # a word that every hit must have within that window

    def about(self, **question: Any) -> "ConcordanceAnalysis":
        """Return settings for another question, which is searched and shown in the same way."""
        kept = ("where", "order", "tab", "window", "fewest")
        values = {name: getattr(self, name) for name in kept}
        return ConcordanceAnalysis(**values | question)

    def compute(self, inputs: Inputs) -> Work[Result]:
        memo = inputs.memos[CORPUS]
        selected = () if self.query or self.word or self.centres else tuple(inputs.terms)
        collocate = "" if self.tab == "collocates" else self.collocate  # those are of all the hits
        asked = replace(self, tab="aligned", page=1, fewest=1, collocate=collocate)
        question = (asked, selected)
        listing = yield from memo.work(self.name, question, partial(asked._listing, inputs))
        shown = listing.shown
        pages = max(-(-len(shown) // _PAGE), 1)
        page = min(max(self.page, 1), pages)
        rows = np.arange(len(shown))[(page - 1) * _PAGE : page * _PAGE]
        parts: dict[str, ResultPart] = {"heading": Statement(listing.heading)}
        if where := self.where.strip():
            parts["where"] = Statement(f"{_('Search within')}: {where}")
        if self.tab == "collocates":
            tabulate = partial(self._collocates, listing.of_the_form)
            parts["collocates"] = memo.value("collocates", (question, self.fewest), tabulate)
        elif self.tab == "dispersion":
            parts["dispersion"] = self._dispersion(shown)
        else:
            parts["hits"] = _hits_table(shown)
        names, counts, _of_hits = listing.forms
        forms = {name: f"{name}  ({count:,})" for name, count in zip(names, counts, strict=True)}
        return ConcordanceResult(
            parts,
            listing,
            page_of(shown[rows]),
            list(hits(shown[rows])),
            _sentences(shown, rows),
            chosen={"page": page, "form": self.form if self.form in forms else ""},
            options={"page": range(1, pages + 1), "form": {"": _("All forms"), **forms}},
            write_methods=partial(
                methods_paragraph, inputs.corpus, columns=inputs.corpus.added_in(where)
            ),
        )

    def _listing(self, inputs: Inputs) -> Work[Listing]:
        corpus = inputs.corpus
        query, where = self.query.strip(), self.where.strip()
        more = Uncounted()
        if self.centres:
            counter = yield from counter_of(inputs, self.counting)
            *centres, context = map(corpus.lexicon.row, (*self.centres, self.context))
            found = pairs_with(corpus, counter, centres, context)
        elif query:
            found = find(corpus, query)
            more = not_found(found, query, where)
        else:
            found = word_occurrences(corpus, self.word) if self.word else _of_any_word(inputs)
            more = uncounted(corpus, found.words[0], where)
        found = found.within(where)
        forms = forms_of(found)
        name = found.words[0]
        if self.form in forms.names:
            found = found[forms.of_hits == forms.names.index(self.form)]
            name, more = self.form, Uncounted()
        shown = found
        if self.collocate:
            shown = with_collocate(found, self.window, corpus.lexicon.row(self.collocate))
            name, more = f"{name} + {self.collocate}", Uncounted()
        shown = sorted_by_context(shown, self.order) if self.order else shown
        return Listing(forms, found, shown, more, _heading(shown, name))

    def _collocates(self, found: Occurrences) -> Table:
        near = collocates(found, self.window, self.fewest, self.where.strip())
        words = found.corpus.lexicon.words
        two_places = partial(fixed, places=2)
        columns = [
            Column(_("Word"), [words[row] for row in near.rows.tolist()]),
            Column("log-Dice", near.log_dice, two_places),
            Column("G²", near.g2, partial(digits, significant=3)),
            Column(_("PMI (bits)"), near.pmi, two_places),
            Column(_("Together"), near.together, "{:,}".format),
            Column(_("In all"), near.alone, "{:,}".format),
        ]
        return Table(_("Collocates"), columns, widths="tight")

    def _dispersion(self, found: Occurrences) -> Chart:
        where = self.where.strip()
        has_chapters = found.corpus.document_chapters.any()
        along = _("chapter") if has_chapters else _("position in the text (%)")
        name = " · ".join(filter(None, (*found.words, where)))
        bars = Series(*dispersion(found, where), style="bars", name=name)
        return Chart([bars], ChartAxis(along), ChartAxis(_("hits")))


def _of_any_word(inputs: Inputs) -> Occurrences:
    """Return the hits of the first selected word that the corpus has, or of a frequent word."""
    corpus = inputs.corpus
    for term in inputs.terms:
        with suppress(WordscopeError):
            return word_occurrences(corpus, term.word)
    words = corpus.lexicon.words
    return word_occurrences(corpus, words[next(iter(content_rows(words, 1)), 0)])


def _heading(found: Occurrences, name: str) -> str:
    count = len(found)
    if found.weights is None:
        message = ngettext("{word}: once", "{word}: {count:,} times", count)
        return message.format(word=name, count=count)
    message = ngettext(
        "X({0}, {1}) = {total}, from one pair",
        "X({0}, {1}) = {total}, from {count:,} pairs",
        count,
    )
    return message.format(*found.words, total=exact(found.weights.sum()), count=count)


def _hits_table(found: Occurrences) -> Table:
    """Return every hit in its context. Rows are quoted a page at a time, as they are read."""
    corpus = found.corpus

    @lru_cache(1)
    def rows_of(page: int) -> list[tuple[str, ...]]:
        return [
            (left, match, right, corpus.document_name(document), corpus.document_label(document))
            for document, left, match, right, _span in hits(
                found[page * _PAGE : (page + 1) * _PAGE]
            )
        ]

    def cell(column: int, row: int) -> str:
        return rows_of(row // _PAGE)[row % _PAGE][column]

    titles = (_("Left"), _("Match"), _("Right"), _("Document"), _("Number"))
    rows = np.arange(len(found))
    columns = [Column(title, Lazily(partial(cell, at), rows)) for at, title in enumerate(titles)]
    return Table(_("Concordance"), columns, widths="even")


def page_of(found: Occurrences) -> Table:
    """Return the table of a few hits, with all of them quoted at once."""
    table = _hits_table(found)
    return replace(table, columns=[Column(c.title, list(c.values)) for c in table.columns])


def _sentences(found: Occurrences, rows: np.ndarray) -> list[tuple[str, Quotation]]:
    captioned = []
    for row, quotation in zip(rows.tolist(), quotations(found[rows], 0, _PAGE), strict=True):
        weight = "" if found.weights is None else f" · +{exact(found.weights[row])}"
        captioned.append((f"{row + 1:,} · {quotation.document}{weight}", quotation))
    return captioned
