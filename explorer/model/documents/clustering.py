"""Dividing unit vectors into any number of clusters, from one hierarchy that is built beforehand."""

from dataclasses import dataclass

import numpy as np

from explorer.model.documents.graph import unit

MOST_LEAVES = 500
_LEAF_ROUNDS = 3
_ROUNDS = 20
_AT_A_TIME = 8192  # points


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Small k-means clusters of some points, the leaves, joined by Ward's (1963) method."""

    points: np.ndarray  # (points, dim) unit
    weights: np.ndarray  # (points,)
    leaves: np.ndarray  # (leaves, dim) the weighted sum of each one's points
    joins: np.ndarray  # (leaves − 1, 2) a leaf of each of the two clusters, the cheapest join first

    def centres(self, count: int) -> np.ndarray:
        """Return up to `count` unit centres: those of the tree's branches, moved by k-means."""
        groups = np.arange(len(self.leaves))
        for a, b in self.joins[: max(len(groups) - count, 0)].tolist():
            groups[groups == groups[b]] = groups[a]
        groups = np.unique(groups, return_inverse=True)[1]
        start = unit(sums(self.leaves, groups, np.ones(len(groups), np.float32)))
        return k_means(self.points, self.weights, start, _ROUNDS)


def build_hierarchy(
    points: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> Hierarchy:
    labels = np.arange(len(points))
    if len(points) > MOST_LEAVES:
        start = points[random.permutation(len(points))[:MOST_LEAVES]]
        labels = nearest(points, k_means(points, weights, start, _LEAF_ROUNDS))
        labels = np.unique(labels, return_inverse=True)[1]
    leaves = sums(points, labels, weights)
    return Hierarchy(points, weights, leaves, _ward(leaves, np.bincount(labels, weights)))


def k_means(points: np.ndarray, weights: np.ndarray, centres: np.ndarray, most: int) -> np.ndarray:
    """Return the centres after at most `most` rounds of spherical k-means (Dhillon & Modha 2001)."""
    labels = np.full(len(points), -1)
    for _round in range(most):
        before, labels = labels, nearest(points, centres)
        if (before == labels).all():
            break
        moved = unit(sums(points, labels, weights, len(centres)))
        centres = np.where(moved.any(axis=1, keepdims=True), moved, centres)
    return centres


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the index of each point's nearest centre, by cosine."""
    blocks = (points[start : start + _AT_A_TIME] for start in range(0, len(points), _AT_A_TIME))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def sums(points: np.ndarray, labels: np.ndarray, weights: np.ndarray, count: int = 0) -> np.ndarray:
    """Return the weighted sum of the points with each label, for at least `count` labels."""
    from scipy.sparse import csc_array

    shape = (max(count, labels.max() + 1), len(labels))
    return csc_array((weights, labels, np.arange(len(labels) + 1)), shape) @ points


def _ward(leaves: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return Ward's joins, by a chain of nearest neighbours. scipy's cannot weight its points."""
    means = leaves / sizes[:, None]
    squares = (means**2).sum(axis=1)
    # cost(a, b) = n_a · n_b / (n_a + n_b) · ‖mean_a − mean_b‖²
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    costs = np.maximum(costs, costs.T)
    np.fill_diagonal(costs, np.inf)
    joins: list[tuple[float, int, int]] = []
    chain = [0]
    while len(joins) < len(leaves) - 1:
        a = chain[-1]
        b = int(costs[a].argmin())
        if len(chain) == 1 or costs[a, b] < costs[a, chain[-2]]:
            chain.append(b)
            continue
        b = chain[-2]
        joins.append((cost := costs[a, b], a, b))
        # Lance and Williams' update
        joined = (sizes + sizes[a]) * costs[a] + (sizes + sizes[b]) * costs[b] - sizes * cost
        costs[a] = costs[:, a] = joined / (sizes + sizes[a] + sizes[b])
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        chain = chain[:-2] or [a]
    return np.array([join[1:] for join in sorted(joins)], int).reshape(-1, 2)
