from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from explorer.model.base.language import N_
from explorer.model.base.progress import Work
from explorer.model.counts.cooccurrence import count_matrix, start_counter
from explorer.model.embedding.methods.descent import (
    Backend,
    DescentTrainer,
    Prepared,
    on_host,
    small_vectors,
)
from explorer.model.embedding.methods.glove.settings import GloVeSettings

_SHUFFLING_HEADROOM = 1.5


class GloVe(DescentTrainer[GloVeSettings]):
    """Counts X, then learns w, w̃, b and b̃ such that w_i·w̃_j + b_i + b̃_j ≈ log X_ij."""

    kind = "glove"
    title = N_("GloVe")
    summary = N_("fit vectors to the logarithms of the co-occurrence counts")
    settings_type = GloVeSettings
    speed = N_("{speed} pairs a second")

    @staticmethod
    def starting_weights(words: int, dim: int, seed: int) -> dict[str, np.ndarray]:
        random = np.random.default_rng(seed)
        sides = ("centre", "context")
        vectors = {side: small_vectors(random, words, dim, 0.5) for side in sides}
        return vectors | {f"{side}_bias": np.zeros(words, np.float32) for side in sides}

    @staticmethod
    def load(settings: GloVeSettings) -> Callable[..., Backend]:
        from explorer.model.counts import kernels
        from explorer.model.embedding.methods.glove import tiles

        # The pairs are counted and shuffled on the CPU, whichever device trains on them.
        kernels.compile_kernels()
        tiles.compile_kernels()
        if settings.backend == "kernel":
            from explorer.model.embedding.methods.glove import kernel_backend

            kernel_backend.compile_kernels()
            return kernel_backend.GloVeKernelBackend
        from explorer.model.embedding.methods.glove import torch_backend

        return torch_backend.GloVeTorchBackend

    def _first_vectors(self, state: Mapping[str, Any], words: int) -> np.ndarray:
        vector = self.settings.vector
        sides = [vector] if vector in state else ["centre", "context"]
        return np.sum([on_host(state[side][:words]) for side in sides], axis=0)

    def _prepare(self) -> Work[Prepared]:
        from explorer.model.embedding.methods.glove.tiles import arrange  # brings numba

        settings = self.settings
        words = self.corpus.vocabulary.size
        counter = yield from start_counter(self.corpus, settings.counting, settings.threads)
        x = yield from count_matrix(counter, words, np.float32, _SHUFFLING_HEADROOM)
        del counter  # its index of the corpus is no longer needed
        if not len(x.values):
            raise self._no_pairs()
        pairs = yield from arrange(x, settings.seed, settings.threads or 1)
        self.settings = settings.for_pairs(len(pairs.cells))
        untrained_loss = max(float(pairs.log_x.max()), 1) ** 2
        return Prepared(pairs, len(pairs.cells), untrained_loss)
