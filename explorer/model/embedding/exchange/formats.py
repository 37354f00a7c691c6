"""Telling a vector file's format from its first bytes."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from enum import Enum, auto

import regex

from explorer.model.base.numerals import NUMBER
from explorer.model.embedding.exchange.sheets import SheetLayout, layout_of
from explorer.model.text.readers.archives import Member

HEADER = regex.compile(r"\s*([0-9]+)[ \t]+([1-9][0-9]*)\s*")
_NUMBERS_AT_THE_END = regex.compile(rf"(?r)(?:(?:^|[ \t]+)({NUMBER}))*[ \t]*$")
_CONTROL = regex.compile(r"[\x00-\x08\x0e-\x1f]")
_SPARSE_ROW = regex.compile(rf"\S+(?:[ \t]+[0-9]+:{NUMBER})+\s*")
_HEAD_BYTES = 1 << 17


class VectorFormat(Enum):
    TEXT = auto()  # a word and its numbers on each line: word2vec, GloVe, fastText's .vec
    BINARY = auto()  # word2vec's
    TABLE = auto()  # numbers alone, as the Projector takes them
    SHEET = auto()  # words and numbers, with titles, row numbers or commas
    SPARSE = auto()
    BYTES = auto()  # bare float32, also the Projector's; or any other binary file
    NUMPY = auto()
    NUMPY_WORDS = auto()
    ARCHIVE = auto()
    HTML = auto()
    PICKLE = auto()
    FASTTEXT = auto()
    PROSE = auto()


_MAGIC = {
    VectorFormat.ARCHIVE: rb"(?s)PK\x03\x04|.{257}ustar(?:\x0000|  \x00)",
    VectorFormat.NUMPY_WORDS: rb"(?s)\x93NUMPY.{4,6}\{'descr': '[<|][USO]",
    VectorFormat.NUMPY: rb"\x93NUMPY",
    VectorFormat.FASTTEXT: rb"\xba\x16\x4f\x2f",
    VectorFormat.PICKLE: rb"\x80(?:[\x02\x03][c\]}(X\x8a]|[\x04\x05]\x95)",
    VectorFormat.HTML: rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|\?xml)\b",
}
MATRICES = (VectorFormat.TABLE, VectorFormat.BYTES, VectorFormat.NUMPY)


class Opening:
    """The first bytes of a file, and the format, encoding and dimension that they imply."""

    def __init__(self, file: Member, encoding: str | None = None) -> None:
        self._suffix = file.suffix
        self._head = head = file.head(_HEAD_BYTES)
        # These formats are UTF-8. Any wider guess would garble every word over one broken one.
        unicode = "utf-16" if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
        self.encoding = encoding or unicode
        text = head.decode(unicode, "replace")
        self._lines = regex.findall(r"[^\r\n]*[^\s][^\r\n]*", text)[:60]
        self._lines = self._lines[: -1 if len(head) == _HEAD_BYTES and self._lines[1:] else None]
        header = HEADER.fullmatch(self._lines[0]) if self._lines else None
        self.declared = int(header[1]) if header else None
        self._rows = self._lines[1:] if header else self._lines
        self._counts = [numbers_at_the_end(row) for row in self._rows]
        sizes = [
            min(count, len(row.split()) - 1)
            for count, row in zip(self._counts, self._rows, strict=True)
        ]
        self.dim = int(header[2]) if header else max(sizes, key=sizes.count, default=0)
        self.layout: SheetLayout | None = None
        self.format = self._format()

    @property
    def is_surely_vectors(self) -> bool:
        """Whether the file is certain to hold vectors rather than text to learn from.

        A corpus may also be called .txt, and may have numbers at the ends of its lines.
        """
        if self.format is VectorFormat.TEXT:
            whole = sum(count >= self.dim for count in self._counts)
            return 2 * whole > len(self._counts) and (self.declared is not None or self.dim >= 10)
        if self.layout:
            return self.layout.is_surely_vectors
        return self.format in (
            VectorFormat.BINARY,
            VectorFormat.FASTTEXT,
            VectorFormat.PICKLE,
            VectorFormat.SPARSE,
        )

    def _format(self) -> VectorFormat:
        for found, magic in _MAGIC.items():
            if regex.match(magic, self._head):
                return found
        first = self._rows[0] if self._rows else ""
        if (
            self.declared is not None
            and first
            and not any(count >= self.dim for count in self._counts[:3])
        ):
            values = self._head.partition(b"\n")[2].partition(b" ")[2][: 4 * self.dim]
            if not self._is_text(values.decode(errors="replace")[:-1]):
                return VectorFormat.BINARY
        if any(map(_CONTROL.search, self._lines[:1] if self.dim else self._lines)):
            return VectorFormat.BYTES
        if self.declared is not None and first and all(map(_SPARSE_ROW.fullmatch, self._rows[:3])):
            return VectorFormat.SPARSE
        if not self._is_word2vec and (layout := layout_of(self._lines)) and self._needs(layout):
            self.layout = layout
            return VectorFormat.SHEET if layout.labels else VectorFormat.TABLE
        return VectorFormat.TEXT if self.dim and any(self._counts) else VectorFormat.PROSE

    @property
    def _is_word2vec(self) -> bool:
        """Whether the suffix or header marks word2vec text, even if its words are all numbers."""
        widths = {len(line.split()) for line in self._lines}
        return self._suffix in (".vec", ".glove") or (self.declared is not None and widths != {2})

    def _needs(self, layout: SheetLayout) -> bool:
        """Return whether the file needs the spreadsheet reader.

        Otherwise word2vec's reader is used, which is quicker and allows spaces in a word.
        """
        if layout.labels[:1] != [0] or layout.separator in ",;" or not self.dim:
            return True
        # Titles are words or 0, 1, 2, where a flawed first row has some of its numbers.
        has_titles = bool(layout.titles) and self._counts[layout.skipped - 1] % self.dim == 0
        is_quoted = all(line.startswith('"') for line in self._lines)
        is_wider = layout.separator == "\t" and self.dim != layout.width - 1
        return has_titles or is_quoted or is_wider

    @staticmethod
    def _is_text(text: str) -> bool:
        return not _CONTROL.search(text) and "\ufffd" not in text


def numbers_at_the_end(line: str) -> int:
    found = _NUMBERS_AT_THE_END.search(line)
    return len(found.captures(1)) if found else 0
