"""Can I trust it? The model is retrained on samples of its corpus, and each is asked again."""

from PySide6.QtCore import QObject, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.catalogue import METHODS
from explorer.model.embedding.analysis.stability import train_replicas
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING
from explorer.model.project.files.tensor_file import TensorFile
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace


class Trust(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._found: tuple[Embedding | None, list[Vectors]] = (None, [])
        self.is_working = False

    @property
    def replicas(self) -> list[Vectors]:
        model, replicas = self._found
        return replicas if model and model.vectors is self._workspace.selection.vectors else []

    @property
    def lacks_its_text(self) -> bool:
        entry = self._workspace.entry(EMBEDDING)
        is_at_rest = self._workspace.trainings.watched is None
        return bool(entry and is_at_rest and not self._workspace.project.entry(entry.corpus))

    @property
    def can_start(self) -> bool:
        workspace = self._workspace
        model = self._workspace.model
        is_at_rest = model is not None and model is workspace.model_in_view and not self.is_working
        is_trainable = model is not None and model.kind in METHODS and not self.lacks_its_text
        return is_at_rest and is_trainable and not self.replicas

    def start(self) -> None:
        workspace = self._workspace
        model = self._workspace.model
        entry = self._workspace.entry(EMBEDDING)
        if model is None or entry is None:
            return
        project = workspace.project
        corpus = workspace.project.entry(entry.corpus)
        if corpus is None:
            return
        load = workspace.loader(corpus)

        def make() -> Work[TensorFile]:
            return TensorFile(
                {"content": "replicas"},
                {"vectors": (yield from train_replicas(METHODS[model.kind], model, load()))},
            )

        def work() -> Work[list[Vectors]]:
            file = yield from project.cached(entry, ("replicas", model.vector), make)
            return [Vectors(model.lexicon, each) for each in file.arrays["vectors"]]

        def ended(outcome: list[Vectors] | WordscopeError | None = None) -> None:
            self.is_working = False
            if isinstance(outcome, list):
                self._found = (model, outcome)
            elif outcome:
                workspace.fail(outcome, "query")
            self.changed.emit()

        self.is_working = True
        workspace.trainings.queue.submit(Job(work, ended, ended, ended, title=_("Retraining")))
        self.changed.emit()
