"""word2vec on the CPU: the arrays that the kernel works on, and its threads."""

from collections.abc import Generator, Mapping
from typing import Any

import numpy as np

from explorer.model.compute.simd import aligned_rows, read_only
from explorer.model.embedding.methods.descent import threaded_epoch
from explorer.model.embedding.methods.word2vec.kernel import buffers_for, train_spans
from explorer.model.embedding.methods.word2vec.nearby import MOST_COPIES, LocalWeights
from explorer.model.embedding.methods.word2vec.sampling import kept_shares
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import (
    SPAN,
    Epoch,
    Material,
    TrainingText,
    plan_epoch,
    text_of,
)
from explorer.model.training.record import Round

_FREQUENT = 512  # few enough to stay in the cache; rarer words count as the last of them


def _piece_arrays(means: Any) -> list[np.ndarray]:
    parts = ((), (), ()) if means is None else (means.indptr, means.indices, means.data)
    return list(map(np.asarray, parts, (np.int64, np.int32, np.float32)))


def compile_kernels() -> None:
    """Train on nothing, so that the first real run need not wait for the compiler."""
    one = np.ones(1, np.int64)
    v = aligned_rows(1, 1)
    table = np.zeros((1, 2), np.int32)
    arrays: list[np.ndarray] = [np.zeros(1, np.int32), one, table, table]
    text = TrainingText(*map(read_only, arrays))
    plan = Epoch(one, np.uint64(0), 0.0, 0.0, 1, 1, is_cbow=False)
    weights = LocalWeights(v, v, 1, np.zeros(1), *_piece_arrays(None))
    train_spans(weights, text, plan, one, 0, buffers_for(1, 1, 1))


class Word2VecKernelBackend:
    def __init__(
        self, material: Material, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        corpus = material.corpus
        words = corpus.vocabulary.size
        v = start["centre"]
        self._settings = settings
        self._matrices = {
            "centre": aligned_rows(*v.shape),
            "context": aligned_rows(words, settings.dim),
        }
        self._matrices["centre"][:, : settings.dim] = v
        self._text = TrainingText(*map(read_only, text_of(corpus, settings.sample or 0)))
        self._spans = -(-len(corpus.token_ids) // SPAN)
        shares = kept_shares(corpus.vocabulary.counts[:words], settings.sample or 0)
        held = (2 * settings.window + 1) * shares  # copies of each word, in one thread
        # On a tiny vocabulary, more threads would all be stepping the same words.
        useful = 1 + int(MOST_COPIES / (shares @ held))
        threads = min(settings.threads or 1, self._spans, useful)
        self._buffers = [
            buffers_for(settings.window, settings.negatives, settings.dim) for _ in range(threads)
        ]
        centre, context = self._matrices.values()
        elsewhere = (threads - 1) * held[:_FREQUENT]
        pieces = _piece_arrays(material.means)
        self._weights = LocalWeights(centre, context, settings.dim, elsewhere, *pieces)

    def epoch(self, number: int) -> Generator[Round, None, None]:
        plan = plan_epoch(self._settings, self._spans, number)

        def work(thread: int, cursor: np.ndarray, stop: int) -> tuple[float, int]:
            return train_spans(self._weights, self._text, plan, cursor, stop, self._buffers[thread])

        return threaded_epoch(work, len(plan.span_order), len(self._buffers))

    def state(self) -> dict[str, np.ndarray]:
        return {name: matrix[:, : self._settings.dim] for name, matrix in self._matrices.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return {name: matrix.copy() for name, matrix in self.state().items()}
