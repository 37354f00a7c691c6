"""The CPU training loop: subsample a span of the corpus, draw its noise, step its windows."""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.kernel_random import below, random_bits
from explorer.model.compute.simd import (
    aligned_rows,
    element,
    inlined,
    kernel,
    prefetch,
    put,
    take_next,
    total,
    zeros,
)
from explorer.model.embedding.methods.word2vec.nearby import (
    LocalWeights,
    Nearby,
    average,
    borrow,
    give_back,
    hand_out,
    nearby_for,
    start_of,
)
from explorer.model.embedding.methods.word2vec.spans import SPAN, Epoch, TrainingText
from explorer.model.embedding.methods.word2vec.window_step import GROUP, ROW, WindowStep, step

_LOOK_AHEAD = 32


class Buffers(NamedTuple):
    """One thread's view of its current span."""

    words: np.ndarray  # the rows of the words that survived subsampling
    documents: np.ndarray  # the document of each
    targets: np.ndarray  # (words, steps × ROW) the word and its noise words, as starts in u
    signs: np.ndarray  # s for each of those
    near: Nearby
    centres: np.ndarray  # the words around the current one, as starts in `near`
    mean: np.ndarray  # likewise, for CBOW, whose one centre is their mean
    g: np.ndarray


def buffers_for(window: int, negatives: int, dim: int) -> Buffers:
    length = SPAN + 2 * window + 2
    near = nearby_for(window, dim)
    places = ROW * (negatives // GROUP + 1)
    return Buffers(
        words=np.zeros(length, np.int32),
        documents=np.zeros(length, np.int32),
        targets=np.zeros((length, places), np.int64),
        signs=np.zeros((length, places), np.float32),
        near=near,
        centres=np.zeros(2 * window + 2, np.int64),
        mean=np.full(2, near.v.size - near.v.shape[1], np.int64),
        g=aligned_rows(window, 2 * ROW),
    )


@inlined
def _chance(bits: np.uint64) -> np.int64:
    return np.int64(bits & np.uint64((1 << 30) - 1))


@inlined
def _survives(text: TrainingText, key: np.uint64, position: int) -> bool:
    threshold = element(text.types, 2 * element(text.token_ids, position) + 1)
    return bool(_chance(random_bits(key, position)) < threshold)


@inlined
def _document_at(text: TrainingText, position: int) -> int:
    low, high = 0, len(text.document_tokens) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if text.document_tokens[middle] <= position else (low, middle)
    return low


@inlined
def _subsample(text: TrainingText, epoch: Epoch, span: int, into: Buffers) -> tuple[int, int, int]:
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
    text: TrainingText, epoch: Epoch, key: np.uint64, number: int, o: int, width: int, into: Buffers
) -> None:
    """Draw the targets of a span's window `number`: the true context o, and the noise words.

    As in word2vec, a noise word equal to o is skipped. A window has one random draw for its reach,
    and then one for each noise word.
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
def _noise_word(text: TrainingText, bits: np.uint64) -> np.int64:
    word = below(bits, len(text.noise))
    alias = element(text.noise, 2 * word + 1)
    is_own = _chance(bits) < element(text.noise, 2 * word)
    return alias + is_own * (word - alias)


@inlined
def _list_centres(own: Buffers, middle: int, reach: int, window: int, count: int) -> int:
    """List in `own.centres` the words within `reach` of `middle`, and return their number.

    It does not branch on the reach, which is random and so would be mispredicted.
    """
    document = element(own.documents, middle)
    found = 0
    for other in range(max(middle - window, 0), min(middle + window + 1, count)):
        put(own.centres, found, start_of(own.near, other))
        is_reached = (other != middle) & (abs(other - middle) <= reach)
        found += is_reached & (element(own.documents, other) == document)
    return found


@kernel
def train_spans(
    weights: LocalWeights,
    text: TrainingText,
    epoch: Epoch,
    cursor: np.ndarray,
    stop: int,
    own: Buffers,
) -> tuple[float, int]:
    """Train on spans from the shared `cursor` until `stop`; return the loss and the pair count.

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
                borrow(weights, own.near, own.words, middle + window)
            number = middle - first
            if first <= middle + 1 < last:  # a window ahead, so that its rows can be prefetched
                _draw(text, epoch, key, number + 1, element(own.words, middle + 1), width, own)
            if first <= middle < last:
                reach = 1 + below(random_bits(key, number * (epoch.negatives + 1)), window)
                centres = _list_centres(own, middle, reach, window, count)
                if epoch.is_cbow and centres:
                    average(own.near, weights.dim, own.centres, centres)
                starts = own.mean if epoch.is_cbow else own.centres
                stepped = min(centres, 1) if epoch.is_cbow else centres
                for _group in range(epoch.negatives // GROUP + 1):
                    on = WindowStep(starts, stepped, own.targets, own.signs, at)
                    span_loss = span_loss + step(
                        own.near.v, weights.u, weights.dim, on, rate, own.g
                    )
                    at += ROW
                if epoch.is_cbow:
                    hand_out(own.near, weights.dim, own.centres, centres)
                pairs += stepped
            if middle >= window:
                end = min(middle + window + 1, count)
                give_back(weights, own.near, own.words, middle - window, end)
        loss += total(span_loss)
