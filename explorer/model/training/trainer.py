"""The contract of every training, of word vectors or of a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from explorer import __version__
from explorer.model.base.progress import Work
from explorer.model.base.settings import Settings
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import Checkpoint

S = TypeVar("S", bound=Settings)
M = TypeVar("M")


class Trainer(ABC, Generic[S, M]):
    """Make one, then loop over `run()`. Between two reports it can be looked at or stopped.

    The class describes its kind to the catalogue, from which forms and commands are built.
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
        """One signature for every kind. Each takes what it has a use for."""
        return cls(corpus, settings)

    @classmethod
    def settings_again(cls, recorded: Mapping[str, Any]) -> S:
        """Recorded settings, but for a GPU that they name, which may not be here."""
        on_gpu = recorded.get("device") in ("cuda", "mps")
        left_out = ("device", "backend") if on_gpu else ()
        return cls.settings_type.from_json({n: v for n, v in recorded.items() if n not in left_out})

    @classmethod
    @abstractmethod
    def model_name(cls, settings: S, corpus: str | None) -> str: ...

    @abstractmethod
    def run(self) -> Work[M]: ...

    def stop(self) -> None:
        """End at the next report and keep the model so far. Any thread may call this."""
        self._stopping = True

    def snapshot(self) -> M | None:
        """A copy of the model as it is now, if it is worth watching in training."""
        return None

    def checkpoint(self) -> Checkpoint | None:
        """All that `resume_from` needs, if the last report fell where the run can go on from."""
        return None

    @property
    def asked(self) -> Mapping[str, Any]:
        """The settings before any was decided. A resumed run keeps those of its first start."""
        return self.resume_from.facts["asked"] if self.resume_from else self._asked

    def _checkpoint(self, facts: Mapping[str, Any], arrays: Mapping[str, Any]) -> Checkpoint:
        return Checkpoint(self.settings.to_json(), {**facts, "asked": self.asked}, arrays)

    def _origin(self) -> dict[str, Any]:
        """The fields of a `TrainingRecord` that say how the model was made."""
        return {
            "settings": self.settings.to_json(),
            "asked": self.asked,
            "corpus_name": self.corpus.name if self.reads else "",
            "corpus_hash": self.corpus.text_hash if self.reads else "",
            "version": __version__,
        }
