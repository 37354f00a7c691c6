"""Which document to label next: in turn one drawn at random, and the least certain."""

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.documents.exclusion import Exclusion
from explorer.model.documents.labelling.labels import Labels, Offer
from explorer.model.networks.data.repeats import repeat_key
from explorer.model.text.corpus import Corpus

RANDOM_AT_FIRST = 10


def find_copies(corpus: Corpus) -> Work[np.ndarray]:
    """Return for each document the index of the first with its text.

    Case, spacing, punctuation, handles and web addresses make no difference.
    """
    exclusion = Exclusion((), corpus.settings)
    firsts: dict[int, int] = {}
    copies = np.empty(corpus.documents, int)
    ticker = Ticker()
    for document in range(corpus.documents):
        if ticker.due():
            yield Progress(_("Finding repeated documents"), document / corpus.documents)
        text = corpus.document_text(document)
        key = repeat_key([exclusion.applied(text) or text])
        copies[document] = firsts.setdefault(hash(key), document)
    return copies


def next_offer(
    labels: Labels, copies: np.ndarray, margins: np.ndarray | None, seed: int = 1
) -> Offer | None:
    """Return the next document, or None if every text has been labelled or skipped.

    `margins` are a classifier's, by which the least certain is known (Scheffer et al. 2001). They
    may be a few labels old. Without them every document is drawn at random.
    """
    is_open = copies == np.arange(len(copies))
    is_open[copies[labels.labelled]] = False
    is_open[copies[labels.among(labels.skipped)]] = False
    left = np.flatnonzero(is_open)
    if not len(left):
        return None
    is_early = len(labels.labelled) < RANDOM_AT_FIRST
    if margins is None or is_early or (len(labels.own) + len(labels.skipped)) % 2:
        lots = np.random.default_rng(seed).random(len(copies))
        return Offer(int(left[lots[left].argmin()]), is_random=True)
    return Offer(int(left[margins[left].argmin()]))
