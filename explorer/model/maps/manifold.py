"""The layouts that keep neighbours together: t-SNE and UMAP."""

from collections.abc import Callable

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import MOST_WORDS, MapSettings
from explorer.model.maps.umap_process import lay_out_by_umap

FEWEST_WORDS = 10
TITLES = {"tsne": "t-SNE", "umap": "UMAP"}


def lay_out(vectors: Vectors, rows: np.ndarray, settings: MapSettings) -> Work[np.ndarray]:
    """Return the (rows, dims) positions of these words, by t-SNE or UMAP.

    It lays out unit vectors, whose distances rank as their cosines do.
    """
    title = TITLES[settings.method]
    if len(rows) < FEWEST_WORDS:
        message = _("{method} needs at least {count} points. Show more, or use PCA.")
        raise WordscopeError(message.format(method=title, count=FEWEST_WORDS))
    is_umap = settings.method == "umap"
    held = len(rows) if is_umap else min(len(rows), MOST_WORDS)
    bytes_per_point = 16 * vectors.dim + (200 if is_umap else 20) * settings.neighbours
    require_memory(held * bytes_per_point, title, _("Show fewer words."))
    method = lay_out_by_umap if is_umap else (yield from uninterruptible(_tsne, _("Preparing")))
    return (yield from method(vectors, rows, settings))


def _tsne() -> Callable[[Vectors, np.ndarray, MapSettings], Work[np.ndarray]]:
    from explorer.model.maps.tsne.layout import lay_out_by_tsne  # brings numba

    return lay_out_by_tsne
