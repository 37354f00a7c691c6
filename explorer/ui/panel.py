"""What every panel has: a dock, an inline notice, an empty state, and a deferred redraw."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QLayout, QStackedWidget, QTabWidget, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, Item, Notice, boxed, column, label, row


class _Deferred(QWidget if TYPE_CHECKING else object):  # type: ignore[misc]
    _is_stale = True

    def invalidate(self) -> None:
        """Redraw now, or if it is hidden, when it is next shown."""
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        """Show the workspace as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.invalidate()


class Panel(_Deferred, QDockWidget):
    wants = Signal(str)  # the name of an action of the window
    menu_wanted = Signal(object, QPoint)  # for this widget, at this place on the screen

    def __init__(self, name: str, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setObjectName(name)  # without one, a dock's place is not restored
        self.workspace = workspace
        self.selection = workspace.selection
        self.notice = Notice()
        self.lane = Lane(self)
        self._pages = QStackedWidget()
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

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.childAt(event.pos()), event.globalPos())

    @property
    def is_empty(self) -> bool:
        return self._pages.currentIndex() == 0

    def set_empty(self, is_empty: bool) -> None:
        self._pages.setCurrentIndex(0 if is_empty else 1)


class Tab(_Deferred, QWidget):
    """One page of a panel."""

    def __init__(self, title: str, workspace: Workspace) -> None:
        super().__init__()
        self.title = title
        self.workspace = workspace
        self.selection = workspace.selection
        self.notice = Notice()
        self.lane = Lane(self)

    def set_content(self, *items: Item, grow: Item = None) -> None:
        layout = column(*items, grow=grow)
        layout.insertWidget(1, self.notice)  # under the controls, which then do not move
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def ask(self, work: Callable[[], Any], show: Callable[[Any], object]) -> None:
        def finished(result: Any) -> None:
            self.notice.dismiss()
            show(result)

        def failed(error: WordscopeError) -> None:
            self.clear()
            self.notice.say(error)

        self.lane.ask(work, finished, failed)

    def clear(self) -> None:
        """Take away results that no longer answer the question."""


def tabbed(*tabs: Tab) -> QTabWidget:
    widget = QTabWidget()
    for tab in tabs:
        widget.addTab(tab, tab.title)
    return widget
