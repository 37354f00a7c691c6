"""Neighbours and analogies: cosines over the whole vocabulary, in the original space."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.embedding.vectors import Vectors, WordVector
from explorer.model.text.lexicon import MissingWordError

NEIGHBOURS = 10  # the nearest words by which a map, or a retraining, is judged

# With fewer occurrences than this, a vector's direction is largely chance.
_RELIABLE_COUNT = 50

ANSWERS = 15  # how many of the nearest words a view lists


class Term(NamedTuple):
    weight: float
    word: str


class Rule(NamedTuple):
    multiplies: bool = False  # 3CosMul, rather than 3CosAdd
    lets_compete: bool = False  # the query's own words may be answers
    among: Sequence[str] = ()  # the only words that may be answers, if there are any


@dataclass(frozen=True, eq=False)
class Answer:
    terms: list[Term]  # spelled as in the vocabulary
    target: np.ndarray  # Σ weight · unit vector
    scores: np.ndarray  # (words,)
    ranking: list[tuple[str, float]]
    caution: str | None
    rule: Rule
    unseen: Sequence[MissingWordError] = ()  # for the terms whose vectors were made from pieces

    def rows(self, vectors: Vectors) -> list[int]:
        """Return the vocabulary rows of the terms that have one, and then of the ranked words."""
        words = [*(term.word for term in self.terms), *(word for word, _score in self.ranking)]
        return [vectors.lexicon.rows[word] for word in words if word in vectors.lexicon.rows]

    @property
    def analogy(self) -> tuple[str, str, str] | None:
        """The words a, b and c if the query is b − a + c, and otherwise None."""
        added = [term.word for term in self.terms if term.weight == 1]
        taken = [term.word for term in self.terms if term.weight == -1]
        return (
            (taken[0], added[0], added[1])
            if (len(added), len(taken), len(self.terms)) == (2, 1, 3)
            else None
        )


def analogy_terms(a: str, b: str, c: str) -> list[Term]:
    return [Term(+1, b), Term(-1, a), Term(+1, c)]


def combination(vectors: Vectors, terms: Sequence[Term]) -> tuple[list[WordVector], np.ndarray]:
    """Return the terms' vectors, and the weighted sum of their unit vectors."""
    found = [vectors.vector_for(term.word) for term in terms]
    weights = np.array([term.weight for term in terms], np.float32)
    return found, weights @ np.array([entry.unit for entry in found])


def ask(vectors: Vectors, terms: Sequence[Term], top: int = 10, rule: Rule | None = None) -> Answer:
    """Return the `top` words nearest to the weighted sum of the terms, or the best by 3CosMul."""
    rule = rule or Rule()
    found, target = combination(vectors, terms)
    is_product = rule.multiplies and len(terms) > 1
    scores = _cosine_products(vectors, terms, found) if is_product else vectors.cosines(target)
    left_out = set() if rule.lets_compete else {entry.row for entry in found}
    if rule.among:
        known = vectors.lexicon.rows
        allowed = np.unique([known[word] for word in rule.among if word in known]).astype(int)
        best = allowed[top_rows(scores[allowed], top + len(left_out))]
    else:
        best = top_rows(scores, top + len(left_out))
    rows = [row for row in best.tolist() if row not in left_out]
    return Answer(
        [Term(term.weight, entry.word) for term, entry in zip(terms, found, strict=True)],
        target,
        scores,
        [(vectors.words[row], float(scores[row])) for row in rows[:top]],
        _caution(vectors, found, scores[rows[:top]]),
        rule._replace(multiplies=is_product),
        [entry.missing for entry in found if entry.missing],
    )


def _cosine_products(
    vectors: Vectors, terms: Sequence[Term], found: Sequence[WordVector]
) -> np.ndarray:
    # p(b)·p(c) / (p(a) + 10⁻⁶), with p = (1 + cosine) / 2, and weights as powers
    products = np.ones((2, len(vectors)))
    for term, entry in zip(terms, found, strict=True):
        p = (1 + vectors.cosines(entry.vector)) / 2
        products[int(term.weight < 0)] *= p ** abs(term.weight)
    return products[0] / (products[1] + 1e-6)


def similarities(
    vectors: Vectors, words: Sequence[str]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the words as spelled, their cosine matrix, and each one's cosine with their mean.

    The odd one out is the word that has the lowest cosine with the mean.
    """
    found = {entry.word: entry.unit for entry in map(vectors.vector_for, words)}
    unit = np.array(list(found.values()))
    mean = unit.mean(axis=0)
    belonging = unit @ mean / (np.linalg.norm(mean) or 1)
    return list(found), (unit @ unit.T).clip(-1, 1), belonging


def neighbours(vectors: Vectors, word: str, top: int = 10) -> list[tuple[str, float]]:
    """Return the `top` nearest words with their cosines, the nearest first."""
    return ask(vectors, [Term(+1, word)], top).ranking


def analogy(vectors: Vectors, a: str, b: str, c: str, top: int = 10) -> list[tuple[str, float]]:
    """Return the `top` answers to "a is to b as c is to what?", by cosine with b − a + c."""
    return ask(vectors, analogy_terms(a, b, c), top).ranking


def _caution(vectors: Vectors, found: Sequence[WordVector], best: np.ndarray) -> str | None:
    counts = vectors.lexicon.counts
    made = _("{reason} Its vector is made from its pieces.")
    notes = [made.format(reason=entry.missing.reason) for entry in found if entry.missing]
    rare = [
        f"{word} ({counts[row]}×)"
        for word, row in {entry.word: entry.row for entry in found}.items()
        if counts is not None and row is not None and counts[row] < _RELIABLE_COUNT
    ]
    if rare:
        note = _("Rare here: {words}. The corpus is too small for a reliable answer.")
        notes.append(note.format(words=", ".join(rare)))
    if counts is not None and len(best) >= NEIGHBOURS and best.min() > 0.99 and len(counts) > 200:
        notes.append(_("These vectors are nearly all alike. Train for more epochs."))
    return " ".join(notes) or None
