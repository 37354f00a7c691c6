"""Hits aligned on their keyword."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.model.results.table import Table
from explorer.ui.widgets.table import Index, TableView
from explorer.ui.widgets.theme import named

_LEFT, _MATCH, _RIGHT, _DOCUMENT, _NUMBER = range(5)
_SIDES = (Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignLeft)
_WIDE = 30  # lines of text, from which there is room for the documents' names


class _Contexts(QStyledItemDelegate):
    """Paints contexts clipped at their outer edges, as an ellipsis would cost a character."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box: QRect = option.rect.adjusted(0, 0, -12 if index.column() == _RIGHT else 0, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, named("accent_soft"))
        font = QFont(option.font)
        font.setBold(index.column() == _MATCH)
        painter.save()
        painter.setFont(font)
        painter.setPen(named("accent" if index.column() == _MATCH else "text"))
        side = _SIDES[index.column()] | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(box, side | Qt.TextFlag.TextSingleLine, index.data().strip())
        painter.restore()


class AlignedTable(TableView):
    """A keyword-in-context table, which shows one page of hits and exports them all."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._every = Table("", [])
        self._contexts = _Contexts(self)
        self.horizontalHeader().hide()

    def show_part(self, table: Table | None) -> None:
        self._every = table or Table("", [])

    def show_page(self, page: Table | None) -> None:
        super().show_part(page)
        self.scrollToTop()
        for at in (_LEFT, _MATCH, _RIGHT):
            self.setItemDelegateForColumn(at, self._contexts)
        self._share_the_width()

    def rows(self) -> Iterator[list[object]]:
        return self._every.rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_the_width()

    def _share_the_width(self) -> None:
        if not self.columns:
            return
        bold = self.font()
        bold.setBold(True)
        widths = map(QFontMetrics(bold).horizontalAdvance, self.columns[_MATCH].values)
        match = max(widths, default=0) + 10
        header = self.horizontalHeader()
        for at, width in ((_MATCH, min(match, self.width() // 2)), (_DOCUMENT, self.width() // 5)):
            header.setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(at, width)
        self.setColumnHidden(_NUMBER, True)  # it is for a spreadsheet
        self.setColumnHidden(_DOCUMENT, self.width() < _WIDE * self.fontMetrics().height())
