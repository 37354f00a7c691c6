"""Why a classifier gives a text its label: what each token does for it, and against it."""

from functools import partial

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.ranking import top_rows
from explorer.model.networks.analysis.attribution import Explanation, as_it_reads, explain
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Series
from explorer.model.results.table import Column
from explorer.model.results.tokens import ShadedTokens
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import choice, column, label, narrow, row, scrolled, set_options
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.token_strip import TokenStrip
from explorer.ui.widgets.theme import colours

_OFFERED = 12  # of the likeliest tokens


class AttributionTab(InspectorTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Why"), workspace)
        self.label = narrow(choice(_("Label to explain"), {}, self.invalidate), 14)
        self.sum = label(role="muted", wrap=True)
        self.legend = Legend()
        self.strip = TokenStrip(_("Tokens, coloured by their attribution"))
        self.plot = Plot("", "")
        self.table = TableView(_("Attributions"), is_sortable=True)
        self.table.setFixedWidth(200)
        figures = column(scrolled(self.strip), self.plot)
        figures.setStretch(0, 1)
        figures.setStretch(1, 3)
        both = row(figures, self.table, grow=figures)
        top = row(self.label, self.sum, self.legend, grow=self.sum)
        self.set_content(top, both, grow=both)
        self.keep(label=self.label)

    def suits(self, network: Network) -> bool:
        return network.kind == "classifier" or (network.predicts and network.is_pretrained)

    def show_trace(self, traced: Trace) -> None:
        """Of the text as it is, whatever is forced under What if."""
        traced = self.inspection.original or traced
        network = traced.network
        names = network.target.tokens
        step = traced.focus if network.is_classifier else self.inspection.step
        given = names[traced.outputs[step]]
        first = _("Its answer: {label}").format(label=shown(given))
        likeliest = [names[each] for each in top_rows(traced.probabilities(step), _OFFERED)]
        offered = names if network.is_classifier else likeliest
        set_options(self.label, {"": first, **{each: shown(each) for each in offered}})
        wanted = self.label.currentData() or given
        text = self.inspection.text

        def work() -> Work[tuple[Explanation, np.ndarray]]:
            along = (
                (yield from as_it_reads(traced, wanted)) if network.is_classifier else np.zeros(0)
            )
            return (yield from explain(network, text, wanted, step)), along

        if self.is_new(traced, wanted, step, colours()):
            if network.is_pretrained:  # it takes seconds
                self.clear()
                self.sum.setText(_("Explaining") + "…")
            self.ask(work, lambda found: self._show(traced, *found))

    def clear(self) -> None:
        self.sum.clear()
        self.notice.dismiss()
        self.strip.show_chips([])
        self.legend.show_entries([])
        self.plot.draw()
        self.table.fill([])

    def _show(self, traced: Trace, found: Explanation, along: np.ndarray) -> None:
        tokens = traced.names()[: len(found.tokens)]
        values = np.array(found.attributions)
        name = _("Towards {label}").format(label=shown(found.label))
        scale = Scale(float(np.abs(values).max(initial=0)) or 1, signed=True)
        shaded = ShadedTokens(name, tokens, values, scale, traced.unknown().tolist())
        self.strip.show_part(shaded)
        self.legend.show_entries([shaded.ramp()])
        sums = _(
            "This label's logit leads the others' by {margin}, and by {start} before any token "
            "counts. The tokens make up the difference, {total}."
        )
        two = partial(fixed, places=2)
        total, margin, start = map(two, (values.sum(), found.margin, found.baseline))
        self.sum.setText(sums.format(total=total, margin=margin, start=start) * found.converged)
        self.notice.caution(found.caution)
        self.table.fill([Column(_("Token"), tokens), Column(_("Attribution"), values, fixed)])
        self.plot.setVisible(bool(len(along)))
        learnt = traced.network.label_column  # a mere number, in a table without a header
        of_column = f"{learnt} = " if learnt and not learnt.isdecimal() else ""
        self.plot.set_titles(_("after reading"), f"P({of_column}{found.label})")
        self.plot.set_labels(tokens)
        self.plot.setYRange(0, 1)
        self.plot.draw(
            Series(np.arange(len(along)), along, style="marked" if len(along) < 60 else "line")
        )
