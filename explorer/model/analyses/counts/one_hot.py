"""One-hot vectors, and the same words' distances once the vectors know something."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import chosen_rows, tfidf_of
from explorer.model.analyses.inputs import LIBRARY, QUERY, Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed
from explorer.model.base.progress import Progress, Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.distances import one_hot, pair_cosines, unit_distance
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.figures import Grid
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.typed_words import listed_words

_USUAL = 4
_MOST = 8
_SHOWN_WHOLE = 16  # entries
_MEASURES = {"distance": N_("Distance at length 1"), "cosine": N_("Cosine")}

Cosines = dict[str, list[float | None]]  # for each representation, a value for each pair


@dataclass(frozen=True, kw_only=True)
class OneHotAnalysis(Analysis):
    """A few words' one-hot `vectors`, and their `distances` there and in other vectors."""

    name = "one-hot"
    uses = (CORPUS, EMBEDDING, QUERY, LIBRARY)
    word_fields = ("words",)

    words: str = ""
    measure: str = setting("distance", Option(str, N_("Measure"), choices=_MEASURES))
    others: bool = setting(True, Option(bool, N_("Beside other vectors")))

    def compute(self, inputs: Inputs) -> Work[Result]:
        lexicon = inputs.corpus.lexicon
        size = len(lexicon.words)
        rows = chosen_rows(lexicon, listed_words(self.words), inputs.word, _USUAL, _MOST)
        words = [lexicon.words[row] for row in rows]
        cosines = {_("One-hot"): pair_cosines([one_hot(row, size) for row in rows])}
        if self.others:
            counts = yield from tfidf_of(inputs)
            cosines[_("TF-IDF")] = pair_cosines([counts.word_vector(row) for row in rows])
            cosines |= yield from _cosines_in_models(inputs, words)
        caption = _(
            "Each vector has {size:,} entries, numbered from 0: a single 1, and {zeros:,} zeros "
            "({sparsity}% sparse). Its length is 1, so any two words are √2 = 1.414 apart."
        )
        sparsity = digits(100 * (size - 1) / size, len(str(size)) + 1)
        columns = [Column(_("Pair"), [f"{a} – {b}" for a, b in combinations(words, 2)])]
        for name, values in cosines.items():
            if self.measure == "distance":
                values = [None if cosine is None else unit_distance(cosine) for cosine in values]
            columns.append(Column(name, values, _written))
        return Result(
            {
                "vectors": _vectors_grid(lexicon.words, rows),
                "caption": Statement(caption.format(size=size, zeros=size - 1, sparsity=sparsity)),
                "distances": Table(_("Distances"), columns),
            }
        )


def _cosines_in_models(inputs: Inputs, words: list[str]) -> Work[Cosines]:
    found: Cosines = {}
    for name, load in inputs.embeddings().values():
        yield Progress(_("Reading"))
        with suppress(WordscopeError):  # the Library reports a damaged model
            vectors = load().vectors
            if any(word in vectors for word in words):
                rows = map(vectors.lexicon.find, words)
                known = [None if row is None else vectors.matrix[row] for row in rows]
                found[name] = pair_cosines(known)
    return found


def _written(value: float | None) -> str:
    return "—" if value is None else fixed(value)


def _vectors_grid(words: Sequence[str], rows: list[int]) -> Grid:
    """Return the vectors. A long one is shown at its ends and the words' places, with gaps."""
    size = len(words)
    shown = range(size) if size <= _SHOWN_WHOLE else sorted({0, 1, *rows, size - 1})
    places: list[int | None] = []
    for place in shown:
        places += [place] if place == 0 or places[-1] == place - 1 else [None, place]
    values = np.array([[np.nan if at is None else at == row for at in places] for row in rows])
    labels = ["" if at is None else f"{at} {words[at]}" for at in places]
    names = [words[row] for row in rows]
    return Grid(values.astype(float), names, labels, has_bar=False, title=_("One-hot vectors"))
