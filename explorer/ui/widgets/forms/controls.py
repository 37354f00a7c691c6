"""The state of a control as plain values, for a project to keep."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from explorer.ui.widgets.forms.settings_form import SettingsForm

Control = QWidget | Sequence[QWidget]


def value_of(control: Control) -> Any:
    match control:
        case SettingsForm():  # as typed, even if that is not valid yet
            return {name: value_of(field.editor) for name, field in control.fields.items()}
        case QComboBox():
            is_typed = control.findText(control.currentText()) < 0
            return (control.currentText() or None) if is_typed else control.currentData()
        case QTabWidget():
            return control.currentWidget().objectName()
        case QLineEdit():
            return control.text()
        case QPlainTextEdit():
            return control.toPlainText()
        case QSpinBox() | QDoubleSpinBox() | QSlider():
            return control.value()
        case QAbstractButton():
            return control.isChecked()
        case [*several]:
            return [value_of(each) for each in several]


def set_value(control: Control, value: Any) -> None:
    """A value that does not suit the control, or that it no longer offers, changes nothing."""
    match control, value:
        case SettingsForm() as form, dict():
            for name in form.fields.keys() & value.keys():
                set_value(form.fields[name].editor, value[name])
        case QComboBox() as box, _:
            offered = [box.itemData(at) for at in range(box.count())]
            if value in offered:
                box.setCurrentIndex(offered.index(value))
            elif box.isEditable() and isinstance(value, str):
                box.setEditText(value)
        case QTabWidget() as tabs, str():
            for at in filter(tabs.isTabVisible, range(tabs.count())):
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
        case [*several], list():
            for each, its_value in zip(several, value, strict=False):
                set_value(each, its_value)
