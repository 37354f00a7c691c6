"""Finding repeated text, so that a network is never tested on what it has learnt by heart."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work

_INCIDENTAL = regex.compile(r"[\p{P}\s]+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses no bit
_CHUNK = 1 << 19  # tokens that are hashed or sorted at once


def repeat_key(tokens: Sequence[str]) -> str:
    """Return what two texts share if they differ only in case, spacing or punctuation."""
    text = "".join(tokens)
    return _INCIDENTAL.sub("", text).casefold() or text


def pair_groups(sources: Sequence[str], targets: Sequence[str]) -> list[int]:
    """Return a group for each pair, the same for all that are linked by a source or a target.

    Targets that mostly recur, such as sums or yes and no, are classes and not text, and link none.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(sources))
    links = []
    for side in (sources, targets) if 2 * len(set(targets)) > len(set(sources)) else (sources,):
        firsts: dict[str, int] = {}
        links.append([firsts.setdefault(key, row) for row, key in enumerate(side)])
    ends = (np.tile(rows, len(links)), np.array(links, int).ravel())
    graph = coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].tolist()


def without_repeats(stream: np.ndarray, end: int, n: int, space: int = -1) -> Work[np.ndarray]:
    """Return the tokens without later copies of any document or n-gram (Lee et al. 2022).

    The stream starts with `end`, which also closes each document. An n-gram passes over ends and
    spaces, so that a copy is found however its lines were broken.
    """
    return stream[(yield from _first_copies(stream, end, n, space))]


def in_any_copy(stream: np.ndarray, end: int, n: int, space: int = -1) -> Work[np.ndarray]:
    """Return for each token whether it is in a repeated document or n-gram, the first copy too."""
    is_first = yield from _first_copies(stream, end, n, space)
    is_last = (yield from _first_copies(stream[::-1], end, n, space))[::-1]
    return ~(is_first & is_last) & (stream != end) & (stream != space)


def _first_copies(stream: np.ndarray, end: int, n: int, space: int) -> Work[np.ndarray]:
    """Return for each token whether it is in no copy of earlier text."""
    is_kept = np.ones(len(stream), bool)
    is_counted = (stream != end) & (stream != space)
    is_kept[is_counted] = ~(yield from _in_repeated_ngrams(stream[is_counted], n))
    # A space or an end goes with the token before it.
    for _pass in range(2):
        is_kept[1:] &= is_counted[1:] | is_kept[:-1]
    seen: set[int] = set()
    ticker = Ticker()
    for start, stop in pairwise((np.flatnonzero(stream == end) + 1).tolist()):
        key = hash(stream[start:stop].tobytes())
        kept = is_kept[start:stop]
        if key in seen:
            kept[:] = False
        elif kept.any():
            # Less than an n-gram is no copy: it matched only by running on into the next line.
            if np.count_nonzero(is_counted[start:stop] & ~kept) < n:
                kept[:] = True
            kept[-1] = True
        seen.add(key)
        if ticker.due():
            yield Progress(_("Finding repeated documents"), stop / len(stream))
    return is_kept


def _in_repeated_ngrams(tokens: np.ndarray, n: int) -> Work[np.ndarray]:
    """Return for each token whether it lies in an n-gram that has occurred before."""
    stage = _("Finding repeated passages")
    ticker = Ticker()
    count = max(len(tokens) - n + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for start in range(0, count, _CHUNK):
        if ticker.due():
            yield Progress(stage, start / count / 2)
        own = hashes[start : start + _CHUNK]
        chunk = tokens[start : start + len(own) + n - 1].astype(np.uint64)
        for offset in range(n):
            own += chunk[offset : offset + len(own)]
            own *= _MULTIPLIER
    # Equal hashes fall into the same bucket, and one bucket at a time takes little memory.
    n_buckets = min(count // _CHUNK + 1, 255)
    buckets = hashes.view(np.uint8)[7::8] % n_buckets
    is_repeated = np.zeros(len(tokens), bool)
    for bucket in range(n_buckets):
        if ticker.due():
            yield Progress(stage, (1 + bucket / n_buckets) / 2)
        places = np.flatnonzero(buckets == bucket)
        later = np.delete(places, np.unique(hashes[places], return_index=True)[1])
        for offset in range(n):
            is_repeated[later + offset] = True
    return is_repeated
