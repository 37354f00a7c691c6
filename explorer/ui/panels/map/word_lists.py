"""The Words menu: selecting by a list, and keeping a selection as one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu

from explorer.model.base.language import _
from explorer.model.text.word_lists import parse_word_list, read_list
from explorer.ui.panel import Panel
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import menu_button
from explorer.ui.widgets.forms.dialogs import ask_for_files, ask_for_text

_TOPIC = "word lists"


class WordLists(QObject):
    isolated = Signal(list)

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._panel = panel
        self._lane = Lane(self)
        self.button = menu_button(_("Words"), self._fill)

    def open(self, paths: list[Path]) -> None:
        self._select(lambda: parse_word_list(line for path in paths for line in read_list(path)))

    def paste(self) -> None:
        self._select(partial(parse_word_list, QApplication.clipboard().text().splitlines()))

    def _fill(self, menu: QMenu) -> None:
        selection = self._panel.selection
        group = selection.group
        for text, action in (
            (_("Isolate the Selection"), partial(self.isolated.emit, group)),
            (_("Clear the Selection"), partial(selection.pick_group, [])),
            (_("Save the Selection as a List…"), partial(self._save, group)),
        ):
            menu.addAction(text, action).setEnabled(bool(group))
        choose = partial(ask_for_files, self._panel, _("Open a word list"), Path.home(), self.open)
        menu.addAction(_("Open a Word List…"), choose)
        menu.addAction(_("Paste a Word List"), self.paste)
        self._add_saved(menu)

    def _add_saved(self, menu: QMenu) -> None:
        workspace = self._panel.workspace
        project = workspace.project
        if not (notes := project.notes(_TOPIC)):
            return
        menu.addSeparator()
        forget = QMenu(_("Delete"), menu)
        for name, words in notes.items():
            title = name.replace("&", "&&")
            menu.addAction(title, partial(self._select, words.copy))
            delete = partial(project.note, _TOPIC, name, None)
            forget.addAction(title, partial(workspace.change_project, delete))
        menu.addSeparator()
        menu.addMenu(forget)

    def _save(self, words: list[str]) -> None:
        workspace = self._panel.workspace
        project = workspace.project

        def save(name: str) -> None:
            workspace.change_project(lambda: project.note(_TOPIC, name, words))

        ask_for_text(self._panel, _("Name"), f"{len(project.notes(_TOPIC)) + 1}", save)

    def _select(self, words: Callable[[], Sequence[str]]) -> None:
        panel = self._panel
        if (vectors := panel.selection.vectors) is None:
            return

        def work() -> dict[str, int | None]:
            return {word: vectors.lexicon.find(word) for word in words()}

        def show(found: dict[str, int | None]) -> None:
            rows = dict.fromkeys(at for at in found.values() if at is not None)
            panel.selection.pick_group([vectors.words[at] for at in rows])
            missing = [word for word, at in found.items() if at is None]
            message = _("Not among these vectors: {count:,} ({names}).")
            message = message.format(count=len(missing), names=", ".join(missing[:8]))
            panel.notice.caution(message if missing else None)
            if not found:
                panel.notice.caution(_("No word matches."))

        self._lane.ask(work, show, panel.notice.say)
