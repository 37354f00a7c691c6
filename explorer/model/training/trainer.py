"""The interface of every trainer, of word vectors or of a network."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from explorer import __version__
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed
from explorer.model.base.settings import Settings
from explorer.model.compute.turns import turn_on
from explorer.model.text.corpus import Corpus
from explorer.model.training.placement import PlacedJob
from explorer.model.training.record import Checkpoint, TrainingProgress

S = TypeVar("S", bound=Settings)
M = TypeVar("M")
T = TypeVar("T")

_KEEPING_SHARE = 0.03  # of the time, spent on copying the state off a GPU


class Trainer(PlacedJob, ABC, Generic[S, M]):
    """The base class of trainers.

    Make one, then iterate over `run()`. Between two progress reports it can be inspected or
    stopped. The class attributes describe its kind to the catalogue, from which forms and commands
    are built.
    """

    kind: ClassVar[str]  # as in `wordscope train KIND`, and in saved files
    title: ClassVar[str]
    summary: ClassVar[str]
    settings_type: type[S]
    reads: ClassVar[str | None] = "text"  # or "labelled", "pairs"; None if it makes its own data
    speed: ClassVar[str] = ""  # how to word `TrainingProgress.per_second`
    can_stop: ClassVar[bool] = False  # whether there is a model to keep before the end

    def __init__(self, corpus: Any, settings: S | None = None) -> None:
        self.corpus: Corpus = corpus
        self.settings: S = settings or self.settings_type()  # automatic values get filled in
        self.resume_from: Checkpoint | None = None
        self._asked = self.settings.to_json()
        self._stopping = False

    @classmethod
    def make(cls, corpus: Corpus | None, settings: S, vectors: Any = None) -> Self:
        """Return a trainer. All kinds share this signature, and ignore what they cannot use."""
        return cls(corpus, settings)

    @classmethod
    def settings_again(cls, recorded: Mapping[str, Any]) -> S:
        """Return recorded settings to train with again, without a GPU that may not be here."""
        on_gpu = recorded.get("device") not in (None, "auto", "cpu")
        left_out = ("device", "backend") if on_gpu else ()
        return cls.settings_type.from_json(
            {name: value for name, value in recorded.items() if name not in left_out}
        )

    @classmethod
    @abstractmethod
    def model_name(cls, settings: S, corpus: str | None) -> str: ...

    def run(self) -> Work[M]:
        return self._surviving_the_gpu(self._train)

    def stop(self) -> None:
        """End at the next report and keep the model so far. Any thread may call this."""
        self._stopping = True

    def snapshot(self) -> M | None:
        """Return a copy of the model as it is now, or None if there is none worth watching."""
        return self._fetched(self._snapshot)

    def checkpoint(self) -> Checkpoint | None:
        """Return a checkpoint for `resume_from`, or None if the run cannot resume from here."""
        return self._fetched(self._resumable)

    @property
    def asked(self) -> Mapping[str, Any]:
        """The settings before automatic values were chosen. A resumed run keeps its first ones."""
        return self.resume_from.facts["asked"] if self.resume_from else self._asked

    @abstractmethod
    def _train(self) -> Work[M]:
        """Train the model, from `resume_from` if that is set. Choose `placement` if it is not."""

    def _snapshot(self) -> M | None:
        return None

    def _resumable(self) -> Checkpoint | None:
        return None

    def _fetched(self, fetch: Callable[[], T | None]) -> T | None:
        """Return the result of `fetch`, or None if the GPU fails.

        A GPU that fails now will fail the next training step too, where the failure is handled.
        """
        try:
            with turn_on(self.placement.device if self.placement else "cpu"):
                return fetch()
        except RuntimeError:
            if not self._is_on_a_gpu:
                raise
            return None

    def _surviving_the_gpu(self, work: Callable[[], Work[T]]) -> Work[T]:
        """Do the work. If an automatically chosen GPU fails, resume from its last good state."""
        is_automatic = self._asked.get("device") == "auto"
        last_good = self.resume_from
        next_copy = 0.0

        def keep(progress: Progress) -> Iterator[Progress]:
            nonlocal last_good, next_copy
            started = time.monotonic()
            is_due = is_automatic and self._is_on_a_gpu and started >= next_copy
            if is_due and (checkpoint := self.checkpoint()):
                last_good = checkpoint
                next_copy = started + (time.monotonic() - started) / _KEEPING_SHARE
            if isinstance(progress, TrainingProgress):
                progress = replace(progress, placement=self.placement)
            yield progress

        def attempt() -> Work[T]:
            self.resume_from = last_good
            return relayed(work(), keep)

        return (yield from self._falling_back(attempt, is_automatic))

    def _checkpoint(self, facts: Mapping[str, Any], arrays: Mapping[str, Any]) -> Checkpoint:
        return Checkpoint(self.settings.to_json(), {**facts, "asked": self.asked}, arrays)

    def _origin(self) -> dict[str, Any]:
        """Return the fields of a `TrainingRecord` that say how the model was made."""
        placement = self.placement._asdict() if self.placement else {}
        if self.resume_from and placement and not placement["reason"]:
            placement["reason"] = _("It was resumed on the device where it began.")
        return {
            "settings": self.settings.to_json(),
            "asked": self.asked,
            "corpus_name": self.corpus.name if self.reads else "",
            "corpus_hash": self.corpus.text_hash if self.reads else "",
            "version": __version__,
            "placement": placement,
        }
