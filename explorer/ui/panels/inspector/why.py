"""Token attributions, which explain why a classifier gives a text its label."""

from explorer.model.analyses.networks.attribution import AttributionAnalysis
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import column, label, narrow, row, scrolled
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.token_strip import TokenStrip


class AttributionTab(TraceTab[AttributionAnalysis]):
    """Each token's attribution towards a label."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(AttributionAnalysis(), workspace)
        self.label = narrow(self.choice_for("label"), 14)
        self.sum = label(role="muted", wrap=True)
        self.legend = Legend()
        self.strip = TokenStrip(_("Tokens, coloured by their attribution"), self.legend)
        self.plot = Plot()
        self.table = TableView(_("Attributions"), is_sortable=True)
        self.table.setMinimumWidth(200)
        self.display(sum=self.sum, tokens=self.strip, attributions=self.table)
        self.display_if_present(chart=self.plot)
        figures = column(scrolled(self.strip), self.plot)
        figures.setStretch(0, 1)
        figures.setStretch(1, 3)
        both = row(figures, self.table)
        both.setStretch(0, 3)
        both.setStretch(1, 1)
        self.set_content(row(self.label, self.sum, self.legend, grow=self.sum), both, grow=both)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if result is None:  # the answer that it names was to another text
            self.label.setItemText(0, _("Its answer"))

    def show_progress(self, progress: Progress) -> None:
        """Say what is going on, and take the last result away if a pretrained model takes long."""
        if self.result is None or self.workspace.pretrained:
            self._on_error(None)
            self.sum.setText(f"{progress.stage}…")
