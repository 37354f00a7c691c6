"""What every panel has: a dock, an inline notice, an empty state, and a deferred redraw."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QLayout, QStackedWidget, QWidget

from explorer.ui.jobs import Lane
from explorer.ui.widgets.basics import STRETCH, Notice, boxed, column, label, row
from explorer.ui.workspace import Workspace


class Panel(QDockWidget):
    wants = Signal(str)  # the name of an action of the window

    def __init__(self, name: str, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setObjectName(name)  # without one, a dock's place is not restored
        self.workspace = workspace
        self.selection = workspace.selection
        self.notice = Notice()
        self.lane = Lane(self)
        self._pages = QStackedWidget()
        self._is_stale = True
        frame = QFrame()
        frame.setObjectName("panel")
        layout = column(self.notice, self._pages, grow=self._pages)
        layout.setContentsMargins(9, 8, 9, 8)
        frame.setLayout(layout)
        self.setWidget(frame)

    def set_pages(self, content: QLayout, advice: str, *offers: QWidget) -> None:
        """While the panel is empty, it shows the advice and the offered buttons."""
        text = label(advice, "muted", wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        rows = (row(STRETCH, offer, STRETCH) for offer in offers)
        self._pages.addWidget(boxed(column(STRETCH, text, *rows, STRETCH)))
        self._pages.addWidget(boxed(content))

    @property
    def is_empty(self) -> bool:
        return self._pages.currentIndex() == 0

    def set_empty(self, is_empty: bool) -> None:
        self._pages.setCurrentIndex(0 if is_empty else 1)

    def completions(self, start: str) -> list[str]:
        vectors, corpus = self.selection.vectors, self.workspace.corpus
        known = vectors or corpus
        return known.lexicon.completions(start) if known else []

    def invalidate(self) -> None:
        """Redraw now, or if the panel is hidden, when it is next shown."""
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        """Show the workspace as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.invalidate()
