"""Aligning models of the same words, and testing which words differ beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, compress, cycle, islice
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.base.ranking import top_rows
from explorer.model.counts.significance import FALSE_DISCOVERY_RATE
from explorer.model.embedding.pca import principal_plane
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.tokenizing.content_words import has_content

_ANCHORS = 10_000
_FEWEST_SHARED = 3
_FEWEST_OCCURRENCES = 20
_PEERS = 400  # words of like frequency
# Real text has about 0.08. Below this, whole topics shift as one, and would pass for many words.
_LEAST_SPREAD = 0.05
_TRIALS = 20  # simulations with planted changes, which estimate the power
_PLANTED_SHARE = 0.02  # of the words in a trial; more would spoil the alignment


class _AlignedPair(NamedTuple):
    words: list[str]  # that both have, most frequent first
    support: np.ndarray  # (words,) the harmonic mean of their two counts
    distances: np.ndarray  # (words,) 1 − the cosine of a word's two vectors, once aligned
    means: tuple[np.ndarray, np.ndarray]
    # (dim, dim) takes the second model's centred unit vectors onto the first's
    rotation: np.ndarray


class Course(NamedTuple):
    """The cosine of two words in each model. It is NaN in one that lacks either."""

    cosines: np.ndarray
    spreads: np.ndarray | None  # two standard deviations, if there is a control
    usual: float | None  # the mean cosine in the control


@dataclass(frozen=True, eq=False)
class Comparison:
    """Aligned models, and how much each word changes between them.

    A word's change is measured between the two models in which it differs most.
    """

    models: Sequence[Vectors]
    controls: Sequence[Vectors]  # trained on the same documents, shuffled among the periods
    onto_last: Sequence[_AlignedPair]  # for each model but the last
    words: list[str]  # the most changed first
    distances: np.ndarray  # (words,)
    z_scores: np.ndarray  # (words,) z: how far that is above what is usual at its frequency
    threshold: float | None  # of z, above which a change is beyond chance; None for no test
    power: float | None  # the share of words in which the test would find a complete change

    @property
    def beyond_chance(self) -> np.ndarray:
        """Whether each word's z-score is above the threshold, as a (words,) array."""
        return self.z_scores > (np.inf if self.threshold is None else self.threshold)

    def aligned(self, side: int, words: list[str]) -> np.ndarray:
        """Return the words' centred vectors in model `side`, rotated onto the last model."""
        pair = self.onto_last[min(side, len(self.onto_last) - 1)]
        unit = _padded(self.models[side], words, len(pair.rotation))
        is_last = side == len(self.onto_last)
        return unit - pair.means[0] if is_last else (unit - pair.means[1]) @ pair.rotation

    def positions(self, words: Sequence[list[str]]) -> np.ndarray:
        """Return 2-D positions on one shared PCA plane, given a list of words for each model."""
        points = np.vstack([self.aligned(side, listed) for side, listed in enumerate(words)])
        every = Vectors([word for listed in words for word in listed], points)
        rows = np.arange(len(every))
        return principal_plane(every, rows).place(every.unit(rows))

    def course(self, a: str, b: str) -> Course:
        """Return the cosine of a and b in each model, with its spread in the control.

        The spread is widened for a period in which the two words are rarer than in the control.
        """
        cosines, counts = np.array([_cosine(model, a, b) for model in self.models]).T
        by_chance = np.array([_cosine(model, a, b) for model in self.controls]).reshape(-1, 2)
        by_chance = by_chance[~np.isnan(by_chance[:, 0])]
        if len(by_chance) < 3:
            return Course(cosines, None, None)
        scarcity = np.maximum(by_chance[:, 1].mean() / counts, 1)
        spreads = 2 * by_chance[:, 0].std(ddof=1) * np.sqrt(scarcity)
        return Course(cosines, spreads, float(by_chance[:, 0].mean()))


def compare(
    models: Sequence[Vectors], permutations: Sequence[Sequence[Vectors]] = ()
) -> Work[Comparison]:
    """Align the models by orthogonal Procrustes, and return each word's change between them.

    Each of the `permutations` is a control for the significance test: as many models again, trained
    on the same documents shuffled among the periods.
    """
    real, *controls = rounds = [list[_AlignedPair]() for _models in (models, *permutations)]
    for pairs, dealt in zip(rounds, (models, *permutations), strict=True):
        for earlier, later in combinations(dealt, 2):
            yield Progress(_("Aligning"))
            pairs.append(_pair(later, earlier))
    usual = (
        _NullDistribution([pair for pairs in controls for pair in pairs], _LEAST_SPREAD)
        if controls
        else _NullDistribution(real)
    )
    changes = usual.largest_changes(real)
    words = sorted(changes, key=lambda w: (bool(controls) or has_content(w), changes[w]))[::-1]
    z_scores, distances = np.array([changes[word] for word in words]).T
    by_chance = [[z for z, _far in usual.largest_changes(pairs).values()] for pairs in controls]
    tests = sum(len(pair.words) for pair in real)
    threshold = power = None
    if controls:
        threshold = _threshold(z_scores, by_chance, tests)
        power = yield from _power(models, real, usual, threshold)
    ends = [later == len(models) - 1 for _earlier, later in combinations(range(len(models)), 2)]
    others = [model for dealt in permutations for model in dealt]
    return Comparison(
        models, others, list(compress(real, ends)), words, distances, z_scores, threshold, power
    )


def _threshold(falling: np.ndarray, by_chance: list[list[float]], tests: int) -> float:
    """Return the z-score above which a change is significant, by a permutation test.

    It is the lowest z above which a permutation flags, on average, at most `FALSE_DISCOVERY_RATE`
    times as many words as the real periods do. It is never below the Bonferroni bound for a normal
    distribution. `falling` holds the real z-scores in descending order.
    """
    shuffled = np.sort(np.concatenate(by_chance))
    false = (len(shuffled) - np.searchsorted(shuffled, falling)) / len(by_chance)
    is_safe = false <= FALSE_DISCOVERY_RATE * np.arange(1, len(falling) + 1)
    lowest = np.nextafter(falling[is_safe], -np.inf).min(initial=shuffled[-1])
    return max(float(lowest), NormalDist().inv_cdf(1 - FALSE_DISCOVERY_RATE / tests))


def _power(
    models: Sequence[Vectors],
    pairs: Sequence[_AlignedPair],
    usual: "_NullDistribution",
    threshold: float,
) -> Work[float]:
    """Return the share of planted changes that pass the threshold.

    Words that swapped places in a text would swap vectors, so planting needs no training.
    """
    random = np.random.default_rng(0)
    trials = islice(cycle(zip(combinations(models, 2), pairs, strict=True)), _TRIALS)
    found = []
    for at, ((earlier, later), pair) in enumerate(trials):
        yield Progress(_("Aligning"), at / _TRIALS)
        x, y = (_padded(model, pair.words, len(pair.rotation)) for model in (later, earlier))
        planted = random.choice(len(y), max(int(_PLANTED_SHARE * len(y)), 2), replace=False)
        y[planted] = y[np.roll(planted, 1)]
        distances, _turn = _procrustes(x - pair.means[0], y - pair.means[1])
        found += (usual.z_scores(pair.support, distances)[planted] > threshold).tolist()
    return float(np.mean(found))


def _pair(a: Vectors, b: Vectors) -> _AlignedPair:
    shared = [word for word in a.words if word in b.lexicon.rows]
    if len(shared) < _FEWEST_SHARED:
        raise WordscopeError(_("These two models have hardly any words in common. Choose others."))
    counts = np.array([_frequencies(model, shared) for model in (a, b)], float)
    # A word is only as reliable as it is in the model that saw less of it.
    fewer = counts.min(axis=0)
    counted = a.lexicon.counts is not None and b.lexicon.counts is not None
    reliable = int((fewer >= _FEWEST_OCCURRENCES).sum()) if counted else len(shared)
    chosen = top_rows(fewer, min(max(reliable, 200), _ANCHORS))
    words = [shared[at] for at in chosen.tolist()]
    x, y = (_padded(model, words, max(a.dim, b.dim)) for model in (a, b))
    means = (x.mean(axis=0), y.mean(axis=0))
    distances, rotation = _procrustes(x - means[0], y - means[1])
    support = 2 / (1 / counts[:, chosen].clip(1)).sum(axis=0)
    return _AlignedPair(words, support, distances, means, rotation)


def _procrustes(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return 1 − the cosine of each pair of rows once y is rotated onto x, and the rotation."""
    # Orthogonal Procrustes: R = U·Vᵀ, for Yᵀ·X = U·Σ·Vᵀ, minimises ‖Y·R − X‖
    left, _sizes, right = np.linalg.svd(y.T @ x)
    y = y @ (rotation := left @ right)
    lengths = np.linalg.norm(x, axis=1) * np.linalg.norm(y, axis=1)
    return 1 - (x * y).sum(axis=1) / np.maximum(lengths, 1e-12), rotation


class _NullDistribution:
    """The mean and the standard deviation of the distance, among words of like frequency."""

    def __init__(self, pairs: Sequence[_AlignedPair], least_spread: float = 1e-6) -> None:
        support = np.log(np.concatenate([pair.support for pair in pairs]))
        far = np.concatenate([pair.distances for pair in pairs])
        count = min(max(len(far) // _PEERS, min(len(far) // 50, 8), 1), 40)
        bands = np.array_split(np.argsort(support, kind="stable"), count)
        self._support = [support[band].mean() for band in bands]
        self._means = [far[band].mean() for band in bands]
        self._spreads = [max(far[band].std(), least_spread) for band in bands]

    def z_scores(self, support: np.ndarray, distances: np.ndarray) -> np.ndarray:
        at = np.log(support)
        mean, spread = (
            np.interp(at, self._support, by_band) for by_band in (self._means, self._spreads)
        )
        return (distances - mean) / spread

    def largest_changes(self, pairs: Sequence[_AlignedPair]) -> dict[str, tuple[float, float]]:
        """Return each word's highest z-score in any pair, and its distance in that pair."""
        largest: dict[str, tuple[float, float]] = {}
        for pair in pairs:
            z = self.z_scores(pair.support, pair.distances)
            changes = zip(z.tolist(), pair.distances.tolist(), strict=True)
            for word, change in zip(pair.words, changes, strict=True):
                largest[word] = max(change, largest.get(word, change))
        return largest


def _cosine(model: Vectors, a: str, b: str) -> tuple[float, float]:
    """Return the cosine of a and b and the harmonic mean of their counts, or NaNs if absent."""
    rows = model.lexicon.rows
    if a not in rows or b not in rows:
        return np.nan, np.nan
    first, second = model.unit([rows[a], rows[b]])
    return float(first @ second), float(2 / (1 / _frequencies(model, [a, b]).clip(1)).sum())


def _frequencies(model: Vectors, words: list[str]) -> np.ndarray:
    """Return the words' counts, estimated from their ranks by Zipf's law if there are none."""
    rows = np.array([model.lexicon.rows[word] for word in words])
    counts = model.lexicon.counts
    return 1e9 / (rows + 1) if counts is None else counts[rows]


def _padded(model: Vectors, words: list[str], dim: int) -> np.ndarray:
    unit = model.unit(np.array([model.lexicon.rows[word] for word in words], int))
    return np.pad(unit.astype(np.float64), ((0, 0), (0, dim - model.dim)))
