"""A menu of named things that the project keeps: word lists, or views of the map."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from explorer.model.base.language import _
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import ask_for_text


def add_saved(menu: QMenu, workspace: Workspace, topic: str, use: Callable[[Any], object]) -> None:
    project = workspace.project
    notes = workspace.project.notes(topic)
    if not notes:
        return
    menu.addSeparator()
    forget = QMenu(_("Delete"), menu)
    for name, value in notes.items():
        title = name.replace("&", "&&")
        menu.addAction(title, partial(use, value))
        forget.addAction(
            title, partial(workspace.change_project, partial(project.note, topic, name, None))
        )
    menu.addSeparator()
    menu.addMenu(forget)


def save_under_a_name(parent: QWidget, workspace: Workspace, topic: str, value: Any) -> None:
    project = workspace.project

    def save(name: str) -> None:
        workspace.change_project(lambda: project.note(topic, name, value))

    ask_for_text(parent, _("Name"), f"{len(project.notes(topic)) + 1}", save)
