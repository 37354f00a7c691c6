"""The CPU training loop: subsample a span of the corpus, draw its noise, step its windows.

A word's v is stepped by every window that it lies in, so threads that shared the row of a frequent
word would keep taking it from each other's caches. Each thread steps a copy while the word is near,
and then adds the change to the shared row once.
"""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.kernel_random import below, random_bits
from explorer.model.compute.simd import (
    LANES,
    aligned_rows,
    element,
    inlined,
    kernel,
    load,
    prefetch,
    put,
    store,
    take_next,
    total,
    zeros,
)
from explorer.model.embedding.methods.word2vec.spans import SPAN, Epoch, Text
from explorer.model.embedding.methods.word2vec.window_step import GROUP, ROW, Step, step

# The changes of this many copies of a word are summed. More would overshoot, so they count less.
MOST_COPIES = 3
_LOOK_AHEAD = 32


class Weights(NamedTuple):
    v: np.ndarray
    u: np.ndarray
    dim: int
    copies_elsewhere: np.ndarray  # how many the other threads hold, for the frequent words


class Buffers(NamedTuple):
    """One thread's view of its current span."""

    words: np.ndarray  # the rows of the words that survived subsampling
    documents: np.ndarray  # the document of each
    targets: np.ndarray  # (words, steps × ROW) the word and its noise words, as starts in u
    signs: np.ndarray  # s for each of those
    near: np.ndarray  # (ring, width) copies of v, for the words that a window may reach
    borrowed: np.ndarray  # the same, as they were when copied
    centres: np.ndarray  # the words around the current one, as starts in `near`
    g: np.ndarray


def buffers_for(window: int, negatives: int, dim: int) -> Buffers:
    length = SPAN + 2 * window + 2
    ring = 1 << (2 * window).bit_length()
    places = ROW * (negatives // GROUP + 1)
    return Buffers(
        words=np.zeros(length, np.int32),
        documents=np.zeros(length, np.int32),
        targets=np.zeros((length, places), np.int64),
        signs=np.zeros((length, places), np.float32),
        near=aligned_rows(ring, dim),
        borrowed=aligned_rows(ring, dim),
        centres=np.zeros(2 * window + 2, np.int64),
        g=aligned_rows(window, 2 * ROW),
    )


@inlined
def _chance(bits: np.uint64) -> np.int64:
    return np.int64(bits & np.uint64((1 << 30) - 1))


@inlined
def _survives(text: Text, key: np.uint64, position: int) -> bool:
    threshold = element(text.types, 2 * element(text.token_ids, position) + 1)
    return bool(_chance(random_bits(key, position)) < threshold)


@inlined
def _document_at(text: Text, position: int) -> int:
    low, high = 0, len(text.document_tokens) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if text.document_tokens[middle] <= position else (low, middle)
    return low


@inlined
def _subsample(text: Text, epoch: Epoch, span: int, into: Buffers) -> tuple[int, int, int]:
    """Collect the span's surviving words, with a window's worth on each side as context.

    Returns where the span's own words start and end among them, and how many there are in all.
    """
    start, end = span * SPAN, min((span + 1) * SPAN, len(text.token_ids))
    document = _document_at(text, start)
    position = start
    before = 0
    while before < epoch.window and position > text.document_tokens[document]:
        position -= 1
        before += _survives(text, epoch.key, position)
    count = own_end = 0
    while position < end or (
        count < own_end + epoch.window and position < text.document_tokens[document + 1]
    ):
        while position >= element(text.document_tokens, document + 1):
            document += 1
        coming = element(text.token_ids, min(position + _LOOK_AHEAD, end - 1))
        prefetch(text.types, 2 * coming, False)
        put(into.words, count, max(element(text.types, 2 * element(text.token_ids, position)), 0))
        put(into.documents, count, document)
        count += _survives(text, epoch.key, position)
        position += 1
        if position == end:
            own_end = count
    return before, own_end, count


@inlined
def _draw(
    text: Text, epoch: Epoch, key: np.uint64, number: int, o: int, width: int, into: Buffers
) -> None:
    """The targets of a span's window `number`. As in word2vec, a noise word equal to o is skipped.

    A window has a draw for its reach, and then one for each noise word.
    """
    draws = epoch.negatives + 1
    first = at = number * into.targets.shape[1]
    for group in range(0, draws, GROUP):
        for j in range(GROUP):
            word = o
            if 0 < group + j < draws:
                counter = number * draws + group + j
                word = _noise_word(text, random_bits(key, counter))
                next_word = below(random_bits(key, counter + draws), len(text.noise))
                prefetch(text.noise, 2 * next_word, False)
            put(into.targets, at + j, word * width)
            put(into.signs, at + j, -np.int32(word != o))
        at += ROW
    put(into.signs, first, 1)


@inlined
def _noise_word(text: Text, bits: np.uint64) -> np.int64:
    word = below(bits, len(text.noise))
    alias = element(text.noise, 2 * word + 1)
    is_own = _chance(bits) < element(text.noise, 2 * word)
    return alias + is_own * (word - alias)


@inlined
def _near_start(own: Buffers, position: int) -> int:
    return (position & (len(own.near) - 1)) * own.near.shape[1]


@inlined
def _borrow(weights: Weights, own: Buffers, position: int) -> None:
    width = weights.v.shape[1]
    shared = element(own.words, position) * width
    coming = element(own.words, position + 2) * width
    copy = _near_start(own, position)
    d = 0
    while d < weights.dim:
        prefetch(weights.v, coming + d, False)
        v = load(weights.v, shared + d)
        store(own.near, copy + d, v)
        store(own.borrowed, copy + d, v)
        d += LANES


@inlined
def _give_back(weights: Weights, own: Buffers, position: int, window: int, count: int) -> None:
    width = weights.v.shape[1]
    word = element(own.words, position)
    following = element(own.words, position + 1) * width
    copies = 0
    for other in range(position, min(position + 2 * window + 1, count)):
        copies += element(own.words, other) == word
    elsewhere = element(weights.copies_elsewhere, min(word, len(weights.copies_elsewhere) - 1))
    share = min(MOST_COPIES / (copies + elsewhere), 1.0)
    copy = _near_start(own, position)
    d = 0
    while d < weights.dim:
        prefetch(weights.v, following + d, True)
        change = load(own.near, copy + d) - load(own.borrowed, copy + d)
        store(weights.v, word * width + d, load(weights.v, word * width + d) + change * share)
        d += LANES


@inlined
def _list_centres(own: Buffers, middle: int, reach: int, window: int, count: int) -> int:
    """Without a branch on the reach, which is random and so would be mispredicted."""
    document = element(own.documents, middle)
    found = 0
    for other in range(max(middle - window, 0), min(middle + window + 1, count)):
        put(own.centres, found, _near_start(own, other))
        is_reached = (other != middle) & (abs(other - middle) <= reach)
        found += is_reached & (element(own.documents, other) == document)
    return found


@kernel
def train_spans(
    weights: Weights, text: Text, epoch: Epoch, cursor: np.ndarray, stop: int, own: Buffers
) -> tuple[float, int]:
    """Take spans from the shared `cursor` until `stop`. Returns the summed loss and the pairs.

    Threads update v and u without locks: a rare lost update costs less than waiting would.
    """
    loss = 0.0
    pairs = 0
    window = epoch.window
    width = weights.u.shape[1]
    while True:
        turn = take_next(cursor)
        if turn >= stop:
            return loss, pairs
        span = epoch.span_order[turn]
        done = turn / len(epoch.span_order)
        rate = np.float32(epoch.first_rate + done * (epoch.last_rate - epoch.first_rate))
        first, last, count = _subsample(text, epoch, span, own)
        key = random_bits(~epoch.key, span)
        span_loss = zeros()
        at = 0
        for middle in range(-window, count + window):
            if middle + window < count:
                _borrow(weights, own, middle + window)
            number = middle - first
            if first <= middle + 1 < last:  # a window ahead, so that its rows can be prefetched
                _draw(text, epoch, key, number + 1, element(own.words, middle + 1), width, own)
            if first <= middle < last:
                reach = 1 + below(random_bits(key, number * (epoch.negatives + 1)), window)
                centres = _list_centres(own, middle, reach, window, count)
                for _group in range(epoch.negatives // GROUP + 1):
                    on = Step(own.centres, centres, own.targets, own.signs, at)
                    span_loss = span_loss + step(own.near, weights.u, weights.dim, on, rate, own.g)
                    at += ROW
                pairs += centres
            if middle >= window:
                _give_back(weights, own, middle - window, window, count)
        loss += total(span_loss)
