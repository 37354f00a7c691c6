"""The training loop that every task shares."""

import math
import time
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work, relayed, rounds, uninterruptible
from explorer.model.compute.devices import cpu_cores, require_torch
from explorer.model.compute.thread_tuner import ThreadTuner
from explorer.model.compute.turns import taking_turns
from explorer.model.embedding.vectors import Vectors
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.dataset import Dataset, Recipe
from explorer.model.networks.network import Example, Network, NetworkRecord
from explorer.model.networks.timeline import Recorder, moments_for, read_timeline, timeline_arrays
from explorer.model.networks.training.preparation import (
    input_vectors,
    require_room,
    with_input_size,
)
from explorer.model.networks.training.settings import TITLES, NetworkSettings
from explorer.model.networks.training.timing import seconds_a_token, tokens_to_train
from explorer.model.text.corpus import Corpus
from explorer.model.training.placement import Workload, measured, settled
from explorer.model.training.record import Checkpoint, History, Round, TrainingProgress
from explorer.model.training.trainer import Trainer

if TYPE_CHECKING:
    from explorer.model.networks.runner import Runner
    from explorer.model.networks.training.learner import Learner

T = TypeVar("T")
S = TypeVar("S", bound=NetworkSettings)

_WARM_UP_STEPS = 30
_BLOWN_UP = 3  # a loss has diverged above this many times that of uniform guessing


@dataclass(frozen=True)
class NetworkProgress(TrainingProgress):
    validation: tuple[dict[str, float], ...] = ()
    label_column: str | None = None


@dataclass
class TrainingState:
    dataset: Dataset
    recipe: Recipe
    learner: "Learner"
    history: History
    best: dict[str, np.ndarray]  # the weights of the best epoch so far
    best_epoch: int = 0
    step: int = 0  # within the epoch
    seconds: float = 0
    validation: list[dict[str, float]] = field(default_factory=list)
    baselines: dict[str, float] = field(default_factory=dict)
    recorder: Recorder = field(default_factory=Recorder)  # by default, one that keeps nothing


class NetworkTrainer(Trainer[S, Network]):
    """A trainer for one task, on any architecture. It keeps the best epoch on validation."""

    speed = N_("{speed} tokens a second")
    can_stop = True

    def __init__(
        self, corpus: Corpus | None, settings: S | None = None, vectors: Vectors | None = None
    ) -> None:
        super().__init__(corpus, settings)
        self.vectors = vectors
        self._may_end_early = self.settings.epochs is None
        self._run: TrainingState | None = None
        self._kept: Network | None = None  # while it is being tested

    @classmethod
    def make(cls, corpus: Corpus | None, settings: S, vectors: Any = None) -> Self:
        return cls(corpus, settings, vectors)

    @classmethod
    def model_name(cls, settings: S, corpus: str | None) -> str:
        built_of = settings.architecture if settings.is_transformer else settings.cell
        return f"{_(TITLES[built_of])} · {cls._what(settings, corpus)}"

    @classmethod
    def _what(cls, settings: S, corpus: str | None) -> str:
        return f"{_(cls.title)} · {corpus}"

    def estimate(self) -> Work[float]:
        """Return the most seconds that the run should take here, by timing a few of its steps."""

        def work(state: TrainingState) -> Work[float]:
            pace = yield from seconds_a_token(state.learner, self.settings, state.dataset)
            return pace * tokens_to_train(self.settings, state.dataset) * self._trainings()

        return self._surviving_the_gpu(partial(self._set_up, work))

    def untrained(self) -> Work[Network]:
        def work(state: TrainingState) -> Work[Network]:
            yield Progress(_("Preparing"))
            return self._network(state, state.best)

        return self._surviving_the_gpu(partial(self._set_up, work))

    def _snapshot(self) -> Network | None:
        if (state := self._run) is None:
            return self._kept
        network = self._network(state, state.learner.weights())
        completed = state.history.position / (self.settings.epochs or 1)
        return replace(network, record=replace(network.record, completed=completed, best_epoch=0))

    def _resumable(self) -> Checkpoint | None:
        if (state := self._run) is None:
            return None
        facts = {name: getattr(state, name) for name in ("best_epoch", "step", "seconds")}
        facts["validation"] = list(state.validation)  # the run goes on adding to its own
        facts |= {"history": state.history.state(), "may_end_early": self._may_end_early}
        facts |= {"checksum": state.dataset.checksum, "has_first_split": self._has_first_split}
        best = {f"best.{name}": array for name, array in state.best.items()}
        timeline = timeline_arrays(state.recorder.timeline)
        return self._checkpoint(facts, best | timeline | state.learner.state())

    @property
    def _has_first_split(self) -> bool:
        """Whether the run resumes from a split that allowed repeated text on both sides.

        Such a checkpoint stores neither its rows nor its tokens, so `_prepare` must split and
        number them in that way again. It then removes from the test whatever repeats other text.
        """
        return self.resume_from is not None and self.resume_from.facts.get("has_first_split", True)

    @abstractmethod
    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        """Return the dataset and the recipe, and fill in the automatic settings."""

    @abstractmethod
    def _validate(self, state: TrainingState) -> Work[dict[str, float]]:
        """Return the scores on the validation split, which always include "loss"."""

    @abstractmethod
    def _baselines(self, dataset: Dataset) -> dict[str, float]:
        """Return the scores of the task's baselines on the validation split."""

    @abstractmethod
    def _test(self, state: TrainingState, network: Network) -> Work[Network]:
        """Return the network with its results, and with its answers among its examples."""

    def _trainings(self) -> int:
        """Return how many networks a run trains, once it has been prepared."""
        return 1

    def _merit(self, scores: dict[str, float]) -> tuple[float, ...]:
        """Return the key by which epochs are ranked. Higher is better."""
        return (-scores["loss"],)

    def _is_mastered(self, scores: dict[str, float]) -> bool:
        return False

    def _runner(self, network: Network) -> "Runner":
        return architecture_of(network).runner(network, self.settings.device)

    def _train(self) -> Work[Network]:
        return self._set_up(self._learn)

    def _set_up(self, work: Callable[[TrainingState], Work[T]]) -> Work[T]:
        stage = _("Preparing")
        yield Progress(stage)
        yield from uninterruptible(require_torch, stage)
        yield from uninterruptible(_learning, stage)
        find = partial(settled, self.settings.device)
        placement = self.placement or (yield from uninterruptible(find, stage))
        self.settings = replace(self.settings, threads=self.asked["threads"] or cpu_cores())
        if self.vectors is not None:
            self.settings = with_input_size(self.settings, self.vectors)
        try:
            dataset, recipe = yield from self._prepare()
            self.placement = placement or (yield from measured(self._workload(dataset, recipe)))
            self.settings = replace(self.settings, device=self.placement.device)
            require_room(self.settings, dataset)
            vectors = input_vectors(self.vectors, dataset, self.settings.seed)
            placed = self._on_the_device(work, self.settings, dataset, recipe, vectors)
            return (yield from taking_turns(placed, self.placement.device))
        except MemoryError as error:
            message = _("There is not enough memory. Use fewer units, or a smaller batch.")
            raise WordscopeError(message) from error
        finally:
            self._run = self._kept = None

    def _on_the_device(
        self,
        work: Callable[[TrainingState], Work[T]],
        settings: S,
        dataset: Dataset,
        recipe: Recipe,
        vectors: np.ndarray | None = None,
    ) -> Work[T]:
        learning = _learning()
        with learning.training_work(settings.device, settings.threads):
            learner = learning.Learner(settings, dataset, recipe, vectors)
            if settings.device == "cpu" and not self.asked["threads"]:
                learner.tuner = ThreadTuner(cpu_cores())
            history = History(settings.epochs or 1)
            return (
                yield from work(TrainingState(dataset, recipe, learner, history, learner.weights()))
            )

    def _workload(self, dataset: Dataset, recipe: Recipe) -> Workload:
        def pace(device: str) -> Work[float]:
            settings = replace(self.settings, device=device)
            try:
                require_room(settings, dataset)
            except WordscopeError:
                return math.inf

            def work(state: TrainingState) -> Work[float]:
                return seconds_a_token(state.learner, settings, dataset)

            return (yield from self._on_the_device(work, settings, dataset, recipe))

        sizes = (len(dataset.source), len(dataset.target), int(dataset.inputs.lengths.mean()))
        shape = self.settings.to_json() | dict.fromkeys(("epochs", "rate", "seed"))
        shape |= {"kind": self.kind, "sizes": [size.bit_length() for size in sizes]}
        return Workload(shape, tokens_to_train(self.settings, dataset), pace)

    def _learn(self, state: TrainingState) -> Work[Network]:
        epochs = self.settings.epochs or 1
        baselines = partial(self._baselines, state.dataset)
        state.baselines = yield from uninterruptible(baselines, _("Preparing"))
        state.recorder = Recorder(epochs, moments_for(state.best))
        if self.resume_from:
            self._resume(state, self.resume_from)
        self._run = state
        _record_if_due(state)
        diverged = yield from self._fit(state)
        self._run = None
        if state.learner.tuner:
            self.settings = replace(self.settings, threads=state.learner.tuner.usual)
        reached = state.history.position if self._stopping else epochs
        done = state.best_epoch if diverged else reached
        network = self._network(state, state.best)
        record = replace(network.record, completed=done / epochs, diverged=diverged)
        network = self._kept = replace(network, record=record)
        split = state.dataset.split
        if len(split.test) and len(split.unseen_validation):
            network = yield from self._test(state, network)
        return replace(network, timeline=state.recorder.timeline)

    def _train_another(self, like: TrainingState, dataset: Dataset) -> Work[Network]:
        """Train a fresh network in the same way, on another split. It keeps no checkpoint."""
        vectors = input_vectors(self.vectors, dataset, self.settings.seed)
        learner = _learning().Learner(self.settings, dataset, like.recipe, vectors)
        learner.tuner = like.learner.tuner
        history = History(self.settings.epochs or 1)
        state = TrainingState(dataset, like.recipe, learner, history, learner.weights())
        yield from self._fit(state)
        return self._network(state, state.best)

    def _fit(self, state: TrainingState) -> Work[bool]:
        """Run the epochs that are left, and return whether the loss blew up."""
        epochs = self.settings.epochs or 1
        diverged = False
        while len(state.validation) < epochs and not (self._stopping or self._has_learnt(state)):
            diverged = not (yield from self._epoch(state))
            if diverged:
                break
            started = time.perf_counter()
            # Validation is part of training, and must not reset its bar or its time left.
            scores = yield from relayed(self._validate(state), lambda _own: [self._progress(state)])
            state.seconds += time.perf_counter() - started
            diverged = _has_blown_up(state, scores["loss"])
            if diverged:
                break
            if all(self._merit(scores) > self._merit(earlier) for earlier in state.validation):
                state.best = state.learner.weights()
                state.best_epoch = len(state.validation) + 1
            state.validation.append(scores)
            state.step = 0
            yield self._progress(state)
        return diverged

    def _epoch(self, state: TrainingState) -> Work[bool]:
        """Train for the rest of the epoch, and return whether the loss stayed finite."""
        settings = self.settings
        epoch = len(state.validation)
        first = state.step
        random = np.random.default_rng([settings.seed, epoch])
        batches = state.dataset.batches(settings.batch or 1, random)
        # The rate rises over the first steps, holds, and falls to nothing over the second half.
        steps = epoch * len(batches) + np.arange(len(batches))
        left = 2 - 2 * steps / len(batches) / (settings.epochs or 1)
        rates = (
            np.minimum((steps + 1) / _WARM_UP_STEPS, left.clip(max=1)) * settings.rate
        ).tolist()
        for stretch in rounds(len(batches) - first, most=max(len(batches) // 4, 1)):
            started = time.perf_counter()
            while state.step < first + stretch.stop:  # it is cut at each moment of the timeline
                due = max(state.recorder.next_step(epoch, len(batches)), state.step + 1)
                part = slice(state.step, min(due, first + stretch.stop))
                seed = [settings.seed, epoch, part.start]
                loss, count = state.learner.steps(batches[part], rates[part], seed)
                if not math.isfinite(loss):
                    return False
                state.step = part.stop
                state.history.add(epoch, Round(loss, count, part.stop / len(batches)))
                _record_if_due(state)
            state.seconds += time.perf_counter() - started
            yield self._progress(state)
            if self._stopping:
                break
        return True

    def _has_learnt(self, state: TrainingState) -> bool:
        if not (self._may_end_early and state.validation):
            return False
        waited = len(state.validation) - state.best_epoch
        return self._is_mastered(state.validation[-1]) or waited >= (
            state.recipe.patience or math.inf
        )

    def _progress(self, state: TrainingState) -> NetworkProgress:
        dataset = state.dataset
        history = state.history
        epochs = self.settings.epochs or 1
        tokens = dataset.inputs.lengths[dataset.split.train[:1000]].mean() * dataset.epoch_size
        return NetworkProgress(
            _("Training"),
            history.position / epochs,
            epochs,
            tuple(history.curve),
            history.position * tokens / max(state.seconds, 1e-9),
            validation=() if dataset.split.repeated else tuple(state.validation),
            label_column=getattr(self.settings, "label_column", None),
        )

    def _resume(self, state: TrainingState, checkpoint: Checkpoint) -> None:
        facts = checkpoint.facts
        arrays = checkpoint.arrays
        self._may_end_early = facts["may_end_early"]
        notes = state.dataset.notes
        if not _is_of_this_data(checkpoint, state):  # it may have learnt what is now held out
            notes.append(_("It started again, since its text is no longer read as it was."))
            return
        if self._has_first_split:
            note = _(
                "It was begun by an earlier release, which could learn from copies of held-out "
                "text. Such copies are left out of its scores."
            )
            notes.append(note)
        state.learner.restore(arrays)
        state.history.restore(facts["history"])
        state.best = {name: np.array(arrays[f"best.{name}"]) for name in state.best}
        state.recorder.resume(read_timeline(arrays, state.best))
        state.best_epoch = facts["best_epoch"]
        state.step = facts["step"]
        state.seconds = facts["seconds"]
        state.validation = list(facts["validation"])

    @cached_property
    def _added_labels(self) -> dict[str, str]:
        """How the labels were made, and their checksum, if they are an added column's."""
        name = getattr(self.settings, "label_column", None)
        added = self.corpus.added.get(name) if name else None
        return {"methods": added.methods, "checksum": added.checksum} if added else {}

    def _network(self, state: TrainingState, weights: dict[str, np.ndarray]) -> Network:
        dataset = state.dataset
        inputs = dataset.inputs.lengths
        targets = dataset.targets.lengths
        record = NetworkRecord(
            **self._origin(),
            seconds=state.seconds,
            loss=state.history.losses(),
            curve=list(state.history.curve),
            validation=[] if dataset.split.repeated else list(state.validation),
            baselines=state.baselines,
            best_epoch=state.best_epoch,
            sizes={
                "source": int(inputs.max()),
                "usual": float(np.quantile(inputs, 0.99)),
                "target": int(targets.max()),
                "growth": float(targets.sum() / inputs.sum()),
            },
            notes=dataset.notes,
            added_labels=self._added_labels,
        )
        return Network(
            self.kind,
            dataset.source,
            dataset.target,
            weights,
            record,
            dataset.examples,
            self.settings.architecture,
        )


def with_results(network: Network, results: dict[str, Any], examples: list[Example]) -> Network:
    """Return the network with its results, and these examples in place of its first ones."""
    examples = [*examples, *network.examples[len(examples) :]]
    return replace(network, record=replace(network.record, results=results), examples=examples)


def _record_if_due(state: TrainingState) -> None:
    if state.recorder.is_due(state.history.position):
        state.recorder.add(state.history.position, state.learner.weights())


def _learning() -> ModuleType:
    from explorer.model.networks.training import learner

    return learner


def _is_of_this_data(checkpoint: Checkpoint, state: TrainingState) -> bool:
    """Return whether the checkpoint was trained on these rows.

    If it has no checksum, only the shapes of its weights can be compared.
    """
    if "checksum" in checkpoint.facts:
        return checkpoint.facts["checksum"] == state.dataset.checksum
    return all(checkpoint.arrays[f"best.{name}"].shape == w.shape for name, w in state.best.items())


def _has_blown_up(state: TrainingState, validation_loss: float) -> bool:
    """Return whether the validation loss shows that training has diverged.

    tanh keeps a diverged network's loss finite, so the loss is compared with a limit. The limit is
    higher while the training loss is low, since the network may only be overfitting.
    """
    limit = _BLOWN_UP * math.log(len(state.dataset.target))
    trains_well = state.history.losses()[-1] <= limit
    return not validation_loss <= limit * (10 if trains_well else 1)  # NaN fails it too
