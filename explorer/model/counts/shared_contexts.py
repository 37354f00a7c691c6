"""Why two words are close: the contexts that go with both."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.model.counts.contrast import leaning, log_likelihood
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.concordance import Occurrences

if TYPE_CHECKING:
    from explorer.model.counts.counter import Counter


class SharedContext(NamedTuple):
    row: int
    with_a: int
    with_b: int
    score: float


def shared_contexts(
    corpus: Corpus, counter: "Counter", a: int, b: int, top: int
) -> list[SharedContext]:
    """Return the `top` context words that are most associated with both a and b.

    A context has a G² with each word, against its share of the whole corpus, and scores the lower.
    """
    with_a = counter.row(a)
    with_b = counter.row(b)
    everywhere = corpus.vocabulary.counts[: len(with_a)].astype(float)
    scores = np.minimum(*(log_likelihood(contexts, everywhere) for contexts in (with_a, with_b)))
    scores[[a, b]] = 0
    return [
        SharedContext(row, round(with_a[row]), round(with_b[row]), float(scores[row]))
        for row in leaning(scores, top).tolist()
    ]


def pairs_with(corpus: Corpus, counter: "Counter", centres: list[int], context: int) -> Occurrences:
    """Return where a context word stands near these words, which take turns in the list."""
    tokens, weights = zip(*(counter.pairs(centre, context) for centre in centres), strict=True)
    order = np.argsort(np.concatenate([np.arange(len(own)) for own in weights]), kind="stable")
    words = corpus.lexicon.words
    names = (" | ".join(words[centre] for centre in centres), words[context])
    return Occurrences(corpus, names, np.concatenate(tokens)[order], np.concatenate(weights)[order])
