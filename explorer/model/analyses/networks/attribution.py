"""Why a network gives its answer: what each token does for it, and against it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.reach import MOST_MARKED, OFFERED_OUTPUTS
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Progress, Work
from explorer.model.base.ranking import top_rows
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.attribution import as_it_reads, explain
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.results.tokens import ShadedTokens

_MOST_REREAD = 100  # tokens. For the chart, a pretrained model reads every beginning of the text.


@dataclass(frozen=True, kw_only=True)
class AttributionAnalysis(NetworkAnalysis):
    """Each token's integrated gradient towards a label, or by default towards the answer.

    The parts are their `sum`, the shaded `tokens` and the table of `attributions`. A classifier
    also gets a `chart` of the label's probability after each token. Forced changes are ignored.
    """

    name = "attribution"

    label: str = setting("", Option(str, N_("Label to explain")))

    @classmethod
    def suits(cls, network: Network) -> bool:
        return network.kind == "classifier" or (network.predicts and network.is_pretrained)

    def compute(self, inputs: Inputs) -> Work[Result]:
        cursor = inputs.reading
        trace = cursor.original
        network = trace.network
        offered = names = network.target.tokens
        step = trace.focus if network.is_classifier else cursor.step
        if not network.is_classifier:
            offered = [names[at] for at in top_rows(trace.probabilities(step), OFFERED_OUTPUTS)]
        answer = names[trace.outputs[step]]
        label = self.label if self.label in offered else ""
        work = partial(_explained, trace, cursor.text, label or answer, step)
        result = yield from inputs.memos[NETWORK].work(self.name, work.args, work)
        first = _("Its answer: {label}").format(label=shown(answer))
        return replace(
            result,
            source=replace(cursor, trace=trace).source(inputs.names.get(NETWORK, "")),
            chosen={"label": label},
            options={"label": {"": first, **{name: shown(name) for name in offered}}},
        )


def _explained(trace: Trace, text: str, label: str, step: int) -> Work[Result]:
    yield Progress(_("Explaining"))
    found = yield from explain(trace.network, text, label, step)
    tokens = trace.names()[: len(found.tokens)]
    values = np.array(found.attributions)
    parts: dict[str, ResultPart] = {}
    if found.converged:
        sums = _(
            "This label's logit leads the others' by {margin}, and by {start} if the text's tokens "
            "are vectors of zero. The attributions add up to {total}, about the difference."
        )
        total, margin, start = (fixed(x, 2) for x in (values.sum(), found.margin, found.baseline))
        parts["sum"] = Statement(sums.format(total=total, margin=margin, start=start))
    parts["tokens"] = ShadedTokens(
        _("Towards {label}").format(label=shown(label)),
        tokens,
        values,
        replace(Scale.fitting(values), signed=True),
        trace.unknown().tolist(),
        title=_("Tokens, coloured by their attribution"),
    )
    parts["attributions"] = Table(
        _("Attributions"), [Column(_("Token"), tokens), Column(_("Attribution"), values, fixed)]
    )
    is_too_long = trace.network.is_pretrained and len(tokens) > _MOST_REREAD
    if trace.network.is_classifier and not is_too_long:
        shares = yield from as_it_reads(trace, label)
        column = trace.network.label_column  # a mere number, in a table without a header
        of_column = f"{column} = " if column and not column.isdecimal() else ""
        style = "marked" if len(shares) <= MOST_MARKED else "line"
        parts["chart"] = Chart(
            [Series(np.arange(len(shares)), shares, style=style)],
            ChartAxis(_("the text cut off after this token"), labels=tokens),
            ChartAxis(f"P({of_column}{label})", limits=(0, 1)),
        )
    return Result(parts, cautions=[] if found.converged else [found.caution])
