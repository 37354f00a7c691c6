"""Placing documents or occurrences on the map, and the pane in which one is read."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.map.documents import DocumentRequest, PlacedDocuments, place_documents
from explorer.model.analyses.map.tables import OpenDocument
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import ElidedLabel, button, column, label, row
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.reader import Reader


class DocumentFinder(QObject):
    """Places documents on a worker, which may take minutes, while other settings change."""

    found = Signal()

    def __init__(self, parent: QObject, show_progress: Callable[[Progress | None], None]) -> None:
        super().__init__(parent)
        self.placed: PlacedDocuments | None = None
        self.notice = Notice()
        self.lane = Lane(self)
        self._asked: DocumentRequest | None = None
        self._show_progress = show_progress

    def get(self, request: DocumentRequest, inputs: Inputs) -> PlacedDocuments | None:
        """Return the request's points, or return None and emit `found` once they are ready."""
        if not request.reads_as(self._asked):
            self.forget()
        if self.placed and self.placed.request == request:
            self._asked = request
            return self.placed
        if request != self._asked and not (self._asked and self.lane.current):
            self._asked = request
            work = partial(place_documents, request, inputs, self.placed)
            self.lane.ask(work, self._finish, self._fail, self._show_progress)
        return None

    def forget(self) -> None:
        """Drop the points, and stop looking for them."""
        if self._asked:
            self._show_progress(None)
        self.lane.forget()
        self.placed = self._asked = None
        self.notice.dismiss()

    def _finish(self, placed: PlacedDocuments) -> None:
        self.placed = placed
        self._asked = placed.request
        self._show_progress(None)
        self.notice.caution(" ".join(placed.cautions))
        self.found.emit()

    def _fail(self, error: WordscopeError) -> None:
        self._show_progress(None)
        self.notice.say(error)


class DocumentPane(QWidget):
    """The text of one document, and a table of its nearest."""

    picked = Signal(str)  # the title of another to open, or "" to close this one

    def __init__(self) -> None:
        super().__init__()
        self._place: object = None
        self.title = ElidedLabel("heading")
        self.close_button = button(_("Close"), partial(self.picked.emit, ""), "chip")
        self.facts = label(role="muted", wrap=True)
        self.reader = Reader()
        self.nearest = TableView(_("Nearest documents"))
        self.nearest.limit_rows(4)
        top = row(self.title, self.close_button, grow=self.title)
        self.setLayout(column(top, self.facts, self.reader, self.nearest, grow=self.reader))
        self.nearest.picked.connect(lambda at: self.picked.emit(self.nearest.columns[0].values[at]))
        self.hide()

    def show_document(self, document: OpenDocument | None) -> None:
        """Open a document, or hide for None. One that is open keeps its scroll position."""
        place = document and (document.corpus, document.number, document.span)
        if place != self._place:
            self._place = place
            if place:
                self.reader.show_document(*place)
            else:
                self.reader.clear()
        if document:
            self.title.setText(document.title)
            self.facts.setText(document.facts)
            self.facts.setVisible(bool(document.facts))
            self.nearest.show_part(document.nearest)
        self.setVisible(document is not None)
