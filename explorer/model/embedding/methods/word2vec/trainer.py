import math
from collections.abc import Callable

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.methods.descent import (
    Backend,
    DescentTrainer,
    Prepared,
    small_vectors,
)
from explorer.model.embedding.methods.word2vec.sampling import keep_probabilities
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings


class SkipGram(DescentTrainer[SkipGramSettings]):
    """Learns centre vectors v and context vectors u. A word's vector is its v."""

    kind = "skipgram"
    title = N_("Skip-gram")
    summary = N_("learn vectors by telling a word's real neighbours from random words")
    settings_type = SkipGramSettings
    speed = N_("{speed} words a second")

    @staticmethod
    def starting_weights(words: int, dim: int, seed: int) -> dict[str, np.ndarray]:
        """As in gensim."""
        centre = small_vectors(np.random.default_rng(seed), words, dim, 1)
        return {"centre": centre, "context": np.zeros_like(centre)}

    @staticmethod
    def load(settings: SkipGramSettings) -> Callable[..., Backend]:
        if settings.backend == "kernel":
            from explorer.model.embedding.methods.word2vec import kernel_backend

            kernel_backend.compile_kernels()
            return kernel_backend.Backend
        from explorer.model.embedding.methods.word2vec import torch_backend

        return torch_backend.Backend

    def _prepare(self) -> Work[Prepared]:
        vocabulary = self.corpus.vocabulary
        self.settings = settings = self.settings.for_corpus(vocabulary.kept_tokens)
        if self._share_kept() * vocabulary.kept_tokens * (settings.epochs or 1) < 1:
            raise self._no_pairs()
        yield Progress(_("Preparing"))
        guessing = (1 + settings.negatives) * math.log(2)
        return Prepared(self.corpus, vocabulary.tokens, guessing)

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
