import numpy as np


def top_rows(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the highest scores, best first. Of equals, the earliest wins."""
    count = min(count, len(scores))
    if count <= 0:
        return np.empty(0, np.intp)
    candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]
