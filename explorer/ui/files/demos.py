"""Bringing the models that come with the program into the project."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.project.demos import DEMOS, demo_path, keep_atlas
from explorer.model.project.entries import EMBEDDING, Entry, read_item
from explorer.model.project.project import Project
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace


def demo_entry(project: Project, key: str) -> Entry | None:
    return project.entry(project.notes("demos").get(key + DEMOS[key].edition))


def open_demos(
    workspace: Workspace,
    keys: Iterable[str],
    *,
    replaces: bool = False,
    then: Callable[[], object] | None = None,
) -> None:
    """Add each demo once for each project, and bring the last of each kind into view.

    An item that is already in view stays there, unless `replaces` is set.
    """
    project = workspace.project

    def work() -> Work[list[Entry]]:
        entries = []
        for key in keys:
            demo = DEMOS[key]
            entry = demo_entry(project, key)
            if entry is None:
                item = read_item(demo_path(key))
                _item, entry, _problem = yield from workspace.add(item, _(demo.title), None)
                if entry.content == EMBEDDING:
                    yield from keep_atlas(project, entry, key)
                with suppress(WordscopeError):
                    project.note("demos", key + demo.edition, entry.id)
            entries.append(entry)
        return entries

    def show(entries: list[Entry]) -> None:
        for entry in {demo.content: demo for demo in entries}.values():
            if replaces or workspace.item(entry.content) is None:
                workspace.open_entry(entry, then)

    workspace.jobs.submit(Job(work, show, workspace.fail, title=_("Adding the demo models")))
