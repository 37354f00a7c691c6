"""Neighbours and analogies: cosines over the whole vocabulary, in the original space."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.embedding.vectors import Vectors
from explorer.model.ranking import top_rows
from explorer.model.translation import _

# With fewer occurrences than this, a vector's direction is largely chance.
_RELIABLE_COUNT = 50


class Term(NamedTuple):
    sign: int
    word: str


@dataclass(frozen=True, eq=False)
class Answer:
    terms: list[Term]  # spelled as in the vocabulary
    target: np.ndarray  # Σ sign · unit vector
    ranking: list[tuple[str, float]]
    caution: str | None

    @property
    def analogy(self) -> tuple[str, str, str] | None:
        """a, b and c, if the query is b − a + c."""
        added = [term.word for term in self.terms if term.sign > 0]
        taken = [term.word for term in self.terms if term.sign < 0]
        return (taken[0], added[0], added[1]) if (len(added), len(taken)) == (2, 1) else None


def analogy_terms(a: str, b: str, c: str) -> list[Term]:
    return [Term(+1, b), Term(-1, a), Term(+1, c)]


def ask(vectors: Vectors, terms: Sequence[Term], top: int = 10) -> Answer:
    """Rank all other words by cosine with the signed sum of the terms' unit vectors."""
    rows = [vectors.lexicon.row(term.word) for term in terms]
    target = np.array([term.sign for term in terms], np.float32) @ vectors.unit(rows)
    cosines = vectors.cosines(target)
    cosines[rows] = -np.inf
    best = top_rows(cosines, min(top, len(vectors) - len(set(rows))))
    return Answer(
        [Term(term.sign, vectors.words[row]) for term, row in zip(terms, rows, strict=True)],
        target,
        [(vectors.words[row], float(cosines[row])) for row in best],
        _caution(vectors, rows),
    )


def neighbours(vectors: Vectors, word: str, top: int = 10) -> list[tuple[str, float]]:
    """The nearest words with their cosines, best first."""
    return ask(vectors, [Term(+1, word)], top).ranking


def analogy(vectors: Vectors, a: str, b: str, c: str, top: int = 10) -> list[tuple[str, float]]:
    """a is to b as c is to what? Ranked by cosine with b − a + c."""
    return ask(vectors, analogy_terms(a, b, c), top).ranking


def _caution(vectors: Vectors, rows: Sequence[int]) -> str | None:
    counts = vectors.lexicon.counts
    if counts is None:
        return None
    rare = [
        f"{vectors.words[row]} ({counts[row]}×)"
        for row in dict.fromkeys(rows)
        if counts[row] < _RELIABLE_COUNT
    ]
    if not rare:
        return None
    return _(
        "Rare in this corpus: {words}. The answer is unreliable; more text would help."
    ).format(words=", ".join(rare))
