"""Saved views as one HTML file that needs nothing else."""

import base64
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.ui.widgets.figure import Drawing, Rows
from explorer.ui.widgets.paper import Page, Sheet
from explorer.ui.widgets.table import Column

_MOST_ROWS = 30
_LONGEST_CELL = 400
_HEAD = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 sans-serif; color: #1b2230; max-width: 52em;
 margin: 2em auto; padding: 0 1em }
h2 { border-top: 1px solid #ccd; padding-top: 1em; margin-top: 2em }
img { width: 100%; max-width: 44em }
table { border-collapse: collapse; margin: 1em 0; font-size: 13px }
caption { text-align: left; font-weight: bold; white-space: nowrap }
th, td { padding: 2px 10px 2px 0; text-align: left; border-bottom: 1px solid #e3e6ec }
.number { text-align: right }
.said, .methods { color: #556; font-size: 13px; overflow-wrap: anywhere; white-space: pre-line }
</style>"""


class Picture(NamedTuple):
    drawing: Drawing
    sheet: Sheet


class Numbers(NamedTuple):
    title: str
    rows: Rows
    columns: Sequence[Column]  # which say how to write them


class Typeset(str):
    """HTML of the program's own."""


class ReportSection(NamedTuple):
    name: str
    note: str  # HTML
    parts: Sequence[Picture | Numbers | str]
    methods: Sequence[str]


def report_of(title: str, sections: Sequence[ReportSection]) -> Work[bytes]:
    blocks = [_HEAD, f"<title>{escape(title)}</title>", f"<h1>{escape(title)}</h1>"]
    for at, section in enumerate(sections):
        blocks += [f"<h2>{escape(section.name)}</h2>", f"<p>{section.note}</p>"]
        for part in section.parts:
            yield Progress(_("Saving"), at / len(sections))
            if isinstance(part, Picture):
                svg = base64.b64encode(Page(*part).file(".svg")).decode()
                name = escape(part.sheet.title)
                blocks.append(f'<p><img alt="{name}" src="data:image/svg+xml;base64,{svg}"></p>')
            elif isinstance(part, Numbers):
                blocks += _table(part)
            elif isinstance(part, Typeset):
                blocks.append(part)
            else:
                blocks.append(f'<p class="said">{escape(part)}</p>')
        blocks += [f'<p class="methods">{escape(each)}</p>' for each in section.methods]
    return "\n".join(blocks).encode(errors="replace")


def _table(numbers: Numbers) -> Iterator[str]:
    titles, *rows = islice(numbers.rows, _MOST_ROWS + 2)
    cut = " " + _("(the first {count} rows)").format(count=_MOST_ROWS)
    yield f"<table><caption>{escape(numbers.title + cut * (len(rows) > _MOST_ROWS))}</caption>"
    writers = [each.number for each in numbers.columns]
    for tag, row in (("th", titles), *(("td", each) for each in rows[:_MOST_ROWS])):
        yield "<tr>"
        for write, value in zip(writers, row, strict=True):
            text = write(value) if write and tag == "td" else str(value)
            text = text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
            yield f"""<{tag}{' class="number"' * bool(write)}>{escape(text)}</{tag}>"""
    yield "</table>"
