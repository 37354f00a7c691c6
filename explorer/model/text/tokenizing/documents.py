"""Cutting a stream of text into documents, a bounded passage at a time."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TextIO

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.tokenizing.tokenizer import Tokenizer

# Small enough that no single library call on a passage keeps the GIL for long.
PASSAGE_LENGTH = 16_384
_CONTEXT = 256
_BREAK_FROM_THE_END = regex.compile(r"(?r)\W")
# Prose can start with the same words (第四回中…, Chapter 3 shows…), but goes on as a sentence.
_USUAL_HEADING = (
    r"[#\s]*(?:第\s*[\d〇○零一二两兩三四五六七八九十百千]+\s*[回章卷](?:$|[\s:：、].{0,60}$|[^，。]{1,30}$)"
    r"|chapter\s+(?:\d+|[ivxlc]+|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|[a-z]+teen|[a-z]+ty)(?:-[a-z]+)?)(?:$|\s*[.:—–-]|\s+(?-i:[^\p{Ll}\s])).{0,90}$)"
)


class Passage(NamedTuple):
    text: str  # a stream's passages add up to the stream, exactly
    starts_document: bool
    line: int  # on which the document starts, from 1
    is_chapter: bool  # whether the document starts with a heading


def passages(stream: TextIO, document: str, tokenizer: Tokenizer) -> Iterator[Passage]:
    """Yield a stream's text in passages of bounded length, marking those that start a document.

    A document starts at its first visible character, so blank lines are not documents.
    """
    text = ""
    starts = is_chapter = False
    first_line = 1
    line_number = 1
    line_is_blank = True
    in_document = False
    heading = heading_test(tokenizer.settings.heading) if document == "chapter" else None
    while line := stream.readline(PASSAGE_LENGTH):
        if line.lstrip("\ufeff").strip():
            is_heading = heading is not None and line_is_blank and heading(line)
            line_is_blank = False
            if is_heading or not in_document:
                if text:
                    yield Passage(text, starts, first_line, is_chapter)
                text = ""
                starts = True
                is_chapter = is_heading
                first_line = line_number
                in_document = True
        text += line
        if len(text) > PASSAGE_LENGTH:
            cut = _safe_cut(text, tokenizer)
            yield Passage(text[:cut], starts, first_line, is_chapter)
            text = text[cut:]
            starts = False
        if line.endswith("\n"):
            if document == "line" or (document == "paragraph" and line_is_blank):
                in_document = False
            line_number = line_number + 1
            line_is_blank = True
    if text:
        yield Passage(text, starts, first_line, is_chapter)


def heading_test(pattern: str | None) -> Callable[[str], bool]:
    def refuse(reason: object) -> WordscopeError:
        message = _("The heading pattern {pattern} cannot be used: {reason}. Simplify or mend it.")
        return WordscopeError(message.format(pattern=pattern, reason=reason))

    try:
        compiled = regex.compile(pattern or _USUAL_HEADING, regex.IGNORECASE)
    except (regex.error, RecursionError) as error:
        raise refuse(error) from None

    previous = ""

    def is_heading(line: str) -> bool:
        nonlocal previous
        try:
            if not compiled.match(line.lstrip("\ufeff").strip(), timeout=1):
                return False
        except TimeoutError:
            raise refuse(_("it takes too long")) from None
        # Books repeat a chapter's heading at the top of a page. A pattern of the user's own may be
        # a separator such as ***, and so divides every time.
        letters = "".join(filter(str.isalnum, line))
        before = previous
        previous = letters
        return bool(pattern) or letters != before

    return is_heading


def _safe_cut(text: str, tokenizer: Tokenizer) -> int:
    """Return an offset near the end at which cutting the text changes none of its tokens."""
    last = len(text) - min(_CONTEXT, len(text) // 2)
    for found in islice(_BREAK_FROM_THE_END.finditer(text, 0, last), 50):
        cut = found.end()
        left, right = text[max(cut - _CONTEXT, 0) : cut], text[cut : cut + _CONTEXT]
        if tokenizer.can_cut(left, right):
            return cut
    return last  # thousands of letters without a break
