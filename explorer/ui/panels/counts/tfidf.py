"""A document's words, and a word's documents, by TF-IDF."""

import numpy as np
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QLineEdit, QSpinBox

from explorer.model.analyses.counts.tfidf import (
    TfIdfAnalysis,
    TfIdfResult,
    document_label,
    document_numbers,
    unit_title,
)
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.model.text.corpus import Corpus
from explorer.ui.panels.counts.base import CountsTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, label, row
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView


class _DocumentBox(QSpinBox):
    """A spin box whose value is a document's index, and whose text is its displayed number."""

    corpus: Corpus | None = None

    def __init__(self) -> None:
        super().__init__(maximum=0)
        self.setKeyboardTracking(False)
        self.setAccessibleName(_("Document"))

    def textFromValue(self, value: int) -> str:
        corpus = self.corpus
        return document_label(corpus, min(value, corpus.documents - 1)) if corpus else ""

    def valueFromText(self, text: str) -> int:
        is_number = text.isdecimal() and len(text) < 12
        if self.corpus and is_number and text != self.textFromValue(self.value()):
            return int(np.abs(document_numbers(self.corpus) - int(text)).argmin())
        return self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position


class TfIdfTab(CountsTab[TfIdfAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(TfIdfAnalysis(), workspace)
        self.form = self.choice_for("form")
        self.listing = self.choice_for("listing")
        self.search = QLineEdit(placeholderText=_("Search the documents with any text"))
        self.search.setAccessibleName(_("Search the documents"))
        self.document = _DocumentBox()
        self.bind(search=self.search, document=self.document)
        self._unit = label(_("Document"), "muted")
        self.document_name = ElidedLabel("heading")
        self.opening = ElidedLabel("muted")
        self.terms = TableView(_("Top terms"))
        self.documents = TableView(_("Documents"))
        self.formula = FormulaView(2)
        self.display(document=self.document_name, opening=self.opening, formula=self.formula)
        self.display(documents=self.documents)
        self.display_if_present(terms=self.terms)
        chooser = row(self._unit, self.document, self.document_name, grow=self.document_name)
        titles = row(chooser, self.listing)
        tables = row(self.terms, self.documents)
        for both in (titles, tables):
            both.setSpacing(14)
            both.setStretch(0, 4)
            both.setStretch(1, 5)
        top = row(self.search, self.form, grow=self.search)
        self.set_content(top, titles, tables, self.opening, self.formula, grow=tables)
        self.search.returnPressed.connect(lambda: self.edit(listing="search"))
        self.select_words_from(self.terms)
        self.documents.picked.connect(self._pick_document)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.document.corpus = result.corpus if isinstance(result, TfIdfResult) else None
        self.document.setPrefix("")  # makes the spin box rewrite its text
        if self.document.corpus:
            self._unit.setText(unit_title(self.document.corpus))

    def _pick_document(self, at: int) -> None:
        if not isinstance(result := self.result, TfIdfResult):
            return
        if "terms" in result.parts:
            if self.settings.listing == "word":
                self.selection.pick_word(result.word)
            self.edit(document=int(result.documents[at]))
            return
        # The columns are the term, each document's TF, DF, IDF, and each document's weight.
        count = len(result.documents)
        across = self.documents.currentIndex().column()
        place = across - 1 if across <= count else across - count - 3
        self.selection.pick_word(self.documents.columns[0].values[at])
        if place >= 0:
            self.edit(document=int(result.documents[place]))
