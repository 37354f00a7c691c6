"""Guided experiments, a step at a time."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.lessons import Lesson, lesson_files, read_lesson
from explorer.ui.panel import Panel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    scrolled,
    set_options,
)


class LessonsPanel(Panel):
    stepped = Signal(object)  # a step, to be carried out

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("lessons", _("Lessons"), workspace, parent)
        self.lessons: list[Lesson] = []
        self.step = -1  # before the start
        self.title = narrow(choice(_("Lesson"), {}, partial(self.go, 0)), 22)
        self.back = button(_("Previous"), lambda: self.go(self.step - 1))
        self.forward = button(_("Next"), self._go_forward, "primary")
        self.place = label(role="muted")
        self.text = label(role="lesson", wrap=True)
        self._area = scrolled(boxed(column(self.text, None)))
        self._area.setMinimumHeight(self.fontMetrics().height() * 3)
        controls = column(
            self.title, row(self.back, self.place, self.forward, grow=self.place), None
        )
        both = row(controls, self._area, grow=self._area)
        both.setSpacing(16)
        self.set_pages(both, "")
        self.set_empty(False)

    def refresh(self) -> None:
        for path in [] if self.lessons else lesson_files():
            self._add(path)
        self._stay_low()
        steps = self.lessons[self.title.currentIndex()].steps
        welcome = _(
            "Each lesson sets up the real panels, and everything that you see is computed as you "
            "watch. Choose one and press Start, or drop a text file of your own on the window."
        )
        self.text.setText(steps[self.step]["say"].strip() if self.step >= 0 else welcome)
        self.place.setText(f"{self.step + 1} / {len(steps)}" if self.step >= 0 else "")
        self.back.setEnabled(self.step > 0)
        is_last = self.step == len(steps) - 1
        has_more = self.title.currentIndex() + 1 < len(self.lessons)
        onwards = _("Next lesson") if is_last else _("Next")
        self.forward.setText(_("Start") if self.step < 0 else onwards)
        self.forward.setEnabled(has_more or not is_last)

    def go(self, step: int) -> None:
        self.step = step
        if step == 0:  # the last lesson's words may be missing from this one's model
            self.selection.pick_terms([])
        self.refresh()
        self._area.verticalScrollBar().setValue(0)
        self.stepped.emit(self.lessons[self.title.currentIndex()].steps[step])

    def open_file(self, path: Path) -> None:
        self.refresh()
        if self._add(path):
            self.title.setCurrentIndex(len(self.lessons) - 1)

    def show_waiting(self, is_waiting: bool) -> None:
        self.place.setText(self.place.text().rstrip(" …") + " …" * is_waiting)

    def _add(self, path: Path) -> bool:
        try:
            self.lessons.append(read_lesson(path))
        except WordscopeError as error:
            self.notice.say(error)
            self._stay_low()
            return False
        set_options(
            self.title, {at: f"{at + 1}. {each.title}" for at, each in enumerate(self.lessons)}
        )
        return True

    def _stay_low(self) -> None:
        """The height belongs to the panels that the lesson is about."""
        lines = 5.2 if self.notice.isHidden() else 9
        self.widget().setMaximumHeight(round(lines * self.fontMetrics().height()))

    def _go_forward(self) -> None:
        if self.step + 1 < len(self.lessons[self.title.currentIndex()].steps):
            self.go(self.step + 1)
        else:
            self.title.setCurrentIndex(self.title.currentIndex() + 1)
