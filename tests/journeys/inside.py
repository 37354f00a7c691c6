"""Runs the program, and answers a journey's questions about its window.

The questions only look: every click and key comes from the X server. A question is a function of
the main window, which arrives through the connection whose descriptor is the first argument.
"""

import os
import subprocess
import sys
import traceback
from multiprocessing.connection import Connection

import cloudpickle
import numpy as np
from PySide6.QtCore import QMargins, QPoint, QRect, QRectF, QSocketNotifier, Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QToolBar,
)

from explorer.launch import main
from explorer.model.base.language import _
from tests.journeys.x_server import SCREEN_FILE, read_screen

_FRAME = QMargins(8, 32, 8, 8)  # Qt is not always told the size of a dialog's frame
_ROUNDING = 8  # of 255: a smoothed edge differs by a little when it is painted in parts


def main_window():
    windows = (each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow))
    return next((each for each in windows if each.isVisible()), None)


def box_of(widget):
    """Return the slices that cut the widget out of a picture of the screen."""
    return _slices(QRect(widget.mapToGlobal(QPoint()), widget.size()))


def stale_part(window):
    """Return where the screen differs from a fresh rendering of the window, or None."""
    screen = read_screen(os.environ[SCREEN_FILE])  # first, in case the rendering changes anything
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    fresh = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3]
    corner = window.mapToGlobal(QPoint())
    shown = QRect(corner, window.size()) & window.screen().geometry()
    differs = np.zeros(screen.shape[:2], bool)
    expected = fresh[_slices(shown.translated(-corner))].astype(np.int16)
    differs[_slices(shown)] = (abs(screen[_slices(shown)] - expected) > _ROUNDING).any(axis=2)
    for other in QApplication.topLevelWidgets():
        if other not in (window, window.parentWidget()) and other.isVisible():
            differs[_slices(_covered_by(other) & shown)] = False
    for cursor in _text_cursors(window):  # they blink
        differs[_slices(cursor & shown)] = False
    rows, columns = np.nonzero(differs)
    if not len(rows):
        return None
    start, end = (f"({edge(columns)}, {edge(rows)})" for edge in (np.min, np.max))
    return f"{len(rows):,} pixels of the screen are out of date, from {start} to {end}"


def _covered_by(other):
    """Ask the X server where a floating panel is, since Qt may not have heard of its last move."""
    place = other.geometry()
    if isinstance(other, QDockWidget):
        command = ["xdotool", "getwindowgeometry", "--shell", str(other.winId())]
        found = dict(
            line.split("=") for line in subprocess.check_output(command, text=True).split()
        )
        place |= QRect(*(int(found[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")))
    return place.marginsAdded(_FRAME)


def _text_cursors(window):
    for box in (*window.findChildren(QLineEdit), *window.findChildren(QPlainTextEdit)):
        if box.isVisible():
            cursor = QRectF(box.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle))
            yield cursor.toAlignedRect().translated(box.mapToGlobal(QPoint()))


def _slices(rect):
    return np.s_[rect.y() : rect.y() + rect.height(), rect.x() : rect.x() + rect.width()]


def place_to_click(target):
    """Return the middle of a widget, or of (widget, part of it), once nothing covers it."""
    if isinstance(target, QAction):
        target = _showing(target)
    if target is None:
        return None
    widget, part = target if isinstance(target, tuple) else (target, target.rect())
    place = widget.mapToGlobal(part.center())
    on_top = QApplication.widgetAt(place)
    is_free = on_top is widget or (on_top is not None and widget.isAncestorOf(on_top))
    return place.toTuple() if is_free and widget.isEnabled() else None


def _showing(action):
    """Return where an open menu, the menu bar or the tool bar shows the action."""
    for kind in (QMenu, QMenuBar, QToolBar):
        for holder in main_window().findChildren(kind):
            if holder.isVisible() and action in holder.actions():
                return holder, holder.actionGeometry(action)
    return None


def menus_down_to(window, action):
    """Return the actions to click in turn, from the menu bar to this one."""
    if action in window.menuBar().actions():
        return [action]
    menu = next(each for each in window.menuBar().findChildren(QMenu) if action in each.actions())
    return [*menus_down_to(window, menu.menuAction()), action]


def tab_of(view):
    """Return the tab that opens the view of this name."""
    layouts = main_window().layouts
    (title,) = (_(tab.title) for tab in layouts.preset.tabs if view in tab)
    bar = layouts.tab_row.bar
    at = next((at for at in range(bar.count()) if bar.tabText(at) == title), None)
    return None if at is None else (bar, bar.tabRect(at))


def option_of(box, value):
    """Return the row of an open list that holds this value."""
    view = box.view()
    return view.viewport(), view.visualRect(box.model().index(box.findData(value), 0))


def _answer(connection, notifier):
    try:
        question = cloudpickle.loads(connection.recv_bytes())
    except EOFError:  # the journey is over
        notifier.setEnabled(False)
        return
    try:
        window = main_window()
        connection.send((window and question(window), None))
    except Exception:
        connection.send((None, traceback.format_exc()))


def run(connection):
    def listen_and_run(app, run_events=QApplication.exec):
        notifier = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, app)
        notifier.activated.connect(lambda: _answer(connection, notifier))
        return run_events()

    QApplication.exec = listen_and_run
    return main(sys.argv[2:])


if __name__ == "__main__":
    sys.exit(run(Connection(int(sys.argv[1]))))
