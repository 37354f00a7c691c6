import numpy as np


def top_rows(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of the `count` highest scores, best first. Ties go to the earliest."""
    count = min(count, len(scores))
    if count <= 0:
        return np.empty(0, np.intp)
    # The top scores of a strided sample give a lower bound for those of all, and far more quickly.
    sample = scores[:: max(round((len(scores) / count) ** 0.5 / 8), 1)]
    candidates = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]
