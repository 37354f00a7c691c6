"""The text layer of a PDF. Its line ends are the page's, not the author's."""

import logging
from dataclasses import replace
from itertools import pairwise

import regex

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.pdf_margins import Block, without_margins
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.lines.hyphens import HYPHENS, Hyphens
from explorer.model.text.readers.lines.wrapping import is_heading, width
from explorer.model.text.readers.reading import Reading

_UNMAPPED = regex.compile(r"\(cid:\d+\)")
_GOES_ON = regex.compile(r"[\p{Han}，、]\n[\p{Han}，。、；：！？“”]|[\w,\xad-]\n\p{Ll}")
_UNFINISHED = regex.compile(r"[\p{Ll},]\n\w")
_NARROWEST = 20  # columns


def read(reading: Reading) -> str:
    from explorer.model.text.readers.documents.pdf_limits import extract_pages

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    file = reading.file
    reading.encoding = "PDF"
    with understood_as(file, "PDF"):
        pages = extract_pages(file)
    unmapped = sum(len(_UNMAPPED.findall(block.text)) for page in pages for block in page)
    pages = [
        [
            replace(block, text=text)
            for block in page
            if (text := _UNMAPPED.sub("", block.text).strip())
        ]
        for page in pages
    ]
    if not any(pages):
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
    if not reading.settings.keep_markup and (bodies := without_margins(pages)) != pages:
        pages = bodies
        reading.left_out(_("running heads and page numbers"))
    paragraphs = _unhyphenated(_rejoined(pages)).split("\n\n")
    return "\n\n".join(" ".join(on_one_line(paragraph).split()) for paragraph in paragraphs)


def _rejoined(pages: list[list[Block]]) -> str:
    """Return the text of all the blocks, joining those that continue one paragraph.

    Wide spacing and the end of a page or column all look like the end of a paragraph.
    """
    blocks = [block for page in pages for block in page]
    widths = sorted(width(line) for block in blocks for line in block.text.split("\n"))
    full = max(0.8 * widths[len(widths) * 3 // 4], _NARROWEST)
    pieces = [blocks[0].text]
    for before, after in pairwise(blocks):
        last = before.text.rpartition("\n")[2]
        seam = f"{last[-1]}\n{after.text[0]}"
        # A capital at the top of a page or column is a name, unless it looks like a heading.
        is_alike = abs(after.size - before.size) < 0.2 and width(after.text) >= full
        is_overleaf = is_alike and after.top < before.bottom
        goes_on = (
            width(last) >= full
            and (_GOES_ON.match(seam) or (is_overleaf and _UNFINISHED.match(seam)))
            and not (is_heading(last) or is_heading(after.text))
        )
        pieces += ["\n" if goes_on else "\n\n", after.text]
    return "".join(pieces) + "\n"


def _unhyphenated(text: str) -> str:
    hyphens = Hyphens(text)
    return "".join(
        hyphens.joinable(line.rstrip(), following.lstrip())
        if following and line.rstrip().endswith(HYPHENS)
        else f"{line}\n"
        for line, following in pairwise([*text.split("\n"), ""])
    )
