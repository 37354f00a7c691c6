"""A document's words, and a word's documents, by TF-IDF."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QLineEdit, QSpinBox

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.counts.tfidf import FORMS, Ranked, TfIdf, Weight
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import whole_texts
from explorer.ui.panels.counts.shared import Counted, CountsTab
from explorer.ui.widgets.basics import ElidedLabel, choice, label, row
from explorer.ui.widgets.diagrams.formula import Formula
from explorer.ui.widgets.table import Column, Lazily, Table

_BESIDE = 3  # documents
_TERMS_EACH = 8


class _TfIdfResult(NamedTuple):
    terms: Ranked
    row: int | None  # the word whose weight is worked out
    weight: Weight | None
    documents: Ranked | None
    beside: dict[int, list[Weight]]  # for a word's row, its weight in each of a few documents


class _DocumentBox(QSpinBox):
    """Its value is an index, and its text the number that the document has in the window."""

    def __init__(self) -> None:
        self._numbers = np.zeros(1, int)
        self._has_chapters = False
        super().__init__(maximum=0)
        self.setKeyboardTracking(False)
        self.setAccessibleName(_("Document"))

    def number(self, corpus: Corpus) -> None:
        self._has_chapters = corpus.document_unit == "chapter"
        self._numbers = corpus.document_chapters if self._has_chapters else corpus.document_numbers
        self.setMaximum(corpus.documents - 1)
        self.setPrefix("")  # which writes the text again

    def textFromValue(self, value: int) -> str:
        number = self._numbers[min(value, len(self._numbers) - 1)]
        return "—" if self._has_chapters and not number else str(number)

    def valueFromText(self, text: str) -> int:
        is_number = text.isdecimal() and len(text) < 12
        is_new = is_number and text != self.textFromValue(self.value())
        return int(np.abs(self._numbers - int(text)).argmin()) if is_new else self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position


class TfIdfTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("TF-IDF"), counted)
        self._page: _TfIdfResult | None = None
        self.form = choice(_("Form"), {k: _(v) for k, v in FORMS.items()}, self._change_form)
        self.search = QLineEdit(placeholderText=_("Search the documents with any text"))
        self.search.setAccessibleName(_("Search the documents"))
        self.document = _DocumentBox()
        self.document.valueChanged.connect(self.invalidate)
        self._unit = label(_("Document"), "muted")
        self.document_name = ElidedLabel("heading")
        self.opening = ElidedLabel("muted")
        listings = {
            "word": _("Top documents of the selected word"),
            "similar": _("Documents most like this one"),
            "search": _("Search results"),
            "beside": _("TF, DF and IDF in three documents"),
        }
        self.listing = choice(_("Which documents to list"), listings, self.invalidate)
        self.terms = Table(_("Top terms"))
        self.documents = Table(_("Documents"))
        self.formula = Formula(2)
        chooser = row(self._unit, self.document, self.document_name, grow=self.document_name)
        titles = row(chooser, self.listing)
        tables = row(self.terms, self.documents)
        for both in (titles, tables):
            both.setSpacing(14)
            both.setStretch(0, 4)
            both.setStretch(1, 5)
        top = row(self.search, self.form, grow=self.search)
        self.set_content(top, titles, tables, self.opening, self.formula, grow=tables)
        self.keep(form=self.form, search=self.search, listing=self.listing, document=self.document)
        self.search.returnPressed.connect(partial(self._list, "search"))
        self.terms.picked.connect(self._pick_term)
        self.documents.picked.connect(self._pick_document)
        self.selection.picked.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.tfidf()
        if counts is None:
            return
        with QSignalBlocker(self.document):
            self.document.number(counts.corpus)
        self._unit.setText(
            _("Chapter") if counts.corpus.document_unit == "chapter" else _("Document")
        )
        document = self.document.value()
        word = self.selection.word
        listing = self.listing.currentData()
        text = self.search.text()
        self.ask(
            lambda: _look_up(counts, document, word, listing, text),
            partial(self._show, counts, document),
        )

    def clear(self) -> None:
        self._page = None
        for table in (self.terms, self.documents):
            table.fill([])
        for each in (self.document_name, self.opening, self.formula):
            each.clear()

    def _change_form(self) -> None:
        self.counted.tfidf_form = self.form.currentData()
        self.invalidate()

    def _list(self, listing: str) -> None:
        self.listing.setCurrentIndex(self.listing.findData(listing))
        self.invalidate()

    def _pick_term(self, at: int) -> None:
        self.selection.pick_word(self.terms.columns[0].values[at])

    def _pick_document(self, at: int) -> None:
        if (page := self._page) and page.beside:
            count = len(next(iter(page.beside.values())))
            across = self.documents.currentIndex().column()
            place = across - 1 if across <= count else across - count - 3
            if place >= 0:
                self.document.setValue(self.document.value() // _BESIDE * _BESIDE + place)
            self.selection.pick_word(self.documents.columns[0].values[at])
        elif page and page.documents is not None:
            corpus = self.workspace.corpus
            if corpus and page.row is not None and self.listing.currentData() == "word":
                self.selection.pick_word(corpus.lexicon.words[page.row])
            self.document.setValue(int(page.documents.indices[at]))

    def _show(self, counts: TfIdf, document: int, page: _TfIdfResult) -> None:
        self._page = page
        corpus = counts.corpus
        words = corpus.lexicon.words
        listing = self.listing.currentData()
        self.document_name.setText(corpus.document_name(document))
        self.opening.setText(" ".join(corpus.document_opening(document).split()))
        terms = Lazily(words.__getitem__, page.terms.indices)
        self.terms.fill([Column(_("Term"), terms), _bars(_("Weight"), page.terms)])
        self.terms.show_row(_place(page.terms, page.row))
        self.terms.setVisible(not page.beside)
        if page.beside:
            self._show_beside(corpus, document, page)
        elif page.documents is None:
            self.documents.fill([])
        else:
            of_word = listing == "word" and page.row is not None
            title = words[page.row or 0] if of_word else _("Cosine")
            names = Lazily(corpus.document_title, page.documents.indices)
            whole = Lazily(corpus.document_name, page.documents.indices)
            columns = [Column(_("Document"), names, exported=whole), _bars(title, page.documents)]
            for name, text in whole_texts(corpus).items():
                columns.append(Column(name, Lazily(text, page.documents.indices), is_hidden=True))
            self.documents.fill(columns)
            self.documents.show_row(_place(page.documents, document))
        if page.row is None or page.weight is None:
            self.formula.write(_("This document holds no word of the vocabulary."))
        else:
            self._write_formula(words[page.row], self.document.text(), page.weight)

    def _show_beside(self, corpus: Corpus, document: int, page: _TfIdfResult) -> None:
        by_document = list(zip(*page.beside.values(), strict=True))
        numbers = map(self.document.textFromValue, _few_documents(corpus, document))
        named = list(zip(numbers, by_document, strict=True))
        weight = _("Weight")
        self.documents.fill(
            [
                Column(_("Term"), [corpus.lexicon.words[each] for each in page.beside]),
                *(Column(f"TF {n}", [e.tf for e in own], str) for n, own in named),
                Column("DF", [each.df for each in by_document[0]], str),
                Column("IDF", [each.idf for each in by_document[0]], digits),
                *(Column(f"{weight} {n}", [e.value for e in own], digits) for n, own in named),
            ],
            tight=True,
        )
        self.documents.show_row([*page.beside, page.row].index(page.row))

    def _write_formula(self, word: str, number: str, weight: Weight) -> None:
        if weight.length is None:
            steps = "TF · log(N / DF)\n= {tf} · log({n} / {df}) = {tf} · {idf}"
        else:
            steps = (
                "TF · (log((1 + N) / (1 + DF)) + 1) / ‖d‖\n"
                "= {tf} · (log((1 + {n}) / (1 + {df})) + 1) / {length} = {tf} · {idf} / {length}"
            )
        self.formula.write(
            "tfidf({word}, {document}) = " + steps + " = *{value}*",
            word=word,
            document=f"{self._unit.text().lower()} {number}",
            tf=f"{weight.tf:,}",
            n=f"{weight.documents:,}",
            df=f"{weight.df:,}",
            idf=digits(weight.idf, 6),
            length=digits(weight.length or 0, 6),
            value=digits(weight.value),
        )


def _look_up(
    counts: TfIdf, document: int, word: str | None, listing: str, text: str
) -> _TfIdfResult:
    corpus = counts.corpus
    terms = counts.top_terms(document, None)
    row = corpus.lexicon.find(word) if word else None
    if row is None and len(terms.indices):
        row = int(terms.indices[0])
    documents: Ranked | None = None
    beside = {}
    if listing == "beside":
        few = _few_documents(corpus, document)
        rows = {int(e) for at in few for e in counts.top_terms(at, _TERMS_EACH).indices}
        beside = {each: [counts.weight(each, at) for at in few] for each in sorted(rows)}
    elif listing == "similar":
        documents = counts.similar_documents(document, corpus.documents)
    elif listing == "search":
        documents = counts.search(text, corpus.documents) if text.strip() else None
    else:
        documents = None if row is None else counts.top_documents(row, corpus.documents)
    weight = None if row is None else counts.weight(row, document)
    return _TfIdfResult(terms, row, weight, documents, beside)


def _few_documents(corpus: Corpus, document: int) -> range:
    first = document // _BESIDE * _BESIDE
    return range(first, min(first + _BESIDE, corpus.documents))


def _bars(title: str, ranked: Ranked) -> Column:
    return Column(title, ranked.values, digits, ranked.values.max(initial=0) or 1)


def _place(ranked: Ranked, index: int | None) -> int | None:
    return next(iter(np.flatnonzero(ranked.indices == index).tolist()), None)
