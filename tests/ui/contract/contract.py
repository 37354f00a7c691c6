"""What every view promises: one saved question gives one result, wherever it is asked."""

import json
from html import escape
from itertools import islice

import numpy as np

from explorer import model as ws
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula, Statement
from explorer.model.results.table import Table
from explorer.ui.files.report import report_of, section_of
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.widgets.diagrams.formula import typeset
from explorer.ui.widgets.drawings import drawing_of
from explorer.ui.widgets.paper import Sheet
from tests.ui.driving import errors, save_view, settle


def plain(rows):
    def cell(value):
        return f"{value:.5g}" if isinstance(value, float | np.floating) else str(value)

    return [list(map(cell, row)) for row in islice(rows, 200)]


def contents(result):
    """Return every number and word of a result, in a form that can be compared."""

    def content(part):
        match part:
            case Table():
                return plain(part.rows())
            case FigureData():
                return plain(drawing_of(part).rows())
            case Formula() | Statement():
                return part.text

    parts = {name: content(part) for name, part in result.parts.items()}
    return parts, list(result.cautions), result.answer


def on_screen(widget, part):
    if isinstance(part, Table):
        return plain(widget.rows())
    return plain(widget.drawing().rows()) if isinstance(part, FigureData) else None


def show(window, analysis):
    (view,) = (e for e in window.findChildren(AnalysisView) if e.objectName() == analysis.name)
    window.layouts.show(analysis.name)
    settle(window)
    view.use_settings(analysis)
    settle(window)
    assert view.is_in_view and not errors(window)
    return view


def check_contract(window, analysis, folder, from_a_script=None):
    """Ask in the window, as it is set up, and return the result that all the ways agree on.

    `from_a_script` is the work of a call of `ws.analyse` that asks the same.
    """
    assert type(analysis)().with_saved(json.loads(json.dumps(analysis.to_json()))) == analysis
    view = show(window, analysis)
    result = view.result
    wanted = contents(result)
    assert result.parts
    for name, part in (result.tables | result.figures).items():
        if name in view.widgets:
            assert on_screen(view.widgets[name], part) == wanted[0][name], name

    title = f"{analysis.name} {len(window.workspace.project.notes('views'))}"
    save_view(window, title)
    view.set_state({})
    settle(window)
    window.places.open_view(title)
    settle(window)
    assert contents(view.result) == wanted

    saved = ws.run(ws.view_results(window.workspace.project.folder, title))[analysis.name]
    assert contents(saved) == wanted and saved.methods == result.methods
    if from_a_script:
        assert contents(ws.run(from_a_script)) == wanted

    section = section_of(analysis.name, "", {analysis.name: saved})
    html = ws.run(report_of("", [section], Sheet(("sans-serif",)))).decode()
    (folder / f"{analysis.name}.html").write_text(html, "utf-8")
    assert (html.count("<img"), html.count("<table")) == (len(result.figures), len(result.tables))
    for part in result.of_kind(Formula | Statement).values():
        is_formula = isinstance(part, Formula)
        text = typeset(part.template, **part.values) if is_formula else escape(part.text)
        assert text in html and not (part.advice and escape(part.advice) in html)
    return result
