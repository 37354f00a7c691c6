"""Slow work whose result becomes a column of the corpus in view."""

from collections.abc import Callable, Mapping
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.project.entries import CORPUS
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace


def add_column(
    workspace: Workspace,
    work: Callable[[], Work[Mapping[str, Any]]],
    title: str,
    failed: Callable[[WordscopeError], object],
) -> None:
    """Queue work that gives the arguments of `set_column`, for the corpus that is now in view."""
    corpus, entry = workspace.corpus, workspace.entry(CORPUS)

    def finished(column: Mapping[str, Any]) -> None:
        project = workspace.project
        if corpus is None or entry is None or (listed := project.entry(entry.id)) is None:
            failed(WordscopeError(_("The corpus has meanwhile been deleted or read again.")))
            return
        workspace.keep_columns(listed, project.up_to_date(corpus, listed).with_column(**column))
        filled = sum(map(bool, column["cells"]))
        message = _(
            "“{name}” is now a column of {corpus}, with a value for {filled:,} of its "
            "{documents:,} documents."
        )
        counts = {"filled": filled, "documents": corpus.documents}
        workspace.announced.emit(message.format(name=column["name"], corpus=listed.name, **counts))

    workspace.jobs.submit(Job(work, finished, failed, title=title))
