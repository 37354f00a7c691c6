"""Whether one chosen word is used differently among periods or groups, from counts of its contexts.

Its change must stand out twice: from shuffles of its documents, which show what chance does, and
from words of like frequency, which show what a difference in style does. p is the larger of the
two, as in an intersection-union test (Berger 1982).
"""

import logging
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.counts.slices import Size
from explorer.model.embedding.analysis.contexts import (
    WINDOW,
    PeriodCounts,
    Profiles,
    Sample,
    count_periods,
)
from explorer.model.embedding.analysis.periods import conditions_by, passage_note
from explorer.model.text.corpus import Corpus

SIGNIFICANCE = 0.05
N_SHUFFLES = 199
_FEWEST_OCCURRENCES = 10  # in a period
_FEWEST_UNITS = 5  # that have the word in a period; fewer can be shuffled in too few ways
_FEWEST_PEERS = 19  # with fewer, no rank is as rare as one in twenty
_PEERS = (39, 199)  # a quarter of the words that are frequent enough, within these limits
_COMPANY = 8  # words on each side


class PeriodUse(NamedTuple):
    """One period's size, and the word's count and company in it."""

    name: str
    documents: int
    tokens: int
    occurrences: int
    is_tested: bool  # whether it has enough of the word to take part
    before: list[str]
    after: list[str]

    @property
    def size(self) -> Size:
        return Size(self.name, self.documents, self.tokens)


@dataclass(frozen=True, eq=False)
class WordDrift:
    """The test of one word. Where there can be none, `p` is None and `caution` says why."""

    word: str
    periods: list[PeriodUse]
    left_out: int  # documents that are in no period
    passages: int  # how many stood in for the documents, or 0
    caution: str = ""
    p: float | None = None
    change: float | None = None  # between the two periods that differ most
    furthest: tuple[str, ...] = ()  # the names of those two
    peer_changes: tuple[float, ...] = ()  # of the words of like frequency

    @property
    def beyond_chance(self) -> bool:
        return self.p is not None and self.p <= SIGNIFICANCE

    @property
    def verdict(self) -> str:
        """The outcome in a plain sentence."""
        if self.p is None:
            return _("There is too little text to test “{word}”.").format(word=self.word)
        if not self.beyond_chance:
            text = _(
                "“{word}” differs no more than chance and the groups' styles can explain "
                "(p = {p:.3f})."
            )
        elif len(self.periods) == 2:
            text = _("“{word}” is used differently in {one} and {other} (p = {p:.3f}).")
        else:
            text = _(
                "“{word}” is used differently among these groups, most of all in {one} and "
                "{other} (p = {p:.3f})."
            )
        return text.format(word=self.word, p=self.p, one=self.furthest[0], other=self.furthest[1])

    @property
    def summary(self) -> str:
        """What the verdict rests on, and how far it goes."""
        if self.change is None:
            return ""
        text = _(
            "Its company differs more than that of {fewer} of {peers} words about as frequent. Up "
            "to one word in twenty passes this test, so choose yours beforehand."
        ).format(fewer=np.less(self.peer_changes, self.change).sum(), peers=len(self.peer_changes))
        missed = "" if self.beyond_chance else _("A partial change is often missed.")
        return " ".join(filter(None, [text, missed, passage_note(self.passages)]))

    @property
    def methods(self) -> str:
        """How the word was tested, for a methods section."""
        if self.p is None:
            return ""
        return _(
            "The contexts of “{word}” within {window} tokens were counted in each group, less "
            "those expected from the group's own frequencies. Its change is 1 − the lowest cosine "
            "between two groups, corrected for attenuation. p is the larger of its p-values among "
            "{shuffles} shuffles of the documents or passages, and among {peers} words of like "
            "frequency."
        ).format(word=self.word, window=WINDOW, shuffles=N_SHUFFLES, peers=len(self.peer_changes))


def find_word_drift(counts: PeriodCounts, typed: str) -> Work[WordDrift]:
    """Return the test of a word, in the periods that have enough of it. An unknown word raises."""
    corpus = counts.corpus
    row = corpus.lexicon.row(typed)
    own = counts.counts[:, row]
    present = np.flatnonzero(own)
    (sample,) = yield from counts.samples(np.array([row]), present)
    periods = counts.units.periods[sample.units]
    uses = []
    for at, size in enumerate(counts.sizes):
        units = len(np.unique(sample.units[periods == at]))
        is_tested = bool(own[at] >= _FEWEST_OCCURRENCES and units >= _FEWEST_UNITS)
        company = counts.company(sample.tokens[periods == at], at, _COMPANY)
        uses.append(PeriodUse(*size, int(own[at]), is_tested, *company))
    left_out = corpus.documents - sum(use.documents for use in uses)
    word = corpus.lexicon.words[row]
    found = WordDrift(word, uses, left_out, counts.units.passages, _rarity(word, uses))
    tested = np.flatnonzero([use.is_tested for use in uses])
    if len(tested) < 2:
        return found
    sample, *others = yield from counts.samples(np.append(row, _peers(counts, row, tested)), tested)
    peers = yield from _changes_of(counts, others, tested)
    if len(peers) < _FEWEST_PEERS:
        message = _(
            "“{word}” is not tested, because only {count} other words are frequent enough to set "
            "it against, where {fewest} are needed. Add text, or use fewer groups."
        )
        return replace(
            found, caution=message.format(word=word, count=len(peers), fewest=_FEWEST_PEERS)
        )
    profiles = Profiles(counts, sample)
    changes = profiles.changes(profiles.periods)
    change = float(changes.max())
    shuffled = yield from _shuffled_changes(profiles)
    pair = sorted(tested[list(np.unravel_index(changes.argmax(), changes.shape))])
    return replace(
        found,
        p=max(_p_value(change, peers), _p_value(change, shuffled)),
        change=change,
        furthest=tuple(uses[at].name for at in pair),
        peer_changes=tuple(peers),
    )


def _rarity(word: str, uses: list[PeriodUse]) -> str:
    rare = ", ".join(f"{use.name} ({use.occurrences:,})" for use in uses if not use.is_tested)
    message = _(
        "“{word}” is too rare to be tested in: {groups}. A group needs it {times} times, in at "
        "least {units} documents or passages."
    ).format(word=word, groups=rare, times=_FEWEST_OCCURRENCES, units=_FEWEST_UNITS)
    return message if rare else ""


def _peers(counts: PeriodCounts, row: int, periods: np.ndarray) -> np.ndarray:
    """Return the rows of the words whose counts in these periods are most like this word's."""
    table = counts.counts[periods, :-1]
    # A word near the limit needs peers on both sides of it.
    rows = np.flatnonzero(table.min(axis=0) >= _FEWEST_OCCURRENCES / 2)
    rows = rows[rows != row]
    distances = (np.log(table[:, rows] / table[:, [row]]) ** 2).sum(axis=0)
    return rows[np.argsort(distances, kind="stable")[: np.clip(len(rows) // 4, *_PEERS)]]


def _changes_of(
    counts: PeriodCounts, samples: list[Sample], periods: np.ndarray
) -> Work[list[float]]:
    """Return the change of each word that is in enough units to have a reliability."""
    changes = []
    ticker = Ticker()
    for at, sample in enumerate(samples):
        if ticker.due():
            yield Progress(_("Comparing with words of like frequency"), at / len(samples))
        profiles = Profiles(counts, sample)
        if np.bincount(profiles.periods, minlength=len(counts.sizes))[periods].min() > 1:
            changes.append(float(profiles.changes(profiles.periods).max()))
    return changes


def _shuffled_changes(profiles: Profiles) -> Work[list[float]]:
    random = np.random.default_rng(0)
    changes = []
    ticker = Ticker()
    for at in range(N_SHUFFLES):
        if ticker.due():
            yield Progress(_("Comparing with shuffled text"), at / N_SHUFFLES)
        changes.append(float(profiles.changes(random.permutation(profiles.periods)).max()))
    return changes


def _p_value(change: float, others: list[float]) -> float:
    """Return the share of changes, with this one among them, that are as large but for rounding."""
    return (1 + sum(other >= change - 1e-9 for other in others)) / (1 + len(others))


def word_drift_by(corpus: Corpus, by: str, word: str, periods: int) -> Work[WordDrift]:
    """Return the test of a word along a column."""
    dividing = partial(conditions_by, corpus, by, periods)
    conditions = yield from uninterruptible(dividing, _("Counting contexts"))
    counts = yield from count_periods(corpus, conditions)
    return (yield from find_word_drift(counts, word))


def word_drift(corpus: Corpus, by: str, word: str, periods: int = 2) -> Work[WordDrift]:
    """Return whether a word's use differs along a column, and log any caution. Nothing is trained.

    A column of numbers or dates is split into periods, and any other into its largest groups.
    """
    found = yield from word_drift_by(corpus, by, word, periods)
    if found.caution:
        logging.getLogger(__name__).warning(found.caution)
    return found
