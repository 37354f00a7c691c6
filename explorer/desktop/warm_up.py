"""The slow imports and compilations, for the window to start before anyone waits for them."""

from functools import partial

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.compute.devices import require_torch
from explorer.model.compute.gpus import describe_device, found_gpus, unused_card, why_no_gpu
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import SkipGram
from explorer.model.text.tokenizing.chinese import segment


def _import_sparse_matrices() -> None:
    import scipy.sparse  # noqa: F401


def _import_optimisers() -> None:
    """Make an optimiser, since torch imports 800 modules for its first one."""
    require_torch()
    import torch

    torch.optim.AdamW([torch.zeros(1)])


def warm_up() -> Work[tuple[dict[str, str], str | None, str | None]]:
    """Do the slow imports and compilations, and return what was found out about GPUs.

    The result is each GPU's description by its name, the reason if there is no GPU, and any advice
    on how to use an idle card.
    """
    stage = _("Starting")
    yield from uninterruptible(lambda: segment(simplified("詞")), stage)
    gpus = yield from uninterruptible(found_gpus, stage)
    yield from uninterruptible(partial(SkipGram.load, SkipGramSettings(backend="kernel")), stage)
    # GloVe's kernels include those that count co-occurrences.
    yield from uninterruptible(partial(GloVe.load, GloVeSettings(backend="kernel")), stage)
    advice = yield from uninterruptible(unused_card, stage)
    yield from uninterruptible(_import_sparse_matrices, stage)
    yield from uninterruptible(_import_optimisers, stage)
    return {gpu: describe_device(gpu) for gpu in gpus}, why_no_gpu(), advice
