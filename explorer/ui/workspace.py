"""What the panels share: the project, what is in view, and the work that adds to it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.model.embedding.embedding import Embedding
from explorer.model.errors import WordscopeError
from explorer.model.progress import Work, uninterruptible
from explorer.model.project.entries import (
    CORPUS,
    EMBEDDING,
    EXPERIMENT,
    NETWORK,
    Entry,
    Thing,
    usable,
)
from explorer.model.project.project import NotSavedError, Project
from explorer.model.sequence.experiments import Experiment
from explorer.model.sequence.network import Network
from explorer.model.text.corpus import Corpus
from explorer.model.text.reader import read_corpus
from explorer.model.text.samples import ALL_SAMPLES
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.model.translation import _
from explorer.ui.inspection import Inspection
from explorer.ui.jobs import Job, JobQueue, Lane
from explorer.ui.selection import Selection
from explorer.ui.trainings import Trainings

Added = tuple[Thing, Entry, NotSavedError | None]

_WATCH_MILLISECONDS = 200


class Workspace(QObject):
    library_changed = Signal()
    source_chosen = Signal(object, object)  # text is about to be read, with these settings
    corpus_changed = Signal()
    model_changed = Signal()
    network_changed = Signal()
    experiment_changed = Signal()
    brought = Signal(str)  # the user asked to see something, with this content
    failed = Signal(str, str)  # the name of the panel that it concerns, and the message
    announced = Signal(str)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.jobs = JobQueue(self)  # reading and exporting, which need not wait for a training
        self.chores = JobQueue(self)  # small changes to the project, which are never cancelled
        self.selection = Selection(self)
        self.inspection = Inspection(self)
        self.trainings = Trainings(self)
        self.sources: dict[str, Source] = {}  # by a corpus's hash: the files that it came from
        self._in_view: dict[str, tuple[Any, str | None]] = {}  # content → thing, and its id
        self._changed = {
            CORPUS: self.corpus_changed,
            EMBEDDING: self.model_changed,
            NETWORK: self.network_changed,
            EXPERIMENT: self.experiment_changed,
        }
        self._lanes = {content: Lane(self) for content in self._changed}
        watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        watch.timeout.connect(self._close_changed_files)
        watch.start()

    @property
    def corpus(self) -> Corpus | None:
        return self.thing(CORPUS)

    @property
    def model(self) -> Embedding | None:
        return self.thing(EMBEDDING)

    @property
    def network(self) -> Network | None:
        return self.thing(NETWORK)

    @property
    def experiment(self) -> Experiment | None:
        return self.thing(EXPERIMENT)

    @property
    def model_in_view(self) -> Embedding | None:
        """The latest snapshot, while a training is being watched."""
        return self.trainings.watched.snapshot if self.trainings.watched else self.model

    @property
    def busy_queue(self) -> JobQueue | None:
        return next((each for each in (self.jobs, self.trainings.queue) if each.current), None)

    @property
    def ids_in_view(self) -> tuple[str, ...]:
        return tuple(self.things_in_view)

    @property
    def things_in_view(self) -> dict[str, Thing]:
        return {key: thing for thing, key in self._in_view.values() if key}

    @property
    def is_settled(self) -> bool:
        """Whether all that was asked for has come into view, trainings apart."""
        return not any(
            each.current for each in self.findChildren(JobQueue) if each is not self.trainings.queue
        )

    def thing(self, content: str) -> Any:
        return self._in_view.get(content, (None, None))[0]

    def entry(self, content: str) -> Entry | None:
        return self.project.entry(self._in_view.get(content, (None, None))[1])

    def loader(self, entry: Entry) -> Callable[[], Any]:
        """To call on a worker. What is in view is not read again."""
        project, thing = self.project, self.thing(entry.content)
        is_in_view = entry == self.entry(entry.content)
        return lambda: usable(thing) if is_in_view else project.load(entry)

    def corpus_completions(self, start: str) -> list[str]:
        return self.corpus.lexicon.completions(start) if self.corpus else []

    def completions(self, start: str) -> list[str]:
        """From the vectors in view, if there are any."""
        vectors = self.selection.vectors
        return vectors.lexicon.completions(start) if vectors else self.corpus_completions(start)

    def switch_project(self, project: Project, in_view: tuple[str, ...] = ()) -> None:
        """Show the entries with these ids, or else the newest of each kind."""
        self.project = project
        self.trainings.look_for_unfinished()
        for content in self._changed:
            self.show(content, None, None)
            if entries := project.listed(content):
                self._open(next((each for each in entries if each.id in in_view), entries[-1]))

    def open_entry(self, entry: Entry, then: Callable[[], object] | None = None) -> None:
        """A model brings its corpus into view too."""
        self._open(entry, then)
        if corpus := self.project.entry(entry.corpus):
            self._open(corpus)

    def show(self, content: str, thing: Any, entry: Entry | None) -> None:
        self._lanes[content].forget()
        self._in_view[content] = (thing, entry.id if entry else None)
        if content == EMBEDDING:
            self.trainings.watched = None
            self.selection.use(thing.vectors if thing else None)
        elif content == NETWORK:
            self.inspection.use(thing)
        self._changed[content].emit()
        self.library_changed.emit()

    def use_vector(self, vector: str) -> None:
        """Let another combination of the model's weights stand for its words."""
        model, entry = self.model, self.entry(EMBEDDING)
        if model and model.vector != vector:
            self._lanes[EMBEDDING].ask(
                lambda: readied(replace(model, vector=vector)),
                lambda changed: self.show(EMBEDDING, changed, entry),
                self.fail,
            )

    def read(
        self,
        source: Source,
        settings: CorpusSettings,
        instead_of: Entry | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        def work() -> Work[Corpus]:
            corpus = yield from readied((yield from read_corpus(source, settings)))
            corpus.vocabulary.require_words(corpus.name)
            if not isinstance(source, Corpus):
                self.sources[corpus.text_hash] = source
            return corpus

        if instead_of and self.trainings.needs(instead_of):
            instead_of = None
        self.source_chosen.emit(source, settings)
        name = instead_of.name if instead_of else source.name
        self.bring(work, name, "corpus", instead_of, then)

    def open_sample(self, key: str, then: Callable[[], object] | None = None) -> None:
        """It is read once for each project."""

        def remember() -> None:
            project, entry = self.project, self.entry(CORPUS)
            if entry:
                self.chores.submit(Job(lambda: project.note("samples", key, entry.id)))
            if then:
                then()

        if entry := self.project.entry(self.project.notes("samples").get(key)):
            self._open(entry, then)
        else:
            self.read(ALL_SAMPLES[key], CorpusSettings(), then=remember)

    def bring(
        self,
        work: Callable[[], Work[Any]],
        name: str,
        panel: str = "library",
        instead_of: Entry | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Queue work whose result joins the Library and comes into view."""

        def adding() -> Work[Added]:
            return (yield from self.add((yield from work()), name, None, instead_of=instead_of))

        def finished(added: Added) -> None:
            self.show_added(added, panel)
            if then:
                then()
            elif panel == "library":
                self.brought.emit(added[1].content)

        title = _("Reading {name}").format(name=name)
        self.jobs.submit(Job(adding, finished, lambda error: self.fail(error, panel), title=title))

    def add(
        self, thing: Thing, name: str, corpus: Entry | None, **links: Entry | None
    ) -> Work[Added]:
        """On a worker. What cannot be saved is still listed and shown."""
        yield from readied(thing)
        try:
            return thing, (yield from self.project.add(thing, name, corpus, **links)), None
        except NotSavedError as error:
            return thing, error.entry, error

    def show_added(self, added: Added, panel: str) -> None:
        thing, entry, problem = added
        self.show(entry.content, thing, entry)
        if problem:
            self.fail(problem, panel)

    def change_project(
        self,
        change: Callable[[], object],
        then: Callable[[], object] | None = None,
        failed: Callable[[WordscopeError], object] | None = None,
    ) -> None:
        def finished(_result: object) -> None:
            if then:
                then()
            self.library_changed.emit()

        self.chores.submit(Job(change, finished, failed or self.fail))

    def export(self, work: Callable[[], object], path: Path) -> None:
        saved, title = (
            _("Saved {path}").format(path=path),
            _("Writing {name}").format(name=path.name),
        )
        self.jobs.submit(
            Job(work, lambda _none: self.announced.emit(saved), self.fail, title=title)
        )

    def fail(self, error: WordscopeError, panel: str = "library") -> None:
        self.library_changed.emit()
        self.failed.emit(panel, str(error))

    def _close_changed_files(self) -> None:
        """Before a view reads from a mapped file that has been cut short."""
        for content, (thing, _key) in list(self._in_view.items()):
            try:
                usable(thing)
            except WordscopeError as error:
                self.show(content, None, None)
                message = _(
                    "{problem} It has been closed. Click it in the Library to open it again."
                )
                self.fail(WordscopeError(message.format(problem=error)))

    def _open(self, entry: Entry, then: Callable[[], object] | None = None) -> None:
        load = self.loader(entry)

        def finished(thing: Thing) -> None:
            if self.project.entry(entry.id):  # it may have been deleted meanwhile
                self.show(entry.content, thing, entry)
                if then:
                    then()

        self._lanes[entry.content].ask(lambda: readied(load()), finished, self.fail)


def readied(thing: Any) -> Work[Any]:
    """Panels read these on the GUI thread, so they must be worked out before they see them."""
    if isinstance(thing, Corpus):
        yield from uninterruptible(lambda: (thing.lexicon, thing.columns), _("Counting words"))
    elif isinstance(thing, Embedding):
        assert len(thing.vectors)  # adds up w + w̃
    return thing
