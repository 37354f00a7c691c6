"""Bringing in the texts and models that a teacher has put into the download."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.project.entries import Entry
from explorer.model.project.recognise import Kind, recognise
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.settings import CorpusSettings
from explorer.ui.files.loaders import known_as, loader
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace

_TOPIC = "class"


def add_class_file(
    workspace: Workspace, path: Path, then: Callable[[Entry | None], object]
) -> None:
    """Add a class file to the project, once and without showing it, then call `then`.

    `then` is given the entry, or None for a lesson or a project, which have none.
    """
    project = workspace.project
    panel = "library"

    def work() -> Work[tuple[Entry | None, WordscopeError | None]]:
        nonlocal panel
        key = known_as(path)
        if entry := project.entry(project.notes(_TOPIC).get(key)):
            return entry, None
        kind = recognise(path)
        if kind in (Kind.LESSON, Kind.PROJECT, Kind.ARCHIVE, Kind.ANSWERS):
            return None, None
        load, name = loader(path, kind)
        if kind is Kind.TEXT:
            files = Files((path,))
            load, name = partial(workspace.corpus_from, files, CorpusSettings()), files.name
            panel = "corpus"
        _item, entry, problem = yield from workspace.taken_in(load, name)
        with suppress(WordscopeError):
            project.note(_TOPIC, key, entry.id)
        return entry, problem

    def added(outcome: tuple[Entry | None, WordscopeError | None]) -> None:
        entry, problem = outcome
        workspace.library_changed.emit()
        then(entry)
        if problem:
            workspace.fail(problem)  # in the Library, where opening it will not hide the message

    title = _("Reading {name}").format(name=path.name)
    workspace.jobs.submit(Job(work, added, lambda error: workspace.fail(error, panel), title=title))
