"""Getting figures, tables and models out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import regex
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.spreadsheet import table_text
from explorer.model.project.entries import NETWORK, Entry
from explorer.model.project.files.embedding_file import save_embedding
from explorer.model.project.files.network_file import save_network
from explorer.ui.state.jobs import Job
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.figure import Figure, as_image, as_png, as_svg
from explorer.ui.widgets.forms.dialogs import ask_where_to_save
from explorer.ui.widgets.table import Table

Exportable = Figure | Plot | Table


class Exports(QObject):
    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._preferences = preferences
        self._window = window

    def fill_menu(self, menu: QMenu, view: Exportable) -> None:
        if isinstance(view, Table):
            menu.addAction(_("Copy Table"), partial(self.copy_table, view))
            save = partial(self.save_table, view)
            kinds = {"CSV": ".csv"}
        else:
            menu.addAction(_("Copy Figure"), partial(self.copy_figure, view))
            save = partial(self.save_figure, view)
            kinds = {"PNG": ".png", "SVG": ".svg"}
        text = _("Save as {formats}…").format(formats=" / ".join(kinds))
        menu.addAction(text, partial(self._ask, view.accessibleName(), kinds, save))

    def offer(self, widget: QWidget | None, place: QPoint) -> None:
        """A menu for the figure or table that the widget is, or is part of."""
        while widget and not isinstance(widget, Exportable):
            widget = widget.parentWidget()
        if isinstance(widget, Exportable):
            menu = QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu, widget)
            menu.popup(place)

    def list_views(self, menu: QMenu) -> None:
        """Every figure and table that is in view."""
        for view in self._window.findChildren(QWidget):
            if isinstance(view, Exportable) and view.isVisible():
                self.fill_menu(menu.addMenu(view.accessibleName().replace("&", "&&")), view)

    def copy_figure(self, view: Figure | Plot) -> None:
        QApplication.clipboard().setImage(as_image(view))

    def save_figure(self, view: Figure | Plot, path: Path) -> None:
        drawn = as_svg(view) if path.suffix.lower() == ".svg" else as_image(view)
        self._write(path, lambda: as_png(drawn) if isinstance(drawn, QImage) else drawn)

    def copy_table(self, table: Table) -> None:
        rows = table.rows()
        job = Job(lambda: table_text(rows, "\t"), QApplication.clipboard().setText)
        self._workspace.chores.submit(job)

    def save_table(self, table: Table, path: Path) -> None:
        rows = table.rows()
        # Excel takes a file without the BOM to be in the system's code page.
        self._write(path, lambda: table_text(rows, ",").encode("utf-8-sig"))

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
        save = partial(save_network if is_network else save_embedding, model)

        def export(path: Path) -> None:
            self._workspace.export(partial(save, path), path)

        self._ask(entry.name, kinds if is_network else others | kinds, export)

    def _ask(self, name: str, kinds: dict[str, str], then: Callable[[Path], object]) -> None:
        start = self._preferences.last_folder / ("-".join(regex.findall(r"\w+", name)) or "figure")
        ask_where_to_save(self._window, _("Export"), start, kinds, then)

    def _write(self, path: Path, content: Callable[[], bytes]) -> None:
        def work() -> None:
            with replacing(path) as file:
                file.write(content())

        self._workspace.export(work, path)
