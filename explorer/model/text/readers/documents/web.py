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
_DEEPEST_TAG = 50_000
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
        if any(token.level >= _DEEPEST - 1 for token in tokens):  # the parser drops what is deeper
            raise RecursionError
        return visible_text(parser.renderer.render(tokens, parser.options, {}))


def visible_text(source: str) -> str:
    from lxml import etree

    source = _EMPTY.sub("", source.lstrip("\ufeff"))
    if not source.strip():
        return ""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_VisibleText())
    text = str(etree.fromstring(source.encode(), parser))
    if any("Excessive depth" in error.message for error in parser.error_log):
        raise RecursionError  # libxml2 has dropped the rest of the page
    return text


class _VisibleText:
    """A target for lxml's parser that collects the visible text.

    lxml's own tree ends at a depth of 2,048, which unclosed tags soon reach.
    """

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._run: list[str] = []  # since the last tag
        self._depth = 0
        self._unseen = 0  # levels, within an element that is not shown

    def start(self, tag: str, _attributes: object) -> None:
        self._depth += 1
        if self._depth > _DEEPEST_TAG:  # the parser searches all open tags at each stray end tag
            raise RecursionError
        if self._unseen or tag in _UNSEEN:
            self._unseen += 1
        else:
            self._break(_BREAKS.get(tag, ""))

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._unseen:
            self._unseen -= 1
        else:
            self._break("" if tag == "br" else _BREAKS.get(tag, ""))

    def data(self, text: str) -> None:
        if not self._unseen:
            self._run.append(text)

    def close(self) -> str:
        self._break("")
        return tidied(self._pieces)

    def _break(self, gap: str) -> None:
        self._pieces += [on_one_line("".join(self._run)), gap]
        self._run = []


def on_one_line(text: str) -> str:
    return regex.sub(r"[ \t\r\n]+", " ", _BETWEEN_HAN.sub("", text))


def tidied(pieces: list[str]) -> str:
    return regex.sub(r" *\n[ \n]*\n *", "\n\n", "".join(pieces)).strip() + "\n"
