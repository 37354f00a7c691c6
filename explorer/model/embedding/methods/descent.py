"""The training loop that word2vec and GloVe share, on every back end."""

import time
from abc import abstractmethod
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.compute.threads import shared_rounds
from explorer.model.compute.turns import taking_turns
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.settings import DescentSettings
from explorer.model.embedding.methods.trainer import VectorTrainer
from explorer.model.embedding.timeline import Recorder, Timeline, words_in_timeline
from explorer.model.training.placement import Workload, measured, settled, trial_pace
from explorer.model.training.record import Checkpoint, History, Round, TrainingProgress

D = TypeVar("D", bound=DescentSettings)

_KEEP_GOOD_STATE_SECONDS = 5
_BLOWN_UP = 10  # times the loss before training


class Backend(Protocol):
    def epoch(self, number: int) -> Generator[Round, None, None]:
        """Train for one epoch, in rounds. All randomness follows from the seed and `number`."""

    def weights(self) -> dict[str, np.ndarray]:
        """Return copies of the weights, in host memory."""

    def state(self) -> Mapping[str, Any]:
        """Return all that an epoch changes: the arrays or tensors themselves, not copies."""


def threaded_epoch(
    work: Callable[[int, np.ndarray, int], tuple[float, int]], steps: int, threads: int
) -> Generator[Round, None, None]:
    """Run one epoch of a kernel on several threads, yielding the totals of each round.

    On each thread, `work` returns its summed loss and its number of pairs.
    """
    for done, results in shared_rounds(work, steps, threads):
        losses, pairs = zip(*results, strict=True)
        yield Round(sum(losses), sum(pairs), done / steps)


def small_vectors(random: np.random.Generator, words: int, dim: int, reach: float) -> np.ndarray:
    """Return random (words, dim) vectors, with values uniform within ±reach / dim."""
    values = random.random((words, dim), np.float32)
    values -= 0.5
    values *= 2 * reach / dim
    return values


def on_host(array: Any) -> np.ndarray:
    """Return an array or a tensor as a numpy array, which may share its memory."""
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()


class Prepared(NamedTuple):
    data: Any  # for a back end: the corpus, or its counted pairs
    epoch_size: int  # words or pairs
    untrained_loss: float  # for a pair, at most


class DescentTrainer(VectorTrainer[D]):
    """Trains by epochs of gradient descent, on any back end."""

    can_stop = True
    _backend: Backend | None = None
    _recorder: Recorder
    _between_epochs: dict[str, Any] | None = None  # the facts for a checkpoint

    @staticmethod
    @abstractmethod
    def starting_weights(words: int, dim: int, seed: int) -> dict[str, np.ndarray]: ...

    @staticmethod
    @abstractmethod
    def load(settings: D) -> Callable[..., Backend]:
        """Import the back end that the settings name and compile it, which can take seconds."""

    @abstractmethod
    def _prepare(self) -> Work[Prepared]:
        """Return the training data for a back end, and fill in the automatic settings."""

    @abstractmethod
    def _first_vectors(self, state: Mapping[str, Any], words: int) -> np.ndarray:
        """Return the vectors of the `words` most frequent words, from a back end's state.

        Only their directions matter.
        """

    def _starting(self, settings: D) -> dict[str, np.ndarray]:
        return self.starting_weights(self.corpus.vocabulary.size, settings.dim, settings.seed)

    def _record(self, done: float, state: Mapping[str, Any]) -> None:
        words = min(words_in_timeline(self.settings.dim), self.corpus.vocabulary.size)
        with np.errstate(all="ignore"):  # a run may be blowing up
            self._recorder.add(done, self._first_vectors(state, words))

    def _snapshot(self) -> Embedding | None:
        weights = self._backend.weights() if self._backend else None
        return self._model(weights, completed=0) if weights and _is_finite(weights) else None

    def _resumable(self) -> Checkpoint | None:
        if not (self._backend and self._between_epochs):
            return None
        arrays = {name: on_host(array).copy() for name, array in self._backend.state().items()}
        arrays["timeline_epochs"], arrays["timeline"] = self._recorder.until(np.inf)
        return self._checkpoint(self._between_epochs, arrays)

    def _fit(self) -> Work[Embedding]:
        stage = _("Preparing")
        wanted = yield from uninterruptible(self.settings.wanted_device, stage)
        placement = self.placement or (yield from uninterruptible(partial(settled, wanted), stage))
        self.settings = self.settings.on("cpu", "auto")  # which prepares for any device
        yield from uninterruptible(partial(self.load, self.settings), stage)
        started = time.perf_counter()
        prepared = yield from self._prepare()
        seconds = time.perf_counter() - started
        self.placement = placement or (yield from measured(self._workload(prepared)))
        device = self.placement.device
        try:
            return (yield from taking_turns(self._descend(prepared, device, seconds), device))
        finally:
            self._backend = None

    def _start(self, prepared: Prepared, device: str) -> Work[tuple[D, Backend]]:
        stage = _("Preparing")
        decide = partial(self.settings.on, device, self._asked["backend"])
        settings = yield from uninterruptible(decide, stage)
        make = yield from uninterruptible(partial(self.load, settings), stage)
        start = self._starting(settings)
        yield Progress(stage)
        return settings, make(prepared.data, settings, start)

    def _workload(self, prepared: Prepared) -> Workload:
        epochs = self.settings.epochs or 1

        def pace(device: str) -> Work[float]:
            _settings, backend = yield from self._start(prepared, device)
            with closing(_timed_rounds(backend, range(epochs))) as all_rounds:
                stretches = (
                    (duration, (epoch + stretch.fraction) * prepared.epoch_size)
                    for epoch, stretch, duration in all_rounds
                )
                return (yield from trial_pace(stretches))

        sizes = (prepared.epoch_size, epochs, self.corpus.vocabulary.size)
        shape = {
            name: value
            for name, value in self._asked.items()
            if name not in ("epochs", "rate", "seed")
        }
        shape |= {"kind": self.kind, "sizes": [size.bit_length() for size in sizes]}
        return Workload(shape, epochs * prepared.epoch_size, pace)

    def _descend(self, prepared: Prepared, device: str, seconds: float) -> Work[Embedding]:
        self.settings, backend = yield from self._start(prepared, device)
        self._backend = backend
        self._between_epochs = None
        epochs = self.settings.epochs or 1
        history = History(epochs)
        kept = self.resume_from.arrays if self.resume_from else {}
        earlier = (
            Timeline(kept["timeline_epochs"], kept["timeline"]) if "timeline" in kept else None
        )
        self._recorder = Recorder(epochs, earlier)
        self._record(0, backend.state())
        if self.resume_from:
            history.restore(self.resume_from.facts["history"])
            seconds += self.resume_from.facts["seconds"]
            _restore(backend, self.resume_from.arrays)
        first = round(history.position)
        good = backend.weights()
        good_until = history.position
        report = Ticker()
        keep = Ticker(_KEEP_GOOD_STATE_SECONDS)
        boundary = Ticker(1)
        descending = 0.0
        diverged = False
        with closing(_timed_rounds(backend, range(first, epochs))) as all_rounds:
            for epoch, stretch, duration in all_rounds:
                descending += duration
                # NaN fails the comparison too.
                diverged = not stretch.loss <= _BLOWN_UP * prepared.untrained_loss * stretch.pairs
                if diverged:
                    break
                history.add(epoch, stretch)
                if self._recorder.is_due(history.position) and history.position < epochs:
                    self._record(history.position, backend.state())
                if (stretch.fraction == 1 and epoch == 0) or keep.due():
                    state = backend.weights()
                    if _is_finite(state):
                        good = state
                        good_until = history.position
                is_between = stretch.fraction == 1
                # Even the shortest run reports, and a long one gives the chance of a checkpoint.
                if report.due() or epoch == 0 or (is_between and boundary.due()):
                    facts = {"history": history.state(), "seconds": seconds + descending}
                    self._between_epochs = facts if is_between else None
                    speed = (history.position - first) * prepared.epoch_size / descending
                    fraction = history.position / epochs
                    curve = tuple(history.curve)
                    yield TrainingProgress(_("Training"), fraction, epochs, curve, speed)
                if self._stopping:
                    break
        if not (history.losses() or self._stopping or diverged):
            raise self._no_pairs()
        state = backend.weights()
        diverged = diverged or not _is_finite(state)
        if not diverged:
            good = state
            good_until = history.position
        self._record(good_until, good)
        model = self._model(
            good,
            seconds=seconds + descending,
            loss=history.losses(),
            curve=history.curve,
            completed=good_until / epochs,
            diverged=diverged,
        )
        return replace(model, timeline=self._recorder.until(good_until))


def _restore(backend: Backend, arrays: Mapping[str, np.ndarray]) -> None:
    for name, own in backend.state().items():
        own[...] = arrays[name] if isinstance(own, np.ndarray) else own.new_tensor(arrays[name])


def _timed_rounds(
    backend: Backend, epochs: range
) -> Generator[tuple[int, Round, float], None, None]:
    """Yield (epoch, round, seconds), where the seconds exclude any pause between rounds."""
    for epoch in epochs:
        started = time.perf_counter()
        with closing(backend.epoch(epoch)) as stretches:
            for stretch in stretches:
                yield epoch, stretch, time.perf_counter() - started
                started = time.perf_counter()


def _is_finite(weights: dict[str, np.ndarray]) -> bool:
    """Return whether the weights are finite, and too small for squares or cosines to overflow."""
    return all(array.min() > -1e15 and array.max() < 1e15 for array in weights.values())
