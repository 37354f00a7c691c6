"""Saved views as one HTML file that needs nothing else."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import islice
from typing import NamedTuple

from explorer.model.base.errors import without_flags
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Table
from explorer.ui.files.figure_source import source_line
from explorer.ui.widgets.diagrams.formula import typeset
from explorer.ui.widgets.drawings import drawing_of
from explorer.ui.widgets.paper import Page, Sheet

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


class ReportSection(NamedTuple):
    name: str
    note: str  # HTML
    parts: Sequence[ResultPart]
    methods: Sequence[str] = ()


def section_of(name: str, note: str, results: Mapping[str, Result]) -> ReportSection:
    """Return a section with each result's cautions and parts, and then their methods."""
    parts: list[ResultPart] = []
    for result in results.values():
        parts += [Statement(without_flags(caution)) for caution in result.cautions]
        for part in result.parts.values():
            if isinstance(part, FigureData):
                part = replace(part, source=part.source or result.source)
            if not isinstance(part, Statement) or part.text:
                parts.append(part)
    methods = dict.fromkeys(filter(None, (result.methods for result in results.values())))
    return ReportSection(
        name, note, parts or [Statement(_("There was nothing to show."))], [*methods]
    )


def report_of(title: str, sections: Sequence[ReportSection], sheet: Sheet) -> Work[bytes]:
    """Return the report as HTML. Every figure is drawn on a sheet like the one given."""
    blocks = [_HEAD, f"<title>{escape(title)}</title>", f"<h1>{escape(title)}</h1>"]
    for at, section in enumerate(sections):
        blocks += [f"<h2>{escape(section.name)}</h2>", f"<p>{section.note}</p>"]
        for part in section.parts:
            yield Progress(_("Saving"), at / len(sections))
            if isinstance(part, FigureData):
                blocks.append(_picture(part, sheet))
            elif isinstance(part, Table):
                blocks += _table(part)
            elif isinstance(part, Formula):
                blocks.append(f'<p class="said">{typeset(part.template, **part.values)}</p>')
            else:
                text = part.text if isinstance(part, Statement) else without_flags(part)
                blocks.append(f'<p class="said">{escape(text)}</p>')
        blocks += [f'<p class="methods">{escape(text)}</p>' for text in section.methods]
    return "\n".join(blocks).encode(errors="replace")


def _picture(figure: FigureData, sheet: Sheet) -> str:
    sheet = replace(sheet, title=figure.title, source=source_line(figure.source, figure.detail))
    svg = base64.b64encode(Page(drawing_of(figure), sheet).file(".svg")).decode()
    return f'<p><img alt="{escape(figure.title)}" src="data:image/svg+xml;base64,{svg}"></p>'


def _table(table: Table) -> Iterator[str]:
    titles, *rows = islice(table.rows(), _MOST_ROWS + 2)
    caption = table.title
    if len(rows) > _MOST_ROWS:
        caption += " " + _("(the first {count} rows)").format(count=_MOST_ROWS)
    yield f"<table><caption>{escape(caption)}</caption>"
    writers = [column.number if column.exported is None else None for column in table.columns]
    for tag, row in (("th", titles), *(("td", row) for row in rows[:_MOST_ROWS])):
        yield "<tr>"
        for write, value in zip(writers, row, strict=True):
            text = write(value) if write and tag == "td" else str(value)
            text = text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
            attribute = ' class="number"' if write else ""
            yield f"<{tag}{attribute}>{escape(text)}</{tag}>"
    yield "</table>"
