"""Cutting a stream of text into documents, a bounded passage at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO

import regex

from explorer.model.text.tokenizer import Tokenizer

# Small enough that no single library call on a passage keeps the GIL for long.
PASSAGE_LENGTH = 16_384
_CONTEXT = 256
_BREAK_FROM_THE_END = regex.compile(r"(?r)\W")


class Passage(NamedTuple):
    text: str  # a stream's passages add up to the stream, exactly
    starts_document: bool
    line: int  # on which the document starts, from 1


def passages(stream: TextIO, document: str, tokenizer: Tokenizer) -> Iterator[Passage]:
    """A document starts at its first visible character; blank lines are no documents."""
    text, starts, first_line = "", False, 1
    line_number, line_is_blank, in_document = 1, True, False
    while line := stream.readline(PASSAGE_LENGTH):
        if line.lstrip("\ufeff").strip():
            line_is_blank = False
            if not in_document:
                if text:
                    yield Passage(text, starts, first_line)
                text, starts, first_line, in_document = "", True, line_number, True
        text += line
        if len(text) > PASSAGE_LENGTH:
            cut = _safe_cut(text, tokenizer)
            yield Passage(text[:cut], starts, first_line)
            text, starts = text[cut:], False
        if line.endswith("\n"):
            if document == "line" or (document == "paragraph" and line_is_blank):
                in_document = False
            line_number, line_is_blank = line_number + 1, True
    if text:
        yield Passage(text, starts, first_line)


def _safe_cut(text: str, tokenizer: Tokenizer) -> int:
    """A place near the end at which cutting the text changes none of its tokens."""
    last = len(text) - min(_CONTEXT, len(text) // 2)
    for found in islice(_BREAK_FROM_THE_END.finditer(text, 0, last), 50):
        cut = found.end()
        left, right = text[max(cut - _CONTEXT, 0) : cut], text[cut : cut + _CONTEXT]
        if tokenizer.tokenize(left) + tokenizer.tokenize(right) == tokenizer.tokenize(left + right):
            return cut
    return last  # thousands of letters without a break
