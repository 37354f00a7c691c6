"""Someone who presses, types, switches, cancels and deletes at random in the window."""

import random
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QContextMenuEvent, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QScrollBar,
    QSpinBox,
    QTabBar,
    QToolBar,
    QWidget,
)
from shiboken6 import isValid

from explorer.model.lessons.record import ANSWERED, WROTE, Event, Record, Student, write_record
from explorer.model.project.demos import demo_path
from explorer.ui.start import show_window
from tests.corpora import topic_text
from tests.ui.driving import LEFT, PLAIN, drop

TEXTS = (
    *("", " ", "cat", "dog piano", "king - man + woman", "火车", "我出生在法国。我会说", "a b c"),
    *("<b>", "/a/", "(", "😀 x", "0", "1", "2", "3", "8", "-1", "0.5", "1e-9", "nan"),
)
LAB = """
title = "Lab"
step = [
    { say = "Which?", corpus = "a b a", show = "tfidf", ask = { answer = "choice", choices = ["a", "b"], key = 1 } },
    { say = "Nearest?", demo = ["english"], show = "map", ask = { answer = "query", query = "cat" } },
    { say = "Why?", library = ["topics"], ask = { answer = "open" } },
]
"""  # noqa: E501
KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Escape)
# Train, Stop, Cancel, Undo Delete, adding a step and the layouts would be rare among all actions.
USUAL_SHORTCUTS = {
    "Ctrl+T",
    "Ctrl+.",
    "Ctrl+Shift+X",
    "Ctrl+Z",
    "Ctrl+Shift+D",
    *(f"Ctrl+{n}" for n in "123456789"),
}
CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QDoubleSpinBox),
    *(QLineEdit, QPlainTextEdit, QSpinBox, QTabBar),
)
PAUSES = (0, 0, 0.01, 0.01, 0.03, 0.1)  # seconds, so that some steps overtake the workers
LARGEST_NUMBER = 30  # keeps trainings small


def name_of(widget):
    """With the panels that it is in."""
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    names = [f"{type(widget).__name__} {widget.accessibleName() or text!r}"]
    while widget := widget.parentWidget():
        if type(widget).__module__.startswith("explorer") and not widget.isWindow():
            names.append(type(widget).__name__)
    return " in ".join(names)


def usable_in(parent):
    """The controls, and whatever of ours answers the mouse. Most widgets are out of sight."""
    found = []
    for widget in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if widget.isVisible() and widget.isEnabled():
            is_ours = type(widget).__module__.startswith("explorer") and widget.accessibleName()
            if isinstance(widget, CONTROLS) or (is_ours and not widget.findChild(QAbstractButton)):
                found.append(widget)
            found += usable_in(widget)
    return found


def visible_windows(kind):
    found = QApplication.topLevelWidgets()
    return [each for each in found if isinstance(each, kind) and each.isVisible()]


class User:
    def __init__(self, seed, folder, log):
        self.chance = random.Random(seed)
        self.folder = folder
        self.log = log
        self._window = None
        inputs = {
            "topics.txt": topic_text(80),
            "tiny.txt": "I like deep learning\nI like 火车\n",
            "empty.txt": "",
            "labels.csv": "text,label\n" + "cat dog,pets\npiano violin,music\n" * 20,
            "pairs.tsv": "".join(f"{n} a b\tb a {n}\n" for n in range(40)),
            "vectors.vec": "3 2\ncat 1 0\ndog 1 1\n火车 0 1\n",
        }
        (folder / "files").mkdir()
        for name, text in (inputs | {"lab.toml": LAB}).items():
            (folder / "files" / name).write_text(text, "utf-8")
        events = (Event(ANSWERED, "1", "b", "a"), Event(WROTE, "3", "<b>=1"))
        record = Record(Student("Ann", "1"), "lab.toml", events=events)
        write_record(record, folder / "files" / "ann.wordscope-answers")

    def note(self, step):
        print(step, file=self.log, flush=True)

    def window(self):
        """After Quit, it starts the program again."""
        if not (self._window and isValid(self._window) and self._window.isVisible()):
            if not visible_windows(QMainWindow):
                self.note("start")
                for each in QApplication.topLevelWidgets():
                    if isinstance(each, QMainWindow):
                        each.deleteLater()
                show_window().resize(1366, 740)
            self._window = visible_windows(QMainWindow)[0]
        return self._window

    def begin(self):
        demos = map(demo_path, ("english", "lstm", "translation"))
        drop(self.window(), self.folder / "files" / "topics.txt", *demos)
        self.rest(2)

    def step(self):
        window = self.window()
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self.pick_from(menu)
            menu.close()
        elif dialogs:
            self.answer(dialogs[-1])
        else:
            ways = {
                self.use_a_widget: 58,
                self.use_the_lesson: 8,
                self.press_a_usual_shortcut: 14,
                self.open_a_menu: 8,
                self.open_a_context_menu: 6,
                self.press_a_local_shortcut: 3,
                self.drop_a_file: 2,
                self.resize: 1,
            }
            self.chance.choices(list(ways), list(ways.values()))[0](window)
        self.rest(self.chance.choice(PAUSES))

    def rest(self, seconds):
        until = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if time.monotonic() >= until:
                return
            time.sleep(0.003)

    def confirm(self, box):
        """Stands in for QMessageBox.exec, which would wait for a person."""
        is_yes = self.chance.random() < 0.6
        self.note(f"{'yes' if is_yes else 'no'} to {box.text()!r}")
        box.deleteLater()
        return QMessageBox.StandardButton.Yes if is_yes else QMessageBox.StandardButton.No

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):  # its own widgets could reach any file
            self.choose_a_file(dialog)
            dialog.reject()
        elif self.chance.random() < 0.25:
            self.note(f"close {type(dialog).__name__}")
            dialog.reject()
        else:
            self.use_a_widget(dialog)

    def choose_a_file(self, dialog):
        files = self.folder / "files"
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            name = f"saved {self.chance.randrange(20)}.{dialog.defaultSuffix()}"
            path = files / name.rstrip(".")
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.chance.choice([files, *sorted(filter(Path.is_dir, files.glob("[!.]*")))])
        else:
            path = self.some_file()
        self.note(f"choose {path.name} for {dialog.windowTitle()!r}")
        dialog.fileSelected.emit(str(path))
        dialog.filesSelected.emit([str(path)])

    def some_file(self):
        return self.chance.choice(sorted((self.folder / "files").glob("[!.]*.*")))

    def drop_a_file(self, window):
        path = self.some_file()
        self.note(f"drop {path.name}")
        drop(window, path)

    def resize(self, window):
        size = (self.chance.randint(900, 1600), self.chance.randint(560, 900))
        self.note(f"resize to {size}")
        window.resize(*size)

    def open_a_menu(self, window):
        menus = window.findChildren(QMenu)
        on_the_bar = [each for each in menus if each.menuAction() in window.menuBar().actions()]
        self.pick_from(self.chance.choice(on_the_bar or menus))

    def pick_from(self, menu):
        menu.aboutToShow.emit()
        actions = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
        if actions:
            action = self.chance.choice(actions)
            below = [each for each in menu.findChildren(QMenu) if each.menuAction() is action]
            self.pick_from(below[0]) if below else self.trigger(action)

    def trigger(self, action):
        self.note(f"trigger {action.text()!r}")
        action.trigger()

    def press_a_usual_shortcut(self, window):
        actions = [each for each in window.findChildren(QAction) if each.isEnabled()]
        usual = [each for each in actions if each.shortcut().toString() in USUAL_SHORTCUTS]
        self.trigger(self.chance.choice(usual))

    def press_a_local_shortcut(self, window):
        """Such as Del in the Library, after a click has put the item in use."""
        if keys := [each for each in window.findChildren(QShortcut) if each.parent().isVisible()]:
            key = self.chance.choice(keys)
            self.click(key.parent())
            self.rest(self.chance.choice(PAUSES))
            self.note(f"press {key.key().toString()}")
            key.activated.emit()

    def open_a_context_menu(self, window):
        widgets = usable_in(window)
        lists = [each for each in widgets if isinstance(each, QAbstractItemView)]
        if widgets:
            widget = self.chance.choice(widgets + lists * 10)
            target, place = self.place_in(widget)
            self.note(f"right-click {name_of(widget)} at {place.toTuple()}")
            reason = QContextMenuEvent.Reason.Mouse
            event = QContextMenuEvent(reason, place, target.mapToGlobal(place))
            escape = QTimer(interval=50)  # some of Qt's own menus block until they are closed
            escape.timeout.connect(lambda: [each.close() for each in visible_windows(QMenu)])
            escape.start()
            QApplication.sendEvent(target, event)
            escape.stop()

    def use_a_widget(self, within):
        chance = self.chance
        widgets = usable_in(within)
        if not widgets:
            return
        # These are always in sight, and would take the turns of the panels' own controls.
        is_common = (isinstance(e, QScrollBar) or isinstance(e.parent(), QToolBar) for e in widgets)
        (widget,) = chance.choices(widgets, [0.2 if each else 1 for each in is_common])
        if isinstance(widget, QComboBox):
            index = chance.randrange(widget.count() or 1)
            self.note(f"choose {widget.itemText(index)!r} in {name_of(widget)}")
            widget.setCurrentIndex(index)
        elif isinstance(widget, QAbstractSlider | QSpinBox | QDoubleSpinBox):
            low = int(widget.minimum())
            value = chance.randint(low, min(int(widget.maximum()), low + LARGEST_NUMBER))
            self.note(f"set {name_of(widget)} to {value}")
            widget.setValue(value)
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            self.type_into(widget)
        elif isinstance(widget, QAbstractButton):
            self.press(widget)
        else:
            self.click(widget)
            if chance.random() < 0.2:
                key = chance.choice(KEYS)
                self.note(f"press {key.name}")
                QTest.keyClick(widget, key)

    def use_the_lesson(self, window):
        """A lab takes many steps in one panel, which chance alone would seldom string together."""
        self.use_a_widget(window.lessons if window.lessons.isVisible() else window)

    def type_into(self, box):
        text = self.chance.choice(TEXTS)
        self.note(f"type {text!r} into {name_of(box)}")
        box.selectAll()
        if isinstance(box, QLineEdit):
            box.insert(text)
            QTest.keyClick(box, Qt.Key.Key_Return)
        else:
            box.insertPlainText(text)

    def press(self, button):
        self.note(f"press {name_of(button)}")
        if menus := button.findChildren(QMenu):  # a click would block until it closed
            self.pick_from(menus[0])
        elif not getattr(button, "menu", lambda: None)():
            button.click()

    def click(self, widget):
        """Now and then it drags."""
        target, start = self.place_in(widget)
        end = self.place_in(widget)[1] if self.chance.random() < 0.2 else start
        self.note(f"click {name_of(widget)} from {start.toTuple()} to {end.toTuple()}")
        if end == start or isinstance(widget, QTabBar):  # a dock's tab would start a real drag
            QTest.mouseClick(target, LEFT, PLAIN, start)
        else:
            QTest.mousePress(target, LEFT, PLAIN, start)
            QTest.mouseMove(target, end)
            QTest.mouseRelease(target, LEFT, PLAIN, end)

    def place_in(self, widget):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        x, y = (self.chance.randrange(max(size, 1)) for size in target.size().toTuple())
        return target, QPoint(x, y)
