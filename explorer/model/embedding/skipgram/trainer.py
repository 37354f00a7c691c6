from importlib import import_module

import numpy as np

from explorer.model.embedding.skipgram.settings import SkipGramSettings
from explorer.model.embedding.training import Backend, DescentTrainer
from explorer.model.progress import Progress, Work
from explorer.model.text.corpus import Corpus
from explorer.model.translation import _


class SkipGram(DescentTrainer[SkipGramSettings]):
    """Learns centre vectors v and context vectors u. A word's vector is its v."""

    kind = "skipgram"

    def __init__(self, corpus: Corpus, settings: SkipGramSettings | None = None) -> None:
        super().__init__(corpus, settings or SkipGramSettings())

    @staticmethod
    def load(backend: str) -> None:
        module = import_module(f"{__package__}.{backend}_backend")
        if backend == "kernel":
            module.compile_kernel()

    def _prepare(self) -> Work[tuple[Backend, int]]:
        vocabulary = self.corpus.vocabulary
        self.settings = settings = self.settings.for_corpus(vocabulary.kept_tokens)
        # As in word2vec: v starts small and random, u at zero.
        v = np.random.default_rng(settings.seed).random((vocabulary.size, settings.dim), np.float32)
        v -= 0.5
        v *= 2 / settings.dim
        yield Progress(_("Preparing"))
        if settings.backend == "kernel":
            from explorer.model.embedding.skipgram.kernel_backend import KernelBackend

            return KernelBackend(self.corpus, settings, v), vocabulary.tokens
        from explorer.model.embedding.skipgram.torch_backend import TorchBackend

        return TorchBackend(self.corpus, settings, v), vocabulary.tokens
