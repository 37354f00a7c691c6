"""A word, a phrase, or the pairs behind a count, in their original text."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import exact
from explorer.model.text.search.concordance import Hit, Occurrences, Quotation, hits, quotations
from explorer.model.text.search.inside import as_written
from explorer.model.text.search.phrases import index_of
from explorer.ui.panel import Panel
from explorer.ui.panels.concordance.listing import Listing, Question, listing_for
from explorer.ui.panels.concordance.views import CollocatesTab, WhereTab
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
    tooltip,
)
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.text.aligned import AlignedRow, AlignedTable, row_of
from explorer.ui.widgets.text.more_hits import MoreHits
from explorer.ui.widgets.text.pager import Pager
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.text.reader import Reader
from explorer.ui.widgets.theme import named

_PAGE = 50
_MARKS = ("highlight", "accent")


class ConcordancePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("concordance", _("Concordance"), workspace, parent)
        self.listing: Listing | None = None
        self._given: Occurrences | None = None
        self._typed = ""
        self._is_picked = False  # since this corpus came into view
        self._collocate: tuple[int, int] | None = None
        self._hits: list[Hit] = []
        self._indexing = Lane(self)
        hint = _("A word, a phrase, free* or /pattern/")
        self.box = WordBox(_("Find a word"), hint, workspace.corpus_completions)
        tip = _(
            "* stands for any letters, or alone for any word, and a|b finds either. "
            'In "quotation marks", it is as written.'
        )
        self.box.setToolTip(tooltip(tip))
        self.where = ConditionBox(_("Search within"), _("All documents"), workspace.offers)
        orders = {
            "": _("In text order"),
            "left": _("By left context"),
            "right": _("By right context"),
        }
        self.order = narrow(choice(_("Order"), orders, self._from_the_top), 9)
        self.form = narrow(choice(_("Which form"), {}, self._from_the_top), 9)
        self.heading = label(role="heading", wrap=True)
        self.all_button = button(_("All hits"), partial(self._show_collocate, 0, -1), "chip")
        self.more = MoreHits(self._find_as_written)
        self.aligned = AlignedTable(_("Concordance"))
        self.text = Quotations(_("Concordance"))
        self.collocates = CollocatesTab(workspace)
        self.spread = WhereTab(workspace)
        self.tabs = QTabWidget()
        self.pager = Pager(self.invalidate)
        pages = {"aligned": self.aligned, "sentences": self.text}
        pages = {**pages, "collocates": self.collocates, "dispersion": self.spread}
        titles = (_("Aligned"), _("Sentences"), self.collocates.title, self.spread.title)
        for (name, page), title in zip(pages.items(), titles, strict=True):
            page.setObjectName(name)
            self.tabs.addTab(page, title)
        self._reading = QDialog(self)
        self.reader = Reader()
        self._reading.setLayout(column(self.reader))
        self._reading.resize(640, 560)
        self._lay_out()
        self.keep(
            where=self.where,
            order=self.order,
            form=self.form,
            tab=self.tabs,
            page=self.pager.number,
        )
        self.box.entered.connect(self._take_query)
        self.where.entered.connect(self._from_the_top)
        self.tabs.currentChanged.connect(self._show_paging)
        self.aligned.picked.connect(self._read)
        self.text.picked.connect(self._read)
        self.collocates.picked.connect(self._show_collocate)
        self.selection.picked.connect(self._follow_the_selection)
        self.selection.quoted.connect(self._quote)
        workspace.corpus_changed.connect(self._on_corpus_changed)

    def _lay_out(self) -> None:
        self.export_button = self.export_button_for(self.aligned, _("Export"))
        self._paging = boxed(row(self.pager, STRETCH, self.export_button))
        asking = row(self.where, self.order)
        asking.setStretch(0, 1)
        found = row(self.heading, self.all_button, self.form, grow=self.heading)
        self.set_pages(
            column(self.box, asking, found, self.more, self.tabs, self._paging, grow=self.tabs),
            _("Open some text to see its words in their sentences."),
        )

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        self.set_empty(corpus is None)
        self.all_button.setVisible(self._collocate is not None)
        if corpus is None:
            self.lane.forget()
            self._show_nothing(None)
            return
        words = tuple(term.word for term in self.selection.terms)
        question = Question(
            corpus,
            self._given,
            self._typed,
            words,
            self._is_picked and len(words) == 1,
            self.where.text().strip(),
            self.form.currentData() or "",
            self.order.currentData(),
            self._collocate,
        )
        known = self.listing
        first = self.pager.page * _PAGE

        def work() -> tuple[Listing, int, list[Hit], list[AlignedRow], list[Quotation]]:
            listing = known if known and known.question == question else listing_for(question)
            page = list(hits(listing.shown[first : first + _PAGE]))
            rows = [row_of(corpus, each) for each in page]
            return listing, first, page, rows, quotations(listing.shown, first, first + _PAGE)

        self.lane.ask(work, lambda result: self._show(*result), self._show_nothing)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"query": self._typed}

    def set_state(self, question: Mapping[str, Any]) -> None:
        if isinstance(typed := question.get("query"), str):
            self._start_over(None, typed)
        super().set_state(question)

    def _take_query(self, text: str) -> None:
        self._start_over(None, text.strip())
        corpus = self.workspace.corpus
        if corpus and corpus.lexicon.find(text) is not None:
            self.selection.pick_word(text.strip())

    def _find_as_written(self) -> None:
        if listing := self.listing:
            self._start_over(None, as_written(listing.question.typed or listing.shown.words[0]))

    def _follow_the_selection(self) -> None:
        """Unless it is what was typed here, which may be just one of the word's aliases."""
        corpus = self.workspace.corpus
        word = self.selection.word
        spelled = corpus.lexicon.spelled if corpus else str
        if not (self._typed and word and spelled(word) == spelled(self._typed)):
            self._is_picked = True
            self._start_over(None, "")

    def _quote(self, source: Occurrences | str) -> None:
        is_slice = isinstance(source, str)
        self.where.setText(source if isinstance(source, str) else "")
        if not is_slice or self.tabs.currentIndex() > 1:
            self.tabs.setCurrentWidget(self.aligned if is_slice else self.text)
        self._start_over(None if isinstance(source, str) else source, "")

    def _on_corpus_changed(self) -> None:
        self._is_picked = False
        self.listing = None
        self.where.clear()
        self._reading.hide()
        self.reader.clear()
        self._start_over(None, "")

    def _start_over(self, given: Occurrences | None, typed: str) -> None:
        self.lane.forget()  # while hidden it asks nothing new, and the old answer would be kept
        self._given = given
        self._typed = typed
        self._collocate = None
        is_of_a_word = self._is_picked and given is None
        self.box.setText(typed or (self.selection.word or "") * is_of_a_word)
        set_options(self.form, {})
        self._from_the_top()

    def _from_the_top(self) -> None:
        self.pager.show_page(0)
        self.invalidate()

    def _show_collocate(self, window: int, row: int) -> None:
        self._collocate = (window, row) if window else None
        self.tabs.setCurrentWidget(self.text if window else self.collocates)
        self._from_the_top()

    def _show_nothing(self, error: WordscopeError | None) -> None:
        self.listing = None
        self._hits = []
        self.notice.say(error)
        self.heading.clear()
        self.more.hide()
        self.form.hide()
        self.text.clear()
        self.aligned.fill([])
        for tab in (self.collocates, self.spread):
            tab.show_hits(None, "")
        self._show_paging()

    def _show(
        self,
        listing: Listing,
        first: int,
        page: list[Hit],
        rows: list[AlignedRow],
        quoted: list[Quotation],
    ) -> None:
        self.listing = listing
        self._hits = page
        self.notice.dismiss()
        self.heading.setText(listing.heading())
        self.more.offer(listing.more.lines())
        names, counts, _of_hits = listing.forms
        forms = {name: f"{name}  ({count:,})" for name, count in zip(names, counts, strict=True)}
        set_options(self.form, {"": _("All forms"), **forms})
        self.form.setVisible(len(forms) > 1)
        self.collocates.show_hits(listing.of_the_form, listing.question.where)
        self.spread.show_hits(listing.shown, listing.question.where)
        self._show_paging()
        self.aligned.show_rows(rows, listing.rows)
        self.aligned.scrollToTop()
        # Before a phrase is typed, so that it need not wait.
        self._indexing.ask(
            partial(index_of, listing.shown.corpus), lambda _index: None, self.notice.say
        )
        weights = listing.shown.weights

        def caption(at: int, quotation: Quotation) -> str:
            weight = "" if weights is None else f" · +{exact(weights[at])}"
            return f"{at + 1:,} · {quotation.document}{weight}"

        def pieces(quotation: Quotation) -> list[Any]:
            return [
                (text, at if at is None else named(_MARKS[at])) for text, at in quotation.pieces
            ]

        passages = ((caption(at, each), pieces(each)) for at, each in enumerate(quoted, first))
        self.text.show_passages(passages, are_links=True)

    def _show_paging(self) -> None:
        count = len(self.listing.shown) if self.listing else 0
        self.pager.show_page(self.pager.page, max(-(-count // _PAGE), 1))
        self.export_button.setEnabled(count > 0)
        self._paging.setVisible(self.tabs.currentIndex() < 2)

    def _read(self, at: int) -> None:
        if self.listing and at < len(self._hits):
            corpus = self.listing.shown.corpus
            hit = self._hits[at]
            self._reading.setWindowTitle(corpus.document_name(hit.document))
            self._reading.show()
            self._reading.raise_()
            self.reader.show_document(corpus, hit.document, hit.span)
