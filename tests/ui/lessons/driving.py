"""Taking and writing lessons as a person does."""

from PySide6.QtGui import QTextDocumentFragment
from python_calamine import CalamineWorkbook

from explorer.ui.panels.lessons.step_dialog import StepDialog
from tests.ui.driving import choose, click, settle


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def said(window):
    return QTextDocumentFragment.fromHtml(window.lessons.steps.text.text()).toPlainText()


def begin(window, name):
    window.layouts.add("lessons")
    window.lessons.start(f"{name}.toml")
    return window.lessons.steps


def onwards(window):
    click(window.lessons.steps.forward)
    settle(window)


def sign_in(window, name, number):
    settle(window)
    form = window.lessons.sign_in
    form.name.setText(name)
    form.number.setText(number)
    click(form.start)
    settle(window)


def step_dialog(window):
    return next((each for each in window.findChildren(StepDialog) if each.isVisible()), None)


def add_step(window, say, kind="", choices=(), key=None, points=1, hides_view=False):
    window.commands["add_step"].trigger()
    dialog = step_dialog(window)
    dialog.say.setPlainText(say)
    choose(dialog.kind, kind)
    for box, text in zip(dialog.choices, choices, strict=False):
        box.setText(text)
    if key is not None:
        dialog.keys.button(key).click()
    dialog.points.setValue(points)
    dialog.hides_view.setChecked(hides_view)
    click(dialog.save_button)
    assert not step_dialog(window)
    settle(window)
