"""Why the classifier gives a document its label."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.documents.labelling.discriminant import project
from explorer.model.documents.labelling.learning import Labelling

_LABELS, _WORDS, _NEAREST = 3, 5, 3


class Reasons(NamedTuple):
    """A document's likeliest labels, the words that speak for the first, and its neighbours."""

    likeliest: dict[str, float]  # with their probabilities
    words: list[str]  # the weightiest first
    nearest: np.ndarray  # the indices of labelled documents, the nearest first

    @property
    def text(self) -> str:
        chances = (f"{label} {chance:.0%}" for label, chance in self.likeliest.items())
        text = _("It suggests: {labels}.").format(labels=", ".join(chances))
        if not self.words:
            return text
        words = _("The words that weigh most for “{label}”: {words}.")
        first = next(iter(self.likeliest))
        return f"{text} {words.format(label=first, words=', '.join(self.words))}"


def reasons_for(labelling: Labelling, document: int) -> Reasons:
    """Return what the classifier makes of the document with this index, and why."""
    from scipy.special import softmax

    chances = softmax(labelling.logits[document])
    best = np.argsort(-chances, kind="stable")[:_LABELS]
    likeliest = {labelling.classes[at]: float(chances[at]) for at in best}
    return Reasons(likeliest, _words(labelling, document, best[0]), _nearest(labelling, document))


def _words(labelling: Labelling, document: int, label: int) -> list[str]:
    """Return the document's words, ranked by their TF-IDF times their lean towards the label.

    A word acts mostly through the vectors, where it has no weight of its own. So its lean is the
    mean of the label's centred logit over the other documents that hold it, shrunk towards zero. A
    Chinese word also has the weight of its characters.
    """
    tfidf, logits = labelling.space.tfidf, labelling.logits
    lean = logits[:, label] - logits.mean(axis=1)
    lean -= lean.mean()
    own = tfidf.weights[[document]]
    holders = tfidf.weights[:, own.indices]
    total = lean @ holders - lean[document] * own.data
    weights = own.data * total / (holders.sum(axis=0) - own.data + 1)
    words: dict[str, float] = {}
    characters: dict[str, float] = {}
    for term, weight in zip(own.indices.tolist(), weights.tolist(), strict=True):
        (words if term < tfidf.words else characters)[tfidf.names[term]] = weight
    for word in words:
        words[word] += sum(characters.get(character, 0) for character in simplified(word))
    ranked = sorted(words, key=words.__getitem__, reverse=True)[:_WORDS]
    return [word for word in ranked if words[word] > max(words[ranked[0]] / 10, 0)]


def _nearest(labelling: Labelling, document: int) -> np.ndarray:
    """Return the nearest labelled documents, by the sum of their cosines in the three blocks."""
    features = labelling.features
    vectors, smoothed, terms = features.blocks(np.array([document]))
    others = labelling.learnt[labelling.learnt != document]
    cosines = project(features.blocks(others), [vectors[0], smoothed[0], terms.toarray()[0]])
    order = np.argsort(-cosines, kind="stable")[:_NEAREST]
    return others[order[cosines[order] > 0]]
