"""An editor for each kind of setting."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.settings import Option
from explorer.model.text.word_lists import read_list
from explorer.ui.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    narrow,
    row,
    set_options,
    tooltip,
)
from explorer.ui.widgets.forms.condition_box import ConditionBox


class Field(QWidget):
    changed = Signal()
    failed = Signal(str)
    editor: QWidget

    def __init__(self, option: Option, editor: QWidget, *beside_label: QWidget) -> None:
        super().__init__()
        self.option = option
        editor.setAccessibleName(_(option.label))
        self.setToolTip(tooltip(_(option.help)))
        if isinstance(editor, QCheckBox):
            self.setLayout(column(editor))
        else:
            layout = column(row(label(_(option.label), "muted"), STRETCH, *beside_label), editor)
            layout.setSpacing(2)
            self.setLayout(layout)

    @abstractmethod
    def value(self) -> Any: ...

    @abstractmethod
    def set_value(self, value: Any) -> None: ...


class Switch(Field):
    editor: QCheckBox

    def __init__(self, option: Option) -> None:
        self.editor = QCheckBox(_(option.label))
        super().__init__(option, self.editor)
        self.editor.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.editor.isChecked()

    def set_value(self, value: bool) -> None:
        self.editor.setChecked(value)


class Choice(Field):
    editor: QComboBox

    def __init__(self, option: Option, may_be_automatic: bool) -> None:
        self.editor = QComboBox()
        super().__init__(option, self.editor)
        if may_be_automatic:
            self.editor.addItem(_("Automatic"), None)
        for value, text in option.choices.items():
            self.editor.addItem(_(text), value)
        self.editor.setEditable(option.free_text)
        self.editor.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.editor.setMinimumWidth(80)
        self.editor.currentTextChanged.connect(self.changed)
        narrow(self.editor, 4).view().setMinimumWidth(150)

    def offer(self, more: Mapping[str, str]) -> None:
        usual = {value: _(text) for value, text in self.option.choices.items()}
        set_options(self.editor, {**usual, **more})

    def suggest(self, values: Sequence[str]) -> None:
        """Offer these values, keeping whatever is chosen or typed."""
        chosen = self.value()
        if [self.editor.itemData(at) for at in range(1, self.editor.count())] != list(values):
            with QSignalBlocker(self.editor):
                set_options(self.editor, {None: _("Automatic"), **{name: name for name in values}})
                self.set_value(chosen)

    def value(self) -> str | None:
        text = self.editor.currentText().strip()
        index = self.editor.findText(text)
        return self.editor.itemData(index) if index >= 0 else text or None

    def set_value(self, value: str | None) -> None:
        index = 0 if value is None else self.editor.findData(value)
        self.editor.setCurrentIndex(index)
        if index < 0:
            self.editor.setEditText(value or "")


class LineField(Field):
    """A field for a number or a text. Left empty, it means the default, shown in grey."""

    editor: QLineEdit

    def __init__(self, option: Option, default: float | str | None) -> None:
        self.editor = QLineEdit()
        self._default = default
        super().__init__(option, self.editor)
        self.editor.setPlaceholderText(_("Automatic") if default is None else str(default))
        self.editor.setMinimumWidth(50)
        self.editor.textChanged.connect(self.changed)

    def value(self) -> float | str | None:
        text = self.editor.text().strip()
        if not text:
            return self._default
        try:
            return text if self.option.kind is str else float(text)
        except ValueError:
            raise WordscopeError(
                _("“{label}” must be a number, not {text}.").format(
                    label=_(self.option.label), text=text
                )
            ) from None

    def set_value(self, value: float | str | None) -> None:
        self.editor.setText("" if value is None else str(value))


class Conditions(Field):
    editor: ConditionBox

    def __init__(self, option: Option) -> None:
        self.editor = ConditionBox(_(option.label), _("All documents"))
        super().__init__(option, self.editor)
        self.editor.textChanged.connect(self.changed)

    def value(self) -> str | None:
        return self.editor.text().strip() or None

    def set_value(self, value: str | None) -> None:
        self.editor.setText(value or "")


class WordList(Field):
    editor: QPlainTextEdit

    def __init__(self, option: Option) -> None:
        self.editor = QPlainTextEdit()
        self._given: tuple[str, ...] = ()
        buttons = [button(_("File…"), self._choose_file, "chip")]
        if option.built_in:
            tip = _("Add the function words of English and Chinese, such as the and 的.")
            buttons.insert(0, button(_("Common"), lambda: self.add(option.built_in), "chip", tip))
        super().__init__(option, self.editor, *buttons)
        self.editor.setPlaceholderText(_("One a line"))
        self.editor.setTabChangesFocus(True)
        self.editor.setFixedHeight(4 * self.fontMetrics().height() + 10)
        self.editor.textChanged.connect(self.changed)

    def value(self) -> tuple[str, ...]:
        """Return the entries. Unedited ones are not parsed again, which might split them."""
        lines = self.editor.toPlainText().splitlines()
        return self._given if tuple(lines) == self._given else self.option.parse_lines(lines)

    def set_value(self, value: tuple[str, ...]) -> None:
        self._given = tuple(value)
        self.editor.setPlainText("\n".join(value))

    def add(self, words: tuple[str, ...]) -> None:
        self.set_value(tuple(dict.fromkeys(self.value() + words)))

    def _choose_file(self) -> None:
        dialog = QFileDialog(self, _(self.option.label))
        dialog.fileSelected.connect(self._add_file)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _add_file(self, name: str) -> None:
        try:
            self.add(self.option.parse_lines(read_list(Path(name))))
        except WordscopeError as error:
            self.failed.emit(str(error))


def field_for(option: Option, default: Any) -> Field:
    if option.kind is bool:
        return Switch(option)
    if option.is_condition:
        return Conditions(option)
    if option.kind is tuple:
        return WordList(option)
    return (
        Choice(option, default is None)
        if option.choices or option.free_text
        else LineField(option, default)
    )
