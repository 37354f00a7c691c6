"""A list of documents, each in full under a line of its columns."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from explorer.model.base.language import _
from explorer.model.results.table import Table
from explorer.ui.state.selection import Selection
from explorer.ui.widgets.table import Index, TableView
from explorer.ui.widgets.theme import colours

_MARGIN = 6
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop
_LONGEST_FACT = 40
_TEXT = 1  # the column that is shown


class DocumentList(TableView):
    """A table from `listing`. A row is given its height only when it comes into view."""

    def __init__(self, selection: Selection | None = None) -> None:
        """Make a list. With a `selection`, a click opens the document beside the map."""
        super().__init__(_("Documents"))
        self._cards = _Cards(self)
        self._shown: object = None
        self.horizontalHeader().hide()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self._size_rows_in_view)
        if selection:
            self.picked.connect(lambda at: selection.open_document(int(self.documents[at])))

    @property
    def documents(self) -> np.ndarray:
        """The indices of the documents that are listed."""
        return np.asarray(self.columns[0].values if self.columns else (), int)

    def show_part(self, table: Table | None) -> None:
        """Show a table. A list of the same documents keeps its scrolling."""
        before, scrolled = self.documents, self.verticalScrollBar().value()
        top = self.rowAt(0)
        super().show_part(table)
        for at in range(len(self.columns)):
            self.setColumnHidden(at, at != _TEXT)
        if table:
            self.setItemDelegateForColumn(_TEXT, self._cards)
            self.horizontalHeader().setSectionResizeMode(_TEXT, QHeaderView.ResizeMode.Stretch)
        self.scrollToTop()
        if scrolled and np.array_equal(before, self.documents):
            self.scrollTo(self.model().index(top, _TEXT), TableView.ScrollHint.PositionAtTop)
        self._size_rows_in_view()

    def facts(self, row: int) -> str:
        """Return the line above a row's text: its number, and its other columns."""
        cells = (
            (column.title, (column.number or str)(column.values[row]))
            for at, column in enumerate(self.columns)
            if at != _TEXT
        )
        return "    ".join(f"{title}: {cell[:_LONGEST_FACT]}" for title, cell in cells if cell)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_rows_in_view()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._size_rows_in_view()

    def _size_rows_in_view(self) -> None:
        metrics, viewport = self.fontMetrics(), self.viewport()
        room = QRect(0, 0, viewport.width() - 2 * _MARGIN, 0)
        for row in range(max(self.rowAt(0), 0), len(self.documents)):
            if self.rowViewportPosition(row) > viewport.height():
                break
            text = metrics.boundingRect(room, _WRAPPED, self.columns[_TEXT].values[row])
            self.setRowHeight(row, metrics.height() + text.height() + 2 * _MARGIN)


class _Cards(QStyledItemDelegate):
    def __init__(self, documents: DocumentList) -> None:
        super().__init__(documents)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.parent()
        assert isinstance(view, DocumentList)
        metrics = option.fontMetrics
        box = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, 0)
        if view.selectionModel().isSelected(index):
            painter.fillRect(option.rect, option.palette.alternateBase())
        painter.setPen(QColor(colours().muted))
        facts = metrics.elidedText(
            view.facts(index.row()), Qt.TextElideMode.ElideRight, box.width()
        )
        painter.drawText(box, Qt.TextFlag.TextSingleLine, facts)
        painter.setPen(option.palette.text().color())
        painter.drawText(box.adjusted(0, metrics.height(), 0, 0), _WRAPPED, index.data())
