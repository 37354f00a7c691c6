"""The plain text of Word, PDF, HTML and Markdown files. A blank line ends each paragraph."""

import io
import logging
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import regex

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member, require_modest_zip, understood_as

_BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", "section", "article", "header"),
    *("footer", "nav", "aside", "table", "caption", "figcaption", "hr", "ul", "ol"),
    *(f"h{level}" for level in range(1, 7)),
)
_UNSEEN = ("script", "style", "head", "template", "noscript", "svg", "rt", "rp")
_BREAKS = dict.fromkeys(_BLOCKS, "\n\n") | {"br": "\n", "td": " ", "th": " "}
_FRONT_MATTER = regex.compile(r"\A---\n(?:\w[^\n]*:.*\n(?:[ -].*\n)*?)+---\n")
_HYPHENATED = regex.compile(r"(?<=\p{Ll})[-\xad]\n(?=\p{Ll})")
_BETWEEN_HAN = regex.compile(r"(?<=\p{Han})\s*\n\s*(?=\p{Han})")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}
_OLDER_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

Reader = Callable[[Member, str | None], tuple[str, str]]  # gives the text and its encoding


def _docx(file: Member, encoding: str | None) -> tuple[str, str]:
    import docx

    def pieces(element: Any) -> Iterator[str]:
        """python-docx's own `text` leaves out tables, text boxes and tracked insertions."""
        if element.tag == f"{_WORD}t":
            yield element.text or ""
        elif element.tag not in (_OLDER_COPY, f"{_WORD}pPr", f"{_WORD}moveFrom"):
            yield _WORD_MARKS.get(element.tag, "")
            for child in element:
                yield from pieces(child)
            yield "\n\n" * (element.tag == f"{_WORD}p")

    data = io.BytesIO(file.read_bytes())
    with understood_as(file, "docx"):
        require_modest_zip(zipfile.ZipFile(data), file.path)
        return "".join(pieces(docx.Document(data).element.body)), "docx"


def _pdf(file: Member, encoding: str | None) -> tuple[str, str]:
    from pdfminer.high_level import extract_text

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with understood_as(file, "PDF"):
        text = regex.sub(r"\(cid:\d+\)", "", extract_text(io.BytesIO(file.read_bytes())))
    if not text.strip():
        message = _("{path} has no text layer: it is probably a scan. Put it through OCR first.")
        raise NotTextError(message.format(path=file.path))
    # Line ends in a PDF are the page's, not the author's.
    paragraphs = _HYPHENATED.sub("", text.replace("\f", "\n\n")).split("\n\n")
    return "\n\n".join(" ".join(_BETWEEN_HAN.sub("", each).split()) for each in paragraphs), "PDF"


def _html(file: Member, encoding: str | None) -> tuple[str, str]:
    source, encoding = file.read_text(encoding)
    with understood_as(file, "HTML"):
        return _visible_text(source), encoding


def _markdown(file: Member, encoding: str | None) -> tuple[str, str]:
    from markdown_it import MarkdownIt

    source, encoding = file.read_text(encoding)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    with understood_as(file, "Markdown"):
        return _visible_text(
            parser.render(_FRONT_MATTER.sub("", source.lstrip("\ufeff")))
        ), encoding


def _visible_text(source: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(source.lstrip("\ufeff").encode(), parser) if source.strip() else None
    if root is None:
        return ""
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        text = (element.text if event == "start" else element.tail) or ""
        is_break = event == "start" or element.tag != "br"
        pieces.append(_BREAKS.get(element.tag, "") * is_break)
        pieces.append(regex.sub(r"[ \t\n]+", " ", _BETWEEN_HAN.sub("", text)))
    return regex.sub(r" *\n[ \n]*\n *", "\n\n", "".join(pieces)).strip() + "\n"


READERS: dict[str, Reader] = {
    ".docx": _docx,
    ".pdf": _pdf,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    **dict.fromkeys((".md", ".markdown"), _markdown),
}
