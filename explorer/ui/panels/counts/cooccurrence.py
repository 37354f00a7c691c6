"""Co-occurrence as a heat map, and the ratios of its probabilities."""

from explorer.model.analyses.counts.cooccurrence import CooccurrenceAnalysis
from explorer.model.analyses.counts.ratios import RatiosAnalysis, RatiosResult
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.ui.panels.counts.base import CountsTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import column, label, row
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView


class CooccurrenceTab(CountsTab[CooccurrenceAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(CooccurrenceAnalysis(), workspace, ("cell",))
        self.box = self.word_box("words", _("Words for the rows and columns"))
        self.usual = self.choice_for("usual")
        self.measure = self.choice_for("measure")
        self.heat_map = HeatMap(_("Co-occurrence"))
        self.formula = FormulaView(2)
        self.display(matrix=self.heat_map, formula=self.formula)
        top = row(self.box, self.usual, self.measure, grow=self.box)
        self.set_content(top, self.heat_map, self.formula, grow=self.heat_map)
        self.heat_map.picked.connect(self._pick)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.usual.setVisible(not self.settings.words.strip())

    def _pick(self, down: int, across: int) -> None:
        if grid := self.heat_map.grid:
            centre, context = grid.rows[down], grid.columns[across]
            self.edit(cell=(centre, context))
            self.selection.quote_pairs([centre], context, self.settings.counting)


class RatiosTab(CountsTab[RatiosAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(RatiosAnalysis(), workspace, ("probe",))
        self.first = self.word_box("a", _("Word a"))
        self.second = self.word_box("b", _("Word b"))
        hint = _("Words k; left empty, the most telling ones are found")
        self.probes = self.word_box("probes", hint)
        self.form = self.choice_for("form")
        self.source = self.choice_for("source")
        self.note = label(role="muted", wrap=True)
        self.table = TableView(_("Ratios"))
        self.formula = FormulaView(2)
        self.display(ratios=self.table, formula=self.formula)
        self.display_if_present(note=self.note)
        top = column(row(self.first, self.second, self.form), row(self.probes, self.source))
        self.set_content(top, self.note, self.table, self.formula, grow=self.table)
        self.table.picked.connect(self._pick)

    def _pick(self, at: int) -> None:
        if not isinstance(result := self.result, RatiosResult):
            return
        self.edit(probe=self.table.columns[0].values[at])
        if not self.settings.source:  # ready-made counts have no sentences
            sides = (result.ratios[at].top, result.ratios[at].bottom)
            across = self.table.currentIndex().column()
            side = sides[across > 2] if 0 < across < 5 else max(sides, key=lambda side: side.value)
            centre, context = result.words[side.centre], result.words[side.context]
            self.selection.quote_pairs([centre], context, self.settings.counting)
