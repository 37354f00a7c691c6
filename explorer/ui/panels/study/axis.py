"""Words scored along an axis between two sets of words, and whether two groups lean apart."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QGridLayout

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.embedding.analysis.association import Weat, mean_cosines, weat
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panel import Tab
from explorer.ui.panels.study.words import NO_MODEL
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.charts.scene import Axis, Scene
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.legend import Key
from explorer.ui.widgets.table import Column, Table

_FREQUENT = 3000
_MOST_LIT = 100
_ENDS = 10  # words that are lit at each end of the axis, when no groups are given


class _Scored(NamedTuple):
    columns: list[Column]
    scores: np.ndarray
    scene: Scene
    test: Weat | None
    missing: list[str]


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
        self.table = Table(_("Scores on the axis"), is_sortable=True)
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
            self.ask(partial(_score, vectors, *question[1:]), self._show)
        else:
            self.withdraw()
            advice = _("Type words for the two ends, A and B, and press Enter.")
            self.result.setText(advice if vectors else _(NO_MODEL))

    def clear(self) -> None:
        self.result.clear()
        self.table.fill([])
        self.cloud.show_scene(Scene.empty(), refit=True)

    def _show(self, found: _Scored) -> None:
        self.table.fill(found.columns, np.argsort(-found.scores, kind="stable"))
        self.cloud.show_scene(found.scene, refit=True)
        text = _("A word's score is its mean cosine with A, less that with B.")
        if test := found.test:
            exact = _("WEAT effect size {effect}; one-sided p = {p}, over all {splits:,} splits.")
            drawn = _(
                "WEAT effect size {effect}; one-sided p = {p}, from {splits:,} random splits."
            )
            numbers = {
                "effect": fixed(test.effect, 2),
                "p": digits(test.p, 2),
                "splits": test.splits,
            }
            text = (exact if test.is_exact else drawn).format(**numbers)
        entry = self.workspace.entry(EMBEDDING)
        self.result.setText(f"{entry.name} · {text}" if entry else text)
        self.cloud.detail = text
        if found.missing:
            left_out = _("Left out, as these vectors lack them: {words}.")
            self.notice.caution(left_out.format(words=", ".join(found.missing)))


def _score(
    vectors: Vectors, a: Sequence[str], b: Sequence[str], x: Sequence[str], y: Sequence[str]
) -> _Scored:
    missing = [word for group in (a, b, x, y) for word in _lacking(vectors, group)]
    a, b, x, y = ([word for word in group if word not in missing] for group in (a, b, x, y))
    if y and not x:
        raise WordscopeError(_("WEAT sets X against Y. Type words for X too."))
    x = x or [vectors.words[at] for at in content_rows(vectors.words, _FREQUENT)]
    first, second = ({e.word: e.unit for e in map(vectors.vector_for, group)} for group in (x, y))
    if both := first.keys() & second.keys():
        raise WordscopeError(
            _("“{word}” is in both X and Y. Keep it in one.").format(word=min(both))
        )
    words = [*first, *second]
    unit = np.array([*first.values(), *second.values()])
    with_a, with_b = (mean_cosines(unit, vectors, pole) for pole in (a, b))
    scores = with_a - with_b
    columns = [Column(_("Word"), words), Column(_("Score"), scores, fixed)]
    order = np.argsort(scores).tolist()
    lit = dict.fromkeys(order[:_ENDS] + order[-_ENDS:], "accent")
    keys = []
    test = None
    if second:
        groups = ["X"] * len(first) + ["Y"] * len(second)
        columns.insert(1, Column(_("Group"), groups))
        inks = {"X": "accent", "Y": "highlight"}
        lit = {at: inks[group] for at, group in enumerate(groups[:_MOST_LIT])}
        keys = [Key(*each) for each in inks.items()]
        test = weat(scores[: len(first)], scores[len(first) :])
    poles = (" ".join(b[:3]), " ".join(a[:3]))
    axes = (Axis(_("Score"), poles), Axis(_("mean cosine with both ends")))
    positions = np.stack([scores, (with_a + with_b) / 2], axis=1)
    scene = Scene(
        positions, np.arange(len(words)), words.__getitem__, lit, axes=axes, explained=keys
    )
    return _Scored(columns, scores, scene.readied(), test, missing)


def _lacking(vectors: Vectors, group: Sequence[str]) -> list[str]:
    """It is an error if that is all of them."""
    lacking = []
    for word in group:
        try:
            vectors.vector_for(word)
        except MissingWordError:
            lacking.append(word)
            if len(lacking) == len(group):
                raise
    return lacking
