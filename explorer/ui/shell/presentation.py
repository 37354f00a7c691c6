"""Presentation mode: the full screen, large type, and no forms."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow

from explorer.ui.shell.appearance import Appearance
from explorer.ui.shell.layouts import Layouts
from explorer.ui.widgets.basics import Offstage

_PUT_AWAY = frozenset({"library", "training", "network_training"})
_LINES_ON_SCREEN = 42  # of the height of the type's em


class Presentation(QObject):
    def __init__(self, window: QMainWindow, layouts: Layouts, appearance: Appearance) -> None:
        super().__init__(window)
        self._window = window
        self._layouts = layouts
        self._appearance = appearance
        self.is_on = False
        self._escape = QShortcut(QKeySequence("Esc"), window, self.toggle)
        self._escape.setEnabled(False)

    def toggle(self) -> None:
        window = self._window
        is_on = self.is_on = not self.is_on
        self._escape.setEnabled(is_on)
        state = window.windowState() & ~Qt.WindowState.WindowFullScreen
        window.setWindowState(state | Qt.WindowState.WindowFullScreen if is_on else state)
        bars = [window.menuBar(), window.statusBar()]
        for each in (*bars, *window.findChildren(Offstage)):
            each.setVisible(not is_on)
        points = window.screen().size().height() / _LINES_ON_SCREEN * 72 / window.logicalDpiY()
        self._appearance.require_size(points if is_on else 0)
        self._layouts.put_away(_PUT_AWAY if is_on else frozenset())
