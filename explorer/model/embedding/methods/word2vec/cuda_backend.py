"""word2vec on an NVIDIA card: the tensors that kernel.cu works on, and its warps."""

from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from torch import Tensor

from explorer.model.compute.cuda import Kernel, kernel_from
from explorer.model.compute.torch_devices import device_work, host_copies, on_device
from explorer.model.embedding.methods.batches import warp_epoch
from explorer.model.embedding.methods.word2vec.sampling import kept_shares, noise_probabilities
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import (
    SPAN,
    Material,
    piece_arrays,
    plan_epoch,
    text_of,
)
from explorer.model.training.record import Round

_MOST_WARPS = 1024
# A wave is a span for each warp. Its spans run together, so the rate falls only from wave to wave.
_FEWEST_WAVES = 16  # in a run
_MOST_CONTRIBUTIONS = 16  # windows that may be stepping the same row; more than that count less
_USUAL_PAIRS = 6  # in a window of 5, narrowed at random


def compile_kernel(settings: SkipGramSettings) -> Kernel:
    return kernel_from(
        Path(__file__).with_name("kernel.cu"),
        "train_spans",
        settings.device,
        DIM=settings.dim,
        WINDOW=settings.window,
        NEGATIVES=settings.negatives,
        SPAN=SPAN,
        IS_CBOW=int(settings.is_cbow),
        HAS_PIECES=int(settings.subwords),
    )


def _damping(material: Material, settings: SkipGramSettings, warps: int) -> list[np.ndarray]:
    """Return the share of a step that each v takes, and the share that each u takes.

    Many warps step a frequent word at once, each from the same old vector, and would overshoot.
    With subwords, v has a share for each piece of each word.
    """
    corpus, means = material
    counts = corpus.vocabulary.counts[: corpus.vocabulary.size]
    kept = kept_shares(counts, settings.sample or 0)
    as_target = kept + settings.negatives * noise_probabilities(counts)
    as_centre = kept
    if means is not None:
        as_centre = np.maximum(kept.repeat(np.diff(means.indptr)), (kept @ means)[means.indices])
    most = _MOST_CONTRIBUTIONS * _USUAL_PAIRS / (settings.window + 1)  # windows at once
    shares = (np.minimum(most / (warps * each), 1) for each in (as_centre, as_target))
    return [each.astype(np.float32) for each in shares]


class Word2VecCudaBackend:
    def __init__(
        self, material: Material, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        corpus = material.corpus
        words = corpus.vocabulary.size
        self._settings = settings
        self._kernel = compile_kernel(settings)
        self._spans = -(-len(corpus.token_ids) // SPAN)
        for_the_run = self._spans * (settings.epochs or 1) // _FEWEST_WAVES
        self._warps = max(min(self._spans, for_the_run, _MOST_WARPS), 1)
        self._sizes = (len(corpus.token_ids), corpus.documents, words)
        tables = (
            *_damping(material, settings, self._warps),
            *piece_arrays(material.means),
            *text_of(corpus, settings.sample or 0),
        )
        with device_work(settings.device, settings.threads):
            centre = on_device(start["centre"], settings.device)
            self._matrices = {"centre": centre, "context": centre.new_zeros(words, settings.dim)}
            self._tables = [on_device(each, settings.device) for each in tables]

    def epoch(self, number: int) -> Generator[Round, None, None]:
        plan = plan_epoch(self._settings, self._spans, number)
        with device_work(self._settings.device, self._settings.threads):
            launch = partial(
                self._kernel.launch,
                self._warps,
                *self._matrices.values(),
                *self._tables,
                *self._sizes,
                on_device(plan.span_order, self._settings.device),
                self._spans,
                int(plan.key),
                plan.first_rate,
                plan.last_rate,
            )
            yield from warp_epoch(launch, self._spans, self._warps)

    def state(self) -> dict[str, Tensor]:
        return self._matrices

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self._matrices)
