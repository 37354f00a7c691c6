"""Every kind of file that is not read as plain text, listed once."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from explorer.model.base.decoding import detect_encoding
from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.documents import (
    epub,
    odt,
    pdf,
    rtf,
    subtitles,
    treebank,
    web,
    word,
    xml_text,
)
from explorer.model.text.readers.lines.markup import WIKI_ARTICLE
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.records import chats, references, transcripts
from explorer.model.text.readers.tables import delimited, fasttext, json_records, tmx, workbook
from explorer.model.text.readers.tables.table import SourceTable


@dataclass(frozen=True)
class Format:
    suffixes: str = ""
    text: Callable[[Reading], str] | None = None  # a blank line ends each paragraph
    table: Callable[[Reading], list[SourceTable]] | None = None  # with neither, it is streamed
    start: str = ""  # a pattern for the file's start, which identifies it under any other suffix
    is_markup: bool = False  # which Keep markup reads as plain text
    document: str | None = None  # what a document is, whether in one file or many


PLAIN = Format()
DELIMITED = Format(
    ".csv .tsv .tab", table=delimited.read, start=r"(?:[^\n]*?(?:_!_|\|\|\|)[^\n]*+\s++){2}"
)
SUBTITLES = Format(
    ".srt .vtt .ass .ssa",
    subtitles.read,
    start=r"WEBVTT|\[Script Info\]|\d+\s+[\d:,.]+ *--> ",
    is_markup=True,
)
_TRANSCRIPT = Format(table=transcripts.read, is_markup=True)
_CHAT = Format(table=chats.read, is_markup=True)
_TABLE_AS_TEXT = Format(table=delimited.read, is_markup=True)


def _refuse_latex(reading: Reading) -> str:
    message = _(
        "{path} is LaTeX or BibTeX, whose commands would be counted as words. Open the PDF that it "
        "makes, or export references as RIS. To count it as it is, keep markup (--keep-markup)."
    )
    raise NotTextError(message.format(path=reading.file.path))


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
    Format(".rtf", rtf.read, start=r"\{\\rtf1"),
    SUBTITLES,
    Format(
        ".conllu",
        treebank.read,
        start=r"(?:#[^\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\n]++){9}\n(?:[12]\t|\s|$)",
        is_markup=True,
    ),
    Format(
        ".tex .bib",
        _refuse_latex,
        start=r"(?:%[^\n]*+\s++)*+(?:\\document(?:class|style)\b|@(?i:article|book|inproc)\w*\{)",
        is_markup=True,
    ),
    Format(".ris .ciw .nbib .enw", table=references.read, start=references.START, is_markup=True),
    Format(" ".join(workbook.SUFFIXES), table=workbook.read),
    Format(".json .jsonl .ndjson", table=json_records.read, start=r'\{\s*"[^"\n]*"\s*:'),
    Format(table=fasttext.read, start=r"(?:[^\n]*?\s)?__label__\S"),
    DELIMITED,
)
# Some of these start with enough plain letters to pass for text.
_NEVER_TEXT = {
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".svg", ".ico", ".heic"),
    *(".mp3", ".mp4", ".wav", ".exe", ".dll", ".db", ".ini", ".lnk", ".css", ".js"),
    *(".doc", ".ppt", ".pptx", ".parquet", ".sav", ".dta", ".rar", ".7z"),
}
_BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}
_BY_START = re.compile(
    "|".join(f"(?P<f{at}>{kind.start})" for at, kind in enumerate(FORMATS) if kind.start)
)
_START_BYTES = 1 << 14


def format_of(file: Member, may_look: bool) -> Format:
    """Return a file's format, by its suffix, or else with `may_look` by how it starts."""
    suffix = file.suffix
    if suffix in _NEVER_TEXT:
        message = _(
            "Wordscope does not read {suffix} files such as {path}. "
            "Save it as plain text, docx, xlsx, CSV or PDF first."
        )
        raise NotTextError(message.format(suffix=suffix, path=file.path))
    kind = _BY_SUFFIX.get(suffix)
    if kind not in (None, SUBTITLES) or not (kind or may_look):
        return kind or PLAIN
    head = _first_lines(file)
    if kind is None and (found := _BY_START.match(head.lstrip() + "\n")) and found.lastgroup:
        kind = FORMATS[int(found.lastgroup[1:])]
    if kind is SUBTITLES and transcripts.names_speakers(head):
        return _TRANSCRIPT
    if kind is None and chats.layout_of(head):
        return _CHAT
    return kind or (_TABLE_AS_TEXT if delimited.looks_like_a_table(head) else PLAIN)


def _first_lines(file: Member) -> str:
    data = file.head(_START_BYTES)
    text = data.decode(detect_encoding(data) or "latin-1", "replace").lstrip("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if len(data) < _START_BYTES else text.rpartition("\n")[0] or text
