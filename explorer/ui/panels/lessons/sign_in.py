"""Asking who is at the computer."""

import unicodedata

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.base.language import _, ngettext
from explorer.model.lessons.record import Student
from explorer.ui.widgets.basics import STRETCH, WrappingButton, button, column, label, row, switch
from explorer.ui.widgets.notice import Notice

_LONGEST = 60


class SignIn(QWidget):
    signed_in = Signal(object, bool)  # the student, and whether the answers so far are theirs

    def __init__(self) -> None:
        super().__init__()
        self._last = Student()
        self.about = label(wrap=True)
        self.as_before = WrappingButton(_("Continue"), lambda: self._go_on(self._last), "chip")
        self.name, self.number = QLineEdit(), QLineEdit()
        for box, title in ((self.name, _("Your name")), (self.number, _("Student number"))):
            box.setAccessibleName(title)
            box.setPlaceholderText(title)
            box.setMaxLength(_LONGEST)
        self.name.returnPressed.connect(self.number.setFocus)
        self.number.returnPressed.connect(self._accept)
        self.are_mine = switch(_claim(0))
        self._problem = Notice()
        self.start = button(_("Start"), self._accept, "primary")
        self.without = button(_("Go on without a name"), lambda: self._go_on(Student()), "quiet")
        fields = (self.name, self.number, self.are_mine, self._problem)
        buttons = row(self.start, STRETCH, self.without)
        self.setLayout(column(self.about, self.as_before, *fields, buttons, STRETCH))

    def ask(
        self, about: str, last: Student, answers: int, are_mine: bool, needs_a_name: bool
    ) -> None:
        """Show an empty form. `answers` counts those that the newcomer may say are theirs."""
        self._last = last
        self.about.setText(about)
        self.as_before.set_text(_("Go on as {student}").format(student=last))
        self.as_before.setVisible(bool(last.name))
        self.name.clear()
        self.number.clear()
        self.are_mine.setText(_claim(answers))
        self.are_mine.setVisible(bool(answers))
        self.are_mine.setChecked(bool(answers) and are_mine)
        self.without.setVisible(not needs_a_name)
        self._problem.dismiss()

    def _accept(self) -> None:
        number = unicodedata.normalize("NFKC", self.number.text())  # ２０２４ matches no class list
        student = Student(*(" ".join(text.split()) for text in (self.name.text(), number)))
        if student.name:
            self._go_on(student)
        else:
            self._problem.say(
                _("Type your name, so that your teacher knows whose answers these are.")
            )
            self.name.setFocus()

    def _go_on(self, student: Student) -> None:
        self.signed_in.emit(student, bool(student.name) and self.are_mine.isChecked())


def _claim(count: int) -> str:
    claim = ngettext(
        "The {count} answer so far is mine", "The {count} answers so far are mine", count
    )
    return claim.format(count=count)
