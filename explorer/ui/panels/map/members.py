"""Beside the map: the selected points as a table, or the clusters to select from."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.maps.projection import plane_of_words
from explorer.model.maps.scene import Scene
from explorer.model.project.entries import Entry
from explorer.model.results.table import Column, Lazily
from explorer.ui.panels.map.subject import Subject
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, button, column, row
from explorer.ui.widgets.forms.dialogs import ask_for_text
from explorer.ui.widgets.table import TableView

_TOPIC = "region names"  # a region's own name → the user's


def region_names(workspace: Workspace, entry: Entry | None) -> dict[str, str]:
    return workspace.project.notes(_TOPIC).get(entry.id, {}) if entry else {}


def member_columns(scene: Scene, subject: Subject, axes: Sequence[str]) -> list[Column]:
    """With their scores on the word `axes`, whichever projection is in view."""
    marked = scene.marked
    rows = scene.keys[marked]
    if not len(rows):
        return []
    scores = {}
    vectors = subject.points.vectors
    for axis in () if subject.documents else filter(None, axes):
        with suppress(WordscopeError):  # the map reports it, when it is of that axis
            scores[axis] = plane_of_words(vectors, (axis,)).place_words(vectors, rows)[:, 0]
    texts: dict[str, Any] = scene.regions.columns(marked) if scene.regions else {}
    if scene.colouring and not scene.colouring.is_a_column:
        texts[scene.colouring.title] = scene.colouring.cells(marked)
    places = zip(scene.axis_titles, scene.positions[marked].T, strict=True)
    return [
        Column(
            _(scene.noun), Lazily(scene.name, rows), exported=Lazily(subject.exported_name, rows)
        ),
        *(Column(title, values, fixed) for title, values in scores.items()),
        *(Column(title, values) for title, values in texts.items()),
        *(Column(title, Lazily(cell, rows)) for title, cell in subject.columns),
        *(Column(title, values, fixed) for title, values in places if title not in scores),
        *(Column(title, Lazily(cell, rows), is_hidden=True) for title, cell in subject.texts),
    ]


def cluster_columns(scene: Scene) -> list[Column]:
    assert scene.colouring and scene.colouring.values is not None
    sizes = Counter(scene.colouring.values)
    names = scene.colouring.names
    counts = [sizes[name] for name in names]
    return [Column(_("Cluster"), names), Column(_("Members"), counts, "{:,}".format, max(counts))]


class Members(QWidget):
    picked = Signal(str)
    cleared = Signal()
    cluster_picked = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._entry: Entry | None = None
        self._named: tuple[str, np.ndarray, bool] | None = None
        self._lists_clusters = False
        self.title = ElidedLabel("heading")
        self.rename_button = button(_("Rename…"), self._ask_for_a_name, "chip")
        self.clear_button = button(_("Clear"), self.cleared.emit, "chip")
        self.table = TableView(_("Selection"))
        self.table.horizontalHeader().setMinimumSectionSize(4 * self.fontMetrics().height())
        top = row(self.title, self.rename_button, self.clear_button, grow=self.title)
        self.setLayout(column(top, self.table, grow=self.table))
        self.table.picked.connect(self._pick)
        self.hide()

    def expect(self, name: str, keys: np.ndarray, is_region: bool) -> None:
        """For as long as these are the selection, it goes by this name."""
        self._named = (name, keys, is_region)

    def show_columns(self, scene: Scene, columns: list[Column], entry: Entry | None) -> None:
        self._entry = entry
        self._lists_clusters = not len(scene.marked)
        name, keys, is_region = self._named or ("", (), False)
        is_named = bool(name) and np.array_equal(keys, scene.keys[scene.marked])
        usual = _("Click a cluster for its members") if self._lists_clusters else _("Selection")
        own = region_names(self._workspace, entry).get(name, name)
        self.title.setText(own if is_named else usual)
        self.rename_button.setVisible(is_named and is_region and bool(entry and scene.regions))
        self.clear_button.setVisible(not self._lists_clusters)
        self.table.fill(columns)

    def _pick(self, at: int) -> None:
        signal = self.cluster_picked if self._lists_clusters else self.picked
        signal.emit(self.table.columns[0].values[at])

    def _ask_for_a_name(self) -> None:
        workspace = self._workspace
        project, entry = workspace.project, self._entry
        if not (entry and self._named):
            return
        own = self._named[0]

        def rename(name: str) -> None:
            names = {**project.notes(_TOPIC).get(entry.id, {}), own: name}
            workspace.change_project(partial(project.note, _TOPIC, entry.id, names))

        ask_for_text(self, _("Name"), self.title.text(), rename)
