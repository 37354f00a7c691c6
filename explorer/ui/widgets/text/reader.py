"""A whole document to read, a page at a time."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from explorer.model.base.language import _
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import page_count, page_of, page_with
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, row
from explorer.ui.widgets.shading import ink_on
from explorer.ui.widgets.theme import named


class Reader(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._open: tuple[Corpus, int] | None = None
        self._page = 0
        self._span: tuple[int, int] | None = None
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(_("Document"))
        self.back = button("‹", partial(self._turn, -1), "stage")
        self.back.setAccessibleName(_("Previous page"))
        self.forward = button("›", partial(self._turn, +1), "stage")
        self.forward.setAccessibleName(_("Next page"))
        self._place = label(role="muted")
        self._paging = boxed(row(STRETCH, self.back, self._place, self.forward, STRETCH))
        self.setLayout(column(self.text, self._paging, grow=self.text))

    def show_document(
        self, corpus: Corpus, document: int, span: tuple[int, int] | None = None
    ) -> None:
        """It opens at the bytes of `span`, and marks them."""
        if (self._open, self._span) != ((corpus, document), span):
            self._open = (corpus, document)
            self._span = span
            self._page = page_with(corpus, document, span[0]) if span else 0
            self._turn(0)

    def clear(self) -> None:
        self._open = None
        self.text.clear()

    def _turn(self, pages: int) -> None:
        if self._open is None:
            return
        corpus, document = self._open
        count = page_count(corpus, document)
        self._page += pages
        start, end = page_of(corpus, document, self._page)
        self.text.setPlainText(corpus.text_between(start, end).rstrip())
        is_marked = self._span is not None and start <= self._span[0] < end
        edges = self._span if self._span and is_marked else (start, start)
        # Qt counts in units of UTF-16.
        self._mark(*(len(corpus.text_between(start, at).encode("utf-16-le")) // 2 for at in edges))
        self._place.setText(f"{self._page + 1:,} / {count:,}")
        self.back.setEnabled(self._page > 0)
        self.forward.setEnabled(self._page < count - 1)
        self._paging.setVisible(count > 1)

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
