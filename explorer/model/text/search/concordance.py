"""Tokens in their original sentences.

A corpus stores no position for each token. But a passage's tokens, joined, are its normalised
text without the white space, so their lengths lead back to their places.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from explorer.model.text.columns import documents_meeting
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.spelling import keeps_its_length, normalise

_BLOCK = 1 << 17
_CONTEXT_BYTES = 210
_ALIGNED_BYTES = 90
_SENTENCE_END = (
    r"(?:[。．！？]+[”’」』）]*|(?<!\b\p{Lu}\p{Ll}{0,2})[.!?]+[\"”’)]*(?=\s+\P{Ll})|\n\s*\n)"
)
_BLANKS = regex.compile(r"\s+")
_NEXT_END = regex.compile(_SENTENCE_END)
_LAST_END = regex.compile(f"(?r){_SENTENCE_END}")


@dataclass(frozen=True, eq=False)
class Occurrences:
    corpus: Corpus
    words: tuple[str, ...]
    tokens: np.ndarray  # (occurrences, words) indices into the corpus's token ids
    weights: np.ndarray | None = None  # (occurrences,) what each adds to a co-occurrence count
    # A phrase runs on from its token. In Chinese it may start and end inside a token.
    lasts: np.ndarray | None = None  # (occurrences,)
    trims: np.ndarray | None = None  # (occurrences, 2) characters of those two that lie outside

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Occurrences":
        parts = {name: getattr(self, name) for name in ("tokens", "weights", "lasts", "trims")}
        return replace(
            self, **{name: array[chosen] for name, array in parts.items() if array is not None}
        )

    @property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The indices of each occurrence's first token and of its last."""
        lasts = self.tokens.max(axis=1) if self.lasts is None else self.lasts
        return self.tokens.min(axis=1), lasts

    @property
    def documents(self) -> np.ndarray:
        return np.searchsorted(self.corpus.document_tokens, self.tokens[:, 0], side="right") - 1

    def within(self, where: str | None) -> "Occurrences":
        """Return those in the documents that meet the conditions, or all if there are none."""
        return self[documents_meeting(self.corpus, where)[self.documents]] if where else self


class Hit(NamedTuple):
    document: int  # an index, as in `Corpus`
    left: str
    match: str
    right: str
    span: tuple[int, int]  # of the match, in bytes


@dataclass(frozen=True)
class Quotation:
    document: str
    pieces: list[tuple[str, int | None]]  # text, and which of the words it is, if any


def word_occurrences(corpus: Corpus, word: str) -> Occurrences:
    """Return the occurrences of a word and its aliases, even if it is below the minimum count."""
    lexicon = corpus.lexicon
    vocabulary = corpus.vocabulary
    spelled = lexicon.tokenizer.merged(lexicon.tokenizer.spelled(word))
    is_rare = lexicon.find(word) is None and spelled in vocabulary.words
    rank = vocabulary.words.index(spelled) if is_rare else lexicon.row(word)
    found = tokens_among(corpus, vocabulary.ranks == rank)
    return Occurrences(corpus, (vocabulary.words[rank],), found[:, None])


def tokens_among(corpus: Corpus, is_wanted: np.ndarray) -> np.ndarray:
    """Return the positions of the tokens whose types `is_wanted` marks.

    The corpus is scanned a block at a time, so that each block stays in the cache.
    """
    ids = corpus.token_ids
    types = np.flatnonzero(is_wanted).tolist()
    found = [np.empty(0, np.intp)]
    for start in range(0, len(ids) if types else 0, _BLOCK):
        block = ids[start : start + _BLOCK]
        is_found = block == types[0] if len(types) == 1 else is_wanted.take(block)
        found.append(np.flatnonzero(is_found) + start)
    return np.concatenate(found)


def quotations(occurrences: Occurrences, start: int, stop: int) -> list[Quotation]:
    found = occurrences[start:stop]
    return [_quotation(found.corpus, document, spans) for document, spans in _spans(found)]


def hits(occurrences: Occurrences) -> Iterator[Hit]:
    """Yield each occurrence as a concordance line, in the text's own spelling."""
    corpus = occurrences.corpus
    for document, spans in _spans(occurrences):
        low, high = corpus.document_bytes[document : document + 2].tolist()
        start, end = min(spans)[0], max(spans)[1]
        edges = (max(low, start - _ALIGNED_BYTES), start, end, min(high, end + _ALIGNED_BYTES))
        left, match, right = (
            _BLANKS.sub(" ", corpus.text_between(*span)) for span in pairwise(edges)
        )
        yield Hit(document, left.lstrip(), match, right.rstrip(), (start, end))


def _spans(found: Occurrences) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Yield each occurrence's document, and the byte span of each of its words."""
    corpus = found.corpus
    spans_of = lru_cache(256)(lambda passage: _token_spans(corpus, passage))
    anchor_tokens = np.ascontiguousarray(corpus.anchors[:, 0])

    def span(token: int) -> tuple[int, int]:
        passage = int(np.searchsorted(anchor_tokens, token, side="right")) - 1
        first, last = spans_of(passage)[token - anchor_tokens[passage]].tolist()
        return first, last

    for at, document in enumerate(found.documents.tolist()):
        spans = list(map(span, found.tokens[at].tolist()))
        if found.lasts is not None:
            spans = [(spans[0][0], span(found.lasts[at])[1])]
        if found.trims is not None and found.trims[at].any():
            start, end = spans[0]
            text = corpus.text_between(start, end)
            shown = [place for place, character in enumerate(text) if not character.isspace()]
            before, after = found.trims[at].tolist()
            inside = shown[before : len(shown) - after] or shown
            outside = (text[: inside[0]], text[inside[-1] + 1 :])
            spans = [(start + len(outside[0].encode()), end - len(outside[1].encode()))]
        yield document, spans


def sample_sentence(corpus: Corpus) -> str:
    """Return a sentence from the middle of the text, for a view to start with."""
    places = np.linspace(len(corpus.token_ids) // 2, len(corpus.token_ids) * 3 // 4, 12).astype(int)
    found = quotations(Occurrences(corpus, (), places[:, None]), 0, len(places))
    sentences = [
        " ".join("".join(text for text, _ in quotation.pieces).split()) for quotation in found
    ]
    return min(sentences, key=lambda sentence: ("…" in sentence, abs(len(sentence.encode()) - 80)))


def _quotation(corpus: Corpus, document: int, spans: list[tuple[int, int]]) -> Quotation:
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
    """Return a mask of the code points for white space, and for the _ that joins a phrase."""
    table = np.zeros(sys.maxunicode + 1, bool)
    table[[code for code in range(0x3001) if chr(code).isspace() or chr(code) == "_"]] = True
    return table


def _token_spans(corpus: Corpus, passage: int) -> np.ndarray:
    """Return each token's start and end byte in a passage, with shape (tokens, 2)."""
    (first, start), (last, end) = corpus.anchors[passage : passage + 2].tolist()
    text = corpus.text_between(start, end)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    lengths = (~_is_silent()[codes]).astype(np.int64)  # what each character adds to a token
    if not keeps_its_length(text):
        for found in regex.finditer(r"(?=.?[^\0-\x7f])(?![\s_])\X", text):
            lengths[slice(*found.span())] = 0
            lengths[found.start()] = len(normalise(found[0], corpus.settings.keep_case))
    tokens = [corpus.types[type_id] for type_id in corpus.token_ids[first:last].tolist()]
    edges = np.cumsum([0, *(len(token) - token.count("_") for token in tokens)])
    reached = lengths.cumsum()
    starts = np.searchsorted(reached, edges[:-1], side="right")
    # A token runs on to the next character that counts or is blank, taking its accents along.
    stops = np.append(np.flatnonzero((lengths > 0) | _is_silent()[codes]), len(codes))
    last_characters = np.minimum(np.searchsorted(reached, edges[1:]), len(codes) - 1)
    ends = np.maximum(stops[np.searchsorted(stops, last_characters, side="right")], starts)
    sizes = 1 + (codes >= 0x80).astype(np.int64) + (codes >= 0x800) + (codes >= 0x10000)
    return start + np.append(0, sizes.cumsum())[np.stack([starts, ends], axis=1)]
