"""A training's timeline on the map of its result."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, run, uninterruptible
from explorer.model.embedding.queries import NEIGHBOURS, Answer, ask
from explorer.model.embedding.timeline import Timeline
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import WordMap
from explorer.model.text.lexicon import Lexicon

_FEWEST_WORDS = 3


@dataclass(frozen=True, eq=False)
class Replay:
    epochs: np.ndarray  # (moments,)
    positions: np.ndarray  # (moments, points, dims) of the map's first points

    def at(self, moment: float) -> np.ndarray:
        """Return the positions at `moment`, interpolated linearly between two snapshots."""
        before = min(int(moment), len(self.epochs) - 2)
        start, end = self.positions[before : before + 2]
        return start + (moment - before) * (end - start)


def replay_on(shown: WordMap, timeline: Timeline) -> Work[Replay]:
    """Return the words' positions on this map at each moment of their training.

    A plane can project any vector. On a t-SNE or UMAP map, a word is instead placed among the
    neighbours that it had at that moment.
    """
    rows = shown.rows[shown.rows < timeline.unit.shape[1]]
    if len(rows) < _FEWEST_WORDS or len(timeline.epochs) < 2:
        raise WordscopeError(
            _("The timeline has the {count:,} most frequent words. Show more of those.").format(
                count=timeline.unit.shape[1]
            )
        )
    last = shown.positions[: len(rows)]
    found = []
    for at, frame in enumerate(timeline.unit):
        unit = frame[rows].astype(np.float32)
        yield Progress(_("Replaying"), at / len(timeline.unit))
        if shown.plane:
            found.append(shown.plane.place(unit))
        else:
            found.append((yield from uninterruptible(partial(_nearest, unit), _("Replaying"))))
    frames = np.array(found)
    if shown.plane is None:
        positions = np.array([_amid(frame, frames[-1], last) for frame in frames])
    elif shown.settings.method == "pca" and not shown.is_of_analogy:
        positions = frames - frames.mean(axis=1, keepdims=True) + last.mean(axis=0)
    else:
        positions = frames
    return Replay(timeline.epochs, positions)


def _nearest(unit: np.ndarray) -> np.ndarray:
    from explorer.model.maps.tsne.neighbours import nearest_within  # brings numba

    with ThreadPoolExecutor(1) as pool:
        return run(nearest_within(unit, min(NEIGHBOURS, len(unit) // 3), pool, 1))


def _amid(neighbours: np.ndarray, final: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Return each word's position as the mean of its current neighbours' final positions.

    A neighbour that it still has in `final` counts as the word's own final position instead.
    """
    kept = (neighbours[:, :, None] == final[:, None]).any(axis=2)
    return np.where(kept[..., None], last[:, None], last[neighbours]).mean(axis=1)


class Moment(NamedTuple):
    answer: Answer
    rank: int  # of the word that is the best answer in the end


def answers_along(timeline: Timeline, lexicon: Lexicon, answer: Answer) -> Work[list[Moment]]:
    """Return the query's answer at each moment of training, among the timeline's words.

    The list is empty if the timeline lacks one of the query's words.
    """
    words = Lexicon(lexicon.words[: timeline.unit.shape[1]])
    if not all(term.word in words.rows for term in answer.terms):
        return []
    answers: list[Answer] = []
    for frame in timeline.unit:
        yield Progress(_("Replaying"), len(answers) / len(timeline.unit))
        answers.append(ask(Vectors(words, frame), answer.terms, len(words.words), answer.rule))
    if not answers[-1].ranking:
        return []
    best = answers[-1].ranking[0][0]
    moments = []
    for at_moment in answers:
        rank = 1 + [word for word, _score in at_moment.ranking].index(best)
        del at_moment.ranking[NEIGHBOURS:]
        moments.append(Moment(at_moment, rank))
    return moments
