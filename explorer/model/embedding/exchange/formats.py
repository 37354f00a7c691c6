"""Telling a vector file's format from its first bytes."""

from enum import Enum, auto

import regex

from explorer.model.base.files import detect_encoding, open_bytes
from explorer.model.text.readers.archives import Member

HEADER = regex.compile(r"\s*([0-9]+)[ \t]+([1-9][0-9]*)\s*")
NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:nan|inf(?:inity)?))"
_NUMBERS_AT_THE_END = regex.compile(rf"(?r)(?:(?:^|[ \t]+)({NUMBER}))*[ \t]*$")
_CONTROL = regex.compile(r"[\x00-\x08\x0e-\x1f]")
_HEAD_BYTES = 1 << 17


class Format(Enum):
    TEXT = auto()  # a word and its numbers on each line: word2vec, GloVe, fastText's .vec
    BINARY = auto()  # word2vec's
    TABLE = auto()  # numbers alone, as the Projector takes them
    BYTES = auto()  # bare float32, also the Projector's; or any other binary file
    NUMPY = auto()
    ZIP = auto()
    HTML = auto()
    PICKLE = auto()
    FASTTEXT = auto()
    PROSE = auto()


_MAGIC = {
    Format.ZIP: rb"PK\x03\x04",
    Format.NUMPY: rb"\x93NUMPY",
    Format.FASTTEXT: rb"\xba\x16\x4f\x2f",
    Format.PICKLE: rb"\x80(?:[\x02\x03][c\]}(X\x8a]|[\x04\x05]\x95)",
    Format.HTML: rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|\?xml)\b",
}
MATRICES = (Format.TABLE, Format.BYTES, Format.NUMPY)


class Opening:
    def __init__(self, file: Member, encoding: str | None = None) -> None:
        with open_bytes(file.path, file.packed) as (stream, _fraction):
            self._head = head = stream.read(_HEAD_BYTES)
        # These formats are UTF-8. Any wider guess would garble every word over one broken one.
        is_wide = "16" in (detect_encoding(head, ("utf-16", "utf-8")) or "")
        self.encoding = encoding or ("utf-16" if is_wide else "utf-8-sig")
        text = head.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        self._lines = regex.findall(r"[^\r\n]*[^\s][^\r\n]*", text)[:60]
        self._lines = self._lines[: -1 if len(head) == _HEAD_BYTES and self._lines[1:] else None]
        header = HEADER.fullmatch(self._lines[0]) if self._lines else None
        self.declared = int(header[1]) if header else None
        self._rows = self._lines[1:] if header else self._lines
        self._counts = [numbers_at_the_end(each) for each in self._rows]
        sizes = [
            min(n, len(row.split()) - 1) for n, row in zip(self._counts, self._rows, strict=True)
        ]
        self.dim = int(header[2]) if header else max(sizes, key=sizes.count, default=0)
        self.format = self._format()

    @property
    def is_surely_vectors(self) -> bool:
        """A corpus may also be called .txt, and may have numbers at the ends of its lines."""
        if self.format is Format.TEXT:
            whole = sum(count >= self.dim for count in self._counts)
            return 2 * whole > len(self._counts) and (self.declared is not None or self.dim >= 10)
        return self.format in (Format.BINARY, Format.FASTTEXT, Format.PICKLE)

    def _format(self) -> Format:
        for found, magic in _MAGIC.items():
            if regex.match(magic, self._head):
                return found
        first = self._rows[0] if self._rows else ""
        if self.declared is not None and first and not any(n >= self.dim for n in self._counts[:3]):
            values = self._head.partition(b"\n")[2].partition(b" ")[2][: 4 * self.dim]
            if not self._is_text(values.decode(errors="replace")[:-1]):
                return Format.BINARY
        if any(map(_CONTROL.search, self._lines[:1] if self.dim else self._lines)):
            return Format.BYTES
        fields = [len(each.split()) for each in self._lines]
        is_numeric = list(map(numbers_at_the_end, self._lines)) == fields
        is_headed = self.declared is not None and len(set(fields)) > 1
        if fields[1:] and fields[0] > 1 and is_numeric and not is_headed:
            return Format.TABLE
        return Format.TEXT if self.dim and any(self._counts) else Format.PROSE

    @staticmethod
    def _is_text(text: str) -> bool:
        return not _CONTROL.search(text) and "\ufffd" not in text


def numbers_at_the_end(line: str) -> int:
    found = _NUMBERS_AT_THE_END.search(line)
    return len(found.captures(1)) if found else 0
