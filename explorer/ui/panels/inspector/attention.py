"""Tabs for attention: the encoder and decoder, the alignment, the context and beam search."""

from explorer.model.analyses.trace.attention import (
    AttentionAnalysis,
    BeamAnalysis,
    ContextAnalysis,
    EncoderDecoderAnalysis,
)
from explorer.model.base.language import _
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, column, label, row, scrolled
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.alignment_lines import AlignmentLines
from explorer.ui.widgets.diagrams.beam_tree import BeamTree
from explorer.ui.widgets.diagrams.coders import CodersView
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView


class CodersTab(TraceTab[EncoderDecoderAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(EncoderDecoderAnalysis(), workspace)
        self.diagram = CodersView(_("Encoder, attention and decoder"))
        self.caption = label(role="muted", wrap=True)
        self.display(diagram=self.diagram, caption=self.caption)
        self.set_content(self.diagram, self.caption, grow=self.diagram)
        self.diagram.picked.connect(lambda stack, at: self.inspection.go(stack=stack, step=at))


class AttentionTab(TraceTab[AttentionAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(AttentionAnalysis(), workspace)
        self.lines = AlignmentLines(_("Alignment as lines"))
        self.map = HeatMap(_("Alignment"))
        self.table = TableView(_("Scores and weights"))
        self.formula = FormulaView(2)
        self.display_if_present(lines=self.lines)
        self.display(matrix=self.map, weights=self.table, formula=self.formula)
        both = row(self.map, self.table)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        parts = column(self.lines, both)
        parts.setStretch(0, 1)
        parts.setStretch(1, 4)
        self.set_content(parts, self.formula, grow=parts)
        self.map.picked.connect(self._pick)
        self.lines.target_picked.connect(lambda at: self._pick(at, None))
        for signal in (self.lines.source_picked, self.table.picked):
            signal.connect(self._pick_key)

    def _pick(self, step: int, key: int | None) -> None:
        """Go to a step and key, in the decoder if the stack in view has no attention heads."""
        if cursor := self.inspection.cursor:
            stack = cursor.stack if cursor.trace.heads(cursor.stack) else "decoder"
            self.inspection.go(stack=stack, step=step, key=key)

    def _pick_key(self, key: int) -> None:
        if self.result:
            self._pick(self.result["matrix"].marked[0], key)


class ContextTab(TraceTab[ContextAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ContextAnalysis(), workspace)
        self.caption = label(role="muted", wrap=True)
        self.map = HeatMap(_("The context as a weighted sum"))
        self.formula = FormulaView(2)
        self.display(caption=self.caption, matrix=self.map, formula=self.formula)
        self.set_content(self.caption, self.map, self.formula, grow=self.map)
        self.map.picked.connect(lambda _row, unit: self.inspection.go(stack="decoder", unit=unit))


class BeamTab(TraceTab[BeamAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(BeamAnalysis(), workspace)
        self.beam_width = self.number_box_for("width")
        self.best = ElidedLabel("heading")
        self.tree = BeamTree(_("Beam"))
        self.caption = label(role="muted", wrap=True)
        self.display(best=self.best, tree=self.tree, caption=self.caption)
        area = scrolled(self.tree)
        top = row(label(_("Beam width"), "muted"), self.beam_width, self.best, grow=self.best)
        self.set_content(top, area, self.caption, grow=area)
        self.tree.picked.connect(self._take)

    def _take(self, branch: int) -> None:
        if self.result:
            self.inspection.change(self.result["tree"].changes_to_take(branch))
