"""Questions for the user."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from explorer.model.base.errors import WordscopeError, without_flags
from explorer.model.base.language import _
from explorer.model.base.settings import Settings
from explorer.ui.widgets.basics import button, column, label, row
from explorer.ui.widgets.forms.settings_form import SettingsForm
from explorer.ui.widgets.notice import Notice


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
    """Ask for a path to save to. `kinds` maps the name of each kind of file to its suffix."""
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
    """Ask for a line of text, or with `others` for a choice among those and `usual`."""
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
    form = SettingsForm(kind, columns=2)
    _ask(parent, title, _("Open"), lambda: then(form.value()), form)


def ask_for_name_and_note(
    parent: QWidget, title: str, name: str, note: str, then: Callable[[str, str], object]
) -> None:
    lines = {_("Name"): QLineEdit(name), _("Note"): QLineEdit(note)}
    for caption, line in lines.items():
        line.setAccessibleName(caption)
        line.setMinimumWidth(360)
        line.selectAll()

    def accept() -> None:
        new_name, new_note = (" ".join(line.text().split()) for line in lines.values())
        then(new_name or name, new_note)

    parts = (part for caption, line in lines.items() for part in (label(caption, "muted"), line))
    _ask(parent, title, _("Save"), accept, *parts)


def ask_what_to_leave_out(
    parent: QWidget,
    title: str,
    names: Mapping[str, str],
    ticked: Collection[str],
    caution: Callable[[list[str]], str],
    then: Callable[[list[str]], object],
) -> None:
    """Ask which items to leave out. `caution` returns the warning for the keys left out."""
    listed = QListWidget()
    listed.setAccessibleName(title)
    listed.setMinimumSize(480, 340)
    items = {key: QListWidgetItem(name, listed) for key, name in names.items()}
    for key, item in items.items():
        item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)

    def left_out() -> list[str]:
        return [key for key, item in items.items() if item.checkState() != Qt.CheckState.Checked]

    notice = Notice()
    listed.itemChanged.connect(lambda: notice.caution(caution(left_out())))
    advice = _(
        "Only what is ticked is packed. A text goes with all its columns, but without what Keep "
        "only has set aside. A model without its text holds its vocabulary, and no passage."
    )
    parts = (label(advice, "muted", wrap=True), listed, notice)
    _ask(parent, title, _("Next"), lambda: then(left_out()), *parts)
    notice.caution(caution(left_out()))


def _ask(parent: QWidget, title: str, yes: str, act: Callable[[], object], *parts: QWidget) -> None:
    dialog = QDialog(parent)
    problem = Notice()

    def accept() -> None:
        try:
            act()
            dialog.accept()
        except WordscopeError as error:
            problem.say(error)

    buttons = row(None, button(yes, accept, "primary"), button(_("Cancel"), dialog.reject))
    layout = column(*parts, problem, buttons)
    layout.setContentsMargins(12, 12, 12, 12)
    dialog.setLayout(layout)
    dialog.setWindowTitle(title)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Wordscope", without_flags(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.finished.connect(box.deleteLater)
    return box


def tell(parent: QWidget, text: str) -> None:
    message_box(parent, QMessageBox.Icon.NoIcon, text).open()


def show_details(parent: QWidget, text: str, paragraph: str) -> None:
    """Show details, with a button that copies `paragraph`, the part that belongs in a paper."""
    page = QPlainTextEdit(without_flags(text), readOnly=True)
    page.setAccessibleName(_("Details"))
    page.setMinimumSize(620, 400)
    copy = partial(QApplication.clipboard().setText, paragraph or text)
    _ask(parent, _("Details"), _("Copy the Paragraph") if paragraph else _("Copy"), copy, page)


def confirm(parent: QWidget, question: str, yes: str, no: str = "") -> bool:
    buttons = QMessageBox.StandardButton
    box = message_box(parent, QMessageBox.Icon.Question, question)
    box.setStandardButtons(buttons.Yes | buttons.No)
    box.setDefaultButton(buttons.No)
    for which, text in ((buttons.Yes, yes), (buttons.No, no or _("Keep working"))):
        box.button(which).setText(text)
        box.button(which).setIcon(QIcon())  # the safe answer would have a red cross
    return box.exec() == buttons.Yes


def _dialog(parent: QWidget, title: str, start: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start))
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of type:"))
    dialog.finished.connect(dialog.deleteLater)
    return dialog
