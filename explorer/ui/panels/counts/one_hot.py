"""One-hot vectors, and the same words' distances under more informative vectors."""

from explorer.model.analyses.counts.one_hot import OneHotAnalysis
from explorer.model.base.language import _
from explorer.ui.panels.counts.base import CountsTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, column, label, row
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.table import TableView


class OneHotTab(CountsTab[OneHotAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(OneHotAnalysis(), workspace)
        self.box = self.word_box("words", _("Words to compare, with spaces between"))
        self.measure = self.choice_for("measure")
        self.others = self.switch_for("others")
        self.vectors = HeatMap(_("One-hot vectors"))
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Distances"))
        self.display(vectors=self.vectors, caption=self.caption, distances=self.table)
        heading = row(label(_("How far apart?"), "heading"), None, self.others, self.measure)
        distances = boxed(column(heading, self.table))
        both = column(self.vectors, self.caption, distances)
        both.setStretch(0, 1)
        both.setStretch(2, 1)
        self.set_content(self.box, both, grow=both)
        self.vectors.picked.connect(self._pick)

    def _pick(self, at: int) -> None:
        if grid := self.vectors.grid:
            self.edit(words=" ".join(grid.rows))
            self.selection.pick_word(grid.rows[at])
