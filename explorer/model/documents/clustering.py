"""Dividing unit vectors into any number of clusters, from a hierarchy that is built once."""

from dataclasses import dataclass

import numpy as np

from explorer.model.documents.sphere import k_means, nearest, sums, unit

MOST_LEAVES = 500
_LEAF_ROUNDS = 3
_ROUNDS = 20
_MOST_NATURAL = 30
_FEWEST_POINTS = 4  # in a cluster on average, when their number is chosen
_MOST_JUDGED = 1000  # points
_FEW = 12
_APART = 0.5  # the silhouette of a reasonable structure, by Kaufman and Rousseeuw (1990)


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Small k-means clusters of some points, the leaves, joined by Ward's (1963) method."""

    points: np.ndarray  # (points, dim) unit
    weights: np.ndarray  # (points,)
    of_points: np.ndarray  # (points,) the leaf of each
    leaves: np.ndarray  # (leaves, dim) the weighted sum of each one's points
    joins: np.ndarray  # (leaves − 1, 2) a leaf of each of the two clusters, the cheapest join first

    def centres(self, count: int) -> np.ndarray:
        """Return up to `count` unit centres: those of the tree's branches, moved by k-means."""
        start = unit(sums(self.leaves, self.branches(count), np.ones(len(self.leaves), np.float32)))
        return self._balanced(k_means(self.points, self.weights, start, _ROUNDS))

    def branches(self, count: int) -> np.ndarray:
        """Return the branch of each leaf, when the tree is cut into `count`."""
        groups = np.arange(len(self.leaves))
        for a, b in self.joins[: max(len(groups) - count, 0)].tolist():
            groups[groups == groups[b]] = groups[a]
        return np.unique(groups, return_inverse=True)[1]

    def natural_count(self) -> int:
        """Return the fewest branches whose silhouette is nearly the best, up to 30.

        A few branches say little of many points, so they are chosen only if they lie well apart.
        """
        most = min(_MOST_NATURAL, len(self.points) // _FEWEST_POINTS, len(self.leaves))
        some = slice(None, None, -(-len(self.points) // _MOST_JUDGED))
        distances = np.sqrt((1 - self.points[some] @ self.points[some].T).clip(0))
        np.fill_diagonal(distances, 0)
        scores = {
            count: silhouette(distances, self.branches(count)[self.of_points[some]])
            for count in range(2, most + 1)
        }
        fewest = min(len(self.points) ** (1 / 3) * 0.8, _FEW)
        scores = {n: score for n, score in scores.items() if n >= fewest or score >= _APART}
        best = max(scores.values(), default=0)
        # Without clear clusters the silhouette only creeps up with their number.
        enough = best - abs(best) * (0.02 if best >= _APART else 0.08)
        return min((n for n in scores if scores[n] >= enough), default=2)

    def _balanced(self, centres: np.ndarray) -> np.ndarray:
        """Return the centres, with the smallest cluster's moved into any that swallows the rest.

        One of two clusters may hold 90% of the points, and one of six or more may hold half. The
        centre of an empty cluster moves likewise.
        """
        most = max(0.5, 1.1 - len(centres) / 10) * len(self.points)
        for _try in centres:
            labels = nearest(self.points, centres)
            sizes = np.bincount(labels, minlength=len(centres))
            if sizes.max() < 2 or (sizes.min() > 0 and sizes.max() <= most):
                break
            own = self.points[labels == sizes.argmax()]
            apart = own - own.mean(axis=0)
            along = apart @ np.linalg.eigh(apart.T @ apart)[1][:, -1]
            halves = np.array_split(own[np.argsort(along, kind="stable")], 2)
            means = np.array([half.mean(axis=0) for half in halves])
            centres[[sizes.argmax(), sizes.argmin()]] = unit(means)
        return centres


def build_hierarchy(
    points: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> Hierarchy:
    """Return the hierarchy of the points. Up to `MOST_LEAVES` of them are each a leaf."""
    labels = np.arange(len(points))
    if len(points) > MOST_LEAVES:
        start = points[random.permutation(len(points))[:MOST_LEAVES]]
        labels = nearest(points, k_means(points, weights, start, _LEAF_ROUNDS))
        labels = np.unique(labels, return_inverse=True)[1]
    leaves = sums(points, labels, weights)
    return Hierarchy(points, weights, labels, leaves, _ward(leaves, np.bincount(labels, weights)))


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean silhouette (Rousseeuw 1987), far more quickly than scikit-learn would."""
    labels = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return -1
    totals = sums(distances, labels, np.ones(len(labels), np.float32))  # (clusters, points)
    own = (labels, np.arange(len(labels)))
    within = totals[own] / (sizes[labels] - 1).clip(1)
    totals[own] = np.inf
    between = (totals / sizes[:, None]).min(axis=0)
    widths = (between - within) / np.maximum(within, between).clip(1e-9)
    return float(np.mean(widths * (sizes[labels] > 1)))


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
