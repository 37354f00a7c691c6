"""Skip-gram on the CPU: the arrays that the kernel works on, and its threads."""

from collections.abc import Generator

import numpy as np

from explorer.model.embedding.skipgram.kernel import SPAN, Epoch, Text, buffers_for, train_spans
from explorer.model.embedding.skipgram.sampling import (
    alias_table,
    keep_probabilities,
    noise_probabilities,
)
from explorer.model.embedding.skipgram.settings import SkipGramSettings
from explorer.model.embedding.training import threaded_epoch
from explorer.model.record import Round
from explorer.model.simd import aligned_rows, read_only
from explorer.model.text.corpus import Corpus

_CERTAIN = 1 << 30


def kernel_text(
    token_ids: np.ndarray,
    document_tokens: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    sample: float,
) -> Text:
    keep = np.where(rows >= 0, keep_probabilities(counts, sample)[rows], 0)
    chance, alias = alias_table(noise_probabilities(counts))
    return Text(
        read_only(token_ids),
        read_only(document_tokens),
        np.stack([rows, keep * _CERTAIN], axis=1).astype(np.int32),
        np.stack([chance * _CERTAIN, alias], axis=1).astype(np.int32),
    )


def compile_kernels() -> None:
    """Train on nothing, so that the first real run need not wait for the compiler."""
    one, v = np.ones(1, np.int64), aligned_rows(1, 1)
    text = kernel_text(np.zeros(1, np.int32), one, one - 1, one, 0)
    train_spans(v, v, text, Epoch(one, np.uint64(0), 0.0, 0.0, 1, 1), one, 0, buffers_for(1, 1, 1))


class Backend:
    def __init__(self, corpus: Corpus, settings: SkipGramSettings, v: np.ndarray) -> None:
        self._settings = settings
        self._matrices = {name: aligned_rows(*v.shape) for name in ("centre", "context")}
        self._matrices["centre"][:, : settings.dim] = v
        self._text = kernel_text(
            corpus.token_ids,
            corpus.document_tokens,
            corpus.vocabulary_rows(),
            corpus.vocabulary.counts[: len(v)],
            settings.sample or 0,
        )
        self._buffers = [
            buffers_for(settings.window, settings.negatives, settings.dim)
            for _ in range(settings.threads or 1)
        ]

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings, (v, u) = self._settings, self._matrices.values()
        random = np.random.default_rng([settings.seed, number])
        # Spans are shuffled, so that a corpus sorted by date or topic does not favour its end.
        plan = Epoch(
            random.permutation(-(-len(self._text.token_ids) // SPAN)),
            random.integers(2**63, dtype=np.uint64),
            settings.rate_at(number),
            settings.rate_at(number + 1),
            settings.window,
            settings.negatives,
        )

        def work(thread: int, cursor: np.ndarray, stop: int) -> tuple[float, int]:
            return train_spans(v, u, self._text, plan, cursor, stop, self._buffers[thread])

        return threaded_epoch(work, len(plan.span_order), len(self._buffers))

    def state(self) -> dict[str, np.ndarray]:
        return {name: matrix[:, : self._settings.dim] for name, matrix in self._matrices.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return {name: matrix.copy() for name, matrix in self.state().items()}
