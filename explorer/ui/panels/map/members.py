"""Beside the map: the selected points as a table, or the clusters to select from."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.model.analyses.map.picture import Picture
from explorer.model.base.language import _
from explorer.model.project.notes import REGION_NAMES
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, button, column, row
from explorer.ui.widgets.forms.dialogs import ask_for_text
from explorer.ui.widgets.table import TableView


class Members(QWidget):
    picked = Signal(str)
    cleared = Signal()
    cluster_picked = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._picture: Picture | None = None
        self.title = ElidedLabel("heading")
        self.rename_button = button(_("Rename…"), self._ask_for_a_name, "chip")
        self.clear_button = button(_("Clear"), self.cleared.emit, "chip")
        self.table = TableView(_("Selection"))
        self.table.horizontalHeader().setMinimumSectionSize(4 * self.fontMetrics().height())
        top = row(self.title, self.rename_button, self.clear_button, grow=self.title)
        self.setLayout(column(top, self.table, grow=self.table))
        self.table.picked.connect(self._pick)
        self.hide()

    def show_picture(self, picture: Picture | None) -> None:
        """Show the table that stands beside this map, or hide if there is none."""
        self._picture = picture
        members = picture.members if picture else None
        table = members or (picture.clusters if picture else None)
        self.title.setText(members.title if members else _("Click a cluster for its members"))
        self.rename_button.setVisible(bool(picture and picture.regions and picture.subject.entry))
        self.clear_button.setVisible(members is not None)
        self.table.show_part(table)
        self.setVisible(table is not None)

    def _pick(self, at: int) -> None:
        signal = self.cluster_picked if self._picture and self._picture.clusters else self.picked
        signal.emit(self.table.columns[0].values[at])

    def _ask_for_a_name(self) -> None:
        workspace = self._workspace
        project, picture = workspace.project, self._picture
        if not (picture and picture.members and (entry := picture.subject.entry)):
            return

        def rename(name: str) -> None:
            names = {**picture.subject.renamed, **dict.fromkeys(picture.regions, name)}
            workspace.change_project(partial(project.note, REGION_NAMES, entry.id, names))

        ask_for_text(self, _("Name"), picture.members.title, rename)
