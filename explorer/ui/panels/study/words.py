"""How alike a few words are, why, and where they lie between two ends."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QGridLayout

from explorer.model.analyses.studies.axis import AxisAnalysis
from explorer.model.analyses.studies.shared_contexts import (
    SharedContextsAnalysis,
    SharedContextsResult,
)
from explorer.model.analyses.studies.word_list import WordListAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.expression import parse_expression
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.ui.panel import AnalysisTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView


class WordListTab(AnalysisTab[WordListAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(WordListAnalysis(), workspace)
        hint = _("Words to compare, with spaces between")
        self.box = WordBox(_("Word list"), hint, workspace.completions)
        self.tree = self.switch_for("dendrogram")
        self.odd = label(role="heading")
        self.matrix = HeatMap(_("Similarity matrix"))
        self.table = TableView(_("Odd one out"))
        self.table.setMaximumWidth(230)
        self.pair = HeatMap(_("Whole vectors"))
        self.pair.setFixedHeight(4 * self.fontMetrics().height())
        self.formula = FormulaView(2)
        self.bind(words=self.box)
        self.display(odd=self.odd, matrix=self.matrix, belonging=self.table)
        self.display(pair=self.pair, formula=self.formula)
        top = row(self.box, self.odd, self.tree, grow=self.box)
        both = row(self.matrix, self.table, grow=self.matrix)
        self.set_content(top, self.advice, both, self.pair, self.formula, grow=both)
        self.forget_unknown(EMBEDDING, self.box)
        self.selection.grouped.connect(lambda: self.edit(words=""))
        self.matrix.picked.connect(self._pick)

    def _pick(self, down: int, across: int) -> None:
        if grid := self.matrix.grid:
            self.edit(pair=(grid.rows[down], grid.columns[across]))


class AxisTab(AnalysisTab[AxisAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(AxisAnalysis(), workspace)
        hints = {
            "A": _("Words for one end"),
            "B": _("Words for the other end"),
            "X": _("Words to score. Empty means the selection, or frequent words"),
            "Y": _("A second group, for WEAT"),
        }
        self.boxes = [WordBox(name, hint, workspace.completions) for name, hint in hints.items()]
        grid = QGridLayout()
        for at, (name, box) in enumerate(zip(hints, self.boxes, strict=True)):
            grid.addLayout(row(label(name, "heading"), box), *divmod(at, 2))
        self.summary = label(role="heading", wrap=True)
        self.table = TableView(_("Scores on the axis"), is_sortable=True)
        self.table.setFixedWidth(235)
        self.cloud = PointCloud(_("Words between two ends"))
        self.bind(words=self.boxes)
        self.display(scores=self.table, map=self.cloud)
        self.display_if_present(summary=self.summary)
        both = row(self.table, self.cloud, grow=self.cloud)
        self.set_content(grid, self.advice, self.summary, both, grow=both)
        self.forget_unknown(EMBEDDING, *self.boxes)
        self.select_words_from(self.table)

    def take_ends(self, axis: str) -> None:
        """Make the added words of a sum the end A, and the subtracted ones the end B."""
        if vectors := self.selection.vectors:
            with suppress(WordscopeError):  # the map has reported it, and the ends can be typed
                terms = parse_expression(axis, vectors.__contains__)
                a = " ".join(word for weight, word in terms if weight > 0)
                b = " ".join(word for weight, word in terms if weight < 0)
                self.edit(words=(a, b, *self.settings.words[2:]))


class WhyTab(AnalysisTab[SharedContextsAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(SharedContextsAnalysis(), workspace)
        names = (_("A word"), _("Another word"))
        self.boxes = [WordBox(name, name, workspace.corpus_completions) for name in names]
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Shared contexts"))
        self.bind(words=self.boxes)
        self.display(contexts=self.table)
        self.display_if_present(caption=self.caption)
        self.set_content(row(*self.boxes), self.advice, self.caption, self.table, grow=self.table)
        self.forget_unknown(CORPUS, *self.boxes)
        self._followed: str | None = None  # the last query, which leaves the words alone
        self.selection.answered.connect(self._follow_the_query)
        self.table.picked.connect(self._quote)

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._followed = self.selection.word if state else None
        super().set_state(state)

    def _quote(self, at: int) -> None:
        if isinstance(result := self.result, SharedContextsResult):
            context = self.table.columns[0].values[at]
            self.selection.quote_pairs(result.words, context, result.counting)

    def _follow_the_query(self) -> None:
        answer, word = self.selection.answer, self.selection.word
        is_new = word not in (self._followed, self.settings.words[0])
        if answer and answer.ranking and word and is_new:
            self._followed = word
            nearest = next((other for other, _score in answer.ranking if other != word), "")
            self.edit(words=(word, nearest))
