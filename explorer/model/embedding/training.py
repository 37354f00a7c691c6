"""The training loop that every method and every back end shares."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from explorer import __version__
from explorer.model.embedding.embedding import Embedding, TrainingRecord
from explorer.model.embedding.training_settings import DescentSettings, VectorSettings
from explorer.model.embedding.vectors import Vectors
from explorer.model.errors import WordscopeError
from explorer.model.progress import REPORT_SECONDS, Progress, Ticker, Work, uninterruptible
from explorer.model.text.corpus import Corpus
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

    def weights(self, *names: str) -> dict[str, np.ndarray]:
        """Copies on the host, of the named arrays or of all."""


def rounds(steps: int, most: int) -> Iterator[range]:
    """Split range(steps) into stretches, each sized by how long the caller took over the last."""
    done, size = 0, 1
    while done < steps:
        stretch = range(done, min(done + size, steps))
        started = time.perf_counter()
        yield stretch
        fitting = len(stretch) * REPORT_SECONDS / max(time.perf_counter() - started, 1e-6)
        done, size = stretch.stop, max(1, min(int(fitting), 8 * size, most))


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

    def snapshot(self) -> Vectors | None:
        """A copy of the vectors as they are now, if there are any yet."""
        return None

    @abstractmethod
    def _train(self) -> Work[Embedding]: ...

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

    @staticmethod
    @abstractmethod
    def load(backend: str) -> None:
        """Import a back end and compile its kernels, which takes seconds the first time."""

    @abstractmethod
    def _prepare(self) -> Work[tuple[Backend, int]]:
        """Fill in automatic settings; return the back end and the words or pairs in an epoch."""

    def snapshot(self) -> Vectors | None:
        if self._backend is None:
            return None
        vectors = Embedding(self.kind, self.corpus.lexicon, self._backend.weights("centre")).vectors
        return vectors if np.isfinite(vectors.matrix).all() else None

    def _train(self) -> Work[Embedding]:
        self.settings = yield from uninterruptible(self.settings.on_this_machine, _("Preparing"))
        yield from uninterruptible(lambda: self.load(self.settings.backend), _("Preparing"))
        started = time.perf_counter()
        self._backend, epoch_size = yield from self._prepare()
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
        record = TrainingRecord(
            settings=self.settings.to_json(),
            corpus_name=self.corpus.name,
            corpus_hash=self.corpus.text_hash,
            version=__version__,
            seconds=seconds + descending,
            loss=history.losses(),
            curve=history.curve,
            completed=good_until / epochs,
            diverged=diverged,
        )
        return Embedding(self.kind, self.corpus.lexicon, good, record)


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
