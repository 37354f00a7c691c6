"""The training loop that every method and every back end shares."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from importlib import import_module
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np

from explorer import __version__
from explorer.model.devices import release_memory, require_memory
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.training_settings import DescentSettings, VectorSettings
from explorer.model.errors import WordscopeError
from explorer.model.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.record import Checkpoint, History, Round, TrainingProgress, TrainingRecord
from explorer.model.text.corpus import Corpus
from explorer.model.threads import shared_rounds
from explorer.model.translation import _

S = TypeVar("S", bound=VectorSettings)
D = TypeVar("D", bound=DescentSettings)

_KEEP_GOOD_STATE_SECONDS = 5
_COPIES = 7  # both matrices, their last good state, a snapshot, and its sum


class Backend(Protocol):
    def epoch(self, number: int) -> Generator[Round, None, None]:
        """All randomness follows from the seed and `number`."""

    def weights(self) -> dict[str, np.ndarray]:
        """Copies, on the host."""

    def state(self) -> Mapping[str, Any]:
        """All that an epoch changes: the arrays or tensors themselves, not copies."""


def threaded_epoch(
    work: Callable[[int, np.ndarray, int], tuple[float, int]], steps: int, threads: int
) -> Generator[Round, None, None]:
    """An epoch of a kernel, each of whose threads returns its summed loss and its pairs."""
    for done, results in shared_rounds(work, steps, threads):
        losses, pairs = zip(*results, strict=True)
        yield Round(sum(losses), sum(pairs), done / steps)


class Trainer(ABC, Generic[S]):
    """Make one, then loop over `run()`. Between two reports it can be looked at or stopped."""

    kind: ClassVar[str]
    can_stop: ClassVar[bool] = False  # whether there is a model to keep before the end

    def __init__(self, corpus: Corpus, settings: S) -> None:
        self.corpus, self.settings = corpus, settings
        self.resume_from: Checkpoint | None = None
        self._stopping = False

    def stop(self) -> None:
        """End at the next report and keep the model so far. Any thread may call this."""
        self._stopping = True

    def run(self) -> Work[Embedding]:
        yield Progress(_("Preparing"))
        self.corpus.vocabulary.require_words(self.corpus.name)
        remedy = _("Raise the minimum count, or use fewer dimensions.")
        need = _COPIES * 4 * self.corpus.vocabulary.size * self.settings.dim
        require_memory(need, _("This model"), remedy)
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

    def checkpoint(self) -> Checkpoint | None:
        """Only where the last report fell between two epochs."""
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
    _between_epochs: dict[str, Any] | None = None  # the facts for a checkpoint

    @classmethod
    def load(cls, settings: D) -> Any:
        """Import the module of a back end, beside the trainer's own, and compile its kernels."""
        module = import_module(f"{cls.__module__.rpartition('.')[0]}.{settings.backend}_backend")
        if hasattr(module, "compile_kernels"):
            module.compile_kernels(settings)  # takes seconds, the first time ever
        return module

    @abstractmethod
    def _prepare(self, make_backend: Callable[..., Backend]) -> Work[tuple[Backend, int]]:
        """Fill in automatic settings; return the back end and the words or pairs in an epoch."""

    def snapshot(self) -> Embedding | None:
        weights = self._backend.weights() if self._backend else None
        return self._model(weights, completed=0) if weights and _is_finite(weights) else None

    def checkpoint(self) -> Checkpoint | None:
        if not (self._backend and self._between_epochs):
            return None
        arrays = {
            name: each.copy() if isinstance(each, np.ndarray) else each.cpu().numpy().copy()
            for name, each in self._backend.state().items()
        }
        return Checkpoint(self.settings.to_json(), self._between_epochs, arrays)

    def _train(self) -> Work[Embedding]:
        self.settings = yield from uninterruptible(self.settings.on_this_machine, _("Preparing"))
        module = yield from uninterruptible(lambda: self.load(self.settings), _("Preparing"))
        started = time.perf_counter()
        self._backend, epoch_size = yield from self._prepare(module.Backend)
        try:
            return (yield from self._descend(self._backend, epoch_size, started))
        finally:
            self._backend = None
            release_memory(self.settings.device)

    def _descend(self, backend: Backend, epoch_size: int, started: float) -> Work[Embedding]:
        epochs = self.settings.epochs or 1
        history, seconds = History(epochs), time.perf_counter() - started
        if self.resume_from:
            history.restore(self.resume_from.facts["history"])
            seconds += self.resume_from.facts["seconds"]
            _restore(backend, self.resume_from.arrays)
        first = round(history.position)
        good, good_until = backend.weights(), history.position
        report, keep, boundary = Ticker(), Ticker(_KEEP_GOOD_STATE_SECONDS), Ticker(1)
        descending, diverged = 0.0, False
        with closing(_timed_rounds(backend, range(first, epochs))) as all_rounds:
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
                is_between = stretch.fraction == 1
                # Even the shortest run reports, and a long one gives the chance of a checkpoint.
                if report.due() or epoch == 0 or (is_between and boundary.due()):
                    facts = {"history": history.state(), "seconds": seconds + descending}
                    self._between_epochs = facts if is_between else None
                    speed = (history.position - first) * epoch_size / descending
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


def _restore(backend: Backend, arrays: Mapping[str, np.ndarray]) -> None:
    for name, own in backend.state().items():
        own[...] = arrays[name] if isinstance(own, np.ndarray) else own.new_tensor(arrays[name])


def _timed_rounds(
    backend: Backend, epochs: range
) -> Generator[tuple[int, Round, float], None, None]:
    """Each round with its epoch and its duration, which leaves out any pause between rounds."""
    for epoch in epochs:
        started = time.perf_counter()
        with closing(backend.epoch(epoch)) as stretches:
            for stretch in stretches:
                yield epoch, stretch, time.perf_counter() - started
                started = time.perf_counter()


def _is_finite(weights: dict[str, np.ndarray]) -> bool:
    """Also false for numbers so large that their squares, and so all cosines, would overflow."""
    return all(array.min() > -1e15 and array.max() < 1e15 for array in weights.values())
