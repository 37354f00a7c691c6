"""A whole document to read, a page at a time."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from explorer.model.base.language import _
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import page_count, page_of, page_with
from explorer.ui.widgets.basics import STRETCH, boxed, column, row
from explorer.ui.widgets.shading import ink_on
from explorer.ui.widgets.text.pager import Pager
from explorer.ui.widgets.theme import named


class Reader(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._open: tuple[Corpus, int] | None = None
        self._span: tuple[int, int] | None = None
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(_("Document"))
        self.pager = Pager(self._turn)
        self._paging = boxed(row(STRETCH, self.pager, STRETCH))
        self.setLayout(column(self.text, self._paging, grow=self.text))

    def show_document(
        self, corpus: Corpus, document: int, span: tuple[int, int] | None = None
    ) -> None:
        """Show a document. With `span`, open it at those bytes and highlight them."""
        if (self._open, self._span) != ((corpus, document), span):
            self._open = (corpus, document)
            self._span = span
            page = page_with(corpus, document, span[0]) if span else 0
            self.pager.show_page(page, page_count(corpus, document))
            self._turn()

    def clear(self) -> None:
        self._open = None
        self.text.clear()

    def _turn(self) -> None:
        if self._open is None:
            return
        corpus, document = self._open
        start, end = page_of(corpus, document, self.pager.page)
        self.text.setPlainText(corpus.text_between(start, end).rstrip())
        is_marked = self._span is not None and start <= self._span[0] < end
        edges = self._span if self._span and is_marked else (start, start)
        # Qt counts in units of UTF-16.
        self._mark(*(len(corpus.text_between(start, at).encode("utf-16-le")) // 2 for at in edges))
        self.pager.show_page(self.pager.page)
        self._paging.setVisible(page_count(corpus, document) > 1)

    def _mark(self, start: int, end: int) -> None:
        cursor = self.text.textCursor()
        last = self.text.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        self.text.setTextCursor(cursor)
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        marked: Any = QTextEdit.ExtraSelection()
        marked.cursor = cursor
        marked.format.setBackground(named("highlight"))
        marked.format.setForeground(ink_on(named("highlight")))
        self.text.setExtraSelections([marked])
        QTimer.singleShot(0, self, self.text.centerCursor)  # once it has its size
