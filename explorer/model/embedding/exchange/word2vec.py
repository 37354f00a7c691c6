"""word2vec's text and binary formats. GloVe and fastText's .vec are the same text."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.base.numerals import NUMBER
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.formats import Opening
from explorer.model.embedding.exchange.rows import WRONG_LENGTH, VectorRows
from explorer.model.text.readers.archives import Member

_NUMBERS_AT_ONCE = 30_000  # they are parsed holding the GIL
_GAP = regex.compile(r"([ \t]+)")  # only ASCII blanks separate: a word may hold U+3000
_NUMBER = regex.compile(NUMBER)


def read_text(file: Member, opening: Opening, first: int | None) -> Work[Embedding]:
    rows = VectorRows(file.path, opening.dim, first)
    ticker = Ticker()
    declared = opening.declared
    with file.open_text(opening.encoding, errors="replace") as opened:
        lines = islice(
            (line for line in opened.stream if line.strip(" \t\n")), declared is not None, None
        )
        while not rows.is_full and (block := list(islice(lines, _NUMBERS_AT_ONCE // rows.dim + 1))):
            # Without its line end, and with rows still to come, the last number may be cut short.
            if not block[-1].endswith("\n") and rows.seen + len(block) < (declared or 0):
                block.pop()
            _add_lines(rows, block)
            if ticker.due():
                yield Progress(_("Reading {name}").format(name=file.name), opened.fraction_read())
    return rows.finish(declared)


def _add_lines(rows: VectorRows, lines: list[str]) -> None:
    pieces = [line.replace("\t", " ").partition(" ") for line in lines]
    with suppress(ValueError):
        if lines and all(word and rest.strip() for word, _gap, rest in pieces):
            block = np.loadtxt([parts[2] for parts in pieces], np.float32, comments=None, ndmin=2)
            if block.shape == (len(lines), rows.dim):
                rows.add([parts[0] for parts in pieces], block)
                rows.ended_in_a_short_row = False
                return
    for line in lines:
        word, values = _split(line, rows.dim)
        rows.ended_in_a_short_row = values is None
        if values is None:
            rows.leave_out(word, WRONG_LENGTH)
        else:
            rows.add([word], values[None])


def _split(line: str, dim: int) -> tuple[str, np.ndarray | None]:
    """Return a line's word and its vector, which is None if the line does not fit `dim`.

    The numbers are counted from the right, since the word itself may hold spaces.
    """
    pieces = _GAP.split(line.rstrip(" \t\n"))  # fields, with the gaps between them
    values = pieces[::2][-dim:]
    front = pieces[: -2 * dim + 1]
    if not front or not all(map(_NUMBER.fullmatch, values)):
        return pieces[0], None
    # A number before the last dim belongs to the word (web 2.0), unless it is written like them.
    if len(front) > 2 and _NUMBER.fullmatch(front[-2]):
        extra, *others = (len(number.partition(".")[2]) for number in chain([front[-2]], values))
        if extra >= min(others):
            return pieces[0], None
    word = "".join(front[:-1]) or front[-1][:-1]  # it may be nothing but a space
    return word, np.array(values, np.float64) if word else None


def read_binary(file: Member, opening: Opening, first: int | None) -> Work[Embedding]:
    rows = VectorRows(file.path, opening.dim, first)
    ticker = Ticker()
    with file.open_bytes() as (stream, fraction_read):
        stream.readline()
        for words, numbers in _binary_blocks(stream, rows.dim):
            decoded = [word.decode(opening.encoding, "replace") for word in words]
            rows.add(decoded, np.frombuffer(numbers, "<f4").reshape(-1, rows.dim))
            if rows.is_full:
                break
            if ticker.due():
                yield Progress(_("Reading {name}").format(name=file.name), fraction_read())
    return rows.finish(opening.declared)


def _binary_blocks(stream: IO[bytes], dim: int) -> Iterator[tuple[list[bytes], bytes]]:
    buffer = b""
    start = 0
    while block := stream.read(1 << 19):
        buffer = buffer[start:] + block
        start = 0
        words = []
        numbers = []
        while 0 <= (space := buffer.find(b" ", start)) < len(buffer) - 4 * dim:
            words.append(buffer[start:space].lstrip(b"\n"))
            start = space + 1 + 4 * dim
            numbers.append(buffer[space + 1 : start])
        yield words, b"".join(numbers)
