"""Caching the slow layouts of maps in the project, beside the entries that they show."""

from collections.abc import Callable

import numpy as np

from explorer.model.base.progress import Work
from explorer.model.maps.projection import MapSettings
from explorer.model.project.entries import Entry
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.project.project import Project


def kept_layout(
    project: Project | None,
    entry: Entry | None,
    variant: str,
    settings: MapSettings,
    rows: np.ndarray,
    lay_out: Callable[[], Work[np.ndarray]],
) -> Work[np.ndarray]:
    """Return a map's positions from the project's cache, or compute and cache them.

    `variant` tells apart the sets of vectors that one entry can give.
    """

    def make() -> Work[TensorFile]:
        return TensorFile({"content": "projection"}, {"positions": (yield from lay_out())})

    if project is None:
        return (yield from lay_out()).astype(np.float64)
    options = (settings.method, settings.seed, settings.neighbours, settings.dims)
    file = yield from project.cached(entry, (variant, *options, rows.tobytes()), make)
    return file.arrays["positions"].astype(np.float64)
