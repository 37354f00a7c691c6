"""Bringing in the texts and models that a teacher has put into the download."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.project.entries import Entry, read_item
from explorer.model.project.files.embedding_file import load_embedding
from explorer.model.project.files.network_file import load_network
from explorer.model.project.recognise import Kind, recognise
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.settings import CorpusSettings
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace

_TOPIC = "class"


def add_class_file(
    workspace: Workspace, path: Path, then: Callable[[Entry | None], object]
) -> None:
    """It is added once for each project, out of view. A lesson or a project has no entry."""
    project = workspace.project

    def work() -> Work[Entry | None]:
        with reading(path):
            key = f"{path.name} {path.stat().st_size}"  # the teacher may have replaced it
        entry = project.entry(project.notes(_TOPIC).get(key))
        kind = recognise(path)
        if entry or kind in (Kind.LESSON, Kind.PROJECT, Kind.ARCHIVE):
            return entry
        loading, name = _loading(workspace, path, kind)
        _item, entry, _problem = yield from workspace.add((yield from loading), name, None)
        with suppress(WordscopeError):
            project.note(_TOPIC, key, entry.id)
        return entry

    def added(entry: Entry | None) -> None:
        workspace.library_changed.emit()
        then(entry)

    title = _("Reading {name}").format(name=path.name)
    workspace.jobs.submit(Job(work, added, workspace.fail, title=title))


def _loading(workspace: Workspace, path: Path, kind: Kind) -> tuple[Work[Any], str]:
    if kind is Kind.TEXT:
        files = Files((path,))
        return workspace.corpus_from(files, CorpusSettings()), files.name
    if kind is Kind.PRETRAINED:
        return load_network(path), name_of(path)
    if kind is Kind.OWN:
        return uninterruptible(partial(read_item, path), _("Reading")), path.stem
    return load_embedding(path), path.name.partition(".")[0]
