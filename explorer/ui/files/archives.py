"""Packing a project, or a lesson with what it shows, into one file."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.lessons.draft import Draft
from explorer.model.lessons.files import own_lesson_texts, read_lesson
from explorer.model.lessons.lesson import Lesson
from explorer.model.project.copies import ARCHIVE_SUFFIX
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK
from explorer.model.project.notes import LESSONS, choices_among, views_left_behind
from explorer.model.project.packing import write_archive
from explorer.ui.files.exports import Exports
from explorer.ui.files.projects import Projects
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import ask_what_to_leave_out

_KINDS = {
    CORPUS: N_("Text"),
    EMBEDDING: N_("Word vectors"),
    NETWORK: N_("Network"),
    EXPERIMENT: N_("Experiments"),
}


class Archives(QObject):
    def __init__(
        self, workspace: Workspace, projects: Projects, exports: Exports, window: QWidget
    ) -> None:
        super().__init__(window)
        self._workspace, self._projects, self._exports = workspace, projects, exports
        self._window = window

    def choose(self, lab: Lesson | None = None) -> None:
        """Ask what to pack, and where. For a `lab`, only it and what it shows begin ticked."""
        project = self._workspace.project

        def lesson_texts() -> tuple[dict[str, str], dict[str, Lesson]]:
            texts = own_lesson_texts() | project.notes(LESSONS)
            if lab:
                texts = {lab.name: texts.get(lab.name) or Draft.of(lab).text} | texts
            lessons = {}
            for name, text in texts.items():
                with suppress(WordscopeError):  # the Lessons panel reports it
                    lessons[f"{LESSONS}/{name}"] = read_lesson(Path(name), text)
            return texts, lessons

        job = Job(lesson_texts, lambda found: self._ask(lab, *found), self._workspace.fail)
        self._workspace.chores.submit(job)

    def pack(
        self, path: Path, left_out: Collection[str] = (), lessons: Mapping[str, str] | None = None
    ) -> None:
        workspace = self._workspace
        self._projects.catch_up()
        texts = own_lesson_texts if lessons is None else partial(dict, lessons)
        items = workspace.items_in_view
        workspace.export(
            partial(write_archive, workspace.project, path, items, left_out, texts), path
        )

    def _ask(
        self, lab: Lesson | None, texts: Mapping[str, str], lessons: Mapping[str, Lesson]
    ) -> None:
        project = self._workspace.project
        notes = project.manifest.notes | {LESSONS: dict(texts)}
        # The person's own come first, and texts before models, as they are the ones to look over.
        given = {*project.notes("demos").values(), *project.notes("samples").values()}
        entries = sorted(
            project.entries, key=lambda entry: (entry.id in given, entry.content != CORPUS)
        )
        names = {entry.id: f"{_(_KINDS[entry.content])} · {entry.name}" for entry in entries}
        own = {key: name for key, name in names.items() if key not in given}
        titles = {key: _("Lesson: {name}").format(name=kept.title) for key, kept in lessons.items()}
        choices = own | choices_among(notes) | titles | names
        ticked = [*choices]
        if lab:
            ticked = [
                f"{LESSONS}/{lab.name}",
                *(entry.id for entry in lab.entries(project) if entry),
            ]
            choices = {key: choices[key] for key in ticked} | choices

        def stranded(left_out: Collection[str]) -> list[str]:
            """Return the ticked lessons that show something that does not go."""
            return [
                key
                for key, lesson in lessons.items()
                if key not in left_out
                and any(not entry or entry.id in left_out for entry in lesson.entries(project))
            ]

        def cannot_go(left_out: list[str]) -> str:
            packed = [entry for entry in entries if entry.id not in left_out]
            views = views_left_behind(notes, [entry.id for entry in packed], left_out)
            said = {
                _("These lessons stay behind with what they show: {names}."): [
                    lessons[key].title for key in stranded(left_out)
                ],
                _("These saved views stay behind with what they show: {names}."): views,
                _("These go by name only, and need their own folders: {names}."): [
                    e.name for e in packed if e.content == NETWORK and e.summary.get("hash")
                ],
            }
            return " ".join(
                text.format(names=", ".join(listed)) for text, listed in said.items() if listed
            )

        def ask_where(left_out: list[str]) -> None:
            pack = partial(self.pack, left_out=[*left_out, *stranded(left_out)], lessons=texts)
            name = lab.title if lab else project.folder.name
            self._exports.ask_where(name, {_("Wordscope project"): ARCHIVE_SUFFIX}, pack)

        title = _("Pack for the Class") if lab else _("Pack the project into one file")
        ask_what_to_leave_out(self._window, title, choices, ticked, cannot_go, ask_where)
