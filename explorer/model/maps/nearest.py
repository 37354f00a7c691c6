"""How faithful a map is to the space that it shows."""

from functools import reduce

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.base.ranking import top_rows
from explorer.model.embedding.queries import NEIGHBOURS
from explorer.model.embedding.vectors import Vectors

_BLOCK = 16_384


def neighbours_kept(
    vectors: Vectors, rows: np.ndarray, positions: np.ndarray, asking: int = 200
) -> Work[float | None]:
    """Return the share of a word's ten nearest neighbours that stay so on the map.

    Neighbours are sought among `rows`, and the share is averaged over `asking` random words. It is
    None if there are too few points.
    """
    if len(rows) <= 2 * NEIGHBOURS:
        return None
    sample = np.random.default_rng(0).permutation(len(rows))[:asking]
    asked = vectors.unit(rows[sample])
    places = []
    scores = []
    for start in range(0, len(rows), _BLOCK):
        yield Progress(_("Finding neighbours"), start / len(rows) / 2)
        cosines = asked @ vectors.unit(rows[start : start + _BLOCK]).T
        best = np.array([top_rows(of_word, NEIGHBOURS + 1) for of_word in cosines])
        places.append(best + start)
        scores.append(np.take_along_axis(cosines, best, axis=1))
    kept = 0
    axes = np.ascontiguousarray(positions.T)
    found = zip(sample, np.hstack(places), np.hstack(scores), strict=True)
    for done, (at, own, cosines) in enumerate(found):
        if len(rows) > _BLOCK:
            yield Progress(_("Finding neighbours"), (1 + done / len(sample)) / 2)
        true = own[top_rows(cosines, NEIGHBOURS + 1)]
        mapped = top_rows(
            -reduce(np.add, ((axis - axis[at]) ** 2 for axis in axes)), NEIGHBOURS + 1
        )
        kept += len(
            np.intersect1d(*(nearest[nearest != at][:NEIGHBOURS] for nearest in (true, mapped)))
        )
    return kept / (NEIGHBOURS * len(sample))
