"""The selected words as a table, and the region that they make up."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.project.entries import EMBEDDING
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, button, column, row
from explorer.ui.widgets.charts.scene import Scene
from explorer.ui.widgets.forms.dialogs import ask_for_text
from explorer.ui.widgets.table import Column, Lazily, Table

_TOPIC = "region names"  # a region's own name → the user's


def region_names(workspace: Workspace) -> dict[str, str]:
    entry = workspace.entry(EMBEDDING)
    return workspace.project.notes(_TOPIC).get(entry.id, {}) if entry else {}


def member_columns(scene: Scene) -> list[Column]:
    marked = scene.marked
    regions = scene.regions.columns(marked) if scene.regions else {}
    return [
        Column(_("Word"), Lazily(scene.name, scene.keys[marked])),
        *(
            Column(title, scene.positions[marked, at], fixed)
            for at, title in enumerate(scene.axis_titles)
        ),
        *(Column(title, names) for title, names in regions.items()),
    ]


class Members(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._region: tuple[str, np.ndarray] | None = None  # its own name, and its points' keys
        self.title = ElidedLabel("heading")
        self.rename_button = button(_("Rename…"), self._ask_for_a_name, "chip")
        self.clear_button = button(_("Clear"), partial(workspace.selection.pick_group, []), "chip")
        self.table = Table(_("Selected words"))
        top = row(self.title, self.rename_button, self.clear_button, grow=self.title)
        self.setLayout(column(top, self.table, grow=self.table))
        self.table.picked.connect(
            lambda at: workspace.selection.pick_word(self.table.columns[0].values[at])
        )
        self.hide()

    def expect(self, name: str, keys: np.ndarray) -> None:
        """For as long as these are the selection, it goes by the region's name."""
        self._region = (name, keys)

    def show_selection(self, scene: Scene, columns: list[Column]) -> None:
        name, keys = self._region or ("", ())
        is_region = bool(name and scene.regions) and np.array_equal(keys, scene.keys[scene.marked])
        title = region_names(self._workspace).get(name, name)
        self.title.setText(title if is_region else _("Selected words"))
        self.rename_button.setVisible(is_region and self._workspace.entry(EMBEDDING) is not None)
        self.table.fill(columns)
        self.setVisible(len(scene.marked) > 0)

    def _ask_for_a_name(self) -> None:
        workspace = self._workspace
        project, entry = workspace.project, workspace.entry(EMBEDDING)
        if not (entry and self._region):
            return
        own = self._region[0]

        def rename(name: str) -> None:
            names = {**project.notes(_TOPIC).get(entry.id, {}), own: name}
            workspace.change_project(partial(project.note, _TOPIC, entry.id, names))

        ask_for_text(self, _("Name"), self.title.text(), rename)
