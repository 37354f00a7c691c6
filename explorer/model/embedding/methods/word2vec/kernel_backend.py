"""Skip-gram on the CPU: the arrays that the kernel works on, and its threads."""

from collections.abc import Generator, Mapping

import numpy as np

from explorer.model.compute.simd import aligned_rows, read_only
from explorer.model.embedding.methods.descent import threaded_epoch
from explorer.model.embedding.methods.word2vec.kernel import buffers_for, train_spans
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import SPAN, Epoch, Text, plan_epoch, text_of
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import Round


def compile_kernels() -> None:
    """Train on nothing, so that the first real run need not wait for the compiler."""
    one = np.ones(1, np.int64)
    v = aligned_rows(1, 1)
    table = np.zeros((1, 2), np.int32)
    arrays: list[np.ndarray] = [np.zeros(1, np.int32), one, table, table]
    text = Text(*map(read_only, arrays))
    train_spans(v, v, text, Epoch(one, np.uint64(0), 0.0, 0.0, 1, 1), one, 0, buffers_for(1, 1, 1))


class Backend:
    def __init__(
        self, corpus: Corpus, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        v = start["centre"]
        self._settings = settings
        self._matrices = {name: aligned_rows(*v.shape) for name in ("centre", "context")}
        self._matrices["centre"][:, : settings.dim] = v
        self._text = Text(*map(read_only, text_of(corpus, settings.sample or 0)))
        self._buffers = [
            buffers_for(settings.window, settings.negatives, settings.dim)
            for _ in range(settings.threads or 1)
        ]

    def epoch(self, number: int) -> Generator[Round, None, None]:
        v, u = self._matrices.values()
        plan = plan_epoch(self._settings, -(-len(self._text.token_ids) // SPAN), number)

        def work(thread: int, cursor: np.ndarray, stop: int) -> tuple[float, int]:
            return train_spans(v, u, self._text, plan, cursor, stop, self._buffers[thread])

        return threaded_epoch(work, len(plan.span_order), len(self._buffers))

    def state(self) -> dict[str, np.ndarray]:
        return {name: matrix[:, : self._settings.dim] for name, matrix in self._matrices.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return {name: matrix.copy() for name, matrix in self.state().items()}
