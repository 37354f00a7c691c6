"""How alike a few words are, and why."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed, sum_of_products
from explorer.model.counts.cooccurrence import start_counter
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.shared_contexts import SharedContext, shared_contexts, with_either
from explorer.model.embedding.analysis.dendrogram import dendrogram_of
from explorer.model.embedding.queries import similarities
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panel import Tab
from explorer.ui.state.cached import Cached
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row, switch
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView

_MOST_WORDS = 100
NO_MODEL = N_("Train a model, or choose one in the Library.")


class WordListTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Word list"), workspace)
        hint = _("Words to compare, with spaces between")
        self.box = WordBox(_("Word list"), hint, workspace.completions)
        self.odd = label(role="heading")
        self.matrix = HeatMap(_("Similarity matrix"))
        self.table = TableView(_("Odd one out"))
        self.table.setMaximumWidth(230)
        both = row(self.matrix, self.table, grow=self.matrix)
        tip = _("Order the words by a tree that joins the most alike first.")
        self.tree = switch(_("Dendrogram"), self.invalidate, tip)
        self.pair = HeatMap(_("Whole vectors"))
        self.pair.setFixedHeight(4 * self.fontMetrics().height())
        self.formula = FormulaView(2)
        self._vectors = np.zeros((0, 0))  # of the matrix's words
        top = row(self.box, self.odd, self.tree, grow=self.box)
        self.set_content(top, both, self.pair, self.formula, grow=both)
        for signal in (self.box.entered, self.selection.answered):
            signal.connect(self.invalidate)
        self.selection.grouped.connect(self.box.clear)
        self.selection.grouped.connect(self.invalidate)
        self.keep(words=self.box, dendrogram=self.tree)
        self.forget_unknown(EMBEDDING, self.box)
        self.matrix.picked.connect(self._work_out)

    def refresh(self) -> None:
        """The typed words; or the map's selection; or the query and its neighbours."""
        vectors = self.selection.vectors
        answer = self.selection.answer
        if vectors is None:
            self.withdraw()
            self.formula.write("", _(NO_MODEL))
            return
        grouped = [
            word for word in self.selection.group[:_MOST_WORDS] if word in vectors.lexicon.rows
        ]
        rows = answer.rows(vectors)[:10] if answer else content_rows(vectors.words, 10)
        words = self.box.words()[:_MOST_WORDS] or grouped or [vectors.words[at] for at in rows]
        wants_a_tree = self.tree.isChecked()

        def work() -> tuple[Grid, np.ndarray]:
            spelled, cosines, belonging = similarities(vectors, words)
            grid = Grid(cosines, spelled, spelled, Scale(1, signed=True), partial(fixed, places=2))
            if not wants_a_tree or len(spelled) < 2:
                return grid, belonging
            order, forks = dendrogram_of(cosines)
            names = [spelled[at] for at in order]
            grid = replace(grid, values=cosines[np.ix_(order, order)], rows=names, columns=names)
            meaning = _("The tree joins words by average linkage, on 1 − cosine.")
            return replace(grid, forks=forks, meaning=meaning), belonging[order]

        def with_vectors() -> tuple[Grid, np.ndarray, np.ndarray]:
            grid, belonging = work()
            return grid, belonging, np.array([vectors[word] for word in grid.rows], float)

        self.ask(with_vectors, lambda found: self._show(*found))

    def clear(self) -> None:
        self.odd.clear()
        self.pair.show_grid(None)
        self.formula.clear()
        self.matrix.show_grid(None)
        self.table.fill([])

    def _show(self, grid: Grid, belonging: np.ndarray, vectors: np.ndarray) -> None:
        words = grid.rows
        odd = _("The odd one out is {word}.").format(word=words[int(belonging.argmin())])
        self.odd.setText(odd if len(words) > 2 else "")
        self.matrix.show_grid(grid)
        columns = [Column(_("Word"), words), Column(_("With their mean"), belonging, fixed, 1)]
        self.table.fill(columns, np.argsort(belonging))
        self._vectors = vectors
        self._work_out(0, min(1, len(words) - 1))

    def _work_out(self, first: int, second: int) -> None:
        if (grid := self.matrix.grid) is None:
            return
        self.matrix.mark(first, second)
        a, b = pair = self._vectors[[first, second]]
        names = [f"a: {grid.rows[first]}", f"b: {grid.rows[second]}"]
        scale = Scale(float(np.abs(pair).max()) or 1, signed=True)
        entries = list(map(str, range(len(a))))
        meaning = _("A column is one of a vector's numbers.")
        self.pair.show_grid(
            Grid(pair, names, entries, scale, None, units="columns", meaning=meaning)
        )
        self.formula.write(
            "a · b = {terms} = {dot}\ncos = a · b / (‖a‖ ‖b‖) = {dot} / ({a} × {b}) = *{cosine}*",
            terms=sum_of_products(a, b),
            dot=fixed(a @ b),
            a=fixed(float(np.linalg.norm(a))),
            b=fixed(float(np.linalg.norm(b))),
            cosine=fixed(grid.values[first, second]),
        )


class WhyTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Why are they close?"), workspace)
        self._counter: Cached[Any] = Cached()
        self._quoting = Lane(self)
        self._quote: Callable[[int], object] = lambda _at: None
        self.boxes = [
            WordBox(name, name, workspace.corpus_completions)
            for name in (_("A word"), _("Another word"))
        ]
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Shared contexts"))
        self.set_content(row(*self.boxes), self._counter, self.caption, self.table, grow=self.table)
        for signal in (
            *(box.entered for box in self.boxes),
            self._counter.ready,
            workspace.corpus_changed,
        ):
            signal.connect(self.invalidate)
        self.keep(words=self.boxes)
        self.forget_unknown(CORPUS, *self.boxes)
        self.selection.answered.connect(self._follow_the_query)
        self.table.picked.connect(lambda at: self._quote(at))

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        model = self.workspace.model
        typed = [box.text() for box in self.boxes]
        self.withdraw()
        if corpus is None or not all(map(str.strip, typed)):
            self.caption.setText(
                _("Open the text that the vectors learnt from, and type two of its words.")
            )
            return
        is_its_corpus = model is not None and model.was_trained_on(corpus)
        window = (
            model.record.settings.get("window", 5)
            if model and model.record and is_its_corpus
            else 5
        )
        counter: Any = self._counter.get(
            (corpus, window), lambda: start_counter(corpus, WindowSettings(window=window), None)
        )
        words = corpus.lexicon.words

        def work() -> tuple[int, int, list[SharedContext]]:
            a, b = map(corpus.lexicon.row, typed)
            return a, b, shared_contexts(corpus, counter, a, b, len(words))

        def show(a: int, b: int, found: list[SharedContext]) -> None:
            caption = _(
                "Words that stand within {window} of both in {corpus}, more often than by chance."
            )
            other = (
                "" if is_its_corpus else " " + _("The model in view did not learn from this text.")
            )
            said = caption.format(window=window, corpus=corpus.name) + other
            self.caption.tell(said, _("Click one for its sentences."))
            scores = [each.score for each in found]
            title = _("With {word}").format
            self.table.fill(
                [
                    Column(_("Context"), [words[each.row] for each in found]),
                    Column(title(word=words[a]), [each.with_a for each in found], "{:,}".format),
                    Column(title(word=words[b]), [each.with_b for each in found], "{:,}".format),
                    Column("G²", scores, digits, max(scores, default=1)),
                ]
            )
            self._quote = lambda at: self._quoting.ask(
                partial(with_either, corpus, counter, a, b, found[at].row),
                self.selection.quoted.emit,
                self.notice.say,
            )

        if counter:
            self.ask(work, lambda result: show(*result))

    def clear(self) -> None:
        self.table.fill([])

    def _follow_the_query(self) -> None:
        answer = self.selection.answer
        word = self.selection.word
        if answer and answer.ranking and word and word != self.boxes[0].text():
            self.boxes[0].setText(word)
            self.boxes[1].setText(
                next((each for each, _score in answer.ranking if each != word), "")
            )
        self.invalidate()
