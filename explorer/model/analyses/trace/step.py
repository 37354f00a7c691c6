"""One step in numbers: its equations for one unit, and its prediction."""

from dataclasses import dataclass

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.backward_equations import backward_lines
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.analyses.trace.figures import StepEquations
from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.trace import Trace
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_CANDIDATES = 5
_LONGEST_OUTCOME = 300  # characters


@dataclass(frozen=True, kw_only=True)
class StepAnalysis(NetworkAnalysis):
    """One step's `equations`, its `prediction` if it has one, and the whole text's `outcome`.

    Only a decoder, or a trace with changes, has an `outcome`.
    """

    name = "step"
    accompanies = ("cell", "model")

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        trace = cursor.trace
        parts: dict[str, ResultPart] = {"equations": _equations(cursor)}
        is_forward = not cursor.backward or trace.network.is_transformer
        if trace.network.predicts and cursor.stack == trace.output_stack and is_forward:
            parts["prediction"] = _prediction(cursor)
        if trace.network.predicts and trace.changes:
            both = _("Original: {before}\nChanged: {after}")
            text = both.format(before=_outcome(cursor.original), after=_outcome(trace))
            is_shared = trace.network.is_classifier and trace.network.is_transformer
            # The table may be of another step.
            if trace.memory is None and cursor.step != trace.focus and not is_shared:
                last = _("After “{token}”, at step {step}:")
                text = (
                    f"{last.format(token=trace.names()[trace.focus], step=trace.focus + 1)}\n{text}"
                )
            parts["outcome"] = Statement(text)
        elif trace.network.predicts and trace.memory is not None:
            parts["outcome"] = Statement(_outcome(trace))
        return Result(parts)


def _equations(cursor: TraceCursor) -> StepEquations:
    trace = cursor.trace
    place = cursor.place
    if trace.heads(cursor.stack) or (trace.attention and cursor.stack == "decoder"):
        attending = trace.attending(cursor.at)
        place += f" · j = {attending.keys[attending.key]}"
    gradients = None if trace.network.is_transformer else cursor.gradients
    lines = backward_lines(gradients, cursor.at) if gradients else trace.lines(cursor.at)
    lit = next((at for at, line in enumerate(lines) if line.name == cursor.stage_name), None)
    return StepEquations(lines, lit, gradients is not None, title=_("Equations"), detail=place)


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
