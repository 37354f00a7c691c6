"""The text of any XML, with element names taken to mean what they do in TEI."""

import html
import re
from collections.abc import Iterator
from typing import Any

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import on_one_line, tidied
from explorer.model.text.readers.reading import Reading

_PROLOGUE = re.compile(r"<\?xml\s[^<>]*>|<!DOCTYPE[^<>\[]*(?:\[[^\]]*\]\s*)?>")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#x?\w+;)(?:\w+;)?", re.DOTALL)
_APPARATUS = {"teiHeader", "note", "fw", "del", "rdg", "rt", "figDesc", "mulu", "facsimile"}
_AS_PRINTED = {"sic", "orig", "abbr"}  # beside their correction, within a <choice>
_WORDS = {"w", "mw", "pc", "word", "tok", "token"}
_INLINE = {"hi", "emph", "choice", "corr", "reg", "expan", "c", "pb", "name", "persName", "b", "i"}
_BLOCKS = {"p", "l", "head", "speaker", "stage", "item", "div"}


def read(reading: Reading) -> str:
    def pieces(parent: Any) -> Iterator[str]:
        yield on_one_line(parent.text or "")
        # An element among running text is part of that text.
        texts = (parent.text, *(child.tail for child in parent))
        is_running = any(content and content.strip() for content in texts)
        for child in parent:
            name = local_name(child)
            if name in _APPARATUS or (name in _AS_PRINTED and local_name(parent) == "choice"):
                reading.left_out(_("the header, notes and variant readings"))
            elif name in ("lb", "br"):
                yield "\0" if child.get("break") == "no" else "\n"
            else:
                is_inline = name in _INLINE or (is_running and name not in _BLOCKS)
                gap = " " if name in _WORDS else "" if is_inline else "\n\n"
                yield gap
                yield from pieces(child)
                yield gap
            yield on_one_line(child.tail or "")

    with understood_as(reading.file, "XML"):
        text = tidied(list(pieces(parsed(reading))))
    reading.left_out(_("tags"))
    return re.sub(r"-? ?\0 ?", "", text)


def parsed(reading: Reading) -> Any:
    """Parse a file as XML, and return an element that wraps all of it.

    Corpora often have many roots, bare ampersands and HTML's entities, so these are accepted. No
    DTD is read.
    """
    from lxml import etree

    def escaped(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == "<" else html.escape(html.unescape(found[0]))

    source = _PROLOGUE.sub(lambda found: "\n" * found[0].count("\n"), reading.text())
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(f"<all>{_AMPERSAND.sub(escaped, source)}</all>", parser)


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
