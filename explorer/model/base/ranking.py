import numpy as np


def top_rows(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the highest scores, best first. Of equals, the earliest wins."""
    count = min(count, len(scores))
    if count <= 0:
        return np.empty(0, np.intp)
    # The best of every so many are a floor for the best of all, and far quicker to find.
    sample = scores[:: max(round((len(scores) / count) ** 0.5 / 8), 1)]
    candidates = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]
