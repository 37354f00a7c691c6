"""One step in numbers: its equations for one unit, its prediction, and a way to interfere."""

from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.data.vocabulary import UNKNOWN, shown
from explorer.model.networks.trace import Change, Trace
from explorer.model.results.colours import GATE_COLOURS
from explorer.model.results.table import Column
from explorer.ui.panel import Panel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    scrolled,
    set_options,
    switch,
)
from explorer.ui.widgets.diagrams.equations import Equation, Equations
from explorer.ui.widgets.table import TableView

_CANDIDATES = 5
_MOST_ABOVE = 6  # equations; more would push the prediction out of view, so they follow it


class StepPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("step", _("Step details"), workspace, parent)
        self.inspection = workspace.inspection
        self.heading = ElidedLabel("heading")
        self.equations = Equations(_("Equations"))
        self.prediction = TableView(_("Prediction"))
        self.prediction.limit_rows(_CANDIDATES)
        self.action = narrow(choice(_("What if"), {}, self.invalidate))
        self.token = narrow(choice(_("Token"), {}, lambda: None))
        self.all_units = switch(_("All units"), lambda: None)
        self.all_units.setChecked(True)
        self.onwards = switch(_("From here on"), lambda: None)
        self._scope = boxed(row(self.all_units, self.onwards))
        self.all_heads = switch(_("All heads"), lambda: None, _("Of this layer."))
        self.apply_button = button(_("Try it"), self._apply, "primary")
        self.undo_button = button(_("Undo"), lambda: self.inspection.change(()))
        self.outcome = label(wrap=True)
        self.outcome.setMargin(3)
        what_if = column(
            row(label(_("What if"), "heading"), self.action, grow=self.action),
            row(self._scope, self.token, self.all_heads),
            row(self.apply_button, self.undo_button),
        )
        self._numbers = column(self.equations, self.prediction, None)
        numbers = self._area = scrolled(boxed(self._numbers))
        self.set_pages(
            column(self.heading, numbers, self.outcome, what_if, grow=numbers),
            _("The equations of each step will be here, with their numbers."),
        )
        self.keep(
            action=self.action,
            all_units=self.all_units,
            onwards=self.onwards,
            all_heads=self.all_heads,
        )
        self.inspection.moved.connect(self.invalidate)

    def refresh(self) -> None:
        at = self.inspection
        trace = self.inspection.trace
        self.set_empty(trace is None)
        if trace is None:
            return
        place = at.place
        if trace.heads(at.stack) or (trace.attention and at.stack == "decoder"):
            attending = trace.attending(at.at)
            place += f" · j = {attending.keys[attending.key]}"
        self.heading.setText(place)
        self.equations.detail = place
        self._show_equations(trace)
        self._show_prediction(trace, at.original or trace)
        self._offer_changes(trace)

    def _show_equations(self, trace: Trace) -> None:
        at = self.inspection
        lines = trace.lines(at.at)
        shown = [Equation(GATE_COLOURS.get(each.name, "accent"), *each[1:]) for each in lines]
        stage = None if at.stage is None else trace.stages[at.stage].name
        lit = next((place for place, each in enumerate(lines) if each.name == stage), None)
        if lit is None and self.equations.lit is not None:
            self._area.ensureVisible(0, 0)
        self.equations.show_equations(shown, lit)
        place = int(len(lines) > _MOST_ABOVE)
        if self._numbers.indexOf(self.equations) != place:
            self._numbers.insertWidget(place, self.equations)
        if lit is not None:
            pitch = self.equations.sizeHint().height() // len(lines)
            self._area.ensureVisible(0, self.equations.y() + lit * pitch + pitch // 2, 0, pitch)

    def _show_prediction(self, trace: Trace, original: Trace) -> None:
        step = self.inspection.step
        target = trace.network.target
        predicts = trace.network.predicts
        self.prediction.setVisible(predicts and self.inspection.stack == trace.output_stack)
        if not self.prediction.isHidden():
            probabilities = trace.probabilities(step)
            best = top_rows(probabilities, _CANDIDATES)
            percent = "{:.1%}".format
            heading = _("Prediction")
            if trace.network.is_classifier and (learnt := trace.network.label_column):
                heading = _("Prediction of column “{column}”").format(column=learnt)
            columns = [Column(heading, [shown(target.tokens[each]) for each in best])]
            if trace.changes and step < len(original.outputs):
                columns.append(Column(_("Original"), original.probabilities(step)[best], percent))
            title = _("Changed") if trace.changes else _("Probability")
            self.prediction.limit_rows(len(best))
            self.prediction.fill([*columns, Column(title, probabilities[best], percent, 1)])
        outcome = _("Original: {before}\nChanged: {after}") if trace.changes else "{after}"
        self.outcome.setVisible(predicts and (bool(trace.changes) or trace.memory is not None))
        if not self.outcome.isHidden():
            self.outcome.setText(outcome.format(before=_outcome(original), after=_outcome(trace)))
        self.undo_button.setEnabled(bool(trace.changes))

    def _offer_changes(self, trace: Trace) -> None:
        at = self.inspection.at
        set_options(self.action, trace.interventions(at))
        action = self.action.currentData()
        is_of_a_head = action.endswith(("_head", "_link"))
        self._scope.setVisible("=" in action)
        self.all_heads.setVisible(is_of_a_head)
        self.token.setVisible(action in ("alpha", "token") or action.endswith("_link"))
        self.token.setEditable(action == "token")
        if action == "alpha":
            set_options(self.token, dict(enumerate(trace.names())))
        elif action.endswith("_link"):
            head = Head(trace, at)
            set_options(self.token, dict(enumerate(head.keys)), head.key)
        elif action == "token":
            best = top_rows(trace.probabilities(self.inspection.step), 12).tolist()
            names = {each: shown(trace.network.target.tokens[each]) for each in best}
            set_options(self.token, names, best[min(1, len(best) - 1)])

    def _apply(self) -> None:
        at = self.inspection
        (name, _sign, level) = self.action.currentData().partition("=")
        if at.trace is None:
            return
        self.notice.dismiss()
        if name == "alpha":
            change = Change("attention", at.step, name, self.token.currentData())
        elif name == "token":
            target = at.trace.network.target
            typed = self.token.currentText().strip()
            number = (
                target.ids.get(typed)
                or target.encode_typed([target.plain(typed).replace("␣", " ")])[0]
            )
            if number == UNKNOWN:
                self.notice.say(_("The model cannot write “{token}”.").format(token=typed))
                return
            change = Change("decoder", at.step, name, int(number))
        elif not level:
            head = None if self.all_heads.isChecked() else Head(at.trace, at.at).number
            key = self.token.currentData() if name.endswith("_link") else 0
            change = Change(at.stack, at.step, name, key, at.layer, head)
            if name.endswith("_link"):
                at.go(key=key)  # or the view would turn to the next strongest link
        else:
            unit = None if self.all_units.isChecked() else at.unit
            change = Change(
                at.stack, at.step, name, float(level), at.layer, unit, self.onwards.isChecked()
            )
        at.change((*at.changes, change))


def _outcome(trace: Trace) -> str:
    """The whole output, or the network's answer."""
    target = trace.network.target
    last = trace.focus
    if trace.memory is not None:
        return target.decode(trace.outputs)[:300]
    chance = trace.probabilities(last).max()
    return f"{shown(target.tokens[trace.outputs[last]])} ({chance:.1%})"
