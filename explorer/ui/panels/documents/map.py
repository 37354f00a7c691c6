"""The map beside the Documents panel, and under it the document that is being read."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.model.analyses.documents.map import DocumentMapAnalysis
from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.maps.projection import Converging
from explorer.model.maps.scene import Scene
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.panels.documents.listing import DocumentList
from explorer.ui.panels.documents.topics import TopicsTab
from explorer.ui.widgets.basics import (
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    toggle,
)
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.text.reader import Reader


class DocumentMapPanel(AnalysisPanel[DocumentMapAnalysis]):
    similar_wanted = Signal(int)  # a document's index

    def __init__(self, topics: TopicsTab, parent: QWidget) -> None:
        workspace = topics.workspace
        super().__init__(DocumentMapAnalysis(), _("Map"), workspace, parent)
        self._topics = topics
        self.colour = narrow(choice(_("Colour"), {"": _("Topics")}), 12)
        self.bind(colour=self.colour)
        self.cloud = PointCloud(_("Map"))
        tip = _("Draw around documents. Shift and drag does too.")
        self.lasso = toggle(_("Lasso"), self._toggle_lasso, tip)
        fit = button(
            _("Fit"), self.cloud.fit, tip=_("Show all points. Drag to pan, scroll to zoom.")
        )
        self.caption = ElidedLabel("muted")
        self.clear_button = button(_("Clear"), self._clear, "chip")
        self.documents = DocumentList(self.selection)
        self.title = ElidedLabel("heading")
        self.similar_button = button(_("Find Similar"), self._find_similar, "chip")
        self.close_button = button(_("Close"), partial(self.edit, document=None), "chip")
        self.reader = Reader()
        heading = row(self.title, self.similar_button, self.close_button, grow=self.title)
        self._reading = boxed(column(heading, self.reader, grow=self.reader))
        top = row(label(_("Colour")), self.colour, self.lasso, fit, grow=self.colour)
        below = row(self.caption, self.clear_button, grow=self.caption)
        body = column(top, self.cloud, below, self.documents, self._reading)
        for at, share in ((1, 5), (3, 2), (4, 2)):
            body.setStretch(at, share)
        self.set_body(body, "")
        self.set_empty(False)
        self.display(map=self.cloud, caption=self.caption, documents=self.documents)
        self._show_below()
        topics.answered.connect(self.invalidate)
        self.cloud.picked.connect(self.selection.open_document)
        self.cloud.lassoed.connect(self._select)
        self.cloud.region_picked.connect(self._select_topic)
        self.selection.documents_picked.connect(self._light)
        self.selection.document_opened.connect(lambda at: self.edit(document=at))
        workspace.corpus_changed.connect(partial(self.edit, lit=(), lassoed=(), document=None))

    @property
    def has_something_to_say(self) -> bool:
        return self.workspace.corpus is not None

    def inputs(self) -> Inputs | None:
        """The first topics come before the map, which would halve their speed."""
        return super().inputs() if self._topics.result or not self._topics.is_in_view else None

    def refresh(self) -> None:
        if self.inputs() is None:
            self.caption.setText(_("The map follows the topics."))
        super().refresh()

    def show_progress(self, progress: Progress) -> None:
        if isinstance(progress, Converging) and (places := progress.positions) is not None:
            forming = Scene(places.astype(float), np.arange(len(places)), lambda _key: "")
            self.cloud.show_scene(forming, refit=True, glides=False)
        if not self.result or isinstance(progress, Converging):
            self.caption.setText(progress.stage + "…")

    def show_result(self, result: Result | None) -> None:
        if result:  # the same points keep the person's zoom
            is_other = result["map"].positions is not self.cloud.scene.positions
            self.cloud.show_scene(result["map"], refit=is_other, glides=False)
        super().show_result(result)
        self._show_below()

    def _show_below(self) -> None:
        settings, corpus = self.settings, self.workspace.corpus
        at = settings.document if self.result else None
        is_open = bool(corpus and at is not None and 0 <= at < corpus.documents)
        if corpus and at is not None and is_open:
            self.title.setText(corpus.document_heading(at))
            self.reader.show_document(corpus, at)
        else:
            self.reader.clear()
        self._reading.setVisible(is_open)
        self.documents.setVisible(bool(self.documents.columns) and not is_open)
        self.clear_button.setVisible(bool(self.result and (settings.lit or settings.lassoed)))

    def _light(self, documents: tuple[int, ...], title: str) -> None:
        if (documents, title) != (self.settings.lit, self.settings.title):
            self.edit(lit=documents, title=title, lassoed=(), document=None)

    def _select(self, documents: np.ndarray) -> None:
        self.edit(lassoed=tuple(documents.tolist()), document=None)

    def _select_topic(self, scale: int, topic: int) -> None:
        scene = self.cloud.scene
        if scene.regions:
            self._select(scene.keys[scene.regions.of_points(scale) == topic])

    def _clear(self) -> None:
        self.edit(lit=(), title="", lassoed=())

    def _toggle_lasso(self) -> None:
        self.cloud.is_lassoing = self.lasso.isChecked()

    def _find_similar(self) -> None:
        self.similar_wanted.emit(self.settings.document)
