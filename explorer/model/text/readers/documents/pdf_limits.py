"""pdfminer's extraction of text, with all that it unpacks or draws again counted."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pdfminer import pdftypes
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, int_value

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.documents.pdf_layout import PageLayout
from explorer.model.text.readers.documents.pdf_margins import Block

_MOST_ON_A_PAGE = 200_000  # characters, each of which is an object until its page is laid out
_OVERHEAD = 4096  # bytes that each use of a stream counts as, however short it is
_STEP = 4096  # bytes of deflate, which give at most a thousand times as many


def extract_pages(file: Member) -> list[list[Block]]:
    """Return the blocks of each page, in the order in which they are read."""
    pages = []
    resources = PDFResourceManager()
    device = _Limited(resources)
    interpreter = PDFPageInterpreter(resources, device)
    for page in PDFPage.create_pages(PDFDocument(_MeteredParser(file))):
        device.characters = 0
        try:
            interpreter.process_page(page)
        except _CrowdedError:
            message = _(
                "{path} has over {most:,} characters on one page. Save its text as plain text."
            )
            raise WordscopeError(message.format(path=file.path, most=_MOST_ON_A_PAGE)) from None
        pages.append(device.blocks())
    return pages


class _CrowdedError(Exception):
    pass


class _Limited(PageLayout):
    characters = 0

    def render_char(self, *arguments: Any, **named: Any) -> float:
        self.characters += 1
        if self.characters > _MOST_ON_A_PAGE:
            raise _CrowdedError
        return super().render_char(*arguments, **named)


class _MeteredParser(PDFParser):
    def __init__(self, file: Member) -> None:
        super().__init__(io.BytesIO(file.read_bytes()))
        self._add = file.meter()

    def push(self, *entries: Any) -> None:
        for place, value in entries:
            is_new = type(value) is PDFStream
            super().push((place, _MeteredStream(value, self._add) if is_new else value))


class _MeteredStream(PDFStream):
    def __init__(self, stream: PDFStream, add: Callable[[int], None]) -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self._add = add

    def get_data(self) -> bytes:
        """Return the decoded data, and count it against the limit at every use.

        A form is read each time that it is drawn, and may draw others.
        """
        if self.data is None:
            self.decode()
        else:
            self._add(len(self.data) + _OVERHEAD)
        return super().get_data()

    def decode(self) -> None:
        """Apply the filters one at a time, measuring what each would give before it does."""
        data = self.rawdata or b""
        if self.decipher and self.objid is not None and self.genno is not None:
            data = self.decipher(self.objid, self.genno, data, self.attrs)
        for name, parameters in self.get_filters():
            for size in _sizes(name, parameters, data):
                self._add(size)
            data = PDFStream({"Filter": [name], "DecodeParms": [parameters]}, data).get_data()
        self.data, self.rawdata = data, None


def _sizes(name: object, parameters: Any, data: bytes) -> Iterator[int]:
    """Yield the sizes of the pieces that a filter makes of the data, or upper bounds on them."""
    given = parameters if isinstance(parameters, dict) else {}
    row = abs(int_value(given.get("Columns", 1)) * int_value(given.get("Colors", 1)))
    yield 8 * row  # a predictor keeps a row as a list
    if name in pdftypes.LITERALS_FLATE_DECODE:
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):  # pdfminer rescues what it can
            for at in range(0, len(data), _STEP):
                yield len(unpacker.decompress(data[at : at + _STEP]))
                if unpacker.eof:
                    break
    elif name in pdftypes.LITERALS_LZW_DECODE:
        yield from map(len, LZWDecoder(io.BytesIO(data)).run())
    elif name in pdftypes.LITERALS_RUNLENGTH_DECODE:
        yield 64 * len(data)
    elif name in pdftypes.LITERALS_CCITTFAX_DECODE:
        yield row * len(data)
