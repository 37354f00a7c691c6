"""A thread's copies of v, for the words that its windows can reach.

A word's v is stepped by every window that it lies in, so threads that shared the row of a frequent
word would keep taking it from each other's caches. Each thread steps a copy while the word is near,
and then adds the change to the shared row once. With subwords the copy is the mean of the word's
pieces, so those are read and written once for a word, however many pairs it is in.
"""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.simd import (
    CACHE_LINE_FLOATS,
    LANES,
    aligned_rows,
    element,
    inlined,
    load,
    prefetch,
    store,
    zeros,
)

# The changes of this many copies of a word are summed. More would overshoot, so they count less.
MOST_COPIES = 3


class LocalWeights(NamedTuple):
    v: np.ndarray
    u: np.ndarray
    dim: int
    copies_elsewhere: np.ndarray  # how many the other threads hold, for the frequent words
    # Empty without subwords. A word's vector is Σ shares[p] · v[pieces[p]], for p from its start.
    starts: np.ndarray  # (words + 1,) int64
    pieces: np.ndarray  # int32
    shares: np.ndarray


class Nearby(NamedTuple):
    """A ring buffer of copies of rows of v, followed by one row for CBOW's mean."""

    v: np.ndarray
    borrowed: np.ndarray  # the same, as they were when copied


def nearby_for(window: int, dim: int) -> Nearby:
    ring = 1 << (2 * window).bit_length()
    return Nearby(aligned_rows(ring + 1, dim), aligned_rows(ring + 1, dim))


@inlined
def start_of(near: Nearby, position: int) -> int:
    return (position & (len(near.v) - 2)) * near.v.shape[1]


@inlined
def start_of_mean(near: Nearby) -> int:
    return (len(near.v) - 1) * near.v.shape[1]


@inlined
def borrow(weights: LocalWeights, near: Nearby, words: np.ndarray, position: int) -> None:
    """Copy the vector of the word at `position` into the ring."""
    width = weights.v.shape[1]
    word = element(words, position)
    copy = start_of(near, position)
    if len(weights.pieces):
        _borrow_pieces(weights, near, word, element(words, position + 1), copy)
        return
    coming = element(words, position + 2) * width
    d = 0
    while d < weights.dim:
        prefetch(weights.v, coming + d, False)
        v = load(weights.v, word * width + d)
        store(near.v, copy + d, v)
        store(near.borrowed, copy + d, v)
        d += LANES


@inlined
def _borrow_pieces(weights: LocalWeights, near: Nearby, word: int, coming: int, copy: int) -> None:
    width = weights.v.shape[1]
    first, last = element(weights.starts, word), element(weights.starts, word + 1)
    d = 0
    while d < weights.dim:
        if d % CACHE_LINE_FLOATS == 0:
            for at in range(element(weights.starts, coming), element(weights.starts, coming + 1)):
                prefetch(weights.v, element(weights.pieces, at) * width + d, False)
        v = zeros()
        for at in range(first, last):
            piece = load(weights.v, element(weights.pieces, at) * width + d)
            v = v + piece * element(weights.shares, at)
        store(near.v, copy + d, v)
        store(near.borrowed, copy + d, v)
        d += LANES


@inlined
def give_back(
    weights: LocalWeights, near: Nearby, words: np.ndarray, position: int, end: int
) -> None:
    """Add the change in the copy of the word at `position` to the shared weights.

    The ring holds the words from `position` to `end`.
    """
    width = weights.v.shape[1]
    word = element(words, position)
    following = element(words, position + 1) * width
    copies = 0
    for other in range(position, end):
        copies += element(words, other) == word
    elsewhere = element(weights.copies_elsewhere, min(word, len(weights.copies_elsewhere) - 1))
    share = min(MOST_COPIES / (copies + elsewhere), 1.0)
    copy = start_of(near, position)
    d = 0
    while d < weights.dim:
        prefetch(weights.v, following + d, True)
        change = (load(near.v, copy + d) - load(near.borrowed, copy + d)) * share
        if len(weights.pieces):
            for at in range(element(weights.starts, word), element(weights.starts, word + 1)):
                piece = element(weights.pieces, at) * width + d
                store(weights.v, piece, load(weights.v, piece) + change)
        else:
            store(weights.v, word * width + d, load(weights.v, word * width + d) + change)
        d += LANES


@inlined
def average(near: Nearby, dim: int, starts: np.ndarray, count: int) -> None:
    """Store the mean of the copies at `starts` in the row for CBOW's mean."""
    mean = start_of_mean(near)
    share = np.float32(1) / np.float32(count)
    d = 0
    while d < dim:
        v = zeros()
        for at in range(count):
            v = v + load(near.v, element(starts, at) + d)
        store(near.v, mean + d, v * share)
        store(near.borrowed, mean + d, v * share)
        d += LANES


@inlined
def hand_out(near: Nearby, dim: int, starts: np.ndarray, count: int) -> None:
    """Add the whole change in CBOW's mean to each of the copies that were averaged."""
    mean = start_of_mean(near)
    d = 0
    while d < dim:
        change = load(near.v, mean + d) - load(near.borrowed, mean + d)
        for at in range(count):
            copy = element(starts, at) + d
            store(near.v, copy, load(near.v, copy) + change)
        d += LANES
