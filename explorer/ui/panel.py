"""What every panel has: a dock, an inline notice, an empty state, and a deferred redraw."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QContextMenuEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QLayout, QPushButton, QStackedWidget, QWidget

from explorer.ui.state.analysis_view import A, AnalysisView
from explorer.ui.state.view import View
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, LayoutItem, boxed, button, column, label, row


class Pages(QStackedWidget):
    """The views of a panel that has several. The window's row of tabs chooses among them."""

    def __init__(self, *views: QWidget) -> None:
        super().__init__()
        for view in views:
            self.addWidget(view)

    @property
    def views(self) -> dict[str, QWidget]:
        pages = filter(None, map(self.widget, range(self.count())))
        return {page.objectName(): page for page in pages}

    def open(self, name: str | None) -> None:
        if name in self.views:
            self.setCurrentWidget(self.views[name])


class Panel(View, QDockWidget):
    closed = Signal()  # by the person
    wants = Signal(str)  # the name of an action of the window
    subject_shown = Signal()  # `is_about_the_text` may have changed
    menu_wanted = Signal(object, QPoint)  # for this widget, at this place on the screen
    pages: Pages | None = None

    def __init__(self, name: str, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setObjectName(name)  # without one, a dock's place is not restored
        self._join(workspace)
        self._body = QStackedWidget()
        self._no_title = QWidget(self)
        self._no_title.hide()
        frame = QFrame()
        frame.setObjectName("panel")
        layout = column(self.notice, self._body, grow=self._body)
        layout.setContentsMargins(9, 8, 9, 8)
        frame.setLayout(layout)
        self.setWidget(frame)
        workspace.asked.connect(self.notice.dismiss_error)

    @property
    def views(self) -> list[str]:
        return list(self.pages.views) if self.pages else [self.objectName()]

    @property
    def view(self) -> str:
        """The name of the view that it shows."""
        return self.views[self.pages.currentIndex() if self.pages else 0]

    @property
    def offered(self) -> list[str]:
        """Those of its views that suit the items in view."""
        return self.views

    @property
    def is_about_the_text(self) -> bool:
        """Whether its view is of the corpus, though its layout is about models."""
        return False

    @property
    def has_something_to_say(self) -> bool:
        """Whether it deserves room beside the main panel."""
        return True

    @property
    def must_be_whole(self) -> bool:
        """Whether it would mislead if part of it were scrolled out of sight."""
        return False

    def wanted_height(self) -> int:
        """Return the height at which its wrapped text needs no scrolling."""
        frame = self.widget()
        return self.height() - frame.height() + frame.heightForWidth(frame.width())

    def set_body(self, content: QLayout, advice: str, *offers: QWidget) -> None:
        """Set the panel's content, and the advice and buttons shown while it is empty."""
        text = label(advice, "muted", wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        rows = (row(STRETCH, offer, STRETCH) for offer in offers)
        self._body.addWidget(boxed(column(STRETCH, text, *rows, STRETCH)))
        self._body.addWidget(boxed(content))

    def export_button_for(self, view: QWidget, text: str) -> QPushButton:
        """Return a button that opens the same menu as a right click on the view."""

        def open_menu() -> None:
            self.menu_wanted.emit(view, made.mapToGlobal(made.rect().bottomLeft()))

        made = button(text, open_menu)
        return made

    def show_title(self, is_shown: bool) -> None:
        """Give the panel its usual title bar, or none."""
        bar = None if is_shown else self._no_title
        if (before := self.titleBarWidget()) is not bar:
            self.setTitleBarWidget(bar)  # type: ignore[arg-type]
            if before:
                before.hide()

    def focus_first_control(self) -> None:
        reachable = Qt.FocusPolicy.TabFocus
        controls = [
            widget
            for widget in self.widget().findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & reachable
        ]
        corner = QPoint(0, 0)
        if controls:
            places = {widget: widget.mapTo(self, corner) for widget in controls}
            min(controls, key=lambda widget: places[widget].manhattanLength()).setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.childAt(event.pos()), event.globalPos())

    @property
    def is_empty(self) -> bool:
        return self._body.currentIndex() == 0

    def set_empty(self, is_empty: bool) -> None:
        self._body.setCurrentIndex(0 if is_empty else 1)


class Tab(View, QWidget):
    """One page of a panel."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._join(workspace)

    def set_content(self, *items: LayoutItem, grow: LayoutItem = None) -> None:
        layout = column(*items, grow=grow)
        layout.insertWidget(1, self.notice)  # under the controls, which then do not move
        self.setLayout(layout)


class AnalysisPanel(AnalysisView[A], Panel):
    def __init__(self, settings: A, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(settings.name, title, workspace, parent)
        self._start_with(settings)


class AnalysisTab(AnalysisView[A], Tab):
    def __init__(self, settings: A, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setObjectName(settings.name)
        self._start_with(settings)
