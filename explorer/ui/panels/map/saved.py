"""The word lists that the project keeps."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from explorer.model.base.language import _
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import ask_for_text

_TOPIC = "word lists"


def add_saved(menu: QMenu, workspace: Workspace, use: Callable[[list[str]], object]) -> None:
    project = workspace.project
    notes = workspace.project.notes(_TOPIC)
    if not notes:
        return
    menu.addSeparator()
    forget = QMenu(_("Delete"), menu)
    for name, value in notes.items():
        title = name.replace("&", "&&")
        menu.addAction(title, partial(use, value))
        forget.addAction(
            title, partial(workspace.change_project, partial(project.note, _TOPIC, name, None))
        )
    menu.addSeparator()
    menu.addMenu(forget)


def save_under_a_name(parent: QWidget, workspace: Workspace, words: list[str]) -> None:
    project = workspace.project

    def save(name: str) -> None:
        workspace.change_project(lambda: project.note(_TOPIC, name, words))

    ask_for_text(parent, _("Name"), f"{len(project.notes(_TOPIC)) + 1}", save)
