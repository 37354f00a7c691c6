"""The simple methods that a network has to beat."""

from collections.abc import Sequence

import numpy as np

_DISCOUNT = 0.75


def bigram_perplexity(
    train: tuple[np.ndarray, np.ndarray], test: tuple[np.ndarray, np.ndarray], size: int
) -> float:
    """Return the test perplexity of a bigram model with interpolated Kneser–Ney smoothing.

    `train` and `test` each hold an array of tokens and an array of the tokens that follow them.
    """
    pairs, counts = np.unique(train[0].astype(np.int64) * size + train[1], return_counts=True)
    before, after = np.divmod(pairs, size)
    totals = np.bincount(before, counts, size)
    followers = np.bincount(before, minlength=size)
    # How many different tokens each one follows; the half keeps an unseen one possible.
    novelty = (np.bincount(after, minlength=size) + 0.5) / (len(pairs) + size / 2)
    a, b = test
    wanted = a.astype(np.int64) * size + b
    at = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
    seen = np.where(pairs[at] == wanted, counts[at] - _DISCOUNT, 0)
    mixed = (seen + _DISCOUNT * followers[a] * novelty[b]) / totals[a].clip(1)
    return float(np.exp(-np.log(np.where(totals[a] > 0, mixed, novelty[b])).mean()))


def tfidf_predictions(
    texts: Sequence[list[str]], labels: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return the test rows' labels as predicted by logistic regression on TF-IDF features."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    if len(np.unique(labels[train])) == 1:
        return np.full(len(test), labels[train[0]])
    model = make_pipeline(TfidfVectorizer(analyzer=list), LogisticRegression(C=4, max_iter=1000))
    model.fit([texts[row] for row in train], labels[train])
    return model.predict([texts[row] for row in test])
