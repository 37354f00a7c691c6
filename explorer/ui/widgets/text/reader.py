"""A whole document to read, a page at a time."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.model.base.language import _
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import page_count, page_of
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, row


class Reader(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._open: tuple[Corpus, int] | None = None
        self._page = 0
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(_("Document"))
        self.back = button("‹", partial(self._turn, -1), "stage")
        self.back.setAccessibleName(_("Previous page"))
        self.forward = button("›", partial(self._turn, +1), "stage")
        self.forward.setAccessibleName(_("Next page"))
        self._place = label(role="muted")
        self._paging = boxed(row(STRETCH, self.back, self._place, self.forward, STRETCH))
        self.setLayout(column(self.text, self._paging, grow=self.text))

    def show_document(self, corpus: Corpus, document: int) -> None:
        if self._open != (corpus, document):
            self._open = (corpus, document)
            self._page = 0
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
        self.text.setPlainText(corpus.text_between(*page_of(corpus, document, self._page)).strip())
        self._place.setText(f"{self._page + 1:,} / {count:,}")
        self.back.setEnabled(self._page > 0)
        self.forward.setEnabled(self._page < count - 1)
        self._paging.setVisible(count > 1)
