"""One step in numbers: its equations for one unit, its prediction, and the ways to interfere."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.analyses.trace.figures import StepEquations
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.ranking import top_rows
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.data.vocabulary import UNKNOWN, shown
from explorer.model.networks.trace import Change, Trace
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_CANDIDATES = 5
_OUTPUTS_ON_OFFER = 12
_LONGEST_OUTCOME = 300  # characters


class ActionForm(NamedTuple):
    """What a person is asked before an action of What if is tried."""

    tokens: Mapping[int, str]  # to choose from; empty if the action concerns no token
    usual_token: int | None = None
    is_typed: bool = False  # any token of the output's vocabulary may be typed
    is_of_units: bool = False  # `all_units` and `onwards` apply
    is_of_heads: bool = False  # `all_heads` applies


@dataclass(frozen=True, eq=False)
class StepResult(Result):
    """The parts of one step, and the form of the chosen action."""

    form: ActionForm


@dataclass(frozen=True, kw_only=True)
class StepAnalysis(NetworkAnalysis):
    """One step's `equations`, its `prediction` if it has one, and the whole text's `outcome`.

    Only a decoder, or a trace with changes, has an `outcome`. The settings describe the next
    change to try, which `change_at` makes.
    """

    name = "step"
    accompanies = ("cell", "model")

    action: str | None = setting(None, Option(str, N_("What if")))  # of `Trace.interventions`
    all_units: bool = setting(default=True, option=Option(bool, N_("All units")))
    onwards: bool = setting(default=False, option=Option(bool, N_("From here on")))
    all_heads: bool = setting(
        default=False, option=Option(bool, N_("All heads"), N_("Of this layer."))
    )

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        parts: dict[str, ResultPart] = {"equations": _equations(cursor)}
        if trace.network.predicts and cursor.stack == trace.output_stack:
            parts["prediction"] = _prediction(cursor)
        if trace.network.predicts and trace.changes:
            both = _("Original: {before}\nChanged: {after}")
            text = both.format(before=_outcome(cursor.original), after=_outcome(trace))
            if trace.memory is None and cursor.step != trace.focus:  # the table is of another step
                last = _("After “{token}”, at step {step}:")
                text = (
                    f"{last.format(token=trace.names()[trace.focus], step=trace.focus + 1)}\n{text}"
                )
            parts["outcome"] = Statement(text)
        elif trace.network.predicts and trace.memory is not None:
            parts["outcome"] = Statement(_outcome(trace))
        action = self._action_at(cursor)
        options = {"action": trace.interventions(cursor.at)}
        return StepResult(parts, _form(cursor, action), chosen={"action": action}, options=options)

    def change_at(self, cursor: TraceCursor, token: int | str | None = None) -> Change:
        """Return the change that the action makes at the cursor.

        `token` is the text of an output to force, or the index of the token that attention is
        moved to or cut from. An output that the model cannot write raises `WordscopeError`.
        """
        name, _sign, level = self._action_at(cursor).partition("=")
        stack, step, layer = cursor.stack, cursor.step, cursor.layer
        if name == "token":
            return Change("decoder", step, name, _output_id(cursor.trace, str(token)))
        if name == "alpha":
            return Change("attention", step, name, int(token or 0))
        if level:
            unit = None if self.all_units else cursor.unit
            return Change(stack, step, name, float(level), layer, unit, self.onwards)
        head = None if self.all_heads else Head(cursor.trace, cursor.at).number
        key = int(token or 0) if name.endswith("_link") else 0
        return Change(stack, step, name, key, layer, head)

    def _action_at(self, cursor: TraceCursor) -> str:
        """Return the chosen action, or the first on offer where that one is not."""
        offered = cursor.trace.interventions(cursor.at)
        return self.action if self.action and self.action in offered else next(iter(offered))


def _equations(cursor: TraceCursor) -> StepEquations:
    trace = cursor.trace
    place = cursor.place
    if trace.heads(cursor.stack) or (trace.attention and cursor.stack == "decoder"):
        attending = trace.attending(cursor.at)
        place += f" · j = {attending.keys[attending.key]}"
    lines = trace.lines(cursor.at)
    lit = next((at for at, line in enumerate(lines) if line.name == cursor.stage_name), None)
    return StepEquations(lines, lit, title=_("Equations"), detail=place)


def _prediction(cursor: TraceCursor) -> Table:
    trace, step = cursor.trace, cursor.step
    network = trace.network
    probabilities = trace.probabilities(step)
    best = top_rows(probabilities, _CANDIDATES)
    is_compared = bool(trace.changes) and step < len(cursor.original.outputs)
    if is_compared and (former := cursor.original.probabilities(step).argmax()) not in best:
        best[-1] = former  # what it would have said stays in sight
    percent = "{:.1%}".format
    heading = _("Prediction")
    if network.is_classifier and network.label_column:
        heading = _("Prediction of column “{column}”").format(column=network.label_column)
    columns = [Column(heading, [shown(network.target.tokens[token]) for token in best])]
    if is_compared:
        columns.append(Column(_("Original"), cursor.original.probabilities(step)[best], percent))
    title = _("Changed") if trace.changes else _("Probability")
    return Table(_("Prediction"), [*columns, Column(title, probabilities[best], percent, 1)])


def _outcome(trace: Trace) -> str:
    """Return a decoder's whole output, or else the network's answer with its probability."""
    target = trace.network.target
    if trace.memory is not None:
        return target.decode(trace.outputs)[:_LONGEST_OUTCOME]
    chance = trace.probabilities(trace.focus).max()
    return f"{shown(target.tokens[trace.outputs[trace.focus]])} ({chance:.1%})"


def _form(cursor: TraceCursor, action: str) -> ActionForm:
    trace = cursor.trace
    if action == "alpha":
        return ActionForm(dict(enumerate(trace.names())))
    if action == "token":
        best = top_rows(trace.probabilities(cursor.step), _OUTPUTS_ON_OFFER).tolist()
        names = {token: shown(trace.network.target.tokens[token]) for token in best}
        return ActionForm(names, best[min(1, len(best) - 1)], is_typed=True)
    if action.endswith("_link"):
        head = Head(trace, cursor.at)
        return ActionForm(dict(enumerate(head.keys)), head.key, is_of_heads=True)
    return ActionForm({}, is_of_units="=" in action, is_of_heads=action.endswith("_head"))


def _output_id(trace: Trace, typed: str) -> int:
    target = trace.network.target
    typed = typed.strip()
    token = target.ids.get(typed) or target.encode_typed([target.plain(typed).replace("␣", " ")])[0]
    if token == UNKNOWN:
        raise WordscopeError(_("The model cannot write “{token}”.").format(token=typed))
    return int(token)
