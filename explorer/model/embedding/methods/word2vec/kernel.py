"""The CPU training loop: subsample a span of the corpus, draw its noise, step its windows."""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.kernel_random import below, random_bits
from explorer.model.compute.simd import (
    CACHE_LINE_FLOATS,
    element,
    inlined,
    kernel,
    prefetch,
    take_next,
    total,
    zeros,
)
from explorer.model.embedding.methods.word2vec.spans import SPAN, Epoch, Text
from explorer.model.embedding.methods.word2vec.window_step import (
    Scratch,
    scratch_for,
    step,
    target_slots,
)


class Buffers(NamedTuple):
    """One thread's view of its current span."""

    words: np.ndarray  # the rows of the words that survived subsampling
    documents: np.ndarray  # the document of each
    reach: np.ndarray  # its randomly narrowed window
    targets: np.ndarray  # (words, slots) the word and its noise words
    centres: np.ndarray  # the words around the current one
    scratch: Scratch


def buffers_for(window: int, negatives: int, width: int) -> Buffers:
    length = SPAN + 2 * window + 1
    words, documents, reach, centres = (np.zeros(length, np.int32) for _ in range(4))
    targets = np.zeros((length, target_slots(negatives)), np.int32)
    return Buffers(words, documents, reach, targets, centres, scratch_for(window, negatives, width))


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
        into.words[count] = element(text.types, 2 * element(text.token_ids, position))
        into.documents[count] = document
        count += _survives(text, epoch.key, position)
        position += 1
        if position == end:
            own_end = count
    return before, own_end, count


@inlined
def _draw(text: Text, epoch: Epoch, span: int, first: int, last: int, into: Buffers) -> None:
    """Each window's reach and noise words."""
    key = random_bits(~epoch.key, span)
    counter = 0
    for index in range(first, last):
        into.reach[index] = 1 + below(random_bits(key, counter), epoch.window)
        for slot in range(into.targets.shape[1]):
            into.targets[index, slot] = into.words[index]
        for slot in range(1, epoch.negatives + 1):
            bits = random_bits(key, counter + slot)
            word = below(bits, len(text.noise))
            alias = element(text.noise, 2 * word + 1)
            own = _chance(bits) < element(text.noise, 2 * word)
            into.targets[index, slot] = alias + own * (word - alias)
        counter += epoch.negatives + 1


@kernel
def train_spans(
    v: np.ndarray,
    u: np.ndarray,
    text: Text,
    epoch: Epoch,
    cursor: np.ndarray,
    stop: int,
    buffers: Buffers,
) -> tuple[float, int]:
    """Take spans from the shared `cursor` until `stop`. Returns the summed loss and the pairs.

    Threads update v and u without locks: a rare lost update costs less than waiting would.
    """
    loss = 0.0
    pairs = 0
    width = v.shape[1]
    words = buffers.words
    documents = buffers.documents
    while True:
        turn = take_next(cursor)
        if turn >= stop:
            return loss, pairs
        span = epoch.span_order[turn]
        done = turn / len(epoch.span_order)
        rate = np.float32(epoch.first_rate + done * (epoch.last_rate - epoch.first_rate))
        first, last, count = _subsample(text, epoch, span, buffers)
        _draw(text, epoch, span, first, last, buffers)
        span_loss = zeros()
        for middle in range(first, last):
            entering = element(words, min(middle + epoch.window + 1, count - 1))
            for d in range(0, width, CACHE_LINE_FLOATS):
                prefetch(v, entering * width + d, True)
            reach = element(buffers.reach, middle)
            document = documents[middle]
            around = 0
            for other in range(max(middle - reach, 0), min(middle + reach + 1, count)):
                buffers.centres[around] = element(words, other)
                around += (other != middle) & (element(documents, other) == document)
            centres = buffers.centres[:around]
            targets = buffers.targets
            span_loss = span_loss + step(
                v, u, centres, targets[middle], targets[middle + 1], rate, buffers.scratch
            )
            pairs += around
        loss += total(span_loss)
