"""Scoring vectors on analogy questions, or on word pairs that people have rated."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.embedding.analysis.evaluation_sets import read_items
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.tokenizing.spelling import normalise

ANALOGY_VOCABULARY = 30_000
_QUESTIONS_AT_ONCE = 512


class Section(NamedTuple):
    name: str
    score: float | None  # None where nothing is covered
    covered: int
    total: int


class Failure(NamedTuple):
    section: str
    question: str
    expected: str
    given: str


@dataclass(frozen=True)
class Score:
    kind: str  # "analogies": the share answered rightly; "pairs": Spearman's ρ
    score: float
    covered: int
    total: int
    sections: list[Section] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list, repr=False)  # for pairs, the worst first
    notes: list[str] = field(default_factory=list)  # how the set was read


def evaluate(
    vectors: Vectors, path: str | os.PathLike[str], encoding: str | None = None
) -> Work[Score]:
    """Return the vectors' score on a test set: accuracy for analogies, Spearman's ρ for pairs.

    Each line of the file holds four words (an analogy), or two words and a rating.
    """
    path = Path(path)
    notes = Notes(encoding_flag="--set-encoding")
    sections, items = yield from uninterruptible(
        lambda: read_items(path, encoding, notes), _("Reading")
    )
    origin = vectors.lexicon.origin
    fold: Callable[[str], str] = simplified if origin and origin.settings.simplify else str
    is_analogies = len(items[0]) == 4
    words = vectors.words[:ANALOGY_VOCABULARY] if is_analogies else vectors.words
    spelled = [normalise(word) for word in words]
    rows = {spelled[row]: row for row in reversed(range(len(words)))}  # the most frequent case wins
    find = cache(lambda word: rows.get(fold(normalise(word)), -1))
    found = np.array(
        [
            list(map(find, words))
            for words in islice(zip(*items, strict=True), 4 if is_analogies else 2)
        ]
    ).T
    covered = np.flatnonzero(found.min(axis=1) >= 0)
    if len(covered) < (1 if is_analogies else 2):
        raise WordscopeError(
            _(
                "These vectors have the words for {covered} of the {total} items in {path}, too "
                "few to score. Use a set in their language, or train on more text."
            ).format(covered=len(covered), total=len(items), path=path)
            + "".join(f" {note}" for note in notes.lines())
        )
    if not is_analogies:
        score = _pair_score(vectors, found[covered], [items[at] for at in covered], len(items))
        return replace(score, notes=notes.lines())
    answers = yield from _answers(vectors, found[covered], np.array([rows[w] for w in spelled]))
    is_right = answers == found[covered, 3]
    asked_in = np.array(sections)[covered]
    by_section = [
        Section(name, float(own.mean()) if len(own) else None, len(own), total)
        for name, total in Counter(sections).items()
        for own in [is_right[asked_in == name]]
    ]
    failures = [
        Failure(sections[at], "{1} − {0} + {2}".format(*items[at]), items[at][3], words[answer])
        for at, answer in zip(covered[~is_right].tolist(), answers[~is_right].tolist(), strict=True)
    ]
    share = float(is_right.mean())
    return Score("analogies", share, len(covered), len(items), by_section, failures, notes.lines())


def _load_kernel() -> Callable[..., None]:
    from explorer.model.embedding.analysis.analogy_kernel import best_answers  # brings numba

    return best_answers


def _answers(vectors: Vectors, questions: np.ndarray, main_rows: np.ndarray) -> Work[np.ndarray]:
    """Return the row of the best answer to each analogy question.

    `main_rows` maps each candidate to the most frequent spelling of the same word.
    """
    best_answers = yield from uninterruptible(_load_kernel, _("Preparing"))
    unit = vectors.unit(slice(len(main_rows)))
    answers = np.full(len(questions), -1)
    for start in range(0, len(questions), _QUESTIONS_AT_ONCE):
        yield Progress(_("Answering analogies"), start / len(questions))
        part = slice(start, start + _QUESTIONS_AT_ONCE)
        # Neighbouring questions share most of their words, so each word's cosines are made once.
        given, places = np.unique(questions[part, :3], return_inverse=True)
        cosines = unit[given] @ unit.T
        best_answers(cosines, given, places.reshape(-1, 3), main_rows, answers[part])
    return answers


def _pair_score(vectors: Vectors, pairs: np.ndarray, items: list[list[str]], total: int) -> Score:
    from scipy.stats import rankdata

    ratings = np.array([float(item[2]) for item in items])
    cosines = (vectors.unit(pairs[:, 0]) * vectors.unit(pairs[:, 1])).sum(axis=1)
    if not np.ptp(cosines) or not np.ptp(ratings):
        raise WordscopeError(
            _("The pairs that are covered all rank alike, so there is no correlation. Add pairs.")
        )
    expected = rankdata(-ratings)
    given = rankdata(-cosines)
    failures = [
        Failure(
            "",
            " ~ ".join(items[at][:2]),
            f"{ratings[at]:g} (#{expected[at]:g})",
            f"{cosines[at]:.3f} (#{given[at]:g})",
        )
        for at in np.argsort(-np.abs(expected - given), kind="stable")
    ]
    return Score(
        "pairs", float(np.corrcoef(expected, given)[0, 1]), len(items), total, [], failures
    )
