"""The choice of a loss, the gradient's way back, and one update of a copy."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from explorer.model.analyses.backward.base import label_at
from explorer.model.analyses.backward.update import NetworkUpdateAnalysis
from explorer.model.analyses.backward.way_back import WayBackAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.gradients import teacher_forcing
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.inspection import Inspection
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
    tooltip,
)
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.table import TableView

_ALL = -1


class LossControls(QWidget):
    """What the loss is of: a label, a target that is dictated, every token or only one."""

    def __init__(self, inspection: Inspection, notice: Notice) -> None:
        super().__init__()
        self._inspection = inspection
        self._notice = notice
        self._listed: object = None
        self.label = narrow(choice(_("The right label"), {}, self._choose_label), 8)
        self.only = narrow(choice(_("Which loss"), {}, self._choose_step), 10)
        self.target = QLineEdit(maxLength=2000)
        self.target.setMinimumWidth(10 * self.fontMetrics().height())
        self.target.setAccessibleName(_("The right output"))
        self.target.setToolTip(tooltip(_("Type the right output, and press Enter.")))
        self.target.returnPressed.connect(self._dictate)
        self.title = label(role="muted")
        self._dictating = boxed(row(label(_("Target"), "muted"), self.target))
        self.setLayout(row(self.title, self.label, self.only, self._dictating))

    def show_cursor(self, cursor: TraceCursor) -> None:
        trace = cursor.trace
        network = trace.network
        if trace is not self._listed:
            self._listed = trace
            labels = network.target.tokens if network.is_classifier else ()
            set_options(self.label, {name: name for name in labels})
            is_decoder = trace.memory is not None
            targets = trace.output_names() if is_decoder else trace.names()[1:]
            steps = {at: f"{at + 1}: → {name}" for at, name in enumerate(targets)}
            set_options(self.only, {_ALL: _("every token"), **steps})
            self.target.setText(cursor.predicted if is_decoder else "")
            self.target.home(False)
            self.label.setVisible(network.is_classifier)
            self.only.setVisible(not network.is_classifier)
            self._dictating.setVisible(is_decoder)
        only = _ALL if cursor.only is None else min(cursor.only, self.only.count() - 2)
        for box, value in ((self.label, label_at(cursor)), (self.only, only)):
            with QSignalBlocker(box):
                box.setCurrentIndex(max(box.findData(value), 0))
        loss = digits(cursor.gradients.loss, 3) if cursor.gradients else ""
        self.title.setText(_("Loss {loss}, of").format(loss=loss) if loss else _("Loss of"))

    def _choose_label(self) -> None:
        self._inspection.go(label=self.label.currentData())

    def _choose_step(self) -> None:
        step, cursor = self.only.currentData(), self._inspection.cursor
        if step == _ALL:
            self._inspection.go(only=None)
        elif cursor:
            self._inspection.go(only=step, stack=cursor.trace.output_stack, step=step)

    def _dictate(self) -> None:
        if cursor := self._inspection.cursor:
            others = [change for change in cursor.trace.changes if change.name != "token"]
            text = self.target.text()
            try:
                dictated = teacher_forcing(cursor.trace.network, text) if text.strip() else ()
            except WordscopeError as error:
                self._notice.say(error)
            else:
                self._inspection.change((*others, *dictated))


class WayBackTab(TraceTab[WayBackAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(WayBackAnalysis(), workspace)
        self.second = narrow(self.choice_for("second"), 16)
        self.gain, gain = _decimal_box(self, "gain", 0.5)
        self._beside = boxed(row(label(_("Beside"), "muted"), self.second))
        self._options = boxed(row(self._beside, gain, STRETCH))
        self.caption = label(role="muted", wrap=True)
        self.plot, self.map = Plot(), HeatMap(_("Gradient by layer and token"))
        self.table = TableView(_("Factors on the way back"))
        self.formula = FormulaView(1)
        self.display(caption=self.caption)
        self.display_if_present(chart=self.plot, grid=self.map)
        self.display_if_present(numbers=self.table, formula=self.formula)
        both = row(self.plot, self.map, self.table)
        for at, share in enumerate((3, 3, 2)):
            both.setStretch(at, share)
        self.set_content(self._options, self.advice, self.caption, both, self.formula, grow=both)
        self.table.picked.connect(lambda at: self.inspection.go(stack="encoder", step=at))
        self.map.picked.connect(lambda _row, at: self.inspection.go(step=at))
        workspace.changed[NETWORK].connect(lambda: self.edit(second=None, gain=1.0))

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if result:
            self._options.setVisible("chart" in result.parts)
            self._beside.setVisible(len(result.options.get("second", ())) > 1)

    def refresh(self) -> None:
        if (network := self.workspace.network) and network.is_transformer:
            self._options.hide()  # at once, since a large model's result takes long
        super().refresh()


class NetworkUpdateTab(TraceTab[NetworkUpdateAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(NetworkUpdateAnalysis(), workspace)
        self.weight = self.choice_for("weight")
        self.column = self.number_box_for("column")
        self.column.setToolTip(tooltip(_(self.settings.options()["column"].help)))
        self.rate, rate = _decimal_box(self, "rate", 0.1)
        self.clip, clip = _decimal_box(self, "clip", 1)
        self.clip.setSpecialValueText(_("none"))
        self.gain, gain = _decimal_box(self, "gain", 0.5)
        self.plot = Plot()
        self.shares = TableView(_("Contribution"))
        self.predictions = TableView(_("Predictions before and after"))
        self.outcome = label(role="heading", wrap=True)
        self.formula = FormulaView(3)
        self.display(chart=self.plot, shares=self.shares, formula=self.formula)
        self.display(outcome=self.outcome, predictions=self.predictions)
        tables = column(self.shares, self.outcome, self.predictions)
        tables.setStretch(0, 3)
        tables.setStretch(2, 2)
        both = row(self.plot, boxed(tables))
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        choosing = (
            label(_("Weight"), "muted"),
            self.weight,
            label(_("Input"), "muted"),
            self.column,
        )
        top = row(*choosing, rate, clip, gain, STRETCH)
        self.set_content(top, self.advice, both, self.formula, grow=both)
        self.shares.picked.connect(lambda at: self.inspection.go(step=at))
        workspace.changed[NETWORK].connect(lambda: self.edit(gain=1.0))


def _decimal_box(tab: TraceTab[Any], name: str, step: float) -> tuple[QDoubleSpinBox, QWidget]:
    """Return a box that is bound to a setting, and that box beside its label."""
    option = tab.settings.options()[name]
    low, high = option.limits or (0, 0)
    box = QDoubleSpinBox(
        minimum=low, maximum=high, singleStep=step, decimals=3 if step < 0.5 else 1
    )
    box.setKeyboardTracking(False)
    box.setAccessibleName(_(option.label))
    box.setToolTip(tooltip(option.help and _(option.help)))
    tab.bind(**{name: box})
    return box, boxed(row(label(_(option.label), "muted"), box))
