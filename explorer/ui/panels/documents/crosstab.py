"""The Cross-table tab: one column against another, and the documents of a cell."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from explorer.model.analyses.documents.crosstab import CrosstabAnalysis, CrosstabResult
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisTab
from explorer.ui.panels.documents.listing import DocumentList
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label, narrow, row, toggle
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.shares.view import SharesView
from explorer.ui.widgets.cross_table import CrossTableView
from explorer.ui.widgets.forms.dialogs import show_details


class CrosstabTab(AnalysisTab[CrosstabAnalysis]):
    menu_wanted = Signal(object, QPoint)  # of the exports of this widget, at this place

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(CrosstabAnalysis(), workspace)
        self.column, self.by = (narrow(self.choice_for(name), 8) for name in ("column", "by"))
        self.swap_button = button("⇄", self._swap, tip=_("Swap the two columns"))
        self.swap_button.setAccessibleName(_("Swap the two columns"))
        self.as_table = toggle(
            _("Table"), self._arrange, _("Show the table in place of the figure.")
        )
        self.export_button = button(_("Export…"), self._offer_exports)
        self.methods_button = button(_("Methods"), self._show_methods)
        self.summary = label(wrap=True)
        self.figure = SharesView(_("Figure"))
        self.heat_map = HeatMap(_("Figure"))
        self.table = CrossTableView(_("Table"))
        self.key = label(role="muted")
        self.cell = label(role="muted", wrap=True)
        self.close_button = button(_("Close"), partial(self.edit, cell=None), "chip")
        self.documents = DocumentList(self.selection)
        self.display(summary=self.summary, cell=self.cell, documents=self.documents)
        self.display(figure=self.figure, heat_map=self.heat_map, table=self.table, key=self.key)

        buttons = (self.swap_button, self.as_table, self.export_button, self.methods_button)
        top = row(self.column, label(_("by"), "muted"), self.by, *buttons, grow=self.column)
        top.setStretchFactor(self.by, 1)
        below = row(self.cell, self.close_button, grow=self.cell)
        views = (self.figure, self.heat_map, self.table)
        body = column(self.advice, self.summary, *views, self.key, below, self.documents, STRETCH)
        for widget, share in (*((view, 300) for view in views), (self.documents, 170)):
            body.setStretchFactor(widget, share)
        self.set_content(top, body, grow=body)
        for picked in (self.figure.picked, self.heat_map.picked, self.table.cell_picked):
            picked.connect(self._pick)
        workspace.corpus_changed.connect(self._forget_unknown_columns)
        self._lights_the_cell = False
        self._arrange()

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"as_table": self.as_table.isChecked()}

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._lights_the_cell = False  # a saved view has the map as it was
        self.as_table.setChecked(state.get("as_table") is True)
        super().set_state(state)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._lights_the_cell = False

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self._arrange()
        self.table.in_full = result.tables.get("cells") if result else None
        if not isinstance(result, CrosstabResult):
            return
        listed = result.tables.get("documents")
        has_lines = result.cross_table.groups.periods is not None
        is_alone = has_lines and result.cell[0] is not None
        self.close_button.setText(_("Show all") if is_alone else _("Close"))
        if listed:
            self.table.mark(*result.cell)
        elif has_lines:
            self.cell.setText(_("Click a name or a point to see it alone, and read its documents."))
        else:
            self.cell.setText(_("Click a cell to read its documents, and to see them on the map."))
        if self._lights_the_cell:
            self.selection.pick_documents(self.documents.documents, listed.title if listed else "")
            self._lights_the_cell = listed is not None

    @property
    def _shown(self) -> QWidget:
        if self.as_table.isChecked():
            return self.table
        return self.heat_map if self.heat_map.grid else self.figure

    def _arrange(self) -> None:
        has_table = bool(self.table.columns)
        # The others go first, or the one that stays would be squeezed for a moment, and scroll.
        for view in {self.figure, self.heat_map, self.table} - {self._shown}:
            view.hide()
        self._shown.setVisible(has_table)
        self.key.setVisible(self.as_table.isChecked() and bool(self.key.text()))
        for widget in (self.documents, self.close_button):
            widget.setVisible(bool(self.documents.columns))
        for control in (self.as_table, self.export_button, self.methods_button):
            control.setEnabled(has_table)

    def _pick(self, value: int | None, group: int | None) -> None:
        if isinstance(self.result, CrosstabResult):
            found = self.result.cross_table
            self._lights_the_cell = True
            names = zip((found.values.labels, found.groups.labels), (value, group), strict=True)
            self.edit(cell=tuple("" if at is None else labels[at] for labels, at in names))

    def _swap(self) -> None:
        if self.result:
            chosen, cell = self.result.chosen, self.settings.cell
            self.edit(column=chosen["by"], by=chosen["column"], cell=cell and cell[::-1])

    def _offer_exports(self) -> None:
        corner = self.export_button.mapToGlobal(self.export_button.rect().bottomLeft())
        self.menu_wanted.emit(self._shown, corner)

    def _show_methods(self) -> None:
        if self.result:
            methods = self.result.methods
            show_details(self, methods, methods)

    def _forget_unknown_columns(self) -> None:
        """Keep the columns that the new corpus has too, as it does after Keep only."""
        known = self.workspace.corpus.all_columns if self.workspace.corpus else []
        asked = {"column": self.settings.column, "by": self.settings.by}
        lacking = (
            key for key, name in asked.items() if not {name, name.rpartition(":")[0]} & {*known}
        )
        self._lights_the_cell = False
        self.edit(cell=None, **dict.fromkeys(lacking, ""))
