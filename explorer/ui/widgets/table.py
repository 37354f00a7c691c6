"""A table over columns of any length. Nothing is done for a row until it is in view."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from explorer.model.base.language import _
from explorer.model.results.table import Column, Table
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.theme import colours, translucent

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Looking a Qt enum up costs more than the rest of `data`, which is called for every role.
_TEXT = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_TIP = Qt.ItemDataRole.ToolTipRole.value
_COLOUR = Qt.ItemDataRole.ForegroundRole.value


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = []
        self.order: np.ndarray = np.empty(0, int)
        self.muted_from = np.inf
        self.names_rows = False  # whether the first column is repeated in the rows' header

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def value(self, index: Index) -> Any:
        return self.columns[index.column()].values[self.order[index.row()]]

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            return (self.columns[index.column()].number or str)(self.value(index))
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].number else _LEFT
        if role == _COLOUR and self.order[index.row()] >= self.muted_from:
            return QColor(colours().point)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role in (_TEXT, _ALIGNMENT) and orientation == Qt.Orientation.Horizontal:
            column = self.columns[section]
            alignment = _RIGHT if column.number else _LEFT
            return column.title if role == _TEXT else alignment
        if role in (_TEXT, _TIP) and orientation == Qt.Orientation.Vertical and self.names_rows:
            name = self.columns[0].values[self.order[section]]
            return name if role == _TEXT else tooltip(name)
        return None


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _Model)
        share = model.value(index) / (model.columns[index.column()].full_bar or 1)
        bar = QRectF(option.rect).adjusted(2, 3, -2, -3)
        bar.setWidth(bar.width() * min(max(share, 0), 1))
        painter.fillRect(bar, translucent(colours().accent, 0.2))


class TableView(QTableView):
    picked = Signal(int)  # the row's index in the columns, whatever the order

    def __init__(self, name: str, is_sortable: bool = False) -> None:
        """Make a table. With `is_sortable`, a click on a column's title sorts by it."""
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._bars = _Bars(self)
        self._most_rows: int | None = None
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self._size_rows()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.clicked.connect(self._pick)
        self._sorted_by: tuple[int, bool] | None = None  # a column, and whether it falls
        if is_sortable:
            self.horizontalHeader().sectionClicked.connect(self._toggle_sort)
            self.horizontalHeader().setToolTip(_("Click a title to sort by it."))

    @property
    def columns(self) -> Sequence[Column]:
        return self._model.columns

    def show_part(self, table: Table | None) -> None:
        """Show a table. One with the same list of columns keeps its scrolling and sorting."""
        if table is None:
            self.fill([])
            return
        if table.columns is not self.columns:
            widths = table.widths
            self.fill(
                table.columns, table.order, table.muted_from, widths == "even", widths == "tight"
            )
        self.show_row(table.marked)

    def fill(
        self,
        columns: Sequence[Column],
        order: np.ndarray | None = None,
        muted_from: float = np.inf,
        even: bool = False,
        tight: bool = False,
    ) -> None:
        """Show these columns, with the rows that `order` lists.

        The last column of text takes the spare width, or with `even` all of them share it. With
        `tight` none does, so that none is squeezed either.
        """
        model = self._model
        header = self.horizontalHeader()
        model.beginResetModel()
        model.columns = columns
        model.muted_from = muted_from
        model.order = (
            np.arange(len(columns[0].values) if columns else 0) if order is None else order
        )
        model.endResetModel()
        self._sorted_by = None
        header.setSortIndicatorShown(False)
        texts = (at for at, column in enumerate(columns) if not (column.number or column.is_hidden))
        widest = max(texts, default=-1)
        for at, column in enumerate(columns):
            self.setColumnHidden(at, column.is_hidden)
            if column.is_hidden:
                continue
            self.setItemDelegateForColumn(
                at, self._bars if column.full_bar else self.itemDelegate()
            )
            mode = QHeaderView.ResizeMode
            is_wide = (at == widest and not tight) or (even and not column.number)
            header.setSectionResizeMode(at, mode.Stretch if is_wide else mode.Interactive)
            if not is_wide:
                header.resizeSection(at, self._natural_width(column))

    def sort_by(self, column: int, falling: bool) -> None:
        model = self._model
        chosen = self.columns[column]
        keys = chosen.ranks
        if keys is None:
            keys = np.asarray(chosen.values) if chosen.number else np.array(chosen.values, "U24")
        ranks = np.unique(keys[model.order], return_inverse=True)[1]
        model.beginResetModel()
        model.order = model.order[np.argsort(-ranks if falling else ranks, kind="stable")]
        model.endResetModel()
        self._sorted_by = (column, falling)
        orders = (Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder)
        self.horizontalHeader().setSortIndicator(column, orders[falling])
        self.horizontalHeader().setSortIndicatorShown(True)

    def _toggle_sort(self, column: int) -> None:
        usual = (column, self.columns[column].number is not None)
        self.sort_by(column, usual[1] != (self._sorted_by == usual))

    def texts(self, column: int) -> list[str]:
        return [self._model.index(at, column).data() for at in range(self._model.rowCount())]

    def rows(self) -> Iterator[list[object]]:
        """Return the titles, and then the unrounded values. Any thread may iterate over them."""
        return Table("", self._model.columns, self._model.order).rows()

    def limit_rows(self, count: int) -> None:
        self._most_rows = count
        self._size_rows()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_rows()

    def _size_rows(self) -> None:
        height = self.fontMetrics().height() + 8
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        if self._most_rows:
            header = 0 if self.horizontalHeader().isHidden() else height + 6
            self.setFixedHeight(self._most_rows * height + header + 2)

    def show_row(self, row: int | None) -> None:
        places = np.flatnonzero(self._model.order == row)
        if len(places):
            self.selectRow(int(places[0]))
        else:
            self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._pick(self.currentIndex())
        elif event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText("\t".join(at.data() for at in self.selectedIndexes()))
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif not event.text():  # Qt's type-to-find would walk every row, on the GUI thread
            super().keyPressEvent(event)

    def _natural_width(self, column: Column) -> int:
        values = [*column.values[:40], *column.values[-1:]]
        texts = [column.title + " ", *map(column.number or str, values)]
        width = min(max(map(self.fontMetrics().horizontalAdvance, texts)) + 18, 220)
        return max(width, 80) if column.full_bar else width

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(int(self._model.order[index.row()]))
