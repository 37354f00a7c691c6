import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.descent import (
    Backend,
    DescentTrainer,
    Prepared,
    on_host,
    small_vectors,
)
from explorer.model.embedding.methods.word2vec.sampling import keep_probabilities
from explorer.model.embedding.methods.word2vec.settings import CBOWSettings, SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import Material
from explorer.model.embedding.subwords import Subwords, find_subwords

_COPIES = 4  # of the pieces: in training, their last good state, a snapshot, and a checkpoint


class SkipGram(DescentTrainer[SkipGramSettings]):
    """Learns centre vectors v and context vectors u. A word's vector is its v."""

    kind = "skipgram"
    title = N_("Skip-gram")
    summary = N_("learn vectors by telling a word's real neighbours from random words")
    settings_type = SkipGramSettings
    speed = N_("{speed} words a second")
    _subwords: Subwords | None = None
    _means: Any = None  # see `Material`

    @staticmethod
    def starting_weights(words: int, dim: int, seed: int) -> dict[str, np.ndarray]:
        """Return small random centre vectors and zero context vectors, as gensim does."""
        centre = small_vectors(np.random.default_rng(seed), words, dim, 1)
        return {"centre": centre, "context": np.zeros_like(centre)}

    @staticmethod
    def load(settings: SkipGramSettings) -> Callable[..., Backend]:
        if settings.backend == "kernel":
            from explorer.model.embedding.methods.word2vec import kernel_backend

            kernel_backend.compile_kernels()
            return kernel_backend.Word2VecKernelBackend
        from explorer.model.embedding.methods.word2vec import torch_backend

        return torch_backend.Word2VecTorchBackend

    def _prepare(self) -> Work[Prepared]:
        vocabulary = self.corpus.vocabulary
        self.settings = settings = self.settings.for_corpus(vocabulary.kept_tokens)
        if self._share_kept() * vocabulary.kept_tokens * (settings.epochs or 1) < 1:
            raise self._no_pairs()
        yield Progress(_("Preparing"))
        if settings.subwords:
            self._subwords, self._means = yield from find_subwords(self.corpus.lexicon.words)
            remedy = _("Raise the minimum count, or use fewer dimensions.")
            need = _COPIES * 4 * self._means.shape[1] * settings.dim
            require_memory(need, _("This model"), remedy)
        guessing = (1 + settings.negatives) * math.log(2)
        return Prepared(Material(self.corpus, self._means), vocabulary.tokens, guessing)

    def _starting(self, settings: SkipGramSettings) -> dict[str, np.ndarray]:
        """Return the starting weights, with zero rows for shared pieces added to "centre"."""
        start = super()._starting(settings)
        if self._subwords:
            words, rows = self._means.shape
            start["centre"] = np.pad(start["centre"], ((0, rows - words), (0, 0)))
        return start

    def _first_vectors(self, state: Mapping[str, Any], words: int) -> np.ndarray:
        if self._subwords is None:
            return on_host(state["centre"][:words])
        means = self._means[:words]
        used = np.unique(means.indices)
        return means[:, used] @ on_host(state["centre"][used])

    def _model(self, weights: dict[str, np.ndarray], **outcome: Any) -> Embedding:
        if self._subwords:
            pieces = weights["centre"]
            weights = weights | {"centre": self._means @ pieces, "pieces": pieces}
        return replace(super()._model(weights, **outcome), subwords=self._subwords)

    def _share_kept(self) -> float:
        counts = self.corpus.vocabulary.counts[: self.corpus.vocabulary.size]
        return float(keep_probabilities(counts, self.settings.sample or 0) @ counts / counts.sum())

    def _no_pairs(self) -> WordscopeError:
        # With more words than documents, some document has two.
        has_pairs = self.corpus.vocabulary.kept_tokens > self.corpus.documents
        if not has_pairs or self._share_kept() == 1:
            return super()._no_pairs()
        message = _(
            "Subsampling at {sample:g} skips nearly every word, so there is nothing to learn. "
            "Raise it (--sample), or set it to 0 to skip none."
        )
        return WordscopeError(message.format(sample=self.settings.sample))


class CBOW(SkipGram):
    """Learns vectors by predicting the middle word of a window from the mean v of the others."""

    kind = "cbow"
    title = N_("CBOW")
    summary = N_("learn vectors by guessing each word from the mean of those around it")
    settings_type = CBOWSettings
