"""Saving added columns as they change, without making the person wait."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.project.project import Project
from explorer.ui.state.jobs import Job, JobQueue


class ColumnSaver(QObject):
    """One write runs at a time, and the changes that come meanwhile share the next."""

    failed = Signal(object)  # the first error since the last success

    def __init__(self, chores: JobQueue) -> None:
        super().__init__(chores)
        self._chores = chores
        self._is_saving = False
        self._is_due = False
        self._failed_in: Path | None = None  # the folder of a project that is known not to save

    def save(self, project: Project) -> None:
        self._is_due = self._is_saving
        if not self._is_saving:
            self._is_saving = True
            end = partial(self._end, project)
            self._chores.submit(Job(project.save_columns, end, end))

    def _end(self, project: Project, error: WordscopeError | None) -> None:
        before, self._failed_in = self._failed_in, project.folder if error else None
        self._is_saving = False
        if self._is_due:
            self.save(project)
        if error and before != self._failed_in:
            message = _(
                "{problem} The new columns are open, but not saved: use File → Save Project As."
            )
            self.failed.emit(WordscopeError(message.format(problem=error)))
