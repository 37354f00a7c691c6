"""Tokens in their original sentences.

A corpus stores no position for each token. But a passage's tokens, joined, are its normalised
text without the white space, so their lengths lead back to their places.
"""

import sys
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import regex

from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.spelling import keeps_its_length, normalise

_CONTEXT_BYTES = 210
_SENTENCE_END = (
    r"(?:[。．！？]+[”’」』）]*|(?<!\b\p{Lu}\p{Ll}{0,2})[.!?]+[\"”’)]*(?=\s+\P{Ll})|\n\s*\n)"
)
_NEXT_END = regex.compile(_SENTENCE_END)
_LAST_END = regex.compile(f"(?r){_SENTENCE_END}")


@dataclass(frozen=True, eq=False)
class Occurrences:
    corpus: Corpus
    words: tuple[str, ...]
    tokens: np.ndarray  # (occurrences, words) indices into the corpus's token ids
    weights: np.ndarray | None = None  # (occurrences,) what each adds to a co-occurrence count


@dataclass(frozen=True)
class Quotation:
    document: str
    pieces: list[tuple[str, int | None]]  # text, and which of the words it is, if any


def word_occurrences(corpus: Corpus, word: str) -> Occurrences:
    """Of any word of the vocabulary, however rare, under all its aliases."""
    lexicon = corpus.lexicon
    vocabulary = corpus.vocabulary
    spelled = lexicon.tokenizer.merged(lexicon.tokenizer.spelled(word))
    is_rare = lexicon.find(word) is None and spelled in vocabulary.words
    rank = vocabulary.words.index(spelled) if is_rare else lexicon.row(word)
    types = np.flatnonzero(vocabulary.ranks == rank).tolist()
    found = corpus.token_ids == types[0]
    for alias in types[1:]:
        found |= corpus.token_ids == alias
    return Occurrences(corpus, (vocabulary.words[rank],), np.flatnonzero(found)[:, None])


def quotations(occurrences: Occurrences, start: int, stop: int) -> list[Quotation]:
    corpus = occurrences.corpus
    spans_of = lru_cache(2)(lambda passage: _token_spans(corpus, passage))
    anchor_tokens = np.ascontiguousarray(corpus.anchors[:, 0])

    def span(token: int) -> tuple[int, int]:
        passage = int(np.searchsorted(anchor_tokens, token, side="right")) - 1
        first, last = spans_of(passage)[token - anchor_tokens[passage]].tolist()
        return first, last

    return [
        _quotation(corpus, tokens[0], [span(token) for token in tokens])
        for tokens in occurrences.tokens[start:stop].tolist()
    ]


def sample_sentence(corpus: Corpus) -> str:
    """One from the middle of the text, for a view to start with."""
    places = np.linspace(len(corpus.token_ids) // 2, len(corpus.token_ids) * 3 // 4, 12).astype(int)
    found = quotations(Occurrences(corpus, (), places[:, None]), 0, len(places))
    sentences = [" ".join("".join(text for text, _ in each.pieces).split()) for each in found]
    return min(sentences, key=lambda each: ("…" in each, abs(len(each.encode()) - 80)))


def _quotation(corpus: Corpus, token: int, spans: list[tuple[int, int]]) -> Quotation:
    document = int(np.searchsorted(corpus.document_tokens, token, side="right")) - 1
    low, high = corpus.document_bytes[document : document + 2].tolist()
    start, end = min(spans)[0], max(spans)[1]
    before = corpus.text_between(max(low, start - _CONTEXT_BYTES), start)
    after = corpus.text_between(end, min(high, end + _CONTEXT_BYTES))
    # The word's first letter shows whether the full stop before it ends a sentence.
    if found := _LAST_END.search(before + corpus.text_between(start, start + 4)[:1]):
        before = before[found.end() :]
    elif start - _CONTEXT_BYTES > low:
        before = "…" + before
    if found := _NEXT_END.search(after):
        after = after[: found.end()]
    elif end + _CONTEXT_BYTES < high:
        after += "…"
    pieces: list[tuple[str, int | None]] = [(before.lstrip(), None)]
    for which in sorted(range(len(spans)), key=spans.__getitem__):
        pieces.append((corpus.text_between(start, spans[which][0]), None))
        pieces.append((corpus.text_between(*spans[which]), which))
        start = spans[which][1]
    pieces.append((after.rstrip(), None))
    return Quotation(corpus.document_name(document), [piece for piece in pieces if piece[0]])


@cache
def _is_silent() -> np.ndarray:
    """For each code point: white space, or the underscore that stands for it in a phrase."""
    table = np.zeros(sys.maxunicode + 1, bool)
    table[[code for code in range(0x3001) if chr(code).isspace() or chr(code) == "_"]] = True
    return table


def _token_spans(corpus: Corpus, passage: int) -> np.ndarray:
    """(tokens, 2) where each token of the passage starts and ends, in bytes."""
    (first, start), (last, end) = corpus.anchors[passage : passage + 2].tolist()
    text = corpus.text_between(start, end)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    lengths = (~_is_silent()[codes]).astype(np.int64)  # what each character adds to a token
    if not keeps_its_length(text):
        for found in regex.finditer(r"(?=.?[^\0-\x7f])(?![\s_])\X", text):
            lengths[slice(*found.span())] = 0
            lengths[found.start()] = len(normalise(found[0], corpus.settings.keep_case))
    tokens = [corpus.types[each] for each in corpus.token_ids[first:last].tolist()]
    edges = np.cumsum([0, *(len(token) - token.count("_") for token in tokens)])
    reached = lengths.cumsum()
    starts = np.searchsorted(reached, edges[:-1], side="right")
    # A token runs on to the next character that counts or is blank, taking its accents along.
    stops = np.append(np.flatnonzero((lengths > 0) | _is_silent()[codes]), len(codes))
    last_characters = np.minimum(np.searchsorted(reached, edges[1:]), len(codes) - 1)
    ends = np.maximum(stops[np.searchsorted(stops, last_characters, side="right")], starts)
    sizes = 1 + (codes >= 0x80).astype(np.int64) + (codes >= 0x800) + (codes >= 0x10000)
    return start + np.append(0, sizes.cumsum())[np.stack([starts, ends], axis=1)]
