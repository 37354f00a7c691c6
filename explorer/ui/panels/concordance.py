"""A word, a phrase, or the pairs behind a count, in their original text."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from explorer.model.analyses.text.concordance import TABS, ConcordanceAnalysis, ConcordanceResult
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.model.text.search.inside import as_written
from explorer.model.text.search.phrases import index_of
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, narrow, row, tooltip
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.aligned import AlignedTable
from explorer.ui.widgets.text.more_hits import MoreHits
from explorer.ui.widgets.text.pager import Pager
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.text.reader import Reader
from explorer.ui.widgets.theme import named

_MARKS: dict[int | None, str] = {0: "highlight", 1: "accent"}


class ConcordancePanel(AnalysisPanel[ConcordanceAnalysis]):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(ConcordanceAnalysis(), _("Concordance"), workspace, parent)
        self._indexing = Lane(self)
        hint = _("A word, a phrase, free* or /pattern/")
        self.box = WordBox(_("Find a word"), hint, workspace.corpus_completions)
        tip = _(
            "* stands for any letters, or alone for any word, and a|b finds either. "
            'In "quotation marks", it is as written.'
        )
        self.box.setToolTip(tooltip(tip))
        self.where = ConditionBox(_("Search within"), _("All documents"), workspace.offers)
        self.order = narrow(self.choice_for("order"), 9)
        self.form = narrow(self.choice_for("form"), 9)
        self.heading = label(role="heading", wrap=True)
        every_hit = partial(self.edit, collocate="", tab="collocates")
        self.all_button = button(_("All hits"), every_hit, "chip")
        self.more = MoreHits(self._find_as_written)
        self.aligned = AlignedTable(_("Concordance"))
        self.text = Quotations(_("Concordance"))
        self.collocates = TableView(_("Collocates"), is_sortable=True)
        self.plot = Plot()
        self.plot.setMaximumHeight(320)
        self.tabs = self._tabs()
        self.pager = Pager()
        self.reader = Reader()
        self._reading = QDialog(self)
        self._reading.setLayout(column(self.reader))
        self._reading.resize(640, 560)
        self.export_button = self.export_button_for(self.aligned, _("Export"))
        self._paging = boxed(row(self.pager, STRETCH, self.export_button))
        asking = row(self.where, self.order, grow=self.where)
        found = row(self.heading, self.all_button, self.form, grow=self.heading)
        self.set_body(
            column(self.box, asking, found, self.more, self.tabs, self._paging, grow=self.tabs),
            _("Open some text to see its words in their sentences."),
        )
        self.bind(where=self.where, tab=self.tabs, page=self.pager.number)
        self.display(heading=self.heading, hits=self.aligned)
        self.display(collocates=self.collocates, dispersion=self.plot)
        self.box.entered.connect(self._take_query)
        self.aligned.picked.connect(self._read)
        self.text.picked.connect(self._read)
        self.collocates.picked.connect(
            lambda at: self.edit(collocate=self.collocates.columns[0].values[at], tab="sentences")
        )
        self.selection.picked.connect(self._follow_the_selection)
        self.selection.quoted.connect(self._quote)
        workspace.corpus_changed.connect(self._on_corpus_changed)

    def _tabs(self) -> QTabWidget:
        self.reach, self.fewest = map(self.number_box_for, ("window", "fewest"))
        self.reach.setPrefix("± ")
        self.fewest.setPrefix("≥ ")
        options = (label(_("Window"), "muted"), self.reach, label(_("Together"), "muted"))
        collocates = boxed(column(row(*options, self.fewest, STRETCH), self.collocates), top=8)
        dispersion = boxed(column(self.plot, STRETCH, grow=self.plot), top=8)
        tabs = QTabWidget()
        for name, page in zip(TABS, (self.aligned, self.text, collocates, dispersion), strict=True):
            page.setObjectName(name)
            tabs.addTab(page, _(TABS[name]))
        return tabs

    @property
    def offered(self) -> list[str]:
        return self.views if self.workspace.corpus else []

    def use_settings(self, settings: ConcordanceAnalysis) -> None:
        if (settings.query or settings.word) != (self.settings.query or self.settings.word):
            self.box.setText(settings.query or settings.word)
        super().use_settings(settings)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        self.all_button.setVisible(bool(self.settings.collocate))
        self._paging.setVisible(self.tabs.currentWidget() in (self.aligned, self.text))
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        found = result if isinstance(result, ConcordanceResult) else None
        self.more.offer(found.listing.more.lines() if found else [])
        self.form.setVisible(found is not None and len(found.listing.forms.names) > 1)
        self.export_button.setVisible(bool(found and found.hits))
        self.pager.show_page(self.pager.page, None if found else 1)
        self.aligned.show_page(found.page if found and found.hits else None)
        passages = [
            (caption, [(text, at if at is None else named(_MARKS[at])) for text, at in q.pieces])
            for caption, q in (found.sentences if found else [])
        ]
        self.text.show_passages(passages, are_links=True)
        if found:  # build the index now, so that a phrase search need not wait for it
            indexing = partial(index_of, found.listing.shown.corpus)
            self._indexing.ask(indexing, lambda _index: None, self.notice.say)

    def _take_query(self, text: str) -> None:
        self.use_settings(self.settings.about(query=text.strip(), where=self.where.text()))
        corpus = self.workspace.corpus
        if corpus and corpus.lexicon.find(text) is not None:
            self.selection.pick_word(text.strip())

    def _find_as_written(self) -> None:
        if isinstance(self.result, ConcordanceResult):
            word = self.settings.query or self.result.listing.shown.words[0]
            self.edit(query=as_written(word))

    def _follow_the_selection(self) -> None:
        """Show the selected word, unless the typed query is already one of its aliases."""
        corpus = self.workspace.corpus
        typed, word = self.settings.query, self.selection.word
        spelled = corpus.lexicon.spelled if corpus else str
        if not (typed and word and spelled(word) == spelled(typed)):
            self.use_settings(self.settings.about(word=word or ""))

    def _quote(self, question: Mapping[str, Any]) -> None:
        tab = self.settings.tab if "word" in question else "sentences"
        tab = tab if tab in ("aligned", "sentences") else "aligned"
        self.use_settings(self.settings.about(**{"where": "", "tab": tab, **question}))

    def _on_corpus_changed(self) -> None:
        self._reading.hide()
        self.reader.clear()
        self.use_settings(self.settings.about(where=""))

    def _read(self, at: int) -> None:
        if isinstance(self.result, ConcordanceResult) and at < len(self.result.hits):
            corpus = self.result.listing.shown.corpus
            hit = self.result.hits[at]
            self._reading.setWindowTitle(corpus.document_heading(hit.document))
            self._reading.show()
            self._reading.raise_()
            self.reader.show_document(corpus, hit.document, hit.span)
