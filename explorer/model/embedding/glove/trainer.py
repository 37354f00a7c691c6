from collections.abc import Callable

import numpy as np

from explorer.model.counts.cooccurrence import count_matrix, start_counter
from explorer.model.embedding.glove.settings import GloVeSettings
from explorer.model.embedding.starting_weights import starting_weights
from explorer.model.embedding.training import Backend, DescentTrainer
from explorer.model.progress import Work
from explorer.model.text.corpus import Corpus

_SHUFFLING_HEADROOM = 1.5


class GloVe(DescentTrainer[GloVeSettings]):
    """Counts X, then learns w, w̃, b and b̃ such that w_i·w̃_j + b_i + b̃_j ≈ log X_ij."""

    kind = "glove"

    def __init__(self, corpus: Corpus, settings: GloVeSettings | None = None) -> None:
        super().__init__(corpus, settings or GloVeSettings())

    def _prepare(self, make_backend: Callable[..., Backend]) -> Work[tuple[Backend, int]]:
        from explorer.model.embedding.glove.tiles import arrange  # brings numba

        settings, words = self.settings, self.corpus.vocabulary.size
        counter = yield from start_counter(self.corpus, settings.counting, settings.threads)
        x = yield from count_matrix(counter, words, np.float32, _SHUFFLING_HEADROOM)
        del counter  # its index of the corpus is no longer needed
        if not len(x.values):
            raise self._no_pairs()
        pairs = yield from arrange(x, settings.seed, settings.threads or 1)
        self.settings = settings.for_pairs(len(pairs.cells))
        start = starting_weights(self.kind, words, settings.dim, settings.seed)
        return make_backend(pairs, self.settings, start), len(pairs.cells)
