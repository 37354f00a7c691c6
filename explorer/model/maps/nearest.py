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
    """The share of a word's ten nearest, among `rows`, that are also its ten nearest on the map."""
    if len(rows) <= 2 * NEIGHBOURS:
        return None
    sample = np.random.default_rng(0).permutation(len(rows))[:asking]
    asked = vectors.unit(rows[sample])
    places = []
    scores = []
    for start in range(0, len(rows), _BLOCK):
        yield Progress(_("Finding neighbours"), start / len(rows) / 2)
        cosines = asked @ vectors.unit(rows[start : start + _BLOCK]).T
        best = np.array([top_rows(each, NEIGHBOURS + 1) for each in cosines])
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
            -reduce(np.add, ((each - each[at]) ** 2 for each in axes)), NEIGHBOURS + 1
        )
        kept += len(np.intersect1d(*(each[each != at][:NEIGHBOURS] for each in (true, mapped))))
    return kept / (NEIGHBOURS * len(sample))
