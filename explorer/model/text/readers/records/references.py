"""Bibliographic records with a tag on each line: RIS, Web of Science, PubMed and CNKI's exports."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import SourceTable


class Style(NamedTuple):
    first: str  # a pattern for the line that starts a record
    field: str  # a pattern for a tag and its value; any other line goes on with the last
    tags: str  # for each of `_COLUMNS`, with a comma between them


_COLUMNS = ("title", "abstract", "year", "authors", "source", "keywords", "doi")
_STYLES = (
    Style(  # RIS
        r"TY {1,2}- ",
        r"([A-Z][A-Z\d]) {1,2}-(?: (.*))?",
        "TI T1, AB N2, PY Y1 DA, AU A1, T2 JF JO JA, KW, DO",
    ),
    Style(  # Web of Science
        r"PT [A-Z]\s*\n(?:[A-Z]{2} )", r"([A-Z][A-Z\d])(?: (.*))?", "TI, AB, PY EA, AU, SO, DE, DI"
    ),
    Style(r"PMID- ", r"([A-Z]{2,4}) {0,2}- (.*)", "TI, AB, DP, AU, JT, OT MH, LID"),
    Style(  # RefWorks
        r"RT \S[^\n]*\n(?:SR|A1|T1|ID) ",
        r"([A-Z][A-Z\d]|vo)(?: (.*))?",
        "T1, AB, YR FD, A1, JF PB, K1, DO",
    ),
    Style(r"%0 \S", r"%(\S) ?(.*)", "T, X, D 8, A, J B I, K, R"),  # EndNote
    Style(  # NoteExpress
        r"\{Reference Type\}",
        r"\{([\w /]+)\}: ?(.*)",
        "Title, Abstract, Year Date, Author, Journal Publisher, Keywords, DOI",
    ),
    Style(  # CNKI's own
        r"SrcDatabase-",
        r"([A-Za-z]+)-[^:：\s]{1,12}[:：] ?(.*)",
        "Title, Summary, Year PubTime, Author, Source, Keyword, DOI",
    ),
)
# A few lines may say which database it is from.
START = rf"(?:[^\n]*+\n){{0,8}}?(?:{'|'.join(style.first for style in _STYLES)})"
_YEAR = re.compile(r"(?<!\d)\d{4}")


def read(reading: Reading) -> list[SourceTable]:
    """Return a row for each record, whose text is its title and its abstract."""
    text = reading.text().replace("\xa0", " ")
    starts = ((re.search(f"(?m)^{style.first}", text[: 1 << 16]), style) for style in _STYLES)
    found = [(start.start(), style) for start, style in starts if start]
    if not found:
        message = _("{path} holds no references that Wordscope knows. Export them as RIS.")
        raise NotTextError(message.format(path=reading.file.path))
    start, style = min(found)
    tags = dict(zip(_COLUMNS, map(str.split, style.tags.split(",")), strict=True))
    lines = []
    columns: dict[str, list[str]] = {name: [] for name in _COLUMNS}
    for line, record in _records(text, start, style):
        lines.append(line)
        for name, cells in columns.items():
            values = next((record[tag] for tag in tags[name] if tag in record), [])
            # Web of Science gives an author a line.
            gap = "; " if name == "authors" else "\n"
            joined = "; ".join(on_one_line(gap.join(value)).strip(" ;") for value in values)
            cells.append("".join(_YEAR.findall(joined)[:1]) if name == "year" else joined)
    pairs = zip(columns["title"], columns.pop("abstract"), strict=True)
    texts = ["\n\n".join(filter(None, pair)) for pair in pairs]
    reading.left_out(_("all but the titles and abstracts"))
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    first = {"year": columns["year"]} if "year" in columns else {}
    return [SourceTable({"text": texts} | first | columns, lines, has_header=True)]


def _records(
    text: str, start: int, style: Style
) -> Iterator[tuple[int, dict[str, list[list[str]]]]]:
    """Yield each record's first line, and for each of its tags the lines of every value."""
    field = re.compile(style.field)
    lines = text[start:].split("\n")
    first_tag = found[1] if (found := field.fullmatch(lines[0].rstrip())) else None
    record: dict[str, list[list[str]]] = {}
    value: list[str] = []
    began = 0
    for number, line in enumerate(lines, text.count("\n", 0, start) + 1):
        if not (found := field.fullmatch(line.lstrip("\ufeff").rstrip())):
            value += [line.strip()] if line.strip() else []
            continue
        if found[1] == first_tag:
            if record:
                yield began, record
            record, began = {}, number
        value = [found[2] or ""]
        record.setdefault(found[1], []).append(value)
    yield began, record
