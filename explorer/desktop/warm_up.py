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
    """torch imports 800 modules for its first optimiser."""
    require_torch()
    import torch

    torch.optim.AdamW([torch.zeros(1)])


def warm_up() -> Work[tuple[dict[str, str], str | None, str | None]]:
    """Returns each GPU with its description, or why there is none; and how to use an idle card."""
    stage = _("Starting")
    yield from uninterruptible(lambda: segment(simplified("詞")), stage)
    gpus = yield from uninterruptible(found_gpus, stage)
    yield from uninterruptible(partial(SkipGram.load, SkipGramSettings(backend="kernel")), stage)
    # GloVe's include the counting kernels.
    yield from uninterruptible(partial(GloVe.load, GloVeSettings(backend="kernel")), stage)
    advice = yield from uninterruptible(unused_card, stage)
    yield from uninterruptible(_import_sparse_matrices, stage)
    yield from uninterruptible(_import_optimisers, stage)
    return {each: describe_device(each) for each in gpus}, why_no_gpu(), advice
