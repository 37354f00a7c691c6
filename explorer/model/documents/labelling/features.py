"""What the classifier knows of each document: its vector, that vector smoothed, and its terms."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.documents.graph import smooth
from explorer.model.documents.space import DocumentSpace

SMOOTHINGS = 3


@dataclass(frozen=True, eq=False)
class Features:
    """Three blocks of features. A document that has no vector has zeros in the first two."""

    vectors: np.ndarray  # (points, dim) centred, at unit length
    smoothed: np.ndarray  # (points, dim)
    points: np.ndarray  # (documents,) the point of each
    terms: Any  # sparse (documents, terms)

    def blocks(self, documents: np.ndarray) -> list[Any]:
        """Return the rows of these documents in each block."""
        points = self.points[documents]
        return [self.vectors[points], self.smoothed[points], self.terms[documents]]

    def with_terms_of(self, documents: np.ndarray) -> "Features":
        """Return the features without the terms that none of these documents holds."""
        return replace(self, terms=self.terms[:, np.unique(self.terms[documents].indices)])


def features_of(space: DocumentSpace) -> Work[Features]:
    """Return the features of all the corpus's documents. No label has any part in them."""
    graph = yield from space.graph()
    smoothed = yield from uninterruptible(
        lambda: smooth(graph.points, graph.neighbours, SMOOTHINGS), _("Placing the documents")
    )
    points = np.full(space.corpus.documents, len(graph.points))
    points[space.numbers] = graph.of_rows
    vectors, smoothed = (np.pad(block, ((0, 1), (0, 0))) for block in (graph.points, smoothed))
    return Features(vectors, smoothed, points, space.tfidf.features)
