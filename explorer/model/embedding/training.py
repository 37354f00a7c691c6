"""The training loop that every method and every back end shares."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from explorer import __version__
from explorer.model.embedding.embedding import Embedding, TrainingRecord
from explorer.model.embedding.training_settings import DescentSettings, VectorSettings
from explorer.model.errors import WordscopeError
from explorer.model.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.text.corpus import Corpus
from explorer.model.threads import shared_rounds
from explorer.model.translation import _

S = TypeVar("S", bound=VectorSettings)
D = TypeVar("D", bound=DescentSettings)

_CURVE_POINTS = 300
_KEEP_GOOD_STATE_SECONDS = 5


class Round(NamedTuple):
    """A stretch of an epoch, lasting about as long as one progress report."""

    loss: float  # summed
    pairs: int
    fraction: float  # of the epoch done by its end


class Backend(Protocol):
    def epoch(self, number: int) -> Generator[Round, None, None]:
        """All randomness follows from the seed and `number`."""

    def weights(self) -> dict[str, np.ndarray]:
        """Copies, on the host."""


def threaded_epoch(
    work: Callable[[int, np.ndarray, int], tuple[float, int]], steps: int, threads: int
) -> Generator[Round, None, None]:
    """An epoch of a kernel, each of whose threads returns its summed loss and its pairs."""
    for done, results in shared_rounds(work, steps, threads):
        losses, pairs = zip(*results, strict=True)
        yield Round(sum(losses), sum(pairs), done / steps)


@dataclass(frozen=True)
class TrainingProgress(Progress):
    epochs: int = 1
    curve: tuple[tuple[float, float], ...] = ()  # epochs done, and the loss just then
    per_second: float = 0  # of the trainer's `counted_unit`


class Trainer(ABC, Generic[S]):
    """Make one, then loop over `run()`. Between two reports it can be looked at or stopped."""

    kind: ClassVar[str]
    can_stop: ClassVar[bool] = False  # whether there is a model to keep before the end

    def __init__(self, corpus: Corpus, settings: S) -> None:
        self.corpus, self.settings = corpus, settings
        self._stopping = False

    def stop(self) -> None:
        """End at the next report and keep the model so far. Any thread may call this."""
        self._stopping = True

    def run(self) -> Work[Embedding]:
        yield Progress(_("Preparing"))
        self.corpus.vocabulary.require_words(self.corpus.name)
        try:
            return (yield from self._train())
        except MemoryError as error:
            raise WordscopeError(
                _(
                    "There is not enough memory for {words:,} words of {dim:,} dimensions. "
                    "Raise the minimum count, or use fewer dimensions."
                ).format(words=self.corpus.vocabulary.size, dim=self.settings.dim)
            ) from error

    def snapshot(self) -> Embedding | None:
        """A copy of the model as it is now, if there is one yet."""
        return None

    @abstractmethod
    def _train(self) -> Work[Embedding]: ...

    def _model(self, weights: dict[str, np.ndarray], **outcome: Any) -> Embedding:
        corpus, settings = self.corpus, self.settings.to_json()
        record = TrainingRecord(settings, corpus.name, corpus.text_hash, __version__, **outcome)
        return Embedding(
            self.kind, corpus.lexicon, weights, record, settings.get("vector", "centre")
        )

    def _no_pairs(self) -> WordscopeError:
        return WordscopeError(
            _(
                "No two words of {name} stand together in a document, so there is nothing to "
                "learn. Make a document a paragraph or a file (--document), or add text."
            ).format(name=self.corpus.name)
        )


class DescentTrainer(Trainer[D]):
    """Trains by epochs of gradient descent, on either back end."""

    can_stop = True
    _backend: Backend | None = None

    @classmethod
    def load(cls, backend: str) -> Any:
        """Import the module of a back end, beside the trainer's own, and compile its kernels."""
        module = import_module(f"{cls.__module__.rpartition('.')[0]}.{backend}_backend")
        if hasattr(module, "compile_kernels"):
            module.compile_kernels()  # takes seconds, the first time ever
        return module

    @abstractmethod
    def _prepare(self, make_backend: Callable[..., Backend]) -> Work[tuple[Backend, int]]:
        """Fill in automatic settings; return the back end and the words or pairs in an epoch."""

    def snapshot(self) -> Embedding | None:
        weights = self._backend.weights() if self._backend else None
        return self._model(weights, completed=0) if weights and _is_finite(weights) else None

    def _train(self) -> Work[Embedding]:
        self.settings = yield from uninterruptible(self.settings.on_this_machine, _("Preparing"))
        module = yield from uninterruptible(
            lambda: self.load(self.settings.backend), _("Preparing")
        )
        started = time.perf_counter()
        self._backend, epoch_size = yield from self._prepare(module.Backend)
        try:
            return (yield from self._descend(self._backend, epoch_size, started))
        finally:
            self._backend = None

    def _descend(self, backend: Backend, epoch_size: int, started: float) -> Work[Embedding]:
        epochs = self.settings.epochs or 1
        history = _History(epochs)
        good, good_until = backend.weights(), 0.0
        report, keep = Ticker(), Ticker(_KEEP_GOOD_STATE_SECONDS)
        seconds, descending, diverged = time.perf_counter() - started, 0.0, False
        with closing(_timed_rounds(backend, epochs)) as all_rounds:
            for epoch, stretch, duration in all_rounds:
                descending += duration
                diverged = not math.isfinite(stretch.loss)
                if diverged:
                    break
                history.add(epoch, stretch)
                if (stretch.fraction == 1 and epoch == 0) or keep.due():
                    state = backend.weights()
                    if _is_finite(state):
                        good, good_until = state, history.position
                if report.due() or epoch == 0:  # so that even the shortest run reports
                    speed = history.position * epoch_size / descending
                    fraction, curve = history.position / epochs, tuple(history.curve)
                    yield TrainingProgress(_("Training"), fraction, epochs, curve, speed)
                if self._stopping:
                    break
        if not (history.losses() or self._stopping or diverged):
            raise self._no_pairs()
        state = backend.weights()
        diverged = diverged or not _is_finite(state)
        if not diverged:
            good, good_until = state, history.position
        return self._model(
            good,
            seconds=seconds + descending,
            loss=history.losses(),
            curve=history.curve,
            completed=good_until / epochs,
            diverged=diverged,
        )


def divergence_notice(record: TrainingRecord) -> str | None:
    if not record.diverged:
        return None
    return _(
        "The loss stopped being a finite number: the steps were too large, and overshot further "
        "each time. The last good state, from {percent:.0%} of the run, was kept. "
        "Lower the learning rate and train again."
    ).format(percent=record.completed)


def _timed_rounds(backend: Backend, epochs: int) -> Generator[tuple[int, Round, float], None, None]:
    """Each round with its epoch and its duration, which leaves out any pause between rounds."""
    for epoch in range(epochs):
        started = time.perf_counter()
        with closing(backend.epoch(epoch)) as stretches:
            for stretch in stretches:
                yield epoch, stretch, time.perf_counter() - started
                started = time.perf_counter()


def _is_finite(weights: dict[str, np.ndarray]) -> bool:
    """Also false for numbers so large that their squares, and so all cosines, would overflow."""
    return all(array.min() > -1e15 and array.max() < 1e15 for array in weights.values())


class _History:
    """The mean loss per pair, for each epoch and along the way, totalled in float64."""

    def __init__(self, epochs: int) -> None:
        self.position = 0.0
        self.curve: list[tuple[float, float]] = []
        self._spacing = epochs / _CURVE_POINTS
        self._epochs = np.zeros((epochs, 2))  # loss, pairs
        self._recent = np.zeros(2)

    def add(self, epoch: int, stretch: Round) -> None:
        self.position = epoch + stretch.fraction
        self._epochs[epoch] += stretch[:2]
        self._recent += stretch[:2]
        is_due = not self.curve or self.position - self.curve[-1][0] >= self._spacing
        if is_due and self._recent[1]:
            self.curve.append((self.position, float(self._recent[0] / self._recent[1])))
            self._recent[:] = 0

    def losses(self) -> list[float]:
        return [float(loss / pairs) for loss, pairs in self._epochs if pairs]
