"""Scoring vectors on analogy questions, or on word pairs that people have rated."""

import csv
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from explorer.model.embedding.vectors import Vectors
from explorer.model.errors import WordscopeError
from explorer.model.files import read_lines
from explorer.model.progress import Progress, Work
from explorer.model.text.chinese import simplified
from explorer.model.text.spelling import normalise
from explorer.model.translation import _

ANALOGY_VOCABULARY = 30_000
_QUESTIONS_AT_ONCE = 256


@dataclass(frozen=True)
class Score:
    kind: str  # "analogies": the share answered rightly; "pairs": Spearman's ρ
    score: float
    covered: int
    total: int


def evaluate(vectors: Vectors, path: str | os.PathLike[str]) -> Work[Score]:
    """Each line of the file holds four words, or two words and a number."""
    path = Path(path)
    items = _read_items(path)
    origin = vectors.lexicon.origin
    fold: Callable[[str], str] = simplified if origin and origin.settings.simplify else str
    is_analogies = len(items[0]) == 4
    words = vectors.words[:ANALOGY_VOCABULARY] if is_analogies else vectors.words
    spelled = [normalise(word) for word in words]
    rows = {spelled[row]: row for row in reversed(range(len(words)))}  # the most frequent case wins
    found = [
        [rows.get(fold(normalise(word)), -1) for word in item[: 4 if is_analogies else 2]]
        for item in items
    ]
    covered = np.min(found, axis=1) >= 0
    if covered.sum() < (1 if is_analogies else 2):
        raise WordscopeError(
            _(
                "These vectors have the words for {covered} of the {total} items in {path}, too "
                "few to score. Use a set in their language, or train on more text."
            ).format(covered=covered.sum(), total=len(items), path=path)
        )
    asked = np.array(found)[covered]
    if is_analogies:
        score = yield from _accuracy(vectors, asked, np.array([rows[word] for word in spelled]))
    else:
        score = _correlation(vectors, asked, np.array([float(item[2]) for item in items])[covered])
    return Score("analogies" if is_analogies else "pairs", score, len(asked), len(items))


def _accuracy(vectors: Vectors, questions: np.ndarray, main_rows: np.ndarray) -> Work[float]:
    """`main_rows` maps each candidate to the most frequent spelling of the same word."""
    unit = vectors.unit(slice(len(main_rows)))
    variants = np.flatnonzero(main_rows != np.arange(len(main_rows)))
    right = 0
    for start in range(0, len(questions), _QUESTIONS_AT_ONCE):
        yield Progress(_("Answering analogies"), start / len(questions))
        a, b, c, d = questions[start : start + _QUESTIONS_AT_ONCE].T
        scores = (unit[b] - unit[a] + unit[c]) @ unit.T  # (questions, candidates)
        for given in (a, b, c):
            scores[np.arange(len(given)), given] = -np.inf
            question, variant = np.nonzero(given[:, None] == main_rows[variants])
            scores[question, variants[variant]] = -np.inf
        right += int((main_rows[scores.argmax(axis=1)] == d).sum())
    return right / len(questions)


def _correlation(vectors: Vectors, pairs: np.ndarray, ratings: np.ndarray) -> float:
    from scipy.stats import spearmanr

    cosines = (vectors.unit(pairs[:, 0]) * vectors.unit(pairs[:, 1])).sum(axis=1)
    if not np.ptp(cosines) or not np.ptp(ratings):
        raise WordscopeError(
            _("The pairs that are covered all rank alike, so there is no correlation. Add pairs.")
        )
    return float(spearmanr(cosines, ratings).statistic)


def _read_items(path: Path) -> list[list[str]]:
    lines = [
        (number, fields)
        for number, line in enumerate(read_lines(path), 1)
        if (fields := _fields(line)) and not fields[0].startswith((":", "#"))
    ]
    first_pair = next((at for at, (_n, fields) in enumerate(lines) if _is_pair(fields)), None)
    # A title and column names may stand above the pairs.
    items = lines if first_pair is None or first_pair > 3 else lines[first_pair:]
    if not items:
        raise WordscopeError(
            _("{path} is empty. Choose a file of analogies or word pairs.").format(path=path)
        )
    for number, fields in items:
        if not (_is_pair(fields) if _is_pair(items[0][1]) else len(fields) == 4):
            raise WordscopeError(
                _(
                    "Line {number} of {path} does not fit: “{line}”. Every line must hold four "
                    "words (an analogy), or every line two words and a number."
                ).format(number=number, path=path, line=" ".join(fields)[:80])
            )
    return [fields for _number, fields in items]


def _fields(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if mark in line), None)
    if separator is None:
        return line.split()
    fields = ["_".join(each.split()) for each in next(csv.reader([line], delimiter=separator))]
    return [*filter(None, fields[:2]), *(each.replace(",", ".") for each in fields[2:] if each)]


def _is_pair(fields: Sequence[str]) -> bool:
    try:
        return len(fields) == 3 and math.isfinite(float(fields[2]))
    except ValueError:
        return False
