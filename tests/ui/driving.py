"""Using the window as a person does."""

import time

from PySide6.QtCore import (
    QAbstractAnimation,
    QMimeData,
    QPoint,
    QPointF,
    Qt,
    QTimer,
    QTimerEvent,
    QUrl,
)
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPushButton

from explorer.model.maps.projection import Scope
from explorer.ui.state import waiting
from explorer.ui.state.jobs import JobQueue
from explorer.ui.widgets.forms.text_dialog import TextDialog
from explorer.ui.widgets.notice import Notice

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_for(condition, seconds=90):
    """Unlike QTest.qWait, this lets go of the GIL, which the workers need."""
    started = time.monotonic()
    while not condition():
        waited = time.monotonic() - started
        assert waited < seconds, "waited in vain"
        QApplication.processEvents()
        # Workers have a lower priority, so polling hard would starve a long job.
        time.sleep(min(0.002 + waited / 20, 0.1))


def is_idle(window):
    """Whether no job runs, nothing moves, and no keystroke is waiting to take effect."""
    running = QAbstractAnimation.State.Running
    return not (
        not waiting.is_idle(window)
        or any(each.isActive() and each.isSingleShot() for each in window.findChildren(QTimer))
        or any(each.state() == running for each in window.findChildren(QAbstractAnimation))
    )


def skip_a_pause(window):
    """End the next pause after typing, or else the animations."""
    if typing := [each for each in window.findChildren(waiting.Debounce) if each.isActive()]:
        timer = min(typing, key=QTimer.remainingTime)
        QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
        return
    for animation in window.findChildren(QAbstractAnimation):
        if animation.state() == QAbstractAnimation.State.Running:
            animation.setCurrentTime(animation.totalDuration())


def settle(window, seconds=90):
    """Wait for the jobs, and skip the pauses. `wait_for` with `is_idle` sits through those too."""
    # Searching the window's objects holds the GIL for milliseconds, so it waits for the jobs.
    queues = window.findChildren(JobQueue)

    def is_still():
        QApplication.processEvents()
        if any(queue.current for queue in queues):
            return False
        if is_idle(window):
            return True
        skip_a_pause(window)
        return False

    wait_for(is_still, seconds)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    details = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(300, 300), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *details))


def click(widget, position=None):
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, LEFT, PLAIN, position or widget.rect().center())


def click_row(table, row, column=0):
    click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def enter(box, text):
    assert box.isVisible()
    box.selectAll()
    box.insert(text)  # QTest cannot type Chinese
    QTest.keyClick(box, Qt.Key.Key_Return)


def trigger(menu, text):
    menu.aboutToShow.emit()
    (action,) = (each for each in menu.actions() if each.text() == text)
    assert action.isEnabled()
    action.trigger()


def fill(form, **values):
    for name, value in values.items():
        form.fields[name].set_value(value)


def choose(box, value):
    assert box.isVisible()
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))


def click_cell(heat_map, row, column):
    click(heat_map, heat_map.cell_box(row, column).center().toPoint())


def show_tab(window, panel, tab):
    assert panel.isAncestorOf(tab)
    window.layouts.show(tab.objectName())
    settle(window)
    return tab


def click_in_library(window, key):
    window.layouts.add("library")
    settle(window)
    tree = window.library.tree
    item = window.library.item(key)
    tree.scrollToItem(item)
    click(tree.viewport(), tree.visualItemRect(item).center())
    settle(window)


def save_view(window, name, note=""):
    window.commands["save_view"].trigger()
    dialog = window.findChildren(QDialog)[-1]
    for line, text in zip(dialog.findChildren(QLineEdit), (name, note), strict=True):
        line.setText(text)
    click(dialog.findChildren(QPushButton)[0])
    settle(window)


def type_corpus(window, text):
    window.commands["type_text"].trigger()
    dialog = window.findChildren(TextDialog)[-1]
    dialog.text.setPlainText(text)
    click(dialog.use)
    settle(window)


def train_vectors(window, method, **settings):
    window.layouts.reveal("training")
    choose(window.training.method, method)
    fill(window.training.forms[method], **settings)
    click(window.training.train_button)
    settle(window)


def train_network(window, kind, **settings):
    window.layouts.reveal("network_training")
    choose(window.network_training.method, kind)
    fill(window.network_training.forms[kind], threads=1, **settings)
    click(window.network_training.train_button)
    settle(window)


def read(window, text):
    window.inspector.text.setText(text)
    window.inspector.text.textEdited.emit(text)
    settle(window)


def map_by_meaning(window):
    window.layouts.reveal("map")
    window.map.show_texts(Scope.DOCUMENT_MEANINGS)


def save_figure(window, view, path):
    if drawing := view.drawing():
        window.exports.save_drawing(drawing, window.exports.sheet_for(view), path)


def errors(window):
    shown = (each for each in window.findChildren(Notice) if each.isVisible())
    return [each.text() for each in shown if each.property("role") == "error"]


def fits(window):
    panels = (window.panels[name] for name in window.layouts.in_front)
    return all(window.rect().contains(panel.geometry()) for panel in panels)


def share_of_the_window(widget):
    seen, whole = widget.visibleRegion().boundingRect(), widget.window().size()
    return seen.width() * seen.height() / (whole.width() * whole.height())
