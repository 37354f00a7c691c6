"""Presentation mode: the full screen, large type, and no forms."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow

from explorer.ui.panels.lessons.panel import LessonsPanel
from explorer.ui.shell.appearance import Appearance
from explorer.ui.shell.layouts import Layouts
from explorer.ui.widgets.basics import Offstage

_LINES_ON_SCREEN = 42  # of the height of the type's em


class Presentation(QObject):
    toggled = Signal(bool)

    def __init__(
        self, window: QMainWindow, layouts: Layouts, appearance: Appearance, lessons: LessonsPanel
    ) -> None:
        super().__init__(window)
        self._window = window
        self._layouts = layouts
        self._appearance = appearance
        self.is_on = False
        # A presenter's remote control sends the page keys.
        keys = {"Esc": self.toggle, "PgUp": lessons.steps.retreat, "PgDown": lessons.steps.advance}
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), window if key == "Esc" else lessons, action)
            shortcut.setEnabled(False)
            self.toggled.connect(shortcut.setEnabled)

    def toggle(self) -> None:
        window = self._window
        is_on = self.is_on = not self.is_on
        self.toggled.emit(is_on)
        state = window.windowState() & ~Qt.WindowState.WindowFullScreen
        window.setWindowState(state | Qt.WindowState.WindowFullScreen if is_on else state)
        bars = [window.menuBar(), window.statusBar()]
        for widget in (*bars, *window.findChildren(Offstage)):
            widget.setVisible(not is_on)
        points = window.screen().size().height() / _LINES_ON_SCREEN * 72 / window.logicalDpiY()
        self._appearance.require_size(points if is_on else 0)
        self._layouts.present(is_on)
