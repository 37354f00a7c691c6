"""Typing a step's words, and its question."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.lessons.draft import Wording
from explorer.model.lessons.questions import CHOICE, MOST_POINTS, OPEN, agrees
from explorer.ui.widgets.basics import STRETCH, boxed, button, choice, column, label, row, switch
from explorer.ui.widgets.forms.dialogs import confirm
from explorer.ui.widgets.notice import Notice

_FEWEST_ROWS, _MOST_ROWS = 3, 8
_SOURCES = {
    "query": N_("Checked against the query's best answer: {found}"),
    "prediction": N_("Checked against the network's prediction: {found}"),
    "attention": N_("Checked against the token with the most attention: {found}"),
    "formula": N_("Checked against the view's result: {found}"),
}


class StepDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        wording: Wording,
        found: Mapping[str, str],
        save: Callable[[Wording], object],
    ) -> None:
        """Make the dialog. `found` has the model's answers in the step's view, by their kinds."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self._found, self._save = found, save
        self._is_a_view = wording.hides_view is not None
        self.say = self._text_box(_("What the student reads"), wording.say, 5)
        self.say.setPlaceholderText(_("**Two stars** make bold, and `x_t` is a formula."))
        kinds = {"": _("No question"), CHOICE: _("Multiple choice, with your own key")}
        kinds[OPEN] = _("Open: words and the student's view, which you score")
        for source in filter(_SOURCES.__contains__, dict.fromkeys([*found, wording.answer])):
            kinds[source] = _(_SOURCES[source]).format(found=found.get(source, "—")[:40])
        self.kind = choice(_("Question"), kinds)
        self.kind.setCurrentIndex(self.kind.findData(wording.answer))
        self.points = QDoubleSpinBox(minimum=0, maximum=MOST_POINTS, decimals=1)
        self.points.setAccessibleName(_("Worth"))
        self.points.setValue(wording.points)
        self._worth = boxed(row(label(_("Worth"), "muted"), self.points))
        self.choices: list[QLineEdit] = []
        self.keys = QButtonGroup(self)
        self._rows = column()
        self._about_choices = label(role="muted", wrap=True)
        self.explanation = self._text_box(
            _("What they read after answering"), wording.explanation, 3
        )
        tip = _("Until then, the window stays as the step before has left it.")
        self.hides_view = switch(_("Show the view only after the answer"), tip=tip)
        self.hides_view.setChecked(bool(wording.hides_view))
        after = (label(self.explanation.accessibleName(), "muted"), self.explanation)
        self._checking = boxed(column(self._about_choices, self._rows, *after, self.hides_view))
        self._problem = Notice()
        self.save_button = button(_("Save"), self._accept, "primary")
        others = _("This step is in other languages too. They stay as they are.")
        heading = row(label(self.say.accessibleName(), "muted"), STRETCH)
        if wording.has_other_languages:
            heading.addWidget(label(others))
        layout = column(
            *(heading, self.say),
            row(label(_("Question"), "muted"), self.kind, self._worth, grow=self.kind),
            *(self._checking, self._problem),
            row(STRETCH, self.save_button, button(_("Cancel"), self.reject)),
        )
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        for text in [*wording.choices, *[""] * max(_FEWEST_ROWS - len(wording.choices), 1)]:
            self._add_row(text)
        if wording.key is not None:
            self.keys.button(wording.key).setChecked(True)
        self.kind.currentIndexChanged.connect(self._follow_the_kind)
        self._follow_the_kind()
        self.finished.connect(self.deleteLater)
        self.say.setFocus()
        self._at_first = self._typed()

    def reject(self) -> None:
        """Ask before dropping what was typed, since Esc also closes an input method's list."""
        question = _("Discard what you have typed for this step?")
        if self._typed() == self._at_first or confirm(self, question, _("Discard")):
            super().reject()

    def showEvent(self, event: QShowEvent) -> None:
        """Stand near the window's top, since a question makes the dialog grow downwards."""
        super().showEvent(event)
        if (window := self.parentWidget()) and not event.spontaneous():
            self.move(window.geometry().center().x() - self.width() // 2, window.geometry().top())

    def _text_box(self, name: str, text: str, lines: int) -> QPlainTextEdit:
        box = QPlainTextEdit(text, tabChangesFocus=True)
        box.setAccessibleName(name)
        line = self.fontMetrics().height()
        box.setFixedHeight(lines * line + 12)
        box.setMinimumWidth(34 * line)
        return box

    def _add_row(self, text: str = "") -> None:
        at = len(self.choices)
        name = _("Choice {number}").format(number=at + 1)
        box = QLineEdit(text, placeholderText=name)
        box.setAccessibleName(name)
        box.textEdited.connect(partial(self._keep_an_empty_row, at))
        key = QRadioButton()
        key.setAccessibleName(_("{choice} is right").format(choice=name))
        self.keys.addButton(key, at)
        self._rows.addLayout(row(key, box, grow=box))
        key.setVisible(self.kind.currentData() == CHOICE)
        self.setTabOrder(self.choices[-1] if self.choices else self.points, key)
        self.setTabOrder(key, box)
        self.choices.append(box)

    def _keep_an_empty_row(self, at: int, _text: str) -> None:
        if at + 1 == len(self.choices) < _MOST_ROWS:
            self._add_row()

    def _follow_the_kind(self) -> None:
        kind = self.kind.currentData()
        self._worth.setVisible(bool(kind))
        self._checking.setVisible(kind not in ("", OPEN))
        self.hides_view.setVisible(self._is_a_view)
        self._about_choices.setText(
            _("Type the choices, and mark the right one.")
            if kind == CHOICE
            else _("Type some choices, or none to have the student type the answer.")
        )
        for key in self.keys.buttons():
            key.setVisible(kind == CHOICE)

    def _typed(self) -> Wording:
        key = self.keys.checkedId()
        return Wording(
            say=self.say.toPlainText().strip(),
            answer=self.kind.currentData(),
            choices=[box.text().strip() for box in self.choices],
            key=key if key >= 0 else None,
            explanation=self.explanation.toPlainText().strip(),
            points=int(value) if (value := self.points.value()).is_integer() else value,
            hides_view=self.hides_view.isChecked(),
        )

    def _accept(self) -> None:
        wording = self._typed()
        found, choices = self._found.get(wording.answer), list(filter(None, wording.choices))
        try:
            if wording.answer in _SOURCES and not found:
                message = _("The model gives no such answer in this view. Choose another question.")
                raise WordscopeError(message)
            if found and choices and sum(agrees(text, found) for text in choices) != 1:
                message = _("Exactly one choice must agree with the model's answer, {found}.")
                raise WordscopeError(message.format(found=found))
            self._save(wording)
            self.accept()
        except WordscopeError as error:
            self._problem.say(error)
