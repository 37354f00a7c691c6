"""Passages stand in for documents in a test, where a few long documents hold most of the text.

The corpus keeps its documents. Such a test speaks of these texts, and not of others like them.
"""

import numpy as np

N_PASSAGES = 30  # the usual number of batches for a series whose neighbours are alike


def effective_documents(lengths: np.ndarray) -> float:
    """Return Kish's effective size: the number of documents, or fewer if their lengths differ."""
    return float(lengths.sum() ** 2 / max((lengths.astype(float) ** 2).sum(), 1))


def cut_into_passages(edges: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the passages' token offsets, as `edges` has the documents', and each one's document.

    A document is cut into equal passages of at least `length` tokens. A shorter one stays whole.
    """
    sizes = np.diff(edges)
    pieces = np.maximum(sizes // length, 1)
    documents = np.repeat(np.arange(len(sizes)), pieces)
    within = np.arange(len(documents)) - (pieces.cumsum() - pieces)[documents]
    starts = edges[documents] + within * sizes[documents] // pieces[documents]
    return np.append(starts, edges[-1]), documents
