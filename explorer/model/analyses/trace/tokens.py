"""The text that a network reads, coloured by what the cursor points at."""

from dataclasses import dataclass, replace
from functools import partial

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.trace import Change
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.tokens import ShadedTokens


@dataclass(frozen=True, kw_only=True)
class TokensAnalysis(NetworkAnalysis):
    """The text's `tokens`, coloured by one unit's h, or by one head's self-attention.

    Going backward, they are coloured by their losses, or else by the length of their gradients.
    Whatever has been forced is listed in `changes`.
    """

    name = "inspector"
    # Attribution colours the same tokens itself, and Results is not about this text.
    accompanies = (
        *("cell", "heat-maps", "what-if", "encoder-decoder", "attention", "context", "beam"),
        *("model", "heads", "passages", "reach", "compare-networks", "uses"),
        *("way-back", "network-update"),
    )

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        query = (cursor.head, cursor.step) if cursor.trace.heads(cursor.stack) else None
        key = (cursor.trace, cursor.gradients, cursor.stack, cursor.layer, cursor.unit, query)
        shaded = inputs.memos[NETWORK].value(self.name, key, partial(_shaded, cursor))
        cautions = [cursor.caution] if cursor.caution else []
        parts: dict[str, ResultPart] = {"tokens": replace(shaded, marked=cursor.step)}
        if changes := cursor.trace.changes:
            parts["changes"] = Statement("\n".join(_in_words(cursor, change) for change in changes))
        return Result(parts, cautions=cautions)


def _in_words(cursor: TraceCursor, change: Change) -> str:
    """Return what was forced, as What if names it, and where."""
    trace = cursor.trace
    stack = change.stack if change.stack in trace.tracks else "decoder"
    is_of_a_head = change.name.endswith(("_head", "_link"))
    head = len(trace.heads(stack)) - 1 if change.name.startswith("cross") else 0
    actions = trace.interventions(cursor.at._replace(stack=stack, head=head))
    forced = f"{change.name}={change.value:g}"
    action = actions.get(forced) or actions.get(change.name, forced)
    if change.name == "token":
        action += f" “{shown(trace.network.target.tokens[int(change.value)])}”"
    elif change.name == "alpha" or change.name.endswith("_link"):
        keys = trace.names(stack) if change.name == "self_link" else trace.names()
        action += f" “{keys[min(int(change.value), len(keys) - 1)]}”"
    where = [f"{_('Step')} {change.step + 1}", _("Layer {number}").format(number=change.layer + 1)]
    if change.unit is not None:
        unit = _("unit {unit}").format(unit=change.unit)
        where.append(f"{_('Head')} {change.unit + 1}" if is_of_a_head else unit)
    if change.onwards:
        where.append(_("From here on"))
    return f"{_('What if')}: {action} ({', '.join(where)})"


def _shaded(cursor: TraceCursor) -> ShadedTokens:
    trace = cursor.trace
    values = cursor.track.layers[cursor.layer]["h"][:, cursor.unit]
    name = _("h of unit {unit}").format(unit=cursor.unit)
    title = _("Tokens, coloured by the chosen unit")
    scale = Scale(1, signed=True)
    if trace.heads(cursor.stack):
        scale = Scale(float(abs(values).max()) or 1, signed=True)
        if (attending := trace.attending(cursor.at)).is_to_itself:
            values = attending.alpha[cursor.step]
            name = _("attention")
            title = _("Tokens, coloured by the attention that they get")
            scale = Scale()
    if gradients := cursor.gradients:
        if cursor.stack == trace.output_stack and gradients.is_counted.sum() > 1:
            name, values = _("loss on the next token"), gradients.losses
            title = _("Tokens, coloured by the loss of predicting the next")
        else:
            name, values = "‖δh‖", gradients.norms(cursor.stack, cursor.layer)
            title = _("Tokens, coloured by their gradient")
        scale = Scale.fitting(values, "red")
    unknown = trace.unknown(cursor.stack).tolist()
    return ShadedTokens(name, trace.names(cursor.stack), values, scale, unknown, title=title)
