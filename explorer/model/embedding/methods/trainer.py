"""What every trainer of word vectors has in common."""

from abc import abstractmethod
from typing import Any, TypeVar

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.settings import VectorSettings
from explorer.model.training.record import TrainingRecord
from explorer.model.training.trainer import Trainer

S = TypeVar("S", bound=VectorSettings)

_COPIES = 7  # both matrices, their last good state, a snapshot, and its sum


class VectorTrainer(Trainer[S, Embedding]):
    @classmethod
    def model_name(cls, settings: S, corpus: str | None) -> str:
        return f"{_(cls.title)} · {corpus}"

    def _train(self) -> Work[Embedding]:
        yield Progress(_("Preparing"))
        self.corpus.vocabulary.require_words(self.corpus.name)
        remedy = _("Raise the minimum count, or use fewer dimensions.")
        need = _COPIES * 4 * self.corpus.vocabulary.size * self.settings.dim
        require_memory(need, _("This model"), remedy)
        try:
            return (yield from self._fit())
        except MemoryError as error:
            raise WordscopeError(
                _(
                    "There is not enough memory for {words:,} words of {dim:,} dimensions. "
                    "Raise the minimum count, or use fewer dimensions."
                ).format(words=self.corpus.vocabulary.size, dim=self.settings.dim)
            ) from error

    @abstractmethod
    def _fit(self) -> Work[Embedding]: ...

    def _model(self, weights: dict[str, np.ndarray], **outcome: Any) -> Embedding:
        record = TrainingRecord(**self._origin(), **outcome)
        vector = record.settings.get("vector", "centre")
        return Embedding(self.kind, self.corpus.lexicon, weights, record, vector)

    def _no_pairs(self) -> WordscopeError:
        return WordscopeError(
            _(
                "No two words of {name} stand together in a document, so there is nothing to "
                "learn. Make a document a paragraph or a file (--document), or add text."
            ).format(name=self.corpus.name)
        )
