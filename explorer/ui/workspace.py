"""What the panels share: the project, what is in view, and the work that adds to it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.training import Trainer, TrainingProgress
from explorer.model.errors import WordscopeError
from explorer.model.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.project.embedding_file import load_embedding, save_embedding
from explorer.model.project.project import CORPUS, EMBEDDING, Entry, Project
from explorer.model.text.corpus import Corpus
from explorer.model.text.reader import read_corpus
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.model.translation import _
from explorer.ui.jobs import Job, JobQueue, Lane
from explorer.ui.selection import Selection

_SNAPSHOT_SECONDS = 0.8


@dataclass(frozen=True)
class _Snapshot(Progress):
    model: Embedding | None = None


@dataclass
class Run:
    """A training that is waiting or under way."""

    name: str
    trainer: Trainer[Any]
    progress: TrainingProgress | None = None
    snapshot: Embedding | None = None
    is_in_view: bool = True


class Workspace(QObject):
    library_changed = Signal()
    source_chosen = Signal(object, object)  # text is about to be read, with these settings
    corpus_changed = Signal()
    model_changed = Signal()
    run_changed = Signal()
    # Each carries a message for the panel that it concerns.
    reading_failed = Signal(str)
    training_failed = Signal(str)
    library_failed = Signal(str)
    announced = Signal(str)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.jobs = JobQueue(self)
        self.selection = Selection(self)
        self.corpus: Corpus | None = None
        self.corpus_entry: Entry | None = None
        self.model: Embedding | None = None
        self.model_entry: Entry | None = None
        self.run: Run | None = None
        self._corpus_lane, self._model_lane = Lane(self), Lane(self)

    @property
    def model_in_view(self) -> Embedding | None:
        """The latest snapshot, while a training is being watched."""
        return self.run.snapshot if self.run and self.run.is_in_view else self.model

    def corpus_completions(self, start: str) -> list[str]:
        return self.corpus.lexicon.completions(start) if self.corpus else []

    def completions(self, start: str) -> list[str]:
        """From the vectors in view, if there are any."""
        vectors = self.selection.vectors
        return vectors.lexicon.completions(start) if vectors else self.corpus_completions(start)

    def switch_project(self, project: Project, in_view: tuple[str, ...] = ()) -> None:
        """Show the entries with these ids, or else the newest corpus and model."""
        self.project = project
        self._show_corpus(None, None)
        self._show_model(None, None)
        for content, show in ((CORPUS, self._open_corpus), (EMBEDDING, self._open_model)):
            entries = [each for each in project.entries if each.content == content]
            if entries:
                show(next((each for each in entries if each.id in in_view), entries[-1]))

    def open_entry(self, entry: Entry) -> None:
        """A model brings its corpus into view too."""
        if entry.content == EMBEDDING:
            self._open_model(entry)
        corpus = entry if entry.content == CORPUS else self.project.entry(entry.corpus)
        if corpus:
            self._open_corpus(corpus)

    def read(
        self, source: Source, settings: CorpusSettings, instead_of: Entry | None = None
    ) -> None:
        project = self.project

        def work() -> Work[tuple[Corpus, Entry | WordscopeError]]:
            corpus = yield from read_corpus(source, settings)
            yield from _index(corpus)
            corpus.vocabulary.require_words(corpus.name)
            return corpus, (yield from _saved(project.add_corpus(corpus, instead_of)))

        self.source_chosen.emit(source, settings)
        self._make(
            work,
            _("Reading {name}").format(name=source.name),
            self._show_corpus,
            self.reading_failed,
        )

    def train(self, trainer: Trainer[Any], title: str) -> None:
        project, corpus_entry = self.project, self.corpus_entry
        corpus_name = corpus_entry.name if corpus_entry else trainer.corpus.name
        run = self.run = Run(f"{title} · {corpus_name}", trainer)

        def work() -> Work[tuple[Embedding, Entry | WordscopeError]]:
            model = _ready((yield from _with_snapshots(trainer)))
            return model, (yield from _saved(project.add_embedding(model, run.name, corpus_entry)))

        def progressed(progress: Progress) -> None:
            if isinstance(progress, TrainingProgress):
                run.progress = progress
                self.run_changed.emit()
            elif isinstance(progress, _Snapshot):
                run.snapshot = progress.model
                if run.is_in_view and run.snapshot:
                    self.selection.use(run.snapshot.vectors)

        def ended(model: Embedding | None, entry: Entry | None) -> None:
            self.run = None
            self._show_model(*((model, entry) if model else (self.model, self.model_entry)))
            self.run_changed.emit()

        job = self._make(work, run.name, ended, self.training_failed, lambda: ended(None, None))
        job.progressed, job.stop = progressed, trainer.stop if trainer.can_stop else None
        self.run_changed.emit()
        self.library_changed.emit()

    def view_run(self) -> None:
        if self.run:
            self._model_lane.forget()
            self.run.is_in_view = True
            self.selection.use(self.run.snapshot.vectors if self.run.snapshot else None)
            self.library_changed.emit()
            self.model_changed.emit()

    def use_vector(self, vector: str) -> None:
        """Let another combination of the model's weights stand for its words."""
        model, entry = self.model, self.model_entry
        if model and model.vector != vector:
            self._model_lane.ask(
                lambda: _ready(replace(model, vector=vector)),
                lambda changed: self._show_model(changed, entry),
                self._fail,
            )

    def import_vectors(self, path: Path) -> None:
        project = self.project

        def work() -> Work[tuple[Embedding, Entry | WordscopeError]]:
            model = yield from load_embedding(path)
            return model, (yield from _saved(project.add_embedding(model, path.stem, None)))

        self._make(
            work, _("Reading {name}").format(name=path.name), self._show_model, self.library_failed
        )

    def export_vectors(self, path: Path) -> None:
        if model := self.model:
            self.jobs.submit(
                Job(
                    lambda: save_embedding(model, path),
                    lambda _none: self.announced.emit(_("Saved {path}").format(path=path)),
                    lambda error: self.library_failed.emit(str(error)),
                    title=_("Writing {name}").format(name=path.name),
                )
            )

    def _make(
        self,
        work: Callable[[], Work[tuple[Any, Entry | WordscopeError]]],
        title: str,
        show: Callable[[Any, Entry | None], None],
        failure: SignalInstance,
        came_to_nothing: Callable[[], None] = lambda: None,
    ) -> Job:
        """Queue work that adds to the library. What cannot be saved is still shown."""

        def finished(result: tuple[Any, Entry | WordscopeError]) -> None:
            made, saved = result
            show(made, saved if isinstance(saved, Entry) else None)
            if isinstance(saved, WordscopeError):
                message = _("{problem} The result is open, but not saved in the project.")
                failure.emit(message.format(problem=saved))

        def failed(error: WordscopeError) -> None:
            came_to_nothing()
            failure.emit(str(error))

        job = Job(work, finished, failed, came_to_nothing, title=title)
        self.jobs.submit(job)
        return job

    def _open_corpus(self, entry: Entry) -> None:
        project = self.project

        def work() -> Work[Corpus]:
            corpus = project.open_corpus(entry)
            yield from _index(corpus)
            return corpus

        if entry == self.corpus_entry:
            self._show_corpus(self.corpus, entry)
        else:
            self._corpus_lane.ask(work, lambda corpus: self._show_corpus(corpus, entry), self._fail)

    def _open_model(self, entry: Entry) -> None:
        project = self.project
        self._model_lane.ask(
            lambda: project.open_embedding(entry),
            lambda model: self._show_model(model, entry),
            self._fail,
        )

    def _fail(self, error: WordscopeError) -> None:
        self.library_changed.emit()
        self.library_failed.emit(str(error))

    def _show_corpus(self, corpus: Corpus | None, entry: Entry | None) -> None:
        self._corpus_lane.forget()
        self.corpus, self.corpus_entry = corpus, entry
        self.corpus_changed.emit()
        self.library_changed.emit()

    def _show_model(self, model: Embedding | None, entry: Entry | None) -> None:
        self._model_lane.forget()
        self.model, self.model_entry = model, entry
        if self.run:
            self.run.is_in_view = False
        self.selection.use(model.vectors if model else None)
        self.model_changed.emit()
        self.library_changed.emit()


def _index(corpus: Corpus) -> Work[object]:
    """Panels read the vocabulary on the GUI thread, so it must be ready before they see it."""
    return uninterruptible(lambda: corpus.lexicon, _("Counting words"))


def _ready(model: Embedding) -> Embedding:
    """Adds up w + w̃ now, on the worker."""
    assert len(model.vectors)
    return model


def _saved(saving: Work[Entry]) -> Work[Entry | WordscopeError]:
    try:
        return (yield from saving)
    except WordscopeError as error:
        return error


def _with_snapshots(trainer: Trainer[Any]) -> Work[Embedding]:
    work, ticker, is_first = trainer.run(), Ticker(_SNAPSHOT_SECONDS), True
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                return end.value
            yield progress
            is_due = isinstance(progress, TrainingProgress) and (is_first or ticker.due())
            if is_due and (model := trainer.snapshot()):
                is_first = False
                yield _Snapshot(progress.stage, progress.fraction, _ready(model))
