"""Getting files in and out: dialogs, dropped paths, samples and projects."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.model.errors import WordscopeError
from explorer.model.paths import user_folder
from explorer.model.project.project import MANIFEST, Project
from explorer.model.project.recognise import Kind, recognise
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Files, Source, TypedText
from explorer.model.translation import _
from explorer.ui.jobs import Job, JobQueue
from explorer.ui.preferences import Preferences
from explorer.ui.widgets.text_dialog import TextDialog
from explorer.ui.workspace import Workspace


def default_project_folder() -> Path:
    return user_folder() / "My project"


class Opener(QObject):
    opened = Signal(object)  # the kind of thing

    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._preferences, self._window = workspace, preferences, window
        self._looks = JobQueue(self)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Text files that come together make one corpus."""
        self._looks.submit(
            Job(
                lambda: {path: recognise(path) for path in paths},
                self._open_recognised,
                lambda error: self._workspace.reading_failed.emit(str(error)),
            )
        )

    def open_source(self, source: Source) -> None:
        self._workspace.read(source, CorpusSettings())
        self.opened.emit(Kind.TEXT)

    def open_project(self, folder: Path, in_view: tuple[str, ...] = ()) -> bool:
        workspace = self._workspace
        try:
            if workspace.jobs.current:
                raise WordscopeError(
                    _("Let the running job finish, or cancel it, before you open another project.")
                )
            workspace.switch_project(Project.open(folder.absolute()), in_view)
        except WordscopeError as error:
            workspace.library_failed.emit(str(error))
            return False
        self.opened.emit(Kind.PROJECT)
        return True

    def choose_files(self) -> None:
        names, _filter = QFileDialog.getOpenFileNames(
            self._window, _("Open text, vectors or a model"), self._last_folder()
        )
        if names:
            self.open_paths([Path(name) for name in names])

    def choose_folder(self) -> None:
        title = _("Open a folder of text files")
        if name := QFileDialog.getExistingDirectory(self._window, title, self._last_folder()):
            self.open_paths([Path(name)])

    def type_text(self) -> None:
        dialog = TextDialog(self._window)
        dialog.accepted.connect(lambda: self.open_source(TypedText(*dialog.name_and_text())))
        dialog.open()

    def choose_project(self) -> None:
        title = _("Open a project, or choose an empty folder for a new one")
        start = str(self._workspace.project.folder.parent)
        if name := QFileDialog.getExistingDirectory(self._window, title, start):
            self._open_recognised({Path(name): Kind.PROJECT})

    def choose_export(self) -> None:
        formats = {
            _("word2vec text (*.txt *.vec)"): "txt",
            _("word2vec binary (*.bin)"): "bin",
            _("Wordscope model (*.safetensors)"): "safetensors",
        }
        dialog = QFileDialog(self._window, _("Export vectors"), self._last_folder())
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(formats))
        dialog.setDefaultSuffix("txt")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(formats[chosen]))
        dialog.selectFile("vectors")
        dialog.fileSelected.connect(lambda name: self._workspace.export_vectors(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _open_recognised(self, kinds: dict[Path, Kind]) -> None:
        for path, kind in kinds.items():
            if kind is Kind.PROJECT:
                self.open_project(path.parent if path.name == MANIFEST else path)
            elif kind is Kind.VECTORS:
                self._workspace.import_vectors(path)
                self.opened.emit(kind)
        if texts := tuple(path for path, kind in kinds.items() if kind is Kind.TEXT):
            self.open_source(Files(texts))
        if len(kinds) == 1:
            self._preferences.note_recent(next(iter(kinds)))

    def _last_folder(self) -> str:
        recent = self._preferences.recent
        return str(recent[0].parent if recent else Path.home())
