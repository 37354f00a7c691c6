"""The occurrences of one word as points, grouped into senses."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.embedding import Embedding
from explorer.model.maps.documents import Documents, columns_of
from explorer.model.text.columns import SENSE
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.search.concordance import Hit, Occurrences, hits
from explorer.model.text.search.finding import find, not_found
from explorer.model.text.search.inside import as_written

MOST_OCCURRENCES = 2000
_FEWEST = 5
_MOST_SENSES = 6
_NULL_CLOUDS = 19  # so that a single cloud is divided one time in twenty
_NULL_POINTS = 500
_REDUCED = 30  # dimensions in which senses are sought
_NEARBY = 5  # tokens on each side, whose words name a sense
_TITLE_BYTES = 13  # on each side
_AT_A_TIME = 100


class Uses(NamedTuple):
    """The occurrences of one word, sampled evenly if there are too many to map."""

    found: Occurrences
    lines: list[Hit]


def find_uses(corpus: Corpus, word: str) -> Work[Uses]:
    yield Progress(_("Searching"))
    found = find(corpus, word)
    total = len(found)
    if total < _FEWEST:
        message = _("A map needs {fewest} occurrences of “{word}”, and {name} has {count}.")
        message = message.format(fewest=_FEWEST, word=word, name=corpus.name, count=total)
        if more := not_found(found, word).lines():
            advice = _("To find those too, search for {query}, with its quotation marks.")
            message = " · ".join([message, *more, advice.format(query=as_written(word))])
        raise WordscopeError(message)
    found = found[sampled(total)]
    lines: list[Hit] = []
    for start in range(0, len(found), _AT_A_TIME):
        yield Progress(_("Searching"), start / len(found))
        lines += hits(found[start : start + _AT_A_TIME])
    return Uses(found, lines)


def sampled(total: int) -> np.ndarray:
    """Return the indices of the occurrences that a map shows, which are evenly spread."""
    return np.linspace(0, total - 1, min(total, MOST_OCCURRENCES)).round().astype(int)


def as_points(uses: Uses, vectors: np.ndarray, senses: int = 0) -> Documents:
    """Return the occurrences as points, with a column that names each one's sense.

    `vectors` is (occurrences, units). If `senses` is 0, the number of senses is chosen
    automatically.
    """
    corpus = uses.found.corpus
    numbers = uses.found.documents
    matrix = vectors - vectors.mean(axis=0)  # what is left is what the sentences make of the word
    weights = _nearby_words(uses.found)
    points = Embedding("occurrences", Lexicon(_titles(uses.lines)), {"centre": matrix})
    spans = np.array([line.span for line in uses.lines])
    found = Documents(
        corpus, numbers, points, weights, weights.mean(axis=0), is_by_tfidf=False, spans=spans
    )
    groups, names = named_senses(found, senses)
    columns = {SENSE: [names[group] for group in groups], **columns_of(corpus, numbers)}
    return replace(found, points=replace(points, columns=columns))


def named_senses(found: Documents, count: int) -> tuple[np.ndarray, list[str]]:
    """Return each occurrence's sense, and each sense's name, made of the words near it."""
    groups = find_senses(found.points.weights["centre"], count)
    names = [
        " ".join([f"{at + 1}.", *found.describe(np.flatnonzero(groups == at))[:3]])
        for at in range(groups.max() + 1)
    ]
    return groups, names if len(names) > 1 else [_("One sense")]  # no word can set one apart


def nearest_senses(mapped: np.ndarray, senses: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return the sense of each further vector: that whose centre is nearest, as k-means has it.

    `mapped` is the (occurrences, units) that were grouped into `senses`.
    """
    unit, others = (_unit(matrix - mapped.mean(axis=0)) for matrix in (mapped, vectors))
    axes = _main_axes(unit)
    centres = np.array([unit[senses == at].mean(axis=0) for at in range(senses.max() + 1)]) @ axes
    return np.linalg.norm((others @ axes)[:, None] - centres, axis=2).argmin(axis=1)


def find_senses(matrix: np.ndarray, count: int = 0) -> np.ndarray:
    """Return each occurrence's sense, by k-means of the directions. The largest sense is 0.

    With no `count`, the silhouette chooses it. k-means divides even a single cloud, so there is
    one sense unless that silhouette is above those of Gaussian clouds of the same shape.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score
    from threadpoolctl import threadpool_limits

    unit = _unit(matrix)
    reduced = unit @ _main_axes(unit)
    most = min(len(np.unique(reduced.round(3), axis=0)), len(matrix) - 1)
    usual = range(2, min(_MOST_SENSES, max(len(matrix) // 8, 2), most) + 1)
    with threadpool_limits(1, "openmp"):  # or OpenBLAS may hang, while another thread is using it
        tried = [
            KMeans(k, n_init=5, random_state=0).fit_predict(reduced)
            for k in ([min(count, most)] if count else usual)
            if k > 1
        ]
        if not tried:
            return np.zeros(len(matrix), int)
        best = max(tried, key=lambda groups: silhouette_score(reduced, groups))
        if not count:
            random = np.random.default_rng(0)
            shape = (_NULL_CLOUDS, *reduced[:_NULL_POINTS].shape)
            k_means = KMeans(best.max() + 1, n_init=5, random_state=0)
            clouds = random.normal(0, reduced.std(axis=0), shape)
            clouds /= np.linalg.norm(clouds, axis=2, keepdims=True)
            by_chance = max(silhouette_score(cloud, k_means.fit_predict(cloud)) for cloud in clouds)
            if silhouette_score(reduced, best) <= by_chance:
                return np.zeros(len(matrix), int)
    return np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]


def _unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)


def _main_axes(unit: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(unit.T @ unit)[1][:, -_REDUCED:]


def _nearby_words(found: Occurrences) -> Any:
    """Return sparse (occurrences, words) weights of nearby words, higher for rarer words."""
    from scipy.sparse import csr_array

    corpus = found.corpus
    vocabulary = corpus.vocabulary
    first, last = found.ends
    steps = np.arange(1, _NEARBY + 1)
    places = np.hstack([first[:, None] - steps, last[:, None] + steps])
    low, high = (corpus.document_tokens[found.documents + by, None] for by in (0, 1))
    ranks = vocabulary.ranks[corpus.token_ids[places.clip(low, high - 1)]]
    size = len(corpus.lexicon.words)
    is_own = ranks == vocabulary.ranks[corpus.token_ids[first]][:, None]
    rows, columns = np.nonzero(
        (low <= places) & (places < high) & (ranks >= 0) & (ranks < size) & ~is_own
    )
    words = ranks[rows, columns]
    rarity = np.log(vocabulary.tokens / vocabulary.counts[words])
    recurs = np.bincount(words, minlength=size)[words] > len(found) // 100 + (len(found) > 30)
    return csr_array((rarity * recurs, (rows, words)), (len(found), size))


def _titles(lines: list[Hit]) -> list[str]:
    titles = []
    seen = Counter[str]()
    for line in lines:
        left = line.left.encode()[-_TITLE_BYTES:].decode(errors="ignore")
        right = line.right.encode()[:_TITLE_BYTES].decode(errors="ignore")
        if left.isascii() and left != line.left:  # it would start inside a word
            left = left.partition(" ")[2]
        if right.isascii() and right != line.right:
            right = right.rpartition(" ")[0]
        title = f"{left}[{line.match}]{right}"
        seen[title] += 1
        titles.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return titles
