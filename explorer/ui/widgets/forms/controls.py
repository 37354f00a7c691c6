"""Reading, setting and watching any control, in terms of plain values."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from explorer.model.base.settings import Settings
from explorer.ui.widgets.basics import set_options
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.forms.settings_form import SettingsForm
from explorer.ui.widgets.forms.word_box import WordBox

Control = QWidget | Sequence[QWidget]


def value_of(control: Control) -> Any:
    match control:
        case SettingsForm():  # as typed, even if that is not valid yet
            return {name: value_of(field.editor) for name, field in control.fields.items()}
        case QComboBox():
            is_typed = control.findText(control.currentText()) < 0
            return (control.currentText() or None) if is_typed else control.currentData()
        case QTabWidget() | QStackedWidget():
            return (control.currentWidget() or control).objectName()
        case QLineEdit():
            return control.text()
        case QPlainTextEdit():
            return control.toPlainText()
        case QSpinBox() | QDoubleSpinBox() | QSlider():
            return control.value()
        case QAbstractButton():
            return control.isChecked()
        case [*several]:
            return [value_of(part) for part in several]


def edit_signals(control: Control) -> list[SignalInstance]:
    """Return the signals by which a control tells that it has been changed."""
    match control:
        case WordBox() | ConditionBox():
            return [control.entered]
        case QLineEdit():
            return [control.returnPressed]
        case QComboBox():
            return [control.currentIndexChanged]
        case QTabWidget():
            return [control.currentChanged]
        case QSpinBox() | QDoubleSpinBox() | QSlider():
            return [control.valueChanged]
        case QAbstractButton():
            return [control.toggled]
        case [*several]:
            return [signal for part in several for signal in edit_signals(part)]
    return []


def offer(control: Control, options: Mapping[Any, str] | range) -> None:
    """Give a combo box its entries, or a spin box or slider its range."""
    if isinstance(control, QComboBox) and isinstance(options, Mapping):
        set_options(control, options)
    elif isinstance(control, QSpinBox | QSlider) and isinstance(options, range):
        control.setRange(options.start, options.stop - 1)


def set_value(control: Control, value: Any) -> None:
    """Set a control's value. One that does not suit it, or is no longer offered, is ignored."""
    match control, value:
        case SettingsForm() as form, dict():
            for name in form.fields.keys() & value.keys():
                set_value(form.fields[name].editor, value[name])
        case SettingsForm() as form, Settings():
            form.set_value(value)
        case QComboBox() as box, _:
            offered = [box.itemData(at) for at in range(box.count())]
            if value in offered:
                box.setCurrentIndex(offered.index(value))
            elif box.isEditable() and isinstance(value, str):
                box.setEditText(value)
        case QTabWidget() | QStackedWidget() as tabs, str():
            for at in range(tabs.count()):
                if (page := tabs.widget(at)) and page.objectName() == value:
                    tabs.setCurrentIndex(at)
        case QLineEdit() as line, str():
            line.setText(value)
        case QPlainTextEdit() as text, str():
            text.setPlainText(value)
        case (QSpinBox() as number, int()) | (QDoubleSpinBox() as number, int() | float()):
            with suppress(OverflowError):
                number.setValue(value)
        case QSlider() as slider, int():
            slider.setValue(min(max(value, slider.minimum()), slider.maximum()))
        case QAbstractButton() as switch, bool():
            switch.setChecked(value)
        case [*several], list() | tuple():
            for part, its_value in zip(several, value, strict=False):
                set_value(part, its_value)
