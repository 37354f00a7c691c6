"""Getting files in: dialogs, dropped paths and samples."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.embedding.exchange.reading import VectorFileSettings
from explorer.model.project.entries import Entry
from explorer.model.project.files.embedding_file import load_embedding
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.recognise import Kind, recognise
from explorer.model.text.readers.file_sources import Files, ParallelFiles
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source, TypedText
from explorer.ui.files.class_files import add_class_file
from explorer.ui.files.loaders import known_as, loader, vectors_name
from explorer.ui.files.projects import Projects
from explorer.ui.state.jobs import Job, JobQueue
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import (
    ask_for_files,
    ask_for_folder,
    ask_for_settings,
    ask_for_text,
)
from explorer.ui.widgets.forms.text_dialog import TextDialog


class Opener(QObject):
    reading = Signal()  # text is on its way
    lesson_chosen = Signal(object)
    answers_chosen = Signal(object)  # a list of handed-in files, or folders of them

    def __init__(
        self, workspace: Workspace, projects: Projects, preferences: Preferences, window: QWidget
    ) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._projects = projects
        self._preferences = preferences
        self._window = window
        self._looks = JobQueue(self)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Recognise each file and open it. Text files given together make one corpus."""
        self._looks.submit(
            Job(
                lambda: {path: recognise(path) for path in paths},
                self._open_recognised,
                lambda error: self._workspace.fail(error, "corpus"),
            )
        )

    def open_class_file(self, path: Path) -> None:
        def show(entry: Entry | None) -> None:
            if entry:
                self._workspace.open_entry(entry)
                self._workspace.brought.emit(entry.content)
            else:
                self.open_paths([path])

        add_class_file(self._workspace, path, show)

    def open_source(self, source: Source) -> None:
        self._workspace.read(source, CorpusSettings())
        self.reading.emit()

    def open_sample(self, key: str) -> None:
        self._workspace.open_sample(key)
        self.reading.emit()

    def open_table(self, role: str, paths: Sequence[Path]) -> None:
        """Open files as a table, whatever their suffix. Pairs may be two parallel files."""
        if role == "pairs" and len(paths) == 2:
            self._choose_the_sources(paths)
        else:
            self.open_source(Files(tuple(paths), role))

    def open_vectors(self, paths: Sequence[Path], **options: Any) -> None:
        """Open vectors from one file, or from a matrix and its list of words."""
        work = partial(load_embedding, *paths[:2], **options)
        self._workspace.bring(work, vectors_name(paths[0]))

    def choose_files(self) -> None:
        title = _("Open text, vectors, a model or a project")
        ask_for_files(self._window, title, self._preferences.last_folder, self.open_paths)

    def choose_folder(self) -> None:
        title = _("Open a folder of text files")
        start = self._preferences.last_folder
        ask_for_folder(self._window, title, start, lambda path: self.open_paths([path]))

    def choose_model(self) -> None:
        def then(folder: Path) -> None:
            self._workspace.bring(*loader(folder, Kind.PRETRAINED))

        title = _("Open a pretrained model's folder")
        ask_for_folder(self._window, title, self._preferences.last_folder, then)

    def choose_table(self, role: str) -> None:
        title = (
            _("Open a table of pairs, or two parallel files")
            if role == "pairs"
            else _("Open a table of texts and labels")
        )
        then = partial(self.open_table, role)
        ask_for_files(self._window, title, self._preferences.last_folder, then)

    def choose_vectors(self) -> None:
        def ask_how(paths: list[Path]) -> None:
            def then(settings: VectorFileSettings) -> None:
                self.open_vectors(paths, **settings.to_json())

            ask_for_settings(self._window, paths[0].name, VectorFileSettings, then)

        title = _("Open vectors, or a matrix together with its list of words")
        ask_for_files(self._window, title, self._preferences.last_folder, ask_how)

    def type_text(self) -> None:
        dialog = TextDialog(self._window)
        dialog.accepted.connect(lambda: self.open_source(TypedText(*dialog.name_and_text())))
        dialog.open()

    def _choose_the_sources(self, paths: Sequence[Path]) -> None:
        ways = {f"{a.name} → {b.name}": ParallelFiles((a, b)) for a, b in (paths, paths[::-1])}
        (usual, *others) = ways
        question = _("Which way should the model translate?")
        ask_for_text(
            self._window,
            question,
            usual,
            lambda way: self.open_source(ways.get(way, ways[usual])),
            *others,
        )

    def _open_recognised(self, kinds: dict[Path, Kind]) -> None:
        if len(kinds) == 1:
            self._preferences.note_recent(next(iter(kinds)))
        if len(kinds) == 2 and set(kinds.values()) == {Kind.MATRIX, Kind.TEXT}:
            self.open_vectors(list(kinds))
            return
        pretrained = (path for path, kind in kinds.items() if kind is Kind.PRETRAINED)
        for folder in dict.fromkeys(path if path.is_dir() else path.parent for path in pretrained):
            self._workspace.bring(*loader(folder, Kind.PRETRAINED))
            kinds = {
                path: kind for path, kind in kinds.items() if folder not in (path, path.parent)
            }
        if Kind.ANSWERS in kinds.values():  # then the other files are students' too
            self.answers_chosen.emit(list(kinds))
            return
        for path, kind in kinds.items():
            if kind is Kind.PROJECT:
                self._projects.open(path.parent if path.name == MANIFEST else path)
            elif kind is Kind.LESSON:
                self.lesson_chosen.emit(path)
            elif kind is Kind.ARCHIVE:
                then = partial(self._projects.open_archive, path)
                self._looks.submit(Job(partial(known_as, path), then, self._workspace.fail))
            elif kind is not Kind.TEXT:
                self._workspace.bring(*loader(path, kind))
        if texts := tuple(path for path, kind in kinds.items() if kind is Kind.TEXT):
            self.open_source(Files(texts))
