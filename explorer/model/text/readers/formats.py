"""Every kind of file that is not read as plain text, listed once."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.documents import (
    epub,
    odt,
    pdf,
    subtitles,
    treebank,
    web,
    word,
    xml_text,
)
from explorer.model.text.readers.lines.markup import WIKI_ARTICLE
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables import delimited, fasttext, json_records, tmx, workbook
from explorer.model.text.readers.tables.table import Table


@dataclass(frozen=True)
class Format:
    suffixes: str = ""
    text: Callable[[Reading], str] | None = None  # a blank line ends each paragraph
    table: Callable[[Reading], Table] | None = None  # with neither, it is streamed
    start: str = ""  # a pattern, by which it is known under any other name
    is_markup: bool = False  # which Keep markup reads as plain text
    document: str | None = None  # what a document is, whether in one file or many


PLAIN = Format()
DELIMITED = Format(
    ".csv .tsv .tab", table=delimited.read, start=r"(?:[^\n]*?(?:_!_|\|\|\|)[^\n]*+\s++){2}"
)
FORMATS = (
    Format(".docx", word.read),
    Format(".odt", odt.read),
    Format(".epub", epub.read),
    Format(".pdf", pdf.read),
    Format(".html .htm .xhtml", web.read_html, start="(?i:<!doctype html|<html)", is_markup=True),
    Format(".md .markdown", web.read_markdown, is_markup=True),
    Format(".tmx", table=tmx.read, start=r"(?:<[?!][^<]*+)*+<tmx\b", is_markup=True),
    Format(start=WIKI_ARTICLE, is_markup=True, document="paragraph"),
    Format(".xml .tei", xml_text.read, start=r"<\?xml\s|<TEI\b", is_markup=True),
    Format(
        ".srt .vtt .ass .ssa",
        subtitles.read,
        start=r"WEBVTT|\[Script Info\]|\d+\s+[\d:,.]+ *--> ",
        is_markup=True,
    ),
    Format(
        ".conllu",
        treebank.read,
        start=r"(?:#[^\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\n]++){9}\n(?:[12]\t|\s|$)",
        is_markup=True,
    ),
    Format(".xlsx .xlsm", table=workbook.read),
    Format(".json .jsonl .ndjson", table=json_records.read, start=r'\{\s*"[^"\n]*"\s*:'),
    Format(table=fasttext.read, start=r"(?:[^\n]*?\s)?__label__\S"),
    DELIMITED,
)
# Some of these start with enough plain letters to pass for text.
_NEVER_TEXT = {
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".svg", ".ico", ".heic"),
    *(".mp3", ".mp4", ".wav", ".exe", ".dll", ".db", ".ini", ".lnk", ".css", ".js"),
    *(".doc", ".xls", ".ppt", ".pptx", ".rtf", ".ods", ".rar", ".7z"),
}
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}
_BY_START = re.compile(
    "|".join(f"(?P<f{at}>{each.start})" for at, each in enumerate(FORMATS) if each.start)
)
_START_BYTES = 4096


def format_of(file: Member, may_look: bool) -> Format:
    """By its name, or else with `may_look` by how it starts."""
    suffix = file.suffix
    if suffix in _NEVER_TEXT:
        message = _(
            "Wordscope does not read {suffix} files such as {path}. "
            "Save it as plain text, docx, xlsx, CSV or PDF first."
        )
        raise NotTextError(message.format(suffix=suffix, path=file.path))
    if suffix in _BY_SUFFIX or not may_look:
        return _BY_SUFFIX.get(suffix, PLAIN)
    # The patterns are ASCII, which every encoding spells alike but for zeros and a byte-order mark.
    head = file.head(_START_BYTES).translate(None, b"\0\r").lstrip(b"\xef\xbb\xbf\xfe\xff \t\n")
    found = _BY_START.match(head.decode("latin-1") + "\n")
    return FORMATS[int(found.lastgroup[1:])] if found and found.lastgroup else PLAIN
