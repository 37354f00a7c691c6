"""Where a student answers: a question that is checked at once, or an open one."""

import base64
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QBuffer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from explorer.model.base.language import _
from explorer.model.lessons.record import LONGEST_OPEN_ANSWER, Event
from explorer.ui.state.waiting import Debounce
from explorer.ui.widgets.basics import STRETCH, WrappingButton, boxed, button, column, label, row
from explorer.ui.widgets.picture import Picture

_TYPING_MILLISECONDS = 800


class CheckedAnswer(QWidget):
    given = Signal(str)  # "" asks to be shown the answer
    skipped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choices: dict[str, WrappingButton] = {}
        self._choosing = column()
        self.typed = QLineEdit(placeholderText=_("Your answer"), maxLength=200)
        self.typed.setAccessibleName(_("Your answer"))
        self.typed.returnPressed.connect(self._check)
        self._typing = boxed(
            row(self.typed, button(_("Check"), self._check, "primary"), grow=self.typed)
        )
        tip = _("Give up on this question. That is recorded, and it then gets no points.")
        self.reveal = button(_("Show me"), partial(self.given.emit, ""), "quiet", tip)
        self.skip = button(_("Skip for now"), self.skipped.emit, "quiet")
        self.setLayout(column(self._choosing, self._typing, row(self.reveal, STRETCH, self.skip)))

    def offer(self, choices: Sequence[str], is_for_marks: bool) -> None:
        self.reveal.setText(_("Show me, for no points") if is_for_marks else _("Show me"))
        self.skip.setVisible(is_for_marks)
        self._typing.setVisible(not choices)
        if list(choices) == list(self.choices):
            return
        for old in self.choices.values():
            old.hide()
            old.deleteLater()
        self.choices = {
            choice: WrappingButton(choice, partial(self.given.emit, choice), "primary")
            for choice in choices
        }
        for choice in self.choices.values():
            self._choosing.addWidget(choice)
        order = [self.typed, *self.choices.values(), self.reveal, self.skip]
        for pair in pairwise(order if choices else ()):
            self.setTabOrder(*pair)

    def _check(self) -> None:
        if given := self.typed.text().strip():
            self.given.emit(given)


class OpenAnswer(QWidget):
    """Words, which are kept as they are typed, and a picture of the view."""

    typed = Signal()
    attach_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        line = self.fontMetrics().height()
        self.text = QPlainTextEdit(placeholderText=_("Your answer"), tabChangesFocus=True)
        self.text.setAccessibleName(_("Your answer"))
        self.text.setFixedHeight(4 * line + 12)
        self._typing = Debounce(self, self.typed.emit, _TYPING_MILLISECONDS)
        self.text.textChanged.connect(self._typing.start)
        self.attach = button(_("Save with This View"), self.attach_wanted.emit, "primary")
        self._state = label(role="muted", wrap=True)
        self.picture = Picture(_("Your view"))
        self.picture.setFixedSize(5 * line, 3 * line)
        self.setLayout(
            column(self.text, self.attach, row(self._state, self.picture, grow=self._state))
        )

    @property
    def words(self) -> str:
        return self.text.toPlainText().strip()

    def begin(self, answer: Event | None) -> None:
        self.text.setPlainText(answer.given if answer else "")
        self._typing.stop()

    def show_saved(self, answer: Event | None) -> None:
        picture = answer.picture if answer else ""
        self.picture.show_png(picture)
        self.picture.setVisible(bool(picture))
        if len(self.words) > LONGEST_OPEN_ANSWER:
            state = _("Too long: only the first {count:,} characters are saved.")
        elif picture:
            state = _("Saved. This picture goes with your words:")
        else:
            state = _("Set the window up to show what you mean. Its picture goes with your words.")
        self._state.setText(state.format(count=LONGEST_OPEN_ANSWER))


def png_of(image: QImage) -> str:
    """Return an image as a PNG in base 64. Any thread may call it."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return base64.b64encode(buffer.data().data()).decode()
