"""What a decoder attends to, what it makes of that, and the outputs that it weighs."""

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, operand
from explorer.model.base.ranking import top_rows
from explorer.model.networks.architectures.architecture import View
from explorer.model.networks.architectures.recurrent.notation import SCORES, score_terms
from explorer.model.networks.beam import Branch, best_branch, path_to
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import beam_tree
from explorer.model.networks.trace import Change, Trace
from explorer.ui.panels.inspector.base import InspectorTab, input_names, output_names
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, column, label, number_box, row, scrolled
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.alignment_lines import AlignmentLines
from explorer.ui.widgets.diagrams.beam_tree import BeamTree
from explorer.ui.widgets.diagrams.formula import Formula
from explorer.ui.widgets.shading import Scale
from explorer.ui.widgets.table import Column, Table

_TERMS = 3  # of a sum, that are written out
_MOST_LINES = 120  # tokens; beyond that, only the heat map can be read


class _DecoderTab(InspectorTab):
    view = View.ATTENTION

    @property
    def step(self) -> int:
        return self.inspection.step if self.inspection.stack == "decoder" else 0


class AttentionTab(_DecoderTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Attention"), workspace)
        self._source: tuple[int, int] | None = None  # chosen by a click, at this step
        self.lines = AlignmentLines(_("Alignment as lines"))
        self.map = HeatMap(_("Alignment"))
        self.table = Table(_("Scores and weights"))
        self.formula = Formula(2)
        both = row(self.map, self.table)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        parts = column(self.lines, both)
        parts.setStretch(0, 1)
        parts.setStretch(1, 4)
        self.set_content(parts, self.formula, grow=parts)
        self.map.picked.connect(self._pick)
        self.lines.target_picked.connect(lambda at: self.inspection.go(stack="decoder", step=at))
        for signal in (self.lines.source_picked, self.table.picked):
            signal.connect(lambda at: self._pick(self.step, at))

    def show_trace(self, trace: Trace) -> None:
        source = input_names(trace)
        target = output_names(trace)
        step = self.step
        alpha = trace.attention["alpha"]
        scores = trace.attention["scores"][step]
        if self.is_new(trace):
            self._source = None
            meaning = _("Rows are the output, and columns the source that it attends to.")
            self.map.show_grid(Grid(alpha, target, source, number=_weight, meaning=meaning))
        j = (
            self._source[1]
            if self._source and self._source[0] == step
            else int(alpha[step].argmax())
        )
        self.lines.setVisible(max(alpha.shape) <= _MOST_LINES)
        if self.lines.isVisible():
            self.lines.show_weights(source, target, alpha, step)
        self.map.mark(step, j)
        self.table.fill(
            [
                Column(_("Source"), source),
                Column(_("Score"), scores, fixed),
                Column("α", alpha[step], fixed, 1),
            ]
        )
        self.table.show_row(j)
        kind = trace.network.record.settings["attention"]
        top = scores.max()
        is_moved = any(each.name == "alpha" and each.step == step for each in trace.changes)
        self.formula.write(
            f"score(s_i, h_j) = {SCORES[kind]} = {{terms}} = *{{score}}*\n"
            "α_ij = exp(score) / Σ_k exp(score_k) = "
            + ("*{alpha}* ({forced})" if is_moved else "exp({score}) / exp({total}) = *{alpha}*"),
            terms=_sum_of_products(*score_terms(trace, step, j)),
            score=fixed(scores[j]),
            total=fixed(top + np.log(np.exp(scores - top).sum())),
            alpha=fixed(alpha[step, j]),
            forced=_("forced"),
        )

    def clear(self) -> None:
        self.lines.hide()
        self.map.show_grid(None)
        self.table.fill([])
        self.formula.clear()

    def _pick(self, step: int, source: int) -> None:
        self._source = (step, source)
        self.inspection.go(stack="decoder", step=step)


class ContextTab(_DecoderTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Context"), workspace)
        self.map = HeatMap(_("The context as a weighted sum"))
        self.formula = Formula(2)
        caption = _("The decoder's state s; each source state times its weight; and their sum.")
        self.set_content(label(caption, "muted", wrap=True), self.map, self.formula, grow=self.map)
        self.map.picked.connect(lambda _row, unit: self.inspection.go(stack="decoder", unit=unit))

    def show_trace(self, trace: Trace) -> None:
        assert trace.memory is not None
        step = self.step
        unit = self.inspection.unit
        source = input_names(trace)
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
                    Scale(1, True),
                    None,
                    units="columns",
                    meaning=_("A column is a unit."),
                )
            )
        self.map.mark(None, unit)
        self.formula.write(
            "context_i = Σ_j α_ij·h_j = {terms} = *{value}*   ({unit})\n"
            "ŷ_i = softmax(W_s·tanh(W_c·[context_i, s_i]))",
            terms=_sum_of_products(alpha, trace.memory[:, unit]),
            value=fixed(context[unit]),
            unit=_("unit {unit}").format(unit=unit),
        )

    def clear(self) -> None:
        self.map.show_grid(None)
        self.formula.clear()


class BeamTab(InspectorTab):
    view = View.BEAM

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Beam"), workspace)
        self.beam_width = number_box(_("Beam width"), 1, 10, self.invalidate)
        self.best = ElidedLabel("heading")
        self.tree = BeamTree(_("Beam"))
        caption = _(
            "Under each token is the log probability of the output so far. Dotted branches were "
            "pruned. Click a branch to make the decoder take it."
        )
        area = scrolled(self.tree)
        self.set_content(
            row(label(_("Beam width"), "muted"), self.beam_width, self.best, grow=self.best),
            area,
            label(caption, "muted", wrap=True),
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


def _weight(alpha: float) -> str:
    return fixed(alpha, 2) * bool(alpha >= 0.005)


def _sum_of_products(a: np.ndarray, b: np.ndarray) -> str:
    """The largest terms, and the rest as one number."""
    largest = top_rows(np.abs(a * b), _TERMS)
    terms = [f"{operand(fixed(a[at]))} × {operand(fixed(b[at]))}" for at in largest]
    rest = _("{value} from the rest").format(value=operand(fixed(a @ b - a[largest] @ b[largest])))
    return " + ".join([*terms, *([rest] if len(a) > _TERMS else [])])
