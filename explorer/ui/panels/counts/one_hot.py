"""One-hot vectors, and the same words' distances once the vectors know something."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.base.progress import Progress, Work
from explorer.model.counts.distances import one_hot, pair_cosines, unit_distance
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING
from explorer.model.text.lexicon import Lexicon
from explorer.ui.panels.counts.shared import Counted, CountsTab, chosen_rows
from explorer.ui.widgets.basics import choice, label, row, switch
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.table import Column, Table

_USUAL = 4
_MOST = 8
_SHOWN_WHOLE = 16  # entries

Cosines = dict[str, list[float | None]]  # for each representation, a value for each pair


class OneHotTab(CountsTab):
    def __init__(self, counted: Counted) -> None:
        super().__init__(_("One-hot"), counted)
        self._opened: dict[str, Vectors] = {}
        self.box = self.word_box(_("Words to compare, with spaces between"))
        measures = {"distance": _("Distance at length 1"), "cosine": _("Cosine")}
        self.measure = choice(_("Measure"), measures, self.invalidate)
        self.others = switch(_("Beside other vectors"), self.invalidate)
        self.vectors = HeatMap(_("One-hot vectors"))
        self.caption = label(role="muted", wrap=True)
        self.table = Table(_("Distances"))
        self.set_content(
            self.box,
            self.vectors,
            self.caption,
            row(label(_("How far apart?"), "heading"), None, self.others, self.measure),
            self.table,
            grow=self.table,
        )
        self.keep(words=self.box, measure=self.measure, others=self.others)
        self.others.setChecked(True)
        self.vectors.picked.connect(self._pick)
        self.selection.picked.connect(self.invalidate)
        self.workspace.model_changed.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.tfidf()
        typed = self.box.words()
        selected = self.selection.word
        if counts is None:
            return
        lexicon = counts.corpus.lexicon
        workspace = self.workspace
        project = workspace.project
        wants_others = self.others.isChecked()
        models = project.listed(EMBEDDING) if wants_others else []
        opened = self._opened = {e.id: self._opened[e.id] for e in models if e.id in self._opened}
        if workspace.model and (in_view := workspace.entry(EMBEDDING)):
            opened[in_view.id] = workspace.model.vectors

        def work() -> Work[tuple[list[int], Cosines]]:
            rows = chosen_rows(lexicon, typed, selected, _USUAL, _MOST)
            words = [lexicon.words[each] for each in rows]
            found = {_("One-hot"): pair_cosines([one_hot(e, len(lexicon.words)) for e in rows])}
            if wants_others:
                found[_("TF-IDF")] = pair_cosines([counts.word_vector(each) for each in rows])
            for entry in models:
                with suppress(WordscopeError):  # the Library reports a damaged model
                    if entry.id not in opened:
                        yield Progress(_("Reading"))
                        opened[entry.id] = project.load(entry).vectors
                    vectors = opened[entry.id]
                    if any(word in vectors for word in words):
                        places = map(vectors.lexicon.find, words)
                        known = [None if at is None else vectors.matrix[at] for at in places]
                        found[entry.name] = pair_cosines(known)
            return rows, found

        self.ask(work, lambda result: self._show(lexicon, *result))

    def clear(self) -> None:
        self.vectors.show_grid(None)
        self.caption.clear()
        self.table.fill([])

    def _pick(self, at: int) -> None:
        if grid := self.vectors.grid:
            self.box.setText(" ".join(grid.rows))
            self.selection.pick_word(grid.rows[at])

    def _show(self, lexicon: Lexicon, rows: list[int], found: Cosines) -> None:
        words = [lexicon.words[each] for each in rows]
        size = len(lexicon.words)
        self.vectors.show_grid(_vectors_grid(lexicon.words, rows))
        self.vectors.setFixedHeight((2 * len(rows) + 3) * (self.fontMetrics().height() + 10) // 2)
        caption = _(
            "Each vector has {size:,} entries, numbered from 0: a single 1, and {zeros:,} zeros "
            "({sparsity}% sparse). Its length is 1, so any two words are √2 = 1.414 apart."
        )
        sparsity = digits(100 * (size - 1) / size, len(str(size)) + 1)
        self.caption.setText(caption.format(size=size, zeros=size - 1, sparsity=sparsity))
        is_distance = self.measure.currentData() == "distance"

        def written(cosine: float | None) -> str:
            return (
                "—" if cosine is None else fixed(unit_distance(cosine) if is_distance else cosine)
            )

        pairs = Column(_("Pair"), [f"{a} – {b}" for a, b in combinations(words, 2)])
        self.table.fill([pairs, *(Column(name, each, written) for name, each in found.items())])


def _vectors_grid(words: Sequence[str], rows: list[int]) -> Grid:
    """A long vector is shown at its ends and at the words' places, with gaps between."""
    size = len(words)
    shown = range(size) if size <= _SHOWN_WHOLE else sorted({0, 1, *rows, size - 1})
    places: list[int | None] = []
    for place in shown:
        places += [place] if place == 0 or places[-1] == place - 1 else [None, place]
    values = [[np.nan if at is None else at == row for at in places] for row in rows]
    labels = ["" if at is None else f"{at} {words[at]}" for at in places]
    return Grid(np.array(values, float), [words[at] for at in rows], labels, has_bar=False)
