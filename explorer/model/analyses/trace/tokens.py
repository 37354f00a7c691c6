"""The text that a network reads, coloured by what the cursor points at."""

from dataclasses import dataclass, replace
from functools import partial

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.result import Result
from explorer.model.results.tokens import ShadedTokens


@dataclass(frozen=True, kw_only=True)
class TokensAnalysis(NetworkAnalysis):
    """The text's `tokens`, coloured by one unit's h, or by one head's self-attention."""

    name = "inspector"
    # Attribution colours the same tokens itself, and Results is not about this text.
    accompanies = (
        *("cell", "heat-maps", "what-if", "encoder-decoder", "attention", "context", "beam"),
        *("model", "heads", "passages", "reach", "compare-networks", "uses"),
    )

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        query = (cursor.head, cursor.step) if cursor.trace.heads(cursor.stack) else None
        key = (cursor.trace, cursor.stack, cursor.layer, cursor.unit, query)
        shaded = inputs.memos[NETWORK].value(self.name, key, partial(_shaded, cursor))
        cautions = [cursor.caution] if cursor.caution else []
        return Result({"tokens": replace(shaded, marked=cursor.step)}, cautions=cautions)


def _shaded(cursor: TraceCursor) -> ShadedTokens:
    trace = cursor.trace
    values = cursor.track.layers[cursor.layer]["h"][:, cursor.unit]
    name = _("h of unit {unit}").format(unit=cursor.unit)
    scale = Scale(1, signed=True)
    if trace.heads(cursor.stack):
        scale = Scale(float(abs(values).max()) or 1, signed=True)
        if (attending := trace.attending(cursor.at)).is_to_itself:
            values = attending.alpha[cursor.step]
            name = _("attention")
            scale = Scale()
    unknown = trace.unknown(cursor.stack).tolist()
    title = _("Tokens, coloured by the chosen unit")
    return ShadedTokens(name, trace.names(cursor.stack), values, scale, unknown, title=title)
