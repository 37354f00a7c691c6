"""From a file's bytes to text, with every guess and replacement made visible."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import chardet

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError, Packed, open_bytes
from explorer.model.base.language import N_, _
from explorer.model.base.notes import Notes

ENCODINGS = {
    "utf-8": N_("Unicode"),
    "gb18030": N_("Simplified Chinese"),
    "big5": N_("Traditional Chinese"),
    "cp932": N_("Japanese"),
    "euc-jp": N_("Japanese"),
    "cp949": N_("Korean"),
    "cp1252": N_("Western European"),
    "cp1250": N_("Central European"),
    "iso8859-2": N_("Central European"),
    "cp1251": N_("Cyrillic"),
}
# Left unlimited, chardet takes very short Chinese for Thai or Urdu, and with cp1250 among these it
# takes short English and French for that.
_DETECTED = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp949", "cp932", "euc_jis_2004", "cp1251", "cp1252"),
)
_SURE = 0.8  # wrong guesses come with less, but so do right ones on short files
_DETECTION_BYTES = 4 << 20
_EXCERPT_BYTES = 2000
_LONGEST_SMALL_FILE = 100_000_000  # characters
_BAD = "\ufdd0"  # a noncharacter, so that a file's own replacement marks are not counted
_WINDOWS_EURO = {"gb": b"\x80", "big5": b"\xa3\xe1"}  # which Python's codecs lack


def detect_encoding(data: bytes, among: tuple[str, ...] = _DETECTED) -> tuple[str | None, bool]:
    """Also whether it is sure. The last of `among` is what it settles for."""
    options: dict[str, Any] = {"include_encodings": among, "no_match_encoding": among[-1]}
    data = re.sub(rb"\x1b\[[0-9;]*[A-Za-z]", b"", data)  # colour codes would pass for binary
    found = chardet.detect(data, max_bytes=_DETECTION_BYTES, compat_names=False, **options)
    # ASCII is the part of UTF-8 that the start of the file happened to use.
    name = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
    return name, found["confidence"] >= _SURE or name == "utf-8"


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
    """In a named encoding, a few bad bytes are replaced if there are `notes` to say so."""
    is_lenient = bool(encoding and notes)
    notes = notes or Notes()
    with open_bytes(path, packed) as (stream, fraction_read):
        if encoding is None:
            encoding = _guess(stream.read(_DETECTION_BYTES), path, notes)
            stream.seek(0)
        try:
            wrapper = _Lenient if is_lenient else io.TextIOWrapper
            text = wrapper(stream, encoding, __name__ if is_lenient else errors, newline)
        except LookupError:
            message = _("There is no encoding called {name}. Try utf-8, gb18030 or big5.")
            raise WordscopeError(message.format(name=encoding)) from None
        try:
            yield OpenText(text, encoding, fraction_read)
            if isinstance(text, _Lenient) and text.bad:
                text.require_few(3)
                message = _(
                    "Bad bytes in {name}, which are not {encoding} and were replaced: {count:,}. "
                    "The first is in line {line:,}. The words after one may be garbled."
                )
                notes.add(path, message, encoding=encoding, count=text.bad, line=text.line)
        except UnicodeError as error:
            message = _(
                "{path} is not valid {encoding} text. "
                "Name the encoding that it was saved in ({flag}), or save it as UTF-8."
            )
            raise WordscopeError(
                message.format(path=path, encoding=encoding, flag=notes.encoding_flag)
            ) from error


def with_line_feeds(text: str) -> str:
    """A bare carriage return ends a line only in a file whose lines all end so.

    Elsewhere it would shift every later row against its translation, label or vector.
    """
    if "\r" not in text:
        return text
    text = re.sub(r"\r+\n", "\n", text) if "\r\r\n" in text else text.replace("\r\n", "\n")
    feeds = text.count("\n", 0, -1)
    ends_lines = not feeds or (not text.endswith("\n") and text.count("\r") > feeds)
    return text.replace("\r", "\n" if ends_lines else " ")


def read_lines(path: Path, encoding: str | None = None, notes: Notes | None = None) -> list[str]:
    """The lines of a small text file, trimmed. Blank ones stay, so that numbers match."""
    with open_text(path, encoding, notes=notes, newline="") as opened:
        text = opened.stream.read(_LONGEST_SMALL_FILE + 1)
    if len(text) > _LONGEST_SMALL_FILE:
        message = _("{path} has over {most:,} characters. Split it into several files.")
        raise WordscopeError(message.format(path=path, most=_LONGEST_SMALL_FILE))
    lines = io.StringIO(with_line_feeds(text))
    return [line.lstrip("\ufeff").strip() for line in lines]


def readings(excerpt: bytes) -> dict[str, str]:
    """The first words in each encoding that nearly fits, and gives words of its own."""
    found: dict[str, str] = {}
    for encoding in ENCODINGS if excerpt else ():
        text = excerpt.decode(encoding, __name__)
        if text.count(_BAD) <= 2 + len(text) // 100:
            found.setdefault(_first_words(excerpt, encoding), encoding)
    return {encoding: words for words, encoding in found.items()}


def _guess(head: bytes, path: Path, notes: Notes) -> str:
    encoding, is_sure = detect_encoding(head)
    if encoding is None:
        message = _(
            "{path} is a binary file, not text. Save it as plain text (.txt) first; "
            "if it is text after all, name its encoding ({flag})."
        )
        raise NotTextError(message.format(path=path, flag=notes.encoding_flag))
    if not is_sure:
        excerpt = _excerpt(head)
        notes.doubtful = notes.doubtful or excerpt
        message = _(
            "The encoding of {name} is a guess. As {encoding}, it reads: “{words}”. "
            "If that is garbled, name another encoding ({flag})."
        )
        words = _first_words(excerpt, encoding)
        notes.add(path, message, encoding, encoding=encoding, words=words, flag=notes.encoding_flag)
    return encoding


def _excerpt(head: bytes) -> bytes:
    """Encodings differ only beyond ASCII, so a long start without any of that is cut short."""
    beyond = re.search(rb"[\x80-\xff]", head)
    start = beyond.start() if beyond else 0
    if start < 50:
        return head[:_EXCERPT_BYTES]
    return head[:24] + b" ... " + head[start - 20 : start + _EXCERPT_BYTES]


def _first_words(excerpt: bytes, encoding: str) -> str:
    text = " ".join(excerpt[:100].decode(encoding, __name__).removesuffix(_BAD).split())
    return "".join(each if each.isprintable() else "\ufffd" for each in text)


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    for family, euro in _WINDOWS_EURO.items():
        if error.encoding.startswith(family) and error.object.startswith(euro, error.start):
            return "€", error.start + len(euro)
    return _BAD, error.end


codecs.register_error(__name__, _mark)


class _Lenient(io.TextIOWrapper):
    """Counts the bytes that `_mark` has replaced."""

    bad = 0
    line = 1  # of the first
    _characters = 0

    def read(self, size: int | None = -1, /) -> str:
        return self._counted(super().read(size))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self._counted(super().readline(size))

    def require_few(self, allowed: int) -> None:
        if self.bad > allowed + self._characters // 100:
            raise UnicodeError

    def _counted(self, text: str) -> str:
        self._characters += len(text)
        if not self.bad:
            self.line += text.partition(_BAD)[0].count("\n")
        if _BAD not in text:
            return text
        self.bad += text.count(_BAD)
        self.require_few(1000)
        return text.replace(_BAD, "\ufffd")
