"""Questions for the user."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.settings import Settings
from explorer.ui.widgets.basics import Notice, button, column, row
from explorer.ui.widgets.forms.settings_form import SettingsForm


def ask_for_files(
    parent: QWidget, title: str, start: Path, then: Callable[[list[Path]], object]
) -> None:
    dialog = _dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()


def ask_for_folder(
    parent: QWidget, title: str, start: Path, then: Callable[[Path], object]
) -> None:
    dialog = _dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask_where_to_save(
    parent: QWidget,
    title: str,
    start: Path,
    kinds: Mapping[str, str],
    then: Callable[[Path], object],
) -> None:
    """`kinds` gives each kind of file its ending."""
    dialog = _dialog(parent, title, start.parent)
    endings = {f"{name} (*{ending})": ending for name, ending in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if endings:
        dialog.setNameFilters(list(endings))
        dialog.setDefaultSuffix(next(iter(endings.values())))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(start.name)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask_for_text(
    parent: QWidget, question: str, usual: str, then: Callable[[str], object], *others: str
) -> None:
    """With `others`, it is a choice among them and the usual one."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Wordscope")
    dialog.setLabelText(question)
    if others:
        dialog.setComboBoxItems([usual, *others])
    else:
        dialog.setTextValue(usual)
    dialog.textValueSelected.connect(
        lambda text: then(text if others else " ".join(text.split()) or usual)
    )
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_for_settings(
    parent: QWidget, title: str, kind: type[Settings], then: Callable[[Any], object]
) -> None:
    dialog = QDialog(parent)
    form = SettingsForm(kind, columns=2)
    problem = Notice()

    def accept() -> None:
        try:
            then(form.value())
            dialog.accept()
        except WordscopeError as error:
            problem.say(error)

    buttons = row(None, button(_("Open"), accept, "primary"), button(_("Cancel"), dialog.reject))
    layout = column(form, problem, buttons)
    layout.setContentsMargins(12, 12, 12, 12)
    dialog.setLayout(layout)
    dialog.setWindowTitle(title)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Wordscope", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.finished.connect(box.deleteLater)
    return box


def tell(parent: QWidget, text: str) -> None:
    message_box(parent, QMessageBox.Icon.NoIcon, text).open()


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    buttons = QMessageBox.StandardButton
    box = message_box(parent, QMessageBox.Icon.Question, question)
    box.setStandardButtons(buttons.Yes | buttons.No)
    box.setDefaultButton(buttons.No)
    box.button(buttons.Yes).setText(yes)
    box.button(buttons.No).setText(_("Keep working"))
    return box.exec() == buttons.Yes


def _dialog(parent: QWidget, title: str, start: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start))
    dialog.finished.connect(dialog.deleteLater)
    return dialog
