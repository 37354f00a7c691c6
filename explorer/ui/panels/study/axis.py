"""Words scored along an axis between two sets of words, and whether two groups lean apart."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.analysis.association import (
    AxisResult,
    score_axis,
)
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.scene import MapAxis, Scene
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Key
from explorer.model.results.table import Column
from explorer.ui.panel import Tab
from explorer.ui.panels.study.words import NO_MODEL
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView

_MOST_LIT = 100
_ENDS = 10  # words that are lit at each end of the axis, when no groups are given


class AxisTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Axis"), workspace)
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
            box.entered.connect(self.invalidate)
        self.result = label(role="heading", wrap=True)
        self.table = TableView(_("Scores on the axis"), is_sortable=True)
        self.table.setFixedWidth(235)
        self.cloud = PointCloud(_("Words between two ends"))
        both = row(self.table, self.cloud, grow=self.cloud)
        self.set_content(grid, self.result, both, grow=both)
        self.keep(words=self.boxes)
        self.forget_unknown(EMBEDDING, *self.boxes)
        self.table.picked.connect(
            lambda at: self.selection.pick_word(self.table.columns[0].values[at])
        )
        for signal in (self.selection.grouped, self.selection.answered):
            signal.connect(self.invalidate)
        self._asked: object = None

    def refresh(self) -> None:
        vectors = self.selection.vectors
        a, b, x, y = (box.words() for box in self.boxes)
        question = (vectors, a, b, x or self.selection.group, y)
        if question == self._asked:
            return
        self._asked = question
        if vectors and a and b:
            self.ask(partial(_scored, vectors, *question[1:]), self._show)
        else:
            self.withdraw()
            advice = _("Type words for the two ends, A and B, and press Enter.")
            self.result.tell("", advice if vectors else _(NO_MODEL))

    def clear(self) -> None:
        self.result.clear()
        self.table.fill([])
        self.cloud.show_scene(Scene.empty(), refit=True)

    def _show(self, answer: tuple[AxisResult, Scene]) -> None:
        found, scene = answer
        groups = [Column(_("Group"), found.groups)] if found.weat else []
        columns = [Column(_("Word"), found.words), *groups, Column(_("Score"), found.scores, fixed)]
        self.table.fill(columns, np.argsort(-found.scores, kind="stable"))
        self.cloud.show_scene(scene, refit=True)
        entry = self.workspace.entry(EMBEDDING)
        self.result.setText(f"{entry.name} · {found.summary}" if entry else found.summary)
        self.cloud.detail = found.summary
        self.notice.caution(found.caution)


def _scored(vectors: Vectors, *groups: Sequence[str]) -> tuple[AxisResult, Scene]:
    found = score_axis(vectors, *groups)
    order = np.argsort(found.scores).tolist()
    lit = dict.fromkeys(order[:_ENDS] + order[-_ENDS:], "accent")
    keys = []
    if found.weat:
        inks = {"X": "accent", "Y": "highlight"}
        lit = {at: inks[group] for at, group in enumerate(found.groups[:_MOST_LIT])}
        keys = [Key(*each) for each in inks.items()]
    poles = (" ".join(found.b[:3]), " ".join(found.a[:3]))
    axes = (MapAxis(_("Score"), poles), MapAxis(_("mean cosine with both ends")))
    positions = np.stack([found.scores, found.closeness], axis=1)
    points = (positions, np.arange(len(found.words)), found.words.__getitem__)
    return found, Scene(*points, lit, axes=axes, explained=keys).readied()
