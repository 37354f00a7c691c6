"""HTML, and Markdown by way of it."""

import regex

from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading

_BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", "section", "article", "header"),
    *("footer", "nav", "aside", "table", "caption", "figcaption", "hr", "ul", "ol"),
    *(f"h{level}" for level in range(1, 7)),
)
_UNSEEN = ("script", "style", "head", "template", "noscript", "svg", "rt", "rp")
_BREAKS = dict.fromkeys(_BLOCKS, "\n\n") | {"br": "\n", "td": " ", "th": " "}
_DEEPEST = 100  # levels of Markdown's lists and quotations
_FRONT_MATTER = regex.compile(r"\A---\n(?:\w[^\n]*:.*\n(?:[ -].*\n)*?)+---\n")
_BETWEEN_HAN = regex.compile(r"(?<=\p{Han})\s*\n\s*(?=\p{Han})")
# XHTML may close these at once, where HTML would take the rest of the page for their content.
_EMPTY = regex.compile(r"<(?:title|script|style)\b[^<>]*/>")


def read_html(reading: Reading) -> str:
    with understood_as(reading.file, "HTML"):
        return visible_text(reading.text())


def read_markdown(reading: Reading) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    for unseen in ("link_open", "image"):  # any number of them may refer to one long address
        parser.add_render_rule(unseen, lambda *_arguments: "")
    with understood_as(reading.file, "Markdown"):
        tokens = parser.parse(_FRONT_MATTER.sub("", reading.text()))
        if any(each.level >= _DEEPEST - 1 for each in tokens):  # the parser drops what is deeper
            raise RecursionError
        return visible_text(parser.renderer.render(tokens, parser.options, {}))


def visible_text(source: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    source = _EMPTY.sub("", source.lstrip("\ufeff"))
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    if any("Excessive depth" in each.message for each in parser.error_log):
        raise RecursionError  # libxml2 has dropped the rest of the page
    if root is None:
        return ""
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        text = (element.text if event == "start" else element.tail) or ""
        is_break = event == "start" or element.tag != "br"
        pieces.append(_BREAKS.get(element.tag, "") * is_break)
        pieces.append(on_one_line(text))
    return tidied(pieces)


def on_one_line(text: str) -> str:
    return regex.sub(r"[ \t\r\n]+", " ", _BETWEEN_HAN.sub("", text))


def tidied(pieces: list[str]) -> str:
    return regex.sub(r" *\n[ \n]*\n *", "\n\n", "".join(pieces)).strip() + "\n"
