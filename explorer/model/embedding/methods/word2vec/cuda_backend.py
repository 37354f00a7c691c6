"""Skip-gram on an NVIDIA card: the tensors that kernel.cu works on, and its warps."""

from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from explorer.model.compute.cuda import Kernel, kernel_from
from explorer.model.compute.torch_devices import device_work, host_copies, on_device
from explorer.model.embedding.methods.batches import MOST_CONTRIBUTIONS, warp_epoch
from explorer.model.embedding.methods.word2vec.sampling import kept_shares, noise_probabilities
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import SPAN, plan_epoch, text_of
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import Round

_MOST_WARPS = 1024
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
    )


def damping(counts: np.ndarray, settings: SkipGramSettings, warps: int) -> np.ndarray:
    """(words, 2): the share of a step that each word's v and u take.

    Many warps step a frequent word at once, each from the same old vector, and would overshoot.
    """
    as_centre = kept_shares(counts, settings.sample or 0)
    as_target = as_centre + settings.negatives * noise_probabilities(counts)
    windows_at_once = warps * np.stack([as_centre, as_target], axis=1)
    most = MOST_CONTRIBUTIONS * _USUAL_PAIRS / (settings.window + 1)
    return np.minimum(most / windows_at_once, 1).astype(np.float32)


class Backend:
    def __init__(
        self, corpus: Corpus, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        v = start["centre"]
        self._settings = settings
        self._kernel = compile_kernel(settings)
        self._spans = -(-len(corpus.token_ids) // SPAN)
        self._warps = min(self._spans, _MOST_WARPS)
        self._sizes = (len(corpus.token_ids), corpus.documents, len(v))
        shares = damping(corpus.vocabulary.counts[: len(v)], settings, self._warps)
        with device_work(settings.device, settings.threads):
            centre = on_device(v, settings.device)
            self._matrices = {"centre": centre, "context": torch.zeros_like(centre)}
            tables = (shares, *text_of(corpus, settings.sample or 0))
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
