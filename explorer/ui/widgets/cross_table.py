"""A table whose cells are picked one by one, and whose rows' names stay in view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.model.results.table import Table
from explorer.ui.widgets.table import Index, TableView

_WIDEST_NAMES = 12  # lines of text


class CrossTableView(TableView):
    """The first column names the rows, and the last row and column are the totals."""

    cell_picked = Signal(object, object)  # a row and a column of the body, or None for the totals

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.in_full: Table | None = None  # with a row for each cell, as a second export
        self._model.names_rows = True
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        names = self.verticalHeader()
        names.show()
        names.setTextElideMode(Qt.TextElideMode.ElideRight)
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setHighlightSections(False)
        names.sectionClicked.connect(lambda row: self._pick_cell(row, len(self.columns) - 1))
        self.horizontalHeader().sectionClicked.connect(
            lambda column: self._pick_cell(self._model.rowCount() - 1, column)
        )

    def show_part(self, table: Table | None) -> None:
        super().show_part(table)
        self.setColumnHidden(0, True)
        self.verticalHeader().setMaximumWidth(_WIDEST_NAMES * self.fontMetrics().height())

    def mark(self, row: int | None, column: int | None) -> None:
        """Select a cell of the body, or the total of a row or a column if the other is None."""
        model = self._model
        row = model.rowCount() - 1 if row is None else row
        self.setCurrentIndex(
            model.index(row, model.columnCount() - 1 if column is None else column + 1)
        )

    def _pick(self, index: Index) -> None:
        if index.isValid():
            self._pick_cell(index.row(), index.column())

    def _pick_cell(self, row: int, column: int) -> None:
        self.cell_picked.emit(
            row if row < self._model.rowCount() - 1 else None,
            column - 1 if column < len(self.columns) - 1 else None,
        )
