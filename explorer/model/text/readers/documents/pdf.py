"""The text layer of a PDF. Its line ends are the page's, not the author's."""

import logging
from itertools import pairwise

import regex

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.lines.wrapping import is_heading, width
from explorer.model.text.readers.reading import Reading

_UNMAPPED = regex.compile(r"\(cid:\d+\)")
_NUMBER = r"[-—\t ]*\d{1,4}[-—\t ]*"
_PAGE_NUMBER = regex.compile(rf"(?:\A|(?<=\f)){_NUMBER}\n\n|(?<=\n){_NUMBER}\s*(?=\f)")
_HYPHENATED = regex.compile(r"(?<=\p{Ll})[-\xad]\n(?=\p{Ll})")
_GOES_ON = regex.compile(r"[\p{Han}，、]\n[\p{Han}，。、；：！？“”]|[\w,\xad-]\n\p{Ll}")
_NARROWEST = 20  # columns


def read(reading: Reading) -> str:
    from explorer.model.text.readers.documents.pdf_limits import extract_text

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    file = reading.file
    reading.encoding = "PDF"
    with understood_as(file, "PDF"):
        text, unmapped = _UNMAPPED.subn("", extract_text(file))
    if not text.strip():
        message = (
            _("The fonts of {path} map to no characters. Put it through OCR first.")
            if unmapped
            else _("{path} has no text layer: it is probably a scan. Put it through OCR first.")
        )
        raise NotTextError(message.format(path=file.path))
    if unmapped:
        message = _(
            "Glyphs of {name} that its fonts map to no character, and that were left out: "
            "{count:,}. If they are many, put it through OCR."
        )
        reading.note(message, count=unmapped)
    if not reading.settings.keep_markup and _PAGE_NUMBER.search(text):
        text = _PAGE_NUMBER.sub("", text)
        reading.left_out(_("page numbers"))
    paragraphs = _HYPHENATED.sub("", _rejoined(text)).split("\n\n")
    return "\n\n".join(" ".join(on_one_line(each).split()) for each in paragraphs)


def _rejoined(text: str) -> str:
    """Wide spacing and the end of a page or column all look like the end of a paragraph."""
    blocks = [each.strip() for each in regex.split(r"\n\n|\f", text) if each.strip()]
    widths = sorted(width(line) for block in blocks for line in block.split("\n"))
    full = max(0.8 * widths[len(widths) * 3 // 4], _NARROWEST) if widths else 0
    pieces = blocks[:1]
    for before, after in pairwise(blocks):
        last = before.rpartition("\n")[2]
        goes_on = (
            width(last) >= full
            and _GOES_ON.match(f"{last[-1]}\n{after[0]}")
            and not (is_heading(last) or is_heading(after))
        )
        pieces += ["\n" if goes_on else "\n\n", after]
    return "".join(pieces) + "\n"
