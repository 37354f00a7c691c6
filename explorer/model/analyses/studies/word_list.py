"""How alike a few words are: their cosines, a dendrogram, and the odd one out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import ANSWER, Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed, sum_of_products
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.analysis.dendrogram import dendrogram_of
from explorer.model.embedding.queries import similarities
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.model.text.typed_words import listed_words

_MOST_WORDS = 100
_USUAL_WORDS = 10
_TREE = Option(
    bool, N_("Dendrogram"), N_("Order the words by a tree that joins the most alike first.")
)


@dataclass(frozen=True, kw_only=True)
class WordListAnalysis(Analysis):
    """Some words' `matrix` of cosines, the table `belonging`, and one pair's `formula`.

    Without `words` it takes the selected group, or else the query and its neighbours.
    """

    name = "word-list"
    uses = (EMBEDDING, ANSWER)
    word_fields = ("words",)

    words: str = ""
    dendrogram: bool = setting(False, _TREE)
    pair: tuple[str, str] | None = None  # whose cosine is worked out; by default the first two

    def compute(self, inputs: Inputs) -> Result:
        vectors = inputs.embedding.vectors
        words = listed_words(self.words)[:_MOST_WORDS] or _selected_words(inputs)
        grid, belonging = inputs.memos[EMBEDDING].value(
            self.name, (words, self.dendrogram), partial(self._compare, vectors, words)
        )
        parts: dict[str, ResultPart] = {}
        if len(grid.rows) > 2:
            odd = grid.rows[belonging.listed[0]]
            parts["odd"] = Statement(_("The odd one out is {word}.").format(word=odd))
        first, second = 0, min(1, len(grid.rows) - 1)
        if self.pair and set(self.pair) <= set(grid.rows):
            first, second = map(grid.rows.index, self.pair)
        a, b = pair = np.array([vectors[grid.rows[at]] for at in (first, second)], float)
        numbers = {
            "terms": sum_of_products(a, b),
            "dot": fixed(a @ b),
            "a": fixed(float(np.linalg.norm(a))),
            "b": fixed(float(np.linalg.norm(b))),
            "cosine": fixed(grid.values[first, second]),
        }
        parts["matrix"] = replace(grid, marked=(first, second))
        parts["belonging"] = belonging
        parts["pair"] = Grid(
            pair,
            [f"a: {grid.rows[first]}", f"b: {grid.rows[second]}"],
            list(map(str, range(len(a)))),
            Scale(float(np.abs(pair).max()) or 1, signed=True),
            None,
            units="columns",
            meaning=_("A column is one of a vector's numbers."),
            title=_("Whole vectors"),
        )
        parts["formula"] = Formula(
            "a · b = {terms} = {dot}\ncos = a · b / (‖a‖ ‖b‖) = {dot} / ({a} × {b}) = *{cosine}*",
            numbers,
        )
        return Result(parts, chosen={"pair": (grid.rows[first], grid.rows[second])})

    def _compare(self, vectors: Vectors, words: list[str]) -> tuple[Grid, Table]:
        names, cosines, belonging = similarities(vectors, words)
        forks, meaning = None, ""
        if self.dendrogram and len(names) > 1:
            order, forks = dendrogram_of(cosines)
            names = [names[at] for at in order]
            cosines, belonging = cosines[np.ix_(order, order)], belonging[order]
            meaning = _("The tree joins words by average linkage, on 1 − cosine.")
        grid = Grid(
            cosines,
            names,
            names,
            Scale(1, signed=True),
            partial(fixed, places=2),
            meaning=meaning,
            forks=forks,
            title=_("Similarity matrix"),
        )
        columns = [Column(_("Word"), names), Column(_("With their mean"), belonging, fixed, 1)]
        return grid, Table(_("Odd one out"), columns, np.argsort(belonging))


def _selected_words(inputs: Inputs) -> list[str]:
    vectors = inputs.embedding.vectors
    if grouped := [word for word in inputs.group[:_MOST_WORDS] if word in vectors.lexicon.rows]:
        return grouped
    answer = inputs.answer
    rows = answer.rows(vectors) if answer else content_rows(vectors.words, _USUAL_WORDS)
    return [vectors.words[row] for row in rows[:_USUAL_WORDS]]
