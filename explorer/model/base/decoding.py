"""From a file's bytes to text, with every guess and replacement made visible."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError, Packed, open_bytes
from explorer.model.base.language import _
from explorer.model.base.notes import Notes

# A form offers these, and takes any other name that Python knows.
ENCODINGS = (
    *("utf-8", "gb18030", "big5", "cp950", "cp932", "euc-jp", "cp949"),
    *("cp1252", "cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "cp1254"),
)
_DETECTION_BYTES = 4 << 20
_DECLARATION_BYTES = 4096  # within which chardet heeds what HTML and XML declare
_LONGEST_SMALL_FILE = 100_000_000  # characters


def detect_encoding(data: bytes) -> str | None:
    """Return the encoding of the bytes, or None if they are not text."""
    # chardet takes some valid UTF-8 for binary, or believes a declaration that is out of date.
    if b"\0" not in data:  # which UTF-16 has, though it too may be valid UTF-8
        with suppress(UnicodeDecodeError):
            codecs.utf_8_decode(data, "strict", len(data) < _DETECTION_BYTES)
            return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    found = chardet.detect(_sample(data), max_bytes=_DETECTION_BYTES, compat_names=False)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


@dataclass(frozen=True)
class OpenText:
    stream: TextIO
    encoding: str
    fraction_read: Callable[[], float]


@contextmanager
def open_text(
    path: Path,
    encoding: str | None = None,
    packed: Packed | None = None,
    notes: Notes | None = None,
    errors: str = "strict",
    newline: str | None = None,
) -> Iterator[OpenText]:
    """Open a file as text. Bad bytes are replaced if there are `notes` to say so."""
    wrapper, errors = (_Counting, "replace") if notes else (io.TextIOWrapper, errors)
    notes = notes or Notes()
    flag = notes.encoding_flag
    with open_bytes(path, packed) as (stream, fraction_read):
        if encoding is None:
            encoding = _detected(stream.read(_DETECTION_BYTES), path, notes)
            stream.seek(0)
        try:
            text = wrapper(stream, encoding, errors, newline)
        except LookupError:
            message = _("There is no encoding called {name}. Try utf-8, gb18030 or big5.")
            raise WordscopeError(message.format(name=encoding)) from None
        try:
            yield OpenText(text, encoding, fraction_read)
        except UnicodeError as error:
            message = _(
                "{path} is not valid {encoding} text. "
                "Name the encoding that it was saved in ({flag}), or save it as UTF-8."
            )
            raise WordscopeError(message.format(path=path, encoding=encoding, flag=flag)) from error
        if isinstance(text, _Counting) and text.bad:
            message = _(
                "Characters of {name} that are damaged, and stand as � when it is read as "
                "{encoding}: {count:,}. The first is in line {line:,}. If they are many, name "
                "another encoding ({flag})."
            )
            notes.add(path, message, encoding=encoding, count=text.bad, line=text.line, flag=flag)


def with_line_feeds(text: str) -> str:
    """Return the text with its line ends turned into line feeds.

    A bare carriage return ends a line only in a file whose lines all end so. Elsewhere it would
    shift every later row against its translation, label or vector.
    """
    if "\r" not in text:
        return text
    text = re.sub(r"\r+\n", "\n", text) if "\r\r\n" in text else text.replace("\r\n", "\n")
    feeds = text.count("\n", 0, -1)
    ends_lines = not feeds or (not text.endswith("\n") and text.count("\r") > feeds)
    return text.replace("\r", "\n" if ends_lines else " ")


def read_lines(path: Path, encoding: str | None = None, notes: Notes | None = None) -> list[str]:
    """Return the trimmed lines of a small text file. Blank ones stay, so line numbers match."""
    with open_text(path, encoding, notes=notes, newline="") as opened:
        text = opened.stream.read(_LONGEST_SMALL_FILE + 1)
    if len(text) > _LONGEST_SMALL_FILE:
        message = _("{path} has over {most:,} characters. Split it into several files.")
        raise WordscopeError(message.format(path=path, most=_LONGEST_SMALL_FILE))
    lines = io.StringIO(with_line_feeds(text))
    return [line.lstrip("\ufeff").strip() for line in lines]


def _detected(head: bytes, path: Path, notes: Notes) -> str:
    encoding = detect_encoding(head)
    if encoding is None:
        message = _(
            "{path} is a binary file, not text. Save it as plain text (.txt) first; "
            "if it is text after all, name its encoding ({flag})."
        )
        raise NotTextError(message.format(path=path, flag=notes.encoding_flag))
    if not encoding.startswith("utf-8"):
        message = _(
            "{name} was read as {encoding}: “{words}”. "
            "If that is garbled, name another encoding ({flag})."
        )
        words = _first_words(_sample(head)[: 2 * _DECLARATION_BYTES].decode(encoding, "replace"))
        notes.add(path, message, encoding, encoding=encoding, words=words, flag=notes.encoding_flag)
    return encoding


def _sample(data: bytes) -> bytes:
    """Cut a long start of ASCII short, since chardet weighs only the first 16 KB of its input."""
    beyond = re.search(rb"[\x80-\xff]", data)
    start = beyond.start() // 64 * 64 if beyond else 0  # not within a unit of UTF-16
    return data[:_DECLARATION_BYTES] + data[max(start, _DECLARATION_BYTES) :]


def _first_words(text: str) -> str:
    """Return the start of the text, with its first words beyond ASCII, where encodings differ."""
    beyond = re.search(r"[^\0-\x7f]", text)
    start = beyond.start() if beyond else 0
    words = text[:60] if start < 40 else f"{text[:24]} … {text[start - 12 : start + 48]}"
    return "".join(char if char.isprintable() else "\ufffd" for char in " ".join(words.split()))


class _Counting(io.TextIOWrapper):
    """A stream that counts the replacement marks in what is read from it."""

    bad = 0
    line = 1  # the line of the first mark

    def read(self, size: int | None = -1, /) -> str:
        return self._counted(super().read(size))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self._counted(super().readline(size))

    def _counted(self, text: str) -> str:
        before, mark, after = text.partition("\ufffd")
        if not self.bad:
            self.line += before.count("\n")
        self.bad += len(mark) + after.count("\ufffd")
        return text
