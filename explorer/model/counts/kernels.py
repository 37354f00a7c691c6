"""Counting a row of X by visiting its word's occurrences.

A row is totalled in a dense scratch vector and written out once, so rows need no locks, no hash
table and no sorting, and the only large item in memory is the result.
"""

from typing import NamedTuple

import numpy as np

from explorer.model.compute.simd import element, inlined, kernel, prefetch, read_only

BREAK = -1
_LOOK_AHEAD = 8


class TokenStream(NamedTuple):
    """The words that reach the minimum count, in order, with a BREAK around every document."""

    words: np.ndarray  # (length,) int32 vocabulary rows
    tokens: np.ndarray  # (length,) int32: each one's index in the corpus
    places: np.ndarray  # int32 indices into `words`, grouped by word, ascending within a word
    starts: np.ndarray  # (vocabulary + 1,) int64 offsets into `places`


class Window(NamedTuple):
    left: int
    right: int
    weights: np.ndarray  # float64, by distance


def empty_stream(counts: np.ndarray, documents: int) -> TokenStream:
    starts = np.append(0, counts.cumsum())
    words, tokens = np.full((2, starts[-1] + documents + 1), BREAK, np.int32)
    return TokenStream(words, tokens, np.empty(starts[-1], np.int32), starts)


@kernel
def fill_stream(
    token_ids: np.ndarray,
    documents: np.ndarray,
    rows: np.ndarray,
    stream: TokenStream,
    next_place: np.ndarray,
) -> bool:
    """Fill `stream` from the corpus, and return False if the counts do not match the ids.

    `next_place` must start as a copy of `stream.starts`.
    """
    at = 1
    for document in range(len(documents) - 1):
        for token in range(documents[document], documents[document + 1]):
            word = rows[token_ids[token]]
            if word >= 0:
                if next_place[word] == stream.starts[word + 1]:
                    return False
                stream.words[at] = word
                stream.tokens[at] = token
                stream.places[next_place[word]] = at
                next_place[word] += 1
                at += 1
        at += 1
    return at == len(stream.words)


@inlined
def _total_row(
    stream: TokenStream, window: Window, word: int, sums: np.ndarray, seen: np.ndarray
) -> int:
    """Add the word's contexts into `sums`, list them in `seen`, and return how many there are."""
    found = 0
    end = stream.starts[word + 1]
    for occurrence in range(stream.starts[word], end):
        coming = element(stream.places, min(occurrence + _LOOK_AHEAD, end - 1))
        prefetch(stream.words, coming - window.left, False)
        prefetch(stream.words, coming + window.right, False)
        place = element(stream.places, occurrence)
        for direction, reach in ((-1, window.left), (1, window.right)):
            for distance in range(1, reach + 1):
                other = element(stream.words, place + direction * distance)
                if other < 0:
                    break
                before = element(sums, other)
                seen[np.uint64(found)] = other
                found += before == 0
                sums[np.uint64(other)] = before + element(window.weights, distance)
    return found


@kernel
def count_rows(
    stream: TokenStream,
    window: Window,
    rows: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
    sizes: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Store the sizes of `rows`, and write out their entries unless `columns` is empty.

    `sums` is all zero before and after. `seen` has one place more than there are words.
    """
    for word in rows:
        sizes[word] = found = _total_row(stream, window, word, sums, seen)
        for index in range(found):
            if len(columns):
                columns[starts[word] + index] = seen[index]
                values[starts[word] + index] = sums[seen[index]]
            sums[seen[index]] = 0


@kernel
def add_up(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    row_sums: np.ndarray,
    column_sums: np.ndarray,
) -> None:
    """Add the entries of the rows between these `starts` to their margins."""
    for row in range(len(row_sums)):
        total = 0.0
        for at in range(starts[row], starts[row + 1]):
            total += values[at]
            column_sums[columns[at]] += values[at]
        row_sums[row] = total


@kernel
def find_pairs(
    stream: TokenStream, window: Window, word: int, other: int, pairs: np.ndarray
) -> int:
    """Return how often `other` is in the window of `word`, listing what fits in `pairs`."""
    found = 0
    end = stream.starts[word + 1]
    for occurrence in range(stream.starts[word], end):
        prefetch(stream.words, stream.places[min(occurrence + _LOOK_AHEAD, end - 1)], False)
        place = stream.places[occurrence]
        for direction, reach in ((-1, window.left), (1, window.right)):
            for distance in range(1, reach + 1):
                there = element(stream.words, place + direction * distance)
                if there < 0:
                    break
                if there == other:
                    if found < len(pairs):
                        pairs[found, 0] = place
                        pairs[found, 1] = place + direction * distance
                    found += 1
    return found


def compile_kernels() -> None:
    one = np.ones(1, np.int64)
    none = np.zeros(0, np.int32)
    stream = empty_stream(one, 1)
    window = Window(1, 1, np.ones(2))
    token_ids = read_only(np.zeros(1, np.int32))
    documents = read_only(np.arange(2, dtype=np.int64))
    fill_stream(token_ids, documents, np.zeros(1, np.int32), stream, stream.starts.copy())
    for dtype in (np.float32, np.float64):
        values = np.zeros(0, dtype)
        count_rows(stream, window, one[:0], np.zeros(1), none, one, one, none, values)
        add_up(one, none, values, np.zeros(0), np.zeros(0))
    find_pairs(stream, window, 0, 0, np.zeros((0, 2), np.int32))
