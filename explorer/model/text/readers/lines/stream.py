"""A file as a stream of its visible text."""

import io
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from explorer.model.base.decoding import OpenText
from explorer.model.base.language import _
from explorer.model.text.readers.lines.markup import FINDERS
from explorer.model.text.readers.lines.word_wrapping import find_word_wrapping
from explorer.model.text.readers.lines.wrapping import find_wrapping
from explorer.model.text.readers.reading import Reading

_HEAD = 1 << 16  # characters in which markup is looked for, and that are read at a time


@contextmanager
def mended(
    opening: AbstractContextManager[OpenText], reading: Reading, keeps_lines: bool = False
) -> Iterator[OpenText]:
    """Open the text without its markup. `keeps_lines` is for lines that are units, as cues are."""
    with opening as opened:
        if reading.settings.keep_markup:
            yield opened
            return
        stream = opened.stream
        start = stream.read(_HEAD)
        is_whole = len(start) < _HEAD
        start += "" if is_whole else stream.readline(_HEAD)
        head = start.lstrip("\ufeff")
        blocks = iter(lambda: stream.read(_HEAD) + stream.readline(_HEAD), "")
        lines: Iterable[str] = chain.from_iterable(map(io.StringIO, chain([head], blocks)))
        as_written = lines
        for find in FINDERS:
            if found := find(head):
                reading.left_out(found.what)
                head = "".join(found.apply(io.StringIO(head)))
                lines = found.apply(lines)
        if not keeps_lines and (wrapping := find_wrapping(head) or find_word_wrapping(head)):
            message = _(
                "The lines of {name} were wrapped at about {count} characters, and were joined so "
                "that no word is cut. To leave them apart, keep markup (--keep-markup)."
            )
            reading.note(message, count=wrapping.characters)
            lines = wrapping.joined(lines)
        if lines is as_written:
            lines = chain([start], iter(partial(stream.read, _HEAD), ""))
            if is_whole:
                yield replace(opened, stream=io.StringIO(start))
                return
        joined = io.BufferedReader(_Joined(lines), _HEAD)
        yield replace(opened, stream=io.TextIOWrapper(joined, "utf-8", newline="\n"))


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self._ready = bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while len(self._ready) < len(buffer) and (piece := next(self._pieces, None)) is not None:
            self._ready += piece.encode(errors="replace")
        size = min(len(buffer), len(self._ready))
        buffer[:size] = self._ready[:size]
        del self._ready[:size]
        return size
