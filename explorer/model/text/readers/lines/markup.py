"""Markup that hides in plain text, and in the cells of tables.

Each `find` function looks at the start of a file, and returns what to do to its lines, if anything.
"""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from explorer.model.base.language import _
from explorer.model.text.readers.lines.licence import START_OF_BOOK, without_licence

WIKI_ARTICLE = r'<doc id="[^"\n]*"[^\n]* title="'

_TAG_NAMES = (
    "a|b|i|u|p|br|hr|em|strong|span|div|font|img|li|ul|ol|h[1-6]|sup|sub|code|pre|blockquote|"
    "table|tbody|tr|td|th|center|small|big|section|ref|nowiki"
)
# Not any name: <s> and <unk> are tokens, and a <b and c> d is no tag.
_TAG = re.compile(
    rf"""</?({_TAG_NAMES})(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""", re.I
)
_WITHIN_WORDS = {"a", "b", "i", "u", "em", "strong", "span", "font", "sup", "sub", "small", "big"}
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_ADDRESS = re.compile(r"(?:https?://|www\.(?=\w+\.\w))[!#-&(-;=?-~]+")
_ESCAPED_BREAK = re.compile(r"_x00[01][\dA-F]_")  # Excel's, also in what was exported from it
_SIGNS = ("<", "&", "://", "www.", "_x00", "\x1b")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_ITALICS = re.compile(r"_(?<!\w_)[^\W_][^_]{0,200}(?<!\s)_(?!\w)")
_ITALICS_MARK = re.compile(r"_(?<!\w_)(?=[^\W_])|_(?<=[^\s_]_)(?!\w)")
_TAGGED = {
    "/": re.compile(
        r"\[?(?P<word>[^/]+|\S+?)/(?P<tag>[A-Za-z][\w$*+-]{0,11}|[^\w\s/]{1,5})(?:\]/?\w+)?"
    ),
    "_": re.compile(r"(?P<word>\S+?)_(?P<tag>[A-Z][A-Z\d$]{0,5}|[a-z]{1,2}|[^\w\s]{1,2})"),
}
_SENTENCE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")  # of the People's Daily corpus


class Mending(NamedTuple):
    what: str  # a description of what is left out
    apply: Callable[[Iterable[str]], Iterable[str]]


def has_web_markup(text: str) -> bool:
    patterns = (_TAG, _ENTITY, _ADDRESS, _ESCAPED_BREAK)
    return any(sign in text for sign in _SIGNS) and any(
        pattern.search(text) for pattern in patterns
    )


def without_web_markup(text: str) -> str:
    if not any(sign in text for sign in _SIGNS):
        return text
    text = _ENTITY.sub(_character, _TERMINAL_CODE.sub("", text))
    text = _TAG.sub(lambda tag: "" if tag[1].lower() in _WITHIN_WORDS else " ", text)
    return _ADDRESS.sub(" ", _ESCAPED_BREAK.sub(" ", text))


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name[0] != "#" and f"{name};" not in html.entities.html5:
        return entity[0].replace("&amp;", "&")  # as in AT&amp;T;
    return html.unescape(f"&{name};").replace("\n", " ").replace("\r", " ")


def find_wiki_tags(head: str) -> Mending | None:
    def articles(lines: Iterable[str]) -> Iterator[str]:
        """Yield the lines without their tags, so that each article is one paragraph."""
        for line in lines:
            if line.startswith(("<doc id=", "</doc>")):
                yield "\n"
            elif line.strip():
                yield without_web_markup(line)

    return Mending(_("tags"), articles) if re.match(WIKI_ARTICLE, head.lstrip()) else None


def find_licence(head: str) -> Mending | None:
    if "*" in head and START_OF_BOOK.search(head):
        return Mending(_("Project Gutenberg's header and licence"), without_licence)
    return None


def find_web_markup(head: str) -> Mending | None:
    """Return a mending for tags, entities and web addresses, if at least 5% of lines have them.

    One address in a long text is part of that text.
    """
    if not has_web_markup(head):
        return None
    lines = [line for line in head.split("\n") if line]
    if 20 * sum(map(has_web_markup, lines)) < len(lines):
        return None
    return Mending(_("tags, entities and web addresses"), partial(map, without_web_markup))


def find_terminal_codes(head: str) -> Mending | None:
    if "\x1b" in head and _TERMINAL_CODE.search(head):
        return Mending(_("colour codes"), partial(map, partial(_TERMINAL_CODE.sub, "")))
    return None


def find_italics(head: str) -> Mending | None:
    """Return a mending for the underscores that mark italics, if the text has any.

    The marks are removed one by one, since a pair may lie on two lines.
    """

    def plain(line: str) -> str:
        return _ITALICS_MARK.sub("", line) if "_" in line else line

    if "_" in head and _ITALICS.search(head):
        return Mending(_("underscores that mark italics"), partial(map, plain))
    return None


def find_word_tags(head: str) -> Mending | None:
    def words(pattern: re.Pattern[str], line: str) -> str:
        found = (
            tagged["word"] if (tagged := pattern.fullmatch(token)) else token
            for token in line.split()
        )
        kept = " ".join(word for word in found if not _SENTENCE_ID.fullmatch(word))
        return kept + ("\n" if line.endswith("\n") else " ")

    start = head[:2000]
    for mark, pattern in _TAGGED.items():
        if 30 * start.count(mark) <= len(start.strip()):
            continue
        tokens = start.split()
        tags = [match["tag"] for match in map(pattern.fullmatch, tokens) if match]
        # Addresses and and/or are no tags: those are few, and short or in capitals.
        are_tags = 2 * sum(len(tag) < 4 or tag.isupper() for tag in tags) > len(tags)
        if len(tags) > max(0.8 * len(tokens), 1) and are_tags and "://" not in start:
            return Mending(_("part-of-speech tags"), partial(map, partial(words, pattern)))
    return None


FINDERS = (
    find_wiki_tags,
    find_licence,
    find_terminal_codes,
    find_word_tags,
    find_web_markup,
    find_italics,
)
