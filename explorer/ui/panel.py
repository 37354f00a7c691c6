"""What every panel has: a dock, an inline notice, an empty state, and a deferred redraw."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QLayout,
    QPushButton,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from explorer.ui.state.analysis_view import A, AnalysisView
from explorer.ui.state.view import View
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, LayoutItem, boxed, button, column, label, row


class Panel(View, QDockWidget):
    wants = Signal(str)  # the name of an action of the window
    menu_wanted = Signal(object, QPoint)  # for this widget, at this place on the screen

    def __init__(self, name: str, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setObjectName(name)  # without one, a dock's place is not restored
        self._join(workspace)
        self._pages = QStackedWidget()
        self._no_title = QWidget(self)
        self._no_title.hide()
        self._content = boxed(column(self.notice, self._pages, grow=self._pages))
        frame = QFrame()
        frame.setObjectName("panel")
        layout = column(self._content)
        layout.setContentsMargins(9, 8, 9, 8)
        frame.setLayout(layout)
        self.setWidget(frame)
        self.visibilityChanged.connect(self._on_visibility_changed)
        workspace.asked.connect(self.notice.dismiss_error)

    @property
    def is_in_view(self) -> bool:
        return self._content.isVisible()

    def set_pages(self, content: QLayout, advice: str, *offers: QWidget) -> None:
        """Set the panel's content, and the advice and buttons shown while it is empty."""
        text = label(advice, "muted", wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        rows = (row(STRETCH, offer, STRETCH) for offer in offers)
        self._pages.addWidget(boxed(column(STRETCH, text, *rows, STRETCH)))
        self._pages.addWidget(boxed(content))

    def export_button_for(self, view: QWidget, text: str) -> QPushButton:
        """Return a button that opens the same menu as a right click on the view."""

        def open_menu() -> None:
            self.menu_wanted.emit(view, made.mapToGlobal(made.rect().bottomLeft()))

        made = button(text, open_menu)
        return made

    def show_title(self, is_shown: bool) -> None:
        """Show or hide the title bar, which is redundant while the panel has a tab."""
        if is_shown != (self.titleBarWidget() is None):
            self.setTitleBarWidget(None if is_shown else self._no_title)  # type: ignore[arg-type]

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.childAt(event.pos()), event.globalPos())

    @property
    def is_empty(self) -> bool:
        return self._pages.currentIndex() == 0

    def set_empty(self, is_empty: bool) -> None:
        self._pages.setCurrentIndex(0 if is_empty else 1)

    def _on_visibility_changed(self, is_visible: bool) -> None:
        """Hide the content behind another tab, since Qt only moves the dock off screen."""
        is_behind = not is_visible and not self.isFloating() and self.geometry().right() < 0
        if is_visible or is_behind:
            self._content.setVisible(is_visible)
        if is_visible:
            self.catch_up()


class Tab(View, QWidget):
    """One page of a panel."""

    def __init__(self, title: str, workspace: Workspace) -> None:
        super().__init__()
        self.title = title
        self._join(workspace)

    def set_content(self, *items: LayoutItem, grow: LayoutItem = None) -> None:
        layout = column(*items, grow=grow)
        layout.insertWidget(1, self.notice)  # under the controls, which then do not move
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)


class AnalysisPanel(AnalysisView[A], Panel):
    def __init__(self, settings: A, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(settings.name, title, workspace, parent)
        self._start_with(settings)


class AnalysisTab(AnalysisView[A], Tab):
    def __init__(self, settings: A, title: str, workspace: Workspace) -> None:
        super().__init__(title, workspace)
        self.setObjectName(settings.name)
        self._start_with(settings)


def tabbed(*tabs: Tab) -> QTabWidget:
    widget = QTabWidget()
    for tab in tabs:
        widget.addTab(tab, tab.title)
    return widget
