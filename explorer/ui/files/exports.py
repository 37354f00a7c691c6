"""Getting figures, tables and models out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import regex
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.spreadsheet import table_text
from explorer.model.project.entries import CORPUS, NETWORK, Entry
from explorer.model.project.files.embedding_file import export_embedding
from explorer.model.project.files.network_file import export_network
from explorer.model.results.table import Table
from explorer.model.text.corpus import Corpus
from explorer.model.text.table_export import document_table
from explorer.ui.files.figure_dialog import FigureDialog
from explorer.ui.files.figure_source import source_of
from explorer.ui.state.jobs import Job, Lane
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.cross_table import CrossTableView
from explorer.ui.widgets.figure import Drawing, Figure, Rows
from explorer.ui.widgets.forms.dialogs import ask_where_to_save
from explorer.ui.widgets.paper import FORMATS, Page, Sheet
from explorer.ui.widgets.table import TableView

Exportable = Figure | Plot | TableView

_LONGEST_NAME = 70  # characters; a file's name may have 255 bytes, and a Chinese one takes three


class Exports(QObject):
    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._preferences = preferences
        self._window = window
        self._previews = Lane(self)
        self._last_sheet: Sheet | None = None  # the figures of one paper share a width and a font

    def fill_menu(self, menu: QMenu, view: Exportable) -> None:
        choose_numbers = partial(self.choose_numbers, view)
        if isinstance(view, TableView):
            menu.addAction(_("Copy Table"), partial(self.copy_table, view))
            menu.addAction(_("Save as {formats}…").format(formats="CSV"), choose_numbers)
            if isinstance(view, CrossTableView) and view.in_full:
                text = _("Save a Row for Each Cell, with Intervals and p…")
                menu.addAction(text, partial(self.choose_cells, view.in_full))
            return
        menu.addAction(_("Copy Figure"), partial(self.copy_figure, view))
        text = _("Save as {formats}…").format(formats=" / ".join(FORMATS))
        menu.addAction(text, partial(self.choose_figure, view))
        menu.addAction(_("Copy Its Numbers"), partial(self.copy_table, view))
        menu.addAction(_("Save Its Numbers as CSV…"), choose_numbers)

    def offer(self, widget: QWidget | None, place: QPoint) -> None:
        """Pop up the export menu of the figure or table that is, or contains, the widget."""
        while widget and not isinstance(widget, Exportable):
            widget = widget.parentWidget()
        if isinstance(widget, Exportable) and _has_content(widget):
            menu = QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu, widget)
            menu.popup(place)

    def list_views(self, menu: QMenu) -> None:
        """Add an export submenu for every figure and table that is in view."""
        for view in self._window.findChildren(QWidget):
            if isinstance(view, Exportable) and view.isVisible() and _has_content(view):
                self.fill_menu(menu.addMenu(view.accessibleName().replace("&", "&&")), view)

    def choose_figure(self, view: Figure | Plot) -> None:
        """Open the export dialog on the figure as it is now, even if it changes meanwhile."""
        if (drawing := view.drawing()) is None:
            return
        name = view.accessibleName()

        def save_as(sheet: Sheet, kind: str) -> None:
            self._last_sheet = sheet
            kinds = {kind: FORMATS[kind]} | FORMATS
            self.ask_where(sheet.title or name, kinds, partial(self.save_drawing, drawing, sheet))

        dialog = FigureDialog(drawing, self.sheet_for(view), self._previews, self._window)
        dialog.chosen.connect(save_as)
        dialog.open()

    def choose_numbers(self, view: Exportable) -> None:
        self.ask_where(view.accessibleName(), {"CSV": ".csv"}, partial(self.save_table, view))

    def choose_cells(self, cells: Table) -> None:
        self.ask_where(cells.title, {"CSV": ".csv"}, partial(self.save_rows, cells.rounded_rows()))

    def copy_figure(self, view: Figure | Plot) -> None:
        if drawing := view.drawing():
            sheet = self.sheet_for(view)
            job = Job(lambda: Page(drawing, sheet).image(), QApplication.clipboard().setImage)
            self._workspace.chores.submit(job)

    def copy_table(self, view: Exportable) -> None:
        rows = _rows_of(view)
        job = Job(lambda: table_text(rows, "\t"), QApplication.clipboard().setText)
        self._workspace.chores.submit(job)

    def save_table(self, view: Exportable, path: Path) -> None:
        self.save_rows(_rows_of(view), path)

    def save_rows(self, rows: Rows, path: Path) -> None:
        self.save_bytes(lambda: _as_csv(rows), path)

    def choose_documents(self) -> None:
        """Ask where to save the table of the corpus in view, with its added columns."""
        if corpus := self._workspace.corpus:
            name = _("{name} with new columns").format(name=self._workspace.name_of(CORPUS))
            self.ask_where(name, {"CSV": ".csv"}, partial(self.save_documents, corpus))

    def save_documents(self, corpus: Corpus, path: Path) -> None:
        self.save_bytes(lambda: _as_csv(document_table(corpus).rows()), path)

    def sheet_for(self, view: Figure | Plot) -> Sheet:
        source = source_of(view, self._workspace)
        return replace(self.usual_sheet, title=view.accessibleName(), source=source)

    @property
    def usual_sheet(self) -> Sheet:
        font = self._window.font()
        sheet = self._last_sheet or Sheet(tuple(font.families() or [font.family()]))
        return replace(sheet, height=None)

    def save_drawing(self, drawing: Drawing, sheet: Sheet, path: Path) -> None:
        self.save_bytes(lambda: Page(drawing, sheet).file(path.suffix), path)

    def choose_in_view(self, content: str) -> None:
        if entry := self._workspace.entry(content):
            self.choose_model(entry, self._workspace.item(content))

    def choose_model(self, entry: Entry, model: Any) -> None:
        kinds = {_("Wordscope model"): ".safetensors"}
        others = {
            _("word2vec text"): ".txt",
            _("word2vec binary"): ".bin",
            _("GloVe text"): ".glove",
            _("Projector tensor and metadata"): ".tsv",
        }
        is_network = entry.content == NETWORK
        save = partial(export_network if is_network else export_embedding, model)

        def export(path: Path) -> None:
            self._workspace.export(partial(save, path), path)

        self.ask_where(entry.name, kinds if is_network else others | kinds, export)

    def ask_where(
        self,
        name: str,
        kinds: dict[str, str],
        then: Callable[[Path], object],
        parent: QWidget | None = None,
        title: str = "",
    ) -> None:
        stem = "-".join(regex.findall(r"\w+", name))[:_LONGEST_NAME] or "figure"
        start = self._preferences.last_folder / stem
        ask_where_to_save(parent or self._window, title or _("Export"), start, kinds, then)

    def save_bytes(self, content: Callable[[], bytes], path: Path) -> None:
        def work() -> Work[None]:
            data = yield from uninterruptible(content, _("Writing {name}").format(name=path.name))
            with replacing(path) as file:
                file.write(data)

        self._workspace.export(work, path)


def _as_csv(rows: Rows) -> bytes:
    # Excel takes a file without the BOM to be in the system's code page.
    return table_text(rows, ",").encode("utf-8-sig")


def _has_content(view: Exportable) -> bool:
    return bool(view.columns if isinstance(view, TableView) else view.drawing())


def _rows_of(view: Exportable) -> Rows:
    shown = view if isinstance(view, TableView) else view.drawing()
    return shown.rows() if shown else []
