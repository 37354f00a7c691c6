"""Making, opening and copying projects, and changing what they list."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import DiskFullError
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.base.progress import Work
from explorer.model.project.copies import (
    require_empty,
    save_as,
    unpack_archive,
    unused_folder,
)
from explorer.model.project.entries import Entry
from explorer.model.project.manifest import holds_a_project
from explorer.model.project.project import Project
from explorer.ui.state.jobs import Job
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import (
    ask_for_folder,
    ask_for_text,
    ask_where_to_save,
    confirm,
    tell,
)

_EARLIER_PROJECTS = 5


def default_project_folder() -> Path:
    return user_folder() / "My project"


def project_name(folder: Path) -> str:
    return _("My project") if folder == default_project_folder() else folder.name


class Projects(QObject):
    leaving = Signal()  # the project is about to be closed or copied
    opened = Signal()
    pack_opened = Signal()  # after `opened`, for one that came as a packed file
    erasing = Signal()  # something is about to be deleted for good

    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._preferences = preferences
        self._window = window
        self.deleted: list[Entry] = []  # entries that Undo Delete can restore

    @property
    def name(self) -> str:
        return project_name(self._workspace.project.folder)

    @property
    def earlier(self) -> list[Path]:
        """The projects that were open before this one, the latest first."""
        folders = map(Path, self._preferences.texts("earlier_projects"))
        return [folder for folder in folders if folder != self._workspace.project.folder]

    def open(
        self,
        folder: Path,
        in_view: tuple[str, ...] = (),
        is_copy: bool = False,
        deleted: Sequence[Entry] = (),
    ) -> bool:
        """Open a project, and return whether that worked. The `deleted` can still be restored."""
        workspace = self._workspace
        folder = folder.absolute()
        old = workspace.project
        is_same = folder == old.folder
        try:
            self._require_rest()
            if not holds_a_project(folder):
                require_empty(folder)
            if not is_copy and ((is_same and not old.why_read_only) or not self.may_leave()):
                return False
            self.catch_up()
            if is_same or not old.folder.exists():  # if it was renamed, it still holds the lock
                old.close()
            project = Project.open(folder, purges=not deleted)
        except WordscopeError as error:
            workspace.fail(error)
            return False
        old.close()
        self.deleted[:] = [entry for entry in deleted if project.has_file(entry.id)]
        workspace.switch_project(project, in_view)
        self.opened.emit()
        if old.entries and not is_same:
            folders = list(dict.fromkeys([old.folder, *self.earlier]))[:_EARLIER_PROJECTS]
            self._preferences.setValue("earlier_projects", list(map(str, folders)))
            message = _("“{name}” is closed. File → Open Recent leads back to it.")
            workspace.announced.emit(message.format(name=project_name(old.folder)))
        return True

    def reopen(self, folder: Path) -> None:
        """Open an earlier project. Unlike `open`, make no new one if it has gone."""
        if not self._say_if_lost(folder):
            self.open(folder)

    def open_last(self, last: Path, in_view: tuple[str, ...], deleted: Sequence[Entry]) -> None:
        """Open the last project, or else the default one. A relative `last` means none."""
        is_there = last.is_absolute() and not self._say_if_lost(last)
        self.open(last if is_there else default_project_folder(), in_view, deleted=deleted)

    def may_leave(self) -> bool:
        workspace = self._workspace
        project = workspace.project
        workspace.column_saver.save(project)  # the disk may have room again
        workspace.chores.finish()
        only_here = [key for key in workspace.ids_in_view if not project.has_file(key)]
        names = [
            entry.name
            if entry.id in (*project.unsaved, *only_here)
            else _("the new columns of {name}").format(name=entry.name)
            for entry in project.entries
            if entry.id in (*project.unsaved, *only_here) or not project.columns.is_saved(entry)
        ]
        question = _("Not saved: {names}. File → Save Project As would keep them.")
        return not names or confirm(
            self._window, question.format(names=", ".join(names)), _("Go on without them")
        )

    def choose(self) -> None:
        ask_for_folder(self._window, _("Open a project"), self._beside(), self.open)

    def choose_new(self) -> None:
        start = unused_folder(self._beside(), _("New project"))
        ask_where_to_save(self._window, _("Name the new project"), start, {}, self.open)

    def choose_copy(self) -> None:
        start = unused_folder(self._beside(), self._workspace.project.folder.name)
        ask_where_to_save(self._window, _("Save the project as"), start, {}, self.save_as)

    def save_as(self, folder: Path) -> None:
        workspace = self._workspace
        project = workspace.project
        items = workspace.items_in_view
        self.catch_up()
        columns = dict(project.columns.now)

        def saved(lost: list[Entry]) -> None:
            if self.open(folder, tuple(items), is_copy=True) and project.columns.now != columns:
                workspace.project.columns.now |= project.columns.now  # set during the copying
                workspace.column_saver.save(workspace.project)
            if lost:
                message = _(
                    "The copy lacks these, as they are missing from {folder}, or damaged: {names}. "
                    "If the folder was renamed or moved, File → Open Project finds them there."
                )
                names = ", ".join(entry.name for entry in lost)
                workspace.fail(WordscopeError(message.format(folder=project.folder, names=names)))

        self._make(partial(save_as, project, folder, items), folder, saved)

    def open_archive(self, path: Path, known_as: str) -> None:
        """Unpack and open an archive, first offering any earlier copy with a student's work."""
        key = f"unpacked/{known_as}"
        copy = self._preferences.text(key)
        if copy and _is_a_project(Path(copy)):
            question = _("You have opened {name} before, and your work in it was kept.")
            answers = (_("Unpack a fresh copy"), _("Go on with my copy"))
            if not confirm(self._window, question.format(name=path.name), *answers):
                self._open_pack(Path(copy))
                return
        target = unused_folder(user_folder(), path.stem)

        def unpacked(_none: None) -> None:
            self._preferences.setValue(key, str(target))
            self._open_pack(target)

        self._make(partial(unpack_archive, path, target), target, unpacked)

    def _open_pack(self, folder: Path) -> None:
        if self.open(folder) or self._workspace.project.folder == folder:
            self.pack_opened.emit()

    def choose_name(self, entry: Entry) -> None:
        workspace = self._workspace
        rename = partial(self._workspace.project.rename, entry)
        ask_for_text(
            self._window,
            _("Name"),
            entry.name,
            lambda name: workspace.change_project(partial(rename, name)),
        )

    def delete(self, entry: Entry) -> None:
        workspace = self._workspace
        project = self._workspace.project

        def put_away() -> None:
            if entry.id in workspace.ids_in_view:
                workspace.show(entry.content, None, None)

        def gone() -> None:
            if project is workspace.project and entry not in self.deleted:
                self.deleted.append(entry)
                put_away()
                message = _(
                    "Deleted “{name}”. Edit → Undo Delete brings it back. Its disk space is freed "
                    "when the project is next opened, or by Edit → Delete for Good."
                )
                workspace.announced.emit(message.format(name=entry.name))

        def failed(error: WordscopeError) -> None:
            question = _(
                "The disk is full, so “{name}” cannot be kept for Undo. "
                "Delete it for good, to make room?"
            )
            if not isinstance(error, DiskFullError):
                workspace.fail(error)
            elif confirm(self._window, question.format(name=entry.name), _("Delete for good")):
                put_away()
                self.erasing.emit()
                workspace.change_project(lambda: project.erase(entry))

        workspace.change_project(lambda: project.remove(entry), gone, failed)

    def purge(self) -> None:
        workspace = self._workspace
        question = _("Delete these for good, and free their disk space? {names}")
        names = ", ".join(entry.name for entry in self.deleted)
        if confirm(self._window, question.format(names=names), _("Delete for good")):
            self.erasing.emit()
            self.deleted.clear()  # now, and again for a deletion that is still on its way
            workspace.change_project(workspace.project.purge, self.deleted.clear)

    def undo_delete(self) -> None:
        if self.deleted:
            workspace = self._workspace
            project = self._workspace.project
            entry = self.deleted.pop()
            workspace.announced.emit("")
            workspace.change_project(
                lambda: project.restore(entry), lambda: workspace.open_entry(entry)
            )

    def _say_if_lost(self, folder: Path) -> bool:
        is_lost = not _is_a_project(folder)
        if is_lost:
            message = _(
                "The project cannot be found at {folder}. "
                "If it was moved, or its disk is not connected, open it with File → Open Project."
            )
            tell(self._window, message.format(folder=folder))
        return is_lost

    def _make(
        self, work: Callable[[], Work[Any]], folder: Path, then: Callable[[Any], object]
    ) -> None:
        workspace = self._workspace
        try:
            if workspace.trainings.runs:  # reading ends soon, so this can wait its turn
                self._require_rest()
        except WordscopeError as error:
            workspace.fail(error)
            return
        job = Job(work, then, workspace.fail)
        job.title = _("Writing {name}").format(name=folder.name)
        workspace.jobs.submit(job)

    def catch_up(self) -> None:
        self.leaving.emit()
        self._workspace.chores.finish()

    def _require_rest(self) -> None:
        if self._workspace.busy_queue or self._workspace.jobs.waiting:
            message = _(
                "Let the running job finish, or cancel it, before you open another project."
            )
            raise WordscopeError(message)

    def _beside(self) -> Path:
        return self._workspace.project.folder.parent


def _is_a_project(folder: Path) -> bool:
    with suppress(WordscopeError):
        return holds_a_project(folder)
    return False
