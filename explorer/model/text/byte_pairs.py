"""Byte-pair encoding: learning merges from a corpus, and applying them one at a time.

It follows Sennrich, Haddow and Birch (2016), "Neural Machine Translation of Rare Words with Subword
Units", on bytes in place of characters, as GPT-2 does (Radford et al. 2019).
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.text.corpus import Corpus

# GPT-2's words: runs of letters, of digits or of other signs, each with the space before it.
_WORDS = regex.compile(r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")
# GPT-2 numbers the printable bytes first. The order decides between pairs of equal count.
_PRINTABLE = bytes([*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)])
_ALPHABET = _PRINTABLE + bytes(byte for byte in range(256) if byte not in _PRINTABLE)
_IDS = bytes.maketrans(_ALPHABET, bytes(range(256)))

MOST_TEXT_BYTES = 2_000_000
MOST_WORD_BYTES = 250_000  # in the distinct words, on which the time of learning depends
_BLOCK_BYTES = 8192

Pair = tuple[int, int]


class Merge(NamedTuple):
    """Two neighbouring tokens and the token that they become, by their ids."""

    left: int
    right: int
    joined: int
    frequency: int | None = None  # of the pair when it was merged; a model's files do not keep it


class MergeStep(NamedTuple):
    """A text's tokens after one merge."""

    rank: int | None  # of the merge, from 0; None if no merge led here
    ids: list[int]
    new: list[int]  # the places of the tokens that it made


@dataclass(frozen=True, eq=False)
class LearntMerges:
    merges: list[Merge]
    tokens: list[bytes]  # by id: the 256 bytes, and then one for each merge


def words_of(text: str) -> list[bytes]:
    """Return the stretches of a text that no merge may cross, in UTF-8."""
    return [word.encode(errors="replace") for word in _WORDS.findall(text)]


def byte_ids(word: bytes) -> list[int]:
    return list(word.translate(_IDS))


def count_words(corpus: Corpus) -> Work[tuple[Counter[bytes], float]]:
    """Return the counts of the corpus's words as written, and the share of its text that was read.

    Of a large corpus, only a fixed random sample of blocks is read.
    """
    size = int(corpus.document_bytes[-1])
    counts = Counter[str]()
    read = distinct = 0
    ticker = Ticker()
    for block in np.random.default_rng(0).permutation(-(-size // _BLOCK_BYTES)).tolist():
        if read >= MOST_TEXT_BYTES or distinct >= MOST_WORD_BYTES:
            break
        start, end = (_edge(corpus, at * _BLOCK_BYTES, size) for at in (block, block + 1))
        lines = lines_between(corpus, start, end)
        words = Counter(word for line in lines for word in _WORDS.findall(line))
        distinct += sum(len(word.encode()) for word in words if word not in counts)
        counts.update(words)
        read += end - start
        if ticker.due():
            yield Progress(_("Counting words"))
    return Counter({word.encode(): n for word, n in counts.items()}), read / max(size, 1)


def lines_between(corpus: Corpus, start: int, end: int) -> list[str]:
    """Return the lines between two byte offsets. A document's end is also a line's."""
    first, last = np.searchsorted(corpus.document_bytes, [start, end])
    edges = [start, *corpus.document_bytes[first:last].tolist(), end]
    return [line for span in pairwise(edges) for line in corpus.text_between(*span).splitlines()]


def _edge(corpus: Corpus, offset: int, size: int) -> int:
    """Return the first line's end after a byte offset, or else a space or a character's start."""
    if not 0 < offset < size:
        return min(offset, size)
    ahead = corpus.text[offset : min(offset + _BLOCK_BYTES, size)].tobytes()
    places = (regex.search(mark, ahead) for mark in (rb"\n", rb"\Z", rb" ", rb"[^\x80-\xbf]"))
    ends = (found.start() for found in places if found and found.start() < _BLOCK_BYTES)
    return offset + next(ends, 0)


def learn_merges(counts: Mapping[bytes, int], most: int) -> Work[LearntMerges]:
    """Return up to `most` merges, each of the pair that is then the most frequent.

    It stops early once no pair occurs twice.
    """
    # A word is a string with one character for each token, so that `str.split` finds a pair.
    words = [word.translate(_IDS).decode("latin-1") for word in counts]
    weights = list(counts.values())
    frequencies: defaultdict[str, int] = defaultdict(int)
    holders: defaultdict[str, set[int]] = defaultdict(set)  # the words in which a pair may occur
    for at, word in enumerate(words):
        for left, right in pairwise(word):
            frequencies[left + right] += weights[at]
            holders[left + right].add(at)
    queue = [(-frequency, pair) for pair, frequency in frequencies.items()]
    heapq.heapify(queue)
    merges: list[Merge] = []
    tokens = [bytes([byte]) for byte in _ALPHABET]
    ticker = Ticker()
    while queue and len(merges) < most and -queue[0][0] >= 2:
        queued, pair = heapq.heappop(queue)
        if -queued != frequencies[pair]:  # it has become rarer since it was queued
            heapq.heappush(queue, (-frequencies[pair], pair))
            continue
        first, second = map(ord, pair)
        joined = chr(len(tokens))
        merges.append(Merge(first, second, len(tokens), -queued))
        tokens.append(tokens[first] + tokens[second])
        made = set()
        for at in holders.pop(pair):
            for old, new in _changed_pairs(words[at], pair, joined):
                frequencies[old] -= weights[at]
                frequencies[new] += weights[at]
                holders[new].add(at)
                made.add(new)
            words[at] = words[at].replace(pair, joined)
        for new in made:
            heapq.heappush(queue, (-frequencies[new], new))
        if ticker.due():
            yield Progress(_("Learning merges"), len(merges) / most)
    return LearntMerges(merges, tokens)


def _changed_pairs(word: str, pair: str, joined: str) -> Iterator[tuple[str, str]]:
    """Yield each pair that overlaps a merged one, with the pair that takes its place."""
    parts = word.split(pair)
    for at in range(1, len(parts)):
        before, after = parts[at - 1], parts[at]
        if before:
            yield before[-1] + pair[0], before[-1] + joined
        elif at > 1:
            yield pair[1] + pair[0], joined + joined
        if after:
            yield pair[1] + after[0], joined + after[0]


def ranks_of(merges: Sequence[Merge]) -> dict[Pair, int]:
    return {(merge.left, merge.right): rank for rank, merge in enumerate(merges)}


def merge_steps(
    words: Sequence[Sequence[int]], merges: Sequence[Merge], ranks: Mapping[Pair, int]
) -> list[MergeStep]:
    """Return the words' tokens at the start, and after each merge that changes them.

    The pair that was learnt earliest is always joined first, and the leftmost of those.
    """
    ids = [token for word in words for token in word]
    owners = [at for at, word in enumerate(words) for _token in word]
    steps = [MergeStep(None, ids.copy(), [])]
    while found := [
        (ranks[pair], at)
        for at, pair in enumerate(pairwise(ids))
        if pair in ranks and owners[at] == owners[at + 1]
    ]:
        rank, at = min(found)
        ids[at : at + 2] = [merges[rank].joined]
        del owners[at]
        earlier = steps.pop().new if steps[-1].rank == rank else []
        steps.append(MergeStep(rank, ids.copy(), [*earlier, at]))
    return steps
