"""Finding in the window what a lesson points at, and the answer to what it asks."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from explorer.ui.shell.workbench import Workbench
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.table import TableView

_KINDS = {"figure": (Figure, Plot), "table": (TableView,), "formula": (FormulaView,)}


def from_the_top(view: QWidget) -> list[QWidget]:
    """What it shows, in the order of reading."""
    shown = (each for each in view.findChildren(QWidget) if each.isVisible())
    return sorted(shown, key=lambda each: each.mapTo(view, QPoint()).toTuple()[::-1])


def pointed_at(window: Workbench, view: QWidget, name: str) -> QWidget | None:
    """A figure, a table or a formula is counted from the top of the view."""
    kind = name.removeprefix("second ")
    if kind in _KINDS:
        shown = [each for each in from_the_top(view) if isinstance(each, _KINDS[kind])]
        return next(iter(shown[kind != name :]), None)
    return {
        "answers": window.query.results,
        "tokens": window.inspector.strip,
        "equations": window.step.equations,
        "prediction": window.step.prediction,
        "outcome": window.step.outcome,
    }[name]


def live_answer(window: Workbench, view: QWidget, source: str) -> str:
    at = window.workspace.inspection
    trace = at.trace
    if source == "query" and (answer := window.workspace.selection.answer) and answer.ranking:
        return answer.ranking[0][0]
    if source == "prediction" and trace and trace.network.predicts:
        if trace.memory is not None:
            return trace.network.target.decode(trace.outputs)
        return trace.output_names()[trace.focus]
    if source == "attention" and trace and (trace.attention or trace.heads(at.stack)):
        attending = trace.attending(at.at._replace(key=None))
        return attending.keys[attending.key]
    formula = pointed_at(window, view, "formula") if source == "formula" else None
    return formula.result if isinstance(formula, FormulaView) else ""
