"""Words along an axis between two sets of words, and WEAT (Caliskan et al. 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.tokenizing.content_words import content_rows

_MOST_SPLITS = 100_000
_FREQUENT = 3000  # words that are scored when none are given


def mean_cosines(unit: np.ndarray, vectors: Vectors, pole: Sequence[str]) -> np.ndarray:
    """Return the mean cosine of each row of `unit` with the words in `pole`.

    WEAT's s(w) is this for the attribute words A, minus this for B.
    """
    found = {entry.word: entry.unit for entry in map(vectors.vector_for, pole)}
    return unit @ np.mean(list(found.values()), axis=0)


class Weat(NamedTuple):
    effect: float
    p: float  # one-sided
    splits: int
    is_exact: bool  # whether those are all the splits that there are


def weat(x: np.ndarray, y: np.ndarray) -> Weat:
    """Return WEAT's effect size and permutation test, given s(w) for the target words X and Y."""
    both = np.concatenate([x, y]).astype(float)
    # (mean of s over X − mean of s over Y) / standard deviation of s over both
    effect = (x.mean() - y.mean()) / (both.std(ddof=1) or 1)
    # p is the share of the ways to split the words in which the first set leans to A as much.
    is_exact = math.comb(len(both), len(x)) <= _MOST_SPLITS
    if is_exact:
        sums = np.array([sum(split) for split in combinations(both.tolist(), len(x))])
    else:
        random = np.random.default_rng(0)
        block = np.tile(both, (_MOST_SPLITS // 100, 1))
        drawn = [random.permuted(block, axis=1)[:, : len(x)].sum(axis=1) for _n in range(100)]
        sums = np.concatenate(drawn)
        sums[0] = both[: len(x)].sum()  # the real split is one of them
    p = float(np.mean(sums >= both[: len(x)].sum() - 1e-12))
    return Weat(float(effect), p, len(sums), is_exact)


@dataclass(frozen=True, eq=False)
class AxisResult:
    """Words scored along an axis. With two groups of them, it has the WEAT of the two."""

    words: list[str]
    groups: list[str]  # "X" or "Y" for each word
    scores: np.ndarray  # s(w), which is the mean cosine with A less that with B
    closeness: np.ndarray  # the mean of those two cosines
    a: list[str]  # the words at each end that the vectors have
    b: list[str]
    weat: Weat | None
    missing: list[str]  # the words that the vectors lack

    @property
    def summary(self) -> str:
        if (test := self.weat) is None:
            return _("A word's score is its mean cosine with A, less that with B.")
        exact = _("WEAT effect size {effect}; one-sided p = {p}, over all {splits:,} splits.")
        drawn = _("WEAT effect size {effect}; one-sided p = {p}, from {splits:,} random splits.")
        numbers = {"effect": fixed(test.effect, 2), "p": digits(test.p, 2), "splits": test.splits}
        return (exact if test.is_exact else drawn).format(**numbers)

    @property
    def caution(self) -> str:
        message = _("Left out, as these vectors lack them: {words}.")
        return message.format(words=", ".join(self.missing)) if self.missing else ""

    def to_dict(self) -> dict[str, list[Any]]:
        """Return its table as columns, which `pandas.DataFrame` takes."""
        return {"word": self.words, "group": self.groups, "score": self.scores.tolist()}


def score_axis(
    vectors: Vectors,
    a: Sequence[str],
    b: Sequence[str],
    x: Sequence[str] = (),
    y: Sequence[str] = (),
) -> AxisResult:
    """Return how far each word of `x` and `y` leans to the words `a` rather than to `b`.

    Without `x`, frequent content words are scored. With `y`, the two groups are tested by WEAT.
    """
    if not (a and b) or any(isinstance(group, str) for group in (a, b, x, y)):
        raise WordscopeError(_("An axis needs a list of words for each of its two ends."))
    missing = [word for group in (a, b, x, y) for word in _lacking(vectors, group)]
    a, b, x, y = ([word for word in group if word not in missing] for group in (a, b, x, y))
    if y and not x:
        raise WordscopeError(_("WEAT sets X against Y. Type words for X too."))
    x = x or [vectors.words[at] for at in content_rows(vectors.words, _FREQUENT)]
    first, second = (
        {entry.word: entry.unit for entry in map(vectors.vector_for, group)} for group in (x, y)
    )
    if both := first.keys() & second.keys():
        message = _("“{word}” is in both X and Y. Keep it in one.")
        raise WordscopeError(message.format(word=min(both)))
    unit = np.array([*first.values(), *second.values()])
    with_a, with_b = (mean_cosines(unit, vectors, pole) for pole in (a, b))
    scores = with_a - with_b
    return AxisResult(
        words=[*first, *second],
        groups=["X"] * len(first) + ["Y"] * len(second),
        scores=scores,
        closeness=(with_a + with_b) / 2,
        a=list(a),
        b=list(b),
        weat=weat(scores[: len(first)], scores[len(first) :]) if second else None,
        missing=missing,
    )


def _lacking(vectors: Vectors, group: Sequence[str]) -> list[str]:
    """Return the words of the group that the vectors lack, or raise if that is all of them."""
    lacking = []
    for word in group:
        try:
            vectors.vector_for(word)
        except MissingWordError:
            lacking.append(word)
            if len(lacking) == len(group):
                raise
    return lacking
