"""A place and a region for every word, for a script or a command."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.embedding.pca import principal_plane
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.manifold import TITLES, lay_out
from explorer.model.maps.projection import MapSettings
from explorer.model.maps.regions import find_regions

METHODS = (*TITLES, "pca")


class Atlas(NamedTuple):
    positions: np.ndarray  # (words, dims), in the vectors' order
    regions: list[str]  # the name of each word's region


def map_words(vectors: Vectors, method: str = "tsne", dims: int = 2, seed: int = 1) -> Work[Atlas]:
    """Return each word's position on a 2-D or 3-D map, and the name of its region.

    `method` is "tsne", "umap" or "pca".
    """
    if method not in METHODS or dims not in (2, 3):
        message = _("A map has 2 or 3 dimensions, and one of the methods {methods}.")
        raise WordscopeError(message.format(methods=", ".join(METHODS)))
    rows = np.arange(len(vectors))
    if method in TITLES:
        positions = yield from lay_out(
            vectors, rows, MapSettings(method=method, seed=seed, dims=dims)
        )
    else:
        positions = principal_plane(vectors, rows, (1, 2, 3)[:dims]).place_words(vectors, rows)
    regions = yield from find_regions(vectors, rows, positions)
    names = regions.scales[0].names
    return Atlas(positions.astype(np.float32), [names[at] for at in regions.of_points(0).tolist()])
