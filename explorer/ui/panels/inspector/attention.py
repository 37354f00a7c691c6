"""What a decoder attends to, what it makes of that, and the outputs that it weighs."""

import numpy as np

from explorer.model.analyses.trace.base import weight_text
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, softmax_share, sum_of_products
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.beam import Branch, best_branch, path_to
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import beam_tree
from explorer.model.networks.trace import Change, Trace
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, column, label, number_box, row, scrolled
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.alignment_lines import AlignmentLines
from explorer.ui.widgets.diagrams.beam_tree import BeamTree
from explorer.ui.widgets.diagrams.coders import Coders, CodersView
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.table import TableView

_MOST_LINES = 120  # tokens; beyond that, only the heat map can be read


class CodersTab(InspectorTab):
    view = InspectorView.CODERS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Model"), workspace)
        self.diagram = CodersView(_("Encoder, attention and decoder"))
        self.caption = label(role="muted", wrap=True)
        self.set_content(self.diagram, self.caption, grow=self.diagram)
        self.diagram.picked.connect(lambda stack, at: self.inspection.go(stack=stack, step=at))

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        source = trace.names()
        step = at.step if at.stack == "decoder" else 0
        reading = {"encoder": at.step, "backward": len(source) - 1 - at.step}.get(at.stack)
        alpha = trace.attention["alpha"][step] if trace.attention else None
        self.diagram.detail = at.place
        self.diagram.show_coders(Coders(source, trace.output_names(), alpha, step, reading))
        caption = _("Dashed: the encoder's last state starts the decoder.")
        if trace.attention:
            caption += " " + _(
                "At each step, the context is the sum of every h times its weight α."
            )
        self.caption.setText(caption)

    def clear(self) -> None:
        self.diagram.show_coders(None)


class AttentionTab(InspectorTab):
    view = InspectorView.ATTENTION

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Attention"), workspace)
        self._step = 0
        self.lines = AlignmentLines(_("Alignment as lines"))
        self.map = HeatMap(_("Alignment"))
        self.table = TableView(_("Scores and weights"))
        self.formula = FormulaView(2)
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
            signal.connect(lambda at: self._pick(self._step, at))

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection.at
        queries, keys, alpha, step, key, scores, score, is_to_itself = trace.attending(at)
        self._step = step
        has_heads = bool(trace.heads(at.stack))
        if self.is_new(trace, has_heads and (at.stack, at.layer, at.head)):
            meaning = _("Rows are the output, and columns the source that it attends to.")
            if is_to_itself:
                meaning = _("Each row is a token, and the columns are those that it attends to.")
            self.map.show_grid(Grid(alpha, queries, keys, number=weight_text, meaning=meaning))
        self.map.detail = self.lines.detail = self.inspection.place * has_heads
        self.lines.setVisible(max(alpha.shape) <= _MOST_LINES)
        if self.lines.isVisible():
            self.lines.show_weights(keys, queries, alpha, step)
        self.map.mark(step, key)
        self.table.fill(
            [
                Column(_("Token") if is_to_itself else _("Source"), keys),
                Column(_("Score"), scores, fixed),
                Column("α", alpha[step], fixed, 1),
            ]
        )
        self.table.show_row(key)
        is_moved = any(each.name == "alpha" and each.step == step for each in trace.changes)
        self.formula.write(
            f"{score} = *{{score}}*\nα_ij = exp(score) / Σ_k exp(score_k) = "
            + ("*{alpha}* ({forced})" if is_moved else "{share} = *{alpha}*"),
            score=fixed(scores[key]),
            share=softmax_share(scores[key], scores),
            alpha=fixed(alpha[step, key]),
            forced=_("forced"),
        )

    def clear(self) -> None:
        self.lines.hide()
        self.map.show_grid(None)
        self.table.fill([])
        self.formula.clear()

    def _pick(self, step: int, key: int | None) -> None:
        """Luong's attention is the decoder's, whichever part is in view."""
        at = self.inspection
        stack = at.stack if at.trace and at.trace.heads(at.stack) else "decoder"
        at.go(stack=stack, step=step, key=key)


class ContextTab(InspectorTab):
    view = InspectorView.CONTEXT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Context"), workspace)
        self.map = HeatMap(_("The context as a weighted sum"))
        self.formula = FormulaView(2)
        caption = _("The decoder's state s; each source state times its weight; and their sum.")
        self.set_content(label(caption, "muted", wrap=True), self.map, self.formula, grow=self.map)
        self.map.picked.connect(lambda _row, unit: self.inspection.go(stack="decoder", unit=unit))

    def show_trace(self, trace: Trace) -> None:
        assert trace.memory is not None
        step = self.inspection.step if self.inspection.stack == "decoder" else 0
        unit = self.inspection.unit
        source = trace.names()
        alpha, context = (trace.attention[name][step] for name in ("alpha", "context"))
        if self.is_new(trace, step):
            kept = np.sort(top_rows(alpha, 14))
            s = trace.tracks["decoder"].layers[-1]["h"][step]
            values = np.vstack([s, alpha[kept, None] * trace.memory[kept], context])
            names = ["s", *(f"{fixed(alpha[j], 2)} × {source[j]}" for j in kept), _("context")]
            units = list(map(str, range(len(context))))
            self.map.show_grid(
                Grid(
                    values,
                    names,
                    units,
                    Scale(1, signed=True),
                    None,
                    units="columns",
                    meaning=_("A column is a unit."),
                )
            )
        self.map.mark(None, unit)
        self.formula.write(
            "context_i = Σ_j α_ij·h_j = {terms} = *{value}*   ({unit})\n"
            "ŷ_i = softmax(W_s·tanh(W_c·[context_i, s_i]))",
            terms=sum_of_products(alpha, trace.memory[:, unit]),
            value=fixed(context[unit]),
            unit=_("unit {unit}").format(unit=unit),
        )

    def clear(self) -> None:
        self.map.show_grid(None)
        self.formula.clear()


class BeamTab(InspectorTab):
    view = InspectorView.BEAM

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Beam"), workspace)
        self.beam_width = number_box(_("Beam width"), 1, 10, self.invalidate)
        self.best = ElidedLabel("heading")
        self.tree = BeamTree(_("Beam"))
        caption = _(
            "Under each token is the log probability of the output so far. Dotted branches were "
            "pruned."
        )
        area = scrolled(self.tree)
        self.set_content(
            row(label(_("Beam width"), "muted"), self.beam_width, self.best, grow=self.best),
            area,
            label(
                caption, "muted", wrap=True, advice=_("Click a branch to make the decoder take it.")
            ),
            grow=area,
        )
        self.beam_width.setValue(3)
        self.keep(width=self.beam_width)
        self.tree.picked.connect(self._take)

    def show_trace(self, trace: Trace) -> None:
        network = trace.network
        text = self.inspection.text
        width = self.beam_width.value()

        def show(tree: list[Branch]) -> None:
            names = [shown(network.target.tokens[each.token]) for each in tree[1:]]
            self.tree.show_tree(tree, ["<start>", *names])
            path = path_to(tree, best_branch(tree))
            self.best.setText(network.target.decode(tree[each].token for each in path))

        if self.is_new(self.inspection.original, width):
            self.clear()
            self.ask(lambda: beam_tree(network, text, width), show)

    def clear(self) -> None:
        self.tree.show_tree([], [])
        self.best.clear()

    def _take(self, branch: int) -> None:
        tree = self.tree.branches
        path = [tree[each].token for each in path_to(tree, branch)]
        self.inspection.change(
            tuple(Change("decoder", at, "token", n) for at, n in enumerate(path))
        )
