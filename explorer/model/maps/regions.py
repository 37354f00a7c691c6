"""A map divided into named regions, at up to three scales that nest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.tokenizing.content_words import has_content

INKS = 8
FEWEST_WORDS = 200  # that are worth dividing in the window
BETWEEN_WORDS = " · "  # of a name
_WORDS_IN_A_DISTRICT = 40  # the smallest kind of region
_TITLES = (N_("Region"), N_("Subregion"), N_("District"))
_MOST_DISTRICTS = 450
_COARSER = (14, 80)  # regions at the other scales
_MOST_FITTED = 50_000  # words
_BESIDE = 6  # nearest topics, whose inks a topic avoids
_POINTS_NEARBY = 4
_CANDIDATES = 150  # for a name: a region's most frequent words

Describe = Callable[[np.ndarray], list[str]]  # rows → the words that tell them from the rest


@dataclass(frozen=True, eq=False)
class RegionLevel:
    of_district: np.ndarray  # (districts,) the region that each lies in. The largest is 0.
    sizes: np.ndarray  # (regions,) in points
    centres: np.ndarray  # (regions, dims) where their names go
    names: list[str]  # their typical words
    width: float  # of a usual region


@dataclass(frozen=True, eq=False)
class Regions:
    districts: np.ndarray  # (points,)
    centres: np.ndarray  # (districts, dims)
    inks: np.ndarray  # (districts,) below INKS: of the largest regions, so that neighbours differ
    scales: tuple[RegionLevel, ...]  # the coarsest first
    renamed: Mapping[str, str]
    titles: tuple[str, ...] = _TITLES  # of the scales that an export has

    def name(self, scale: int, region: int) -> str:
        own = self.scales[scale].names[region]
        return self.renamed.get(own, own)

    def of_points(self, scale: int) -> np.ndarray:
        return self.scales[scale].of_district[self.districts]

    def columns(self, points: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Return a column for each scale: its title, and the name of each point's region."""
        districts = self.districts if points is None else self.districts[points]
        found = {}
        for at, (title, scale) in enumerate(zip(self.titles, self.scales, strict=False)):
            names = np.array([self.name(at, region) for region in range(len(scale.names))], object)
            found[_(title)] = names[scale.of_district[districts]]
        return found

    def called(self, renamed: Mapping[str, str]) -> "Regions":
        return replace(self, renamed=renamed)


def find_regions(
    vectors: Vectors, rows: np.ndarray, positions: np.ndarray, describe: Describe | None = None
) -> Work[Regions]:
    """Return the map's named regions, at up to three nested scales.

    Districts are k-means clusters of the positions. Those that touch are merged into larger regions
    by the similarity of their vectors. Points that are not words need `describe` for their names.
    """
    from scipy.spatial import KDTree

    stage = Progress(_("Naming regions"))
    fitted = positions[:_MOST_FITTED]
    count = min(max(len(rows) // _WORDS_IN_A_DISTRICT, 2), _MOST_DISTRICTS)
    centres = fitted[np.random.default_rng(0).permutation(len(fitted))[:count]]
    for _round in range(8):  # of k-means
        yield stage
        own = np.unique(KDTree(centres).query(fitted)[1], return_inverse=True)[1]
        centres = _means(fitted, own)
    centres = centres[np.unique(KDTree(centres).query(fitted)[1])]
    tree = KDTree(centres)
    districts = np.empty(len(rows), np.intp)
    for start in range(0, len(rows), _MOST_FITTED):
        yield stage
        districts[start : start + _MOST_FITTED] = tree.query(positions[start:][:_MOST_FITTED])[1]
    own = districts[: len(fitted)]
    touching = np.eye(len(centres) + 1, dtype=bool)  # one more, for a second that does not exist
    touching[tuple(tree.query(fitted, 2)[1].T)] = True
    touching = (touching | touching.T)[:-1, :-1]
    unit = vectors.unit(rows[: len(fitted)])
    unit -= unit.mean(axis=0)  # what all words share tells no region from another
    unit /= np.maximum(np.linalg.norm(unit, axis=1, keepdims=True), 1e-9)
    words = [vectors.words[row] for row in rows[: len(fitted)].tolist()]
    sizes = np.bincount(districts)
    scales: list[RegionLevel] = []
    taken: set[str] = set()
    for groups in _joined(_means(unit, own), np.bincount(own), touching):
        groups = np.argsort(np.argsort(-np.bincount(groups, sizes), kind="stable"))[groups]
        members = groups[own]
        names = []
        for region, mean in enumerate(_means(unit, members)):
            if region % 50 == 0:
                yield stage
            inside = np.flatnonzero(members == region)
            typical = (
                describe(rows[inside]) if describe else typical_words(words, unit, inside, mean)
            )
            names.append(_name(typical, 3 if len(inside) > 1000 or describe else 2, taken))
        middles = _means(fitted, members)
        apart = np.linalg.norm(centres - middles[groups], axis=1)
        # A crescent's middle lies outside it.
        nearest = [np.where(groups == at, apart, np.inf).argmin() for at in range(len(names))]
        width = 3 * float(np.median(np.linalg.norm(fitted - middles[members], axis=1)))
        total = np.bincount(groups, sizes).astype(int)
        scales.append(RegionLevel(groups, total, centres[nearest], names, width))
    return Regions(districts, centres, _inks(scales[0].of_district, touching), tuple(scales), {})


def topic_regions(topics: np.ndarray, positions: np.ndarray) -> Regions:
    """Return the topics as the regions of a map. `topics` has the name of each point's topic."""
    from scipy.spatial import KDTree

    names, own, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    districts = np.argsort(order)[own]
    numbers = np.arange(len(order))
    centres = np.array([_densest(positions[districts == at]) for at in numbers])
    touching = np.zeros((len(centres) + 1,) * 2, bool)  # one more, for those that do not exist
    touching[numbers[:, None], KDTree(centres).query(centres, _BESIDE)[1]] = True
    inks = _inks(numbers, (touching | touching.T)[:-1, :-1])
    side = float(np.ptp(positions, axis=0).max())
    level = RegionLevel(numbers, sizes[order], centres, names[order].tolist(), side)
    # The points get their labels at the finest scale, where a few dozen of them are in view.
    near = replace(level, width=side * (_POINTS_NEARBY / len(positions)) ** 0.5)
    return Regions(districts, centres, inks, (level, near), {}, (N_("Topic"),))


def _densest(points: np.ndarray) -> np.ndarray:
    """Return the point around which the others lie thickest, as a topic may be in pieces."""
    sample = points[:: len(points) // 300 + 1]
    apart = np.linalg.norm(sample[:, None] - sample, axis=2)
    return sample[np.quantile(apart, 0.4, axis=1).argmin()]


def _means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    from scipy.sparse import csr_array

    shares = (1 / np.bincount(groups)[groups]).astype(points.dtype)
    return csr_array((shares, (groups, np.arange(len(groups))))) @ points


def _joined(means: np.ndarray, sizes: np.ndarray, touching: np.ndarray) -> list[np.ndarray]:
    """Merge districts by Ward's method, and return each district's region at each scale."""
    means, sizes, touching = means.astype(float), sizes.astype(float), touching.copy()
    groups = np.arange(len(means))

    def costs_of(a: int) -> np.ndarray:
        growth = sizes * sizes[a] / (sizes + sizes[a]) * ((means - means[a]) ** 2).sum(axis=1)
        costs = np.where(sizes > 0, growth + 1e9 * ~touching[a], np.inf)  # islands join last
        costs[a] = np.inf
        return costs

    costs = np.array([costs_of(a) for a in groups.tolist()])
    wanted = [count for count in _COARSER if 2 * count <= len(means)]
    found = [groups.copy()]
    for left in range(len(means) - 1, min(wanted, default=len(means)) - 1, -1):
        a, b = divmod(int(costs.argmin()), len(means))
        means[a] = np.average(means[[a, b]], axis=0, weights=sizes[[a, b]])
        sizes[[a, b]] = (sizes[a] + sizes[b], 0)
        touching[a] = touching[:, a] = touching[a] | touching[b]
        groups[groups == b] = a
        costs[b] = costs[:, b] = np.inf
        costs[a] = costs[:, a] = costs_of(a)
        if left in wanted:
            found.append(np.unique(groups, return_inverse=True)[1])
    return found[::-1]


def _name(typical: Iterable[str], wanted: int, taken: set[str]) -> str:
    """Return a name of `wanted` words, or more if that name is taken, and add it to `taken`."""
    chosen: list[str] = []
    for word in typical:
        chosen.append(word)
        if len(chosen) >= wanted and BETWEEN_WORDS.join(chosen) not in taken:
            break
    taken.add(name := BETWEEN_WORDS.join(chosen))
    return name


def typical_words(
    words: list[str], unit: np.ndarray, members: np.ndarray, mean: np.ndarray
) -> Iterator[str]:
    """Yield words that describe a group: frequent, near its mean, and unlike each other."""
    meaningful = islice((at for at in members.tolist() if has_content(words[at])), _CANDIDATES)
    candidates = np.array(list(meaningful) or members[:_CANDIDATES])
    own = unit[candidates]
    scores = own @ mean / max(float(np.linalg.norm(mean)), 1e-9) - 0.075 * np.log(candidates + 50)
    scores -= 0.12 * np.array([len(words[at]) == 1 for at in candidates])  # 属 or 派 says little
    for _turn in candidates:
        best = int(scores.argmax())
        yield (word := words[candidates[best]])
        scores -= 0.5 * np.maximum(own @ own[best], 0) ** 2
        forms = (words[at].startswith(word) or word.startswith(words[at]) for at in candidates)
        scores -= np.fromiter(forms, bool)  # film, films
        scores[best] = -np.inf


def _inks(regions: np.ndarray, touching: np.ndarray) -> np.ndarray:
    inks = np.full(len(regions), -1)
    for region in range(regions.max() + 1):
        beside = inks[touching[regions == region].any(axis=0)]
        uses = [((beside == ink).sum(), (inks == ink).sum()) for ink in range(INKS)]
        inks[regions == region] = uses.index(min(uses))
    return inks.astype(np.uint8)
