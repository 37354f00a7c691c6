"""The source line of an exported figure, which names its model or corpus."""

from PySide6.QtWidgets import QDockWidget, QWidget

from explorer.model.base.language import _
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK
from explorer.ui.state.workspace import Workspace

# By the name of the figure's panel. The others are about word vectors.
_SUBJECTS = {
    **dict.fromkeys(("corpus", "vocabulary", "counts", "concordance", "byte-pairs"), CORPUS),
    **dict.fromkeys(("documents", "document-map"), CORPUS),
    **dict.fromkeys(("inspector", "step", "what-if", "network_training"), NETWORK),
    "experiments": EXPERIMENT,
}
_SHOWING_A_RUN = ("training", "network_training", "experiments")
_SHOWING_THE_WATCHED = ("map", "study", "inside")
_READING = ("inspector", "step", "what-if")


def source_of(view: QWidget, workspace: Workspace) -> str:
    subject = getattr(view, "source", "") or _subject(_panel_of(view), workspace)
    return source_line(subject, getattr(view, "detail", ""))


def source_line(subject: str, detail: str) -> str:
    names = [subject, detail, "Wordscope"]
    return _("Source: {names}").format(names=" · ".join(filter(None, names)))


def _panel_of(widget: QWidget | None) -> str:
    while widget and not isinstance(widget, QDockWidget):
        widget = widget.parentWidget()
    return widget.objectName() if widget else ""


def _subject(panel: str, workspace: Workspace) -> str:
    content = _SUBJECTS.get(panel, EMBEDDING)
    run = workspace.trainings.first(content) if panel in _SHOWING_A_RUN else None
    run = workspace.trainings.watched if panel in _SHOWING_THE_WATCHED else run
    named = run.request if run else workspace.entry(content)
    name = named.name if named else ""
    cursor = workspace.inspection.cursor
    return cursor.source(name) if cursor and panel in _READING else name
