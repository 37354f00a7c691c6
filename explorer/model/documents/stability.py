"""How stable a cluster is: Hennig (2007), "Cluster-wise assessment of cluster stability"."""

import numpy as np


def best_jaccards(labels: np.ndarray, others: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return each group's Jaccard index with its best match among the clusters of a refit.

    `labels` and `others` are the two clusterings of the points that were refitted, and `groups`
    says which group each label was merged into. A group with none of those points gets NaN.
    """
    both = np.zeros((groups.max() + 1, others.max() + 1))
    np.add.at(both, (groups[labels], others), 1)
    own, theirs = both.sum(axis=1), both.sum(axis=0)
    jaccards = np.full(len(both), np.nan)
    for group, parts in enumerate(np.bincount(groups).tolist()):
        if own[group]:
            # A refit was not merged, so it may match a group with as many clusters as went into it.
            alone = both[group] / (own[group] + theirs - both[group])
            best = np.argsort(-alone, kind="stable")[:parts]
            shared = both[group, best].cumsum()
            jaccards[group] = (shared / (own[group] + theirs[best].cumsum() - shared)).max()
    return jaccards
