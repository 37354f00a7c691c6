"""Hierarchical clustering of a few words by their cosines."""

from typing import NamedTuple

import numpy as np


class Dendrogram(NamedTuple):
    order: list[int]  # of the words, in which no branches cross
    forks: np.ndarray  # (words − 1, 4, 2) each one's corners: a place in that order, and 1 − cosine


def dendrogram_of(cosines: np.ndarray) -> Dendrogram:
    """Return the average-linkage dendrogram, ordered so that adjacent words are most alike."""
    from scipy.cluster.hierarchy import dendrogram, linkage

    distances = (1 - cosines[np.triu_indices(len(cosines), 1)]).clip(0).astype(float)
    tree = dendrogram(linkage(distances, "average", optimal_ordering=True), no_plot=True)
    places = (np.array(tree["icoord"]) - 5) / 10  # scipy puts leaves at 5, 15, 25…
    return Dendrogram(tree["leaves"], np.stack([places, tree["dcoord"]], axis=2))
