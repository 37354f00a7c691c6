"""How far back an output reaches, for one network and for several side by side."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.model.analyses.networks.reach import SIDES, CompareNetworksAnalysis, ReachAnalysis
from explorer.model.base.language import _
from explorer.model.project.entries import NETWORK
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    boxed,
    column,
    label,
    narrow,
    row,
    scrolled,
)
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.text.token_strip import TokenStrip


class ReachTab(TraceTab[ReachAnalysis]):
    """The gradient of one output at each token."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ReachAnalysis(), workspace)
        self.output = narrow(self.choice_for("output"), 14)
        self.legend = Legend()
        self.strip = TokenStrip(_("Tokens, coloured by their gradient"), self.legend)
        self.plot = Plot()
        self.display(tokens=self.strip, chart=self.plot)
        both = column(scrolled(self.strip), self.plot)
        both.setStretch(0, 1)
        both.setStretch(1, 3)
        question = label(
            _("How strongly does this output depend on each token?"), "muted", wrap=True
        )
        self.set_content(row(self.output, question, self.legend, grow=question), both, grow=both)


class CompareNetworksTab(TraceTab[CompareNetworksAnalysis]):
    """The network in view beside two others of the project."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(CompareNetworksAnalysis(), workspace)
        own = ElidedLabel("heading")
        self.others = [narrow(self.choice_for(side)) for side in SIDES[1:]]
        self.plot = Plot()
        self.display(first_name=own)
        self.display_if_present(chart=self.plot)
        sides = map(self._side, SIDES, (own, *self.others))
        both = row(scrolled(boxed(column(*sides, STRETCH))), self.plot)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        self.set_content(both, grow=both)
        workspace.changed[NETWORK].connect(lambda: self.edit(second=None, third=None))

    def _side(self, side: str, title: QWidget) -> QVBoxLayout:
        size = label(role="muted")
        answer = label(wrap=True)
        legend = Legend()
        strip = TokenStrip(_("Tokens, coloured by their gradient"), legend)
        self.display(**{f"{side}_size": size, f"{side}_answer": answer, f"{side}_tokens": strip})
        layout = column(row(title, size, grow=title), row(answer, legend, grow=answer), strip)
        layout.setSpacing(1)  # so that three fit above a lesson
        return layout
