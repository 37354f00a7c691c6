"""The queue of trainings and experiments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, relayed
from explorer.model.base.settings import Settings
from explorer.model.catalogue import KINDS, TASKS
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.analysis.experiments import ExperimentProgress
from explorer.model.project import requests
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.model.project.requests import TrainingRequest
from explorer.model.training.record import TrainingProgress
from explorer.model.training.trainer import Trainer
from explorer.ui.state.in_view import Added, InView
from explorer.ui.state.jobs import Job, JobQueue
from explorer.ui.state.live_network import LiveNetwork, NetworkSnapshot

_SNAPSHOT_SECONDS = 0.8


@dataclass(frozen=True)
class _Snapshot(Progress):
    model: Embedding | None = None


@dataclass(eq=False)
class Run:
    """A training that is waiting or under way."""

    request: TrainingRequest
    content: str  # the kind of item that it makes
    has_waited: bool = False  # in the queue or since an earlier start, so no form has its settings
    is_awaited: bool = True  # its result comes into view, unless the user has moved on
    job: Job = field(init=False)
    trainer: Trainer[Any, Any] | None = None
    progress: Any = None
    snapshot: Embedding | None = None


class Trainings(QObject):
    changed = Signal()  # a run was added, got further, or ended
    finished = Signal(str)  # a new model, with this content, has come into view

    def __init__(self, workspace: InView) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.queue = JobQueue(self)
        self.runs: list[Run] = []
        self.watched: Run | None = None  # its snapshots stand in for the word vectors
        self.live = LiveNetwork(workspace.inspection, self)  # and likewise for a network
        self.unfinished: list[TrainingRequest] = []  # from an earlier start, or failed
        self.queue.started.connect(workspace.library_changed)
        workspace.used.connect(self._turn_away)

    def first(self, content: str) -> Run | None:
        return next((run for run in self.runs if run.content == content), None)

    def needs(self, entry: Entry) -> bool:
        """Return whether an unfinished training learns from this entry."""
        pending = (*self.unfinished, *(run.request for run in self.runs))
        return any(entry.id in (request.corpus, request.vectors) for request in pending)

    def start(self, kind: str, settings: Settings, vectors: Entry | None = None) -> None:
        """Queue a training on the corpus in view."""
        workspace = self._workspace
        corpus = workspace.entry(CORPUS) if KINDS[kind].reads else None
        name = KINDS[kind].model_name(settings, corpus.name if corpus else None)
        corpus_id, vectors_id = (entry.id if entry else None for entry in (corpus, vectors))
        request = TrainingRequest(kind, name, settings.to_json(), corpus_id, vectors_id)
        project = workspace.project
        workspace.chores.submit(Job(lambda: requests.keep_request(project, request)))
        self._train(request, settings)

    def other(self, kind: str, name: str, panel: str, work: Callable[[], Work[Added]]) -> None:
        """Queue work that trains several models. It keeps no checkpoint."""
        corpus = self._workspace.entry(CORPUS)
        request = TrainingRequest(kind, name, {}, corpus.id if corpus else None)
        self._submit(Run(request, EXPERIMENT if panel == "experiments" else EMBEDDING), work, panel)

    def look_for_unfinished(self) -> None:
        self.unfinished = requests.unfinished_requests(self._workspace.project)

    def settle_unfinished(self, resume: bool) -> None:
        unfinished = self.unfinished
        self.unfinished = []
        for request in unfinished:
            if resume:
                self._train(request, None)
            else:
                self._drop(request)
        self._workspace.library_changed.emit()

    def is_watched(self, run: Run) -> bool:
        return run is self.watched or run.request is self.live.request

    def stop_watching(self, content: str) -> None:
        for run in self.runs:
            if run.content == content and self.is_watched(run):
                run.is_awaited = False
        if content == EMBEDDING:
            self.watched = None
        elif content == NETWORK:
            self.live.watch(None)

    def watch(self, run: Run) -> None:
        if run.content == NETWORK:
            for other in self.runs:
                other.is_awaited &= other.content != NETWORK
            self.live.watch(run.request)
        run.is_awaited = True
        if run.snapshot:
            self.watched = run
            self._workspace.selection.use(run.snapshot.vectors)
            self._workspace.model_changed.emit()
        self._workspace.library_changed.emit()

    def _train(self, request: TrainingRequest, settings: Settings | None) -> None:
        workspace = self._workspace
        project = self._workspace.project
        run = Run(request, NETWORK if request.kind in TASKS else EMBEDDING)
        run.has_waited = settings is None or bool(self.runs)
        corpus = project.entry(request.corpus)
        vectors = project.entry(request.vectors)
        load_corpus, load_vectors = (
            workspace.loader(entry) if entry else None for entry in (corpus, vectors)
        )

        is_network = run.content == NETWORK
        snapshots = partial(self.live.snapshots, request) if is_network else _snapshots

        def work() -> Work[Added]:
            if (request.corpus and not corpus) or (request.vectors and not vectors):
                message = _("“{name}” cannot go on: what it was learning from has been deleted.")
                raise WordscopeError(message.format(name=request.name))
            trainer = run.trainer = KINDS[request.kind].make(
                load_corpus() if load_corpus else None,
                settings or KINDS[request.kind].settings_again(request.settings),
                load_vectors().vectors if load_vectors else None,
            )
            trainer.resume_from = requests.read_checkpoint(project, request)
            training = requests.with_checkpoints(project, request, trainer)
            model = yield from relayed(training, snapshots(trainer))
            name = request.name
            if request.kind == "classifier" and corpus:  # its column may have been automatic
                name = trainer.model_name(trainer.settings, corpus.name)
            return (yield from workspace.add(model, name, corpus, vectors=vectors))

        self._submit(run, work, "network_training" if is_network else "training")
        if is_network and run.is_awaited:
            self.watch(run)

    def _submit(self, run: Run, work: Callable[[], Work[Added]], panel: str) -> None:
        workspace = self._workspace

        def ended(outcome: Added | WordscopeError | None = None) -> None:
            self.runs.remove(run)
            if isinstance(outcome, WordscopeError):
                self._offer_again(run)
            elif outcome is None or outcome[2] is None:  # cancelled, or saved
                self._drop(run.request)
            if isinstance(outcome, tuple):
                self._bring_in(run, outcome, panel)
            elif self.is_watched(run):
                content = run.content
                workspace.show(content, workspace.item(content), workspace.entry(content))
            run.trainer = run.snapshot = None
            del run.job  # its callbacks refer to the run, and that cycle would keep the corpus
            self.changed.emit()
            workspace.library_changed.emit()
            if isinstance(outcome, WordscopeError):
                workspace.fail(outcome, panel)

        def progressed(progress: Progress) -> None:
            if run.trainer and run.trainer.can_stop:
                run.job.stop = run.trainer.stop
            if isinstance(progress, TrainingProgress | ExperimentProgress):
                run.progress = progress
                self.changed.emit()
            elif isinstance(progress, NetworkSnapshot):
                self.live.take(run.request, progress)
            elif isinstance(progress, _Snapshot) and progress.model:
                run.snapshot = progress.model
                if self.watched is run:
                    workspace.selection.use(run.snapshot.vectors)
                elif run.is_awaited or not workspace.model:
                    self.watch(run)

        workspace.asked.emit()
        run.is_awaited = not self.runs  # the user will have moved on before a queued run starts
        run.job = Job(work, ended, ended, ended, progressed, title=run.request.name)
        self.runs.append(run)
        self.queue.submit(run.job)
        self.changed.emit()
        workspace.library_changed.emit()

    def _turn_away(self, content: str) -> None:
        for run in self.runs:
            if run.content == content and not self.is_watched(run):
                run.is_awaited = False

    def _bring_in(self, run: Run, added: Added, panel: str) -> None:
        workspace = self._workspace
        _item, entry, problem = added
        watched = self.live.request if entry.content == NETWORK else self.watched
        if run.is_awaited or problem or not (watched or workspace.item(entry.content)):
            workspace.show_added(added, panel)
            self.finished.emit(entry.content)
        else:
            workspace.announced.emit(_("“{name}” is ready in the Library.").format(name=entry.name))

    def _offer_again(self, run: Run) -> None:
        """Offer to resume a failed training, unless it was refused as soon as it was started."""
        workspace = self._workspace
        project = workspace.project

        def offer(request: TrainingRequest) -> None:
            if request.fraction or run.has_waited:
                self.unfinished.append(request)
                workspace.library_changed.emit()
            else:
                self._drop(request)

        workspace.chores.submit(Job(lambda: requests.as_last_kept(project, run.request), offer))

    def _drop(self, request: TrainingRequest) -> None:
        project = self._workspace.project
        self._workspace.chores.submit(Job(lambda: requests.drop_request(project, request)))


def _snapshots(trainer: Trainer[Any, Any]) -> Callable[[Progress], Iterator[Progress]]:
    ticker = Ticker(_SNAPSHOT_SECONDS)
    is_first = True

    def and_a_snapshot(progress: Progress) -> Iterator[Progress]:
        nonlocal is_first
        yield progress
        is_due = isinstance(progress, TrainingProgress) and (is_first or ticker.due())
        if is_due and (model := trainer.snapshot()) and len(model.vectors):
            is_first = False
            yield _Snapshot(progress.stage, progress.fraction, model)

    return and_a_snapshot
