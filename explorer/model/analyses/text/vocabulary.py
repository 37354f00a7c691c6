"""A corpus in numbers: its totals, every word's count, and Zipf's law."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.language import _
from explorer.model.project.entries import CORPUS
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import matching_rows, zipf_points
from explorer.model.text.search.inside import inside_counts
from explorer.model.text.vocabulary import Vocabulary

_RANK = 0
_WORD = 1
_INSIDE = 3  # if the corpus has Chinese words


@dataclass(frozen=True, kw_only=True)
class VocabularyAnalysis(Analysis):
    """A corpus's `totals`, the table of its `words`, and the chart `zipf`."""

    name = "vocabulary"
    uses = (CORPUS, QUERY)

    search: str = ""  # only the words that contain this are listed
    sort_column: int = _RANK
    is_ascending: bool = True

    def compute(self, inputs: Inputs) -> Result:
        corpus = inputs.corpus
        vocabulary = corpus.vocabulary
        titles = (_("documents"), _("tokens"), _("distinct"), _("kept"))
        totals = (corpus.documents, vocabulary.tokens, len(vocabulary.words), vocabulary.size)
        sizes = [Column(name, [n], "{:,}".format) for name, n in zip(titles, totals, strict=True)]
        parts: dict[str, ResultPart] = {"totals": Table(inputs.names[CORPUS], sizes)}
        if vocabulary.size < len(vocabulary.words):
            note = _("Grey words, seen under {minimum:,} times, are not kept.")
            parts["minimum"] = Statement(note.format(minimum=vocabulary.min_count))
        columns, rows = inputs.memos[CORPUS].value(self.name, self, partial(self._listing, corpus))
        if len(columns) > _INSIDE + 1:
            parts["inside"] = Statement(_("Inside: how many more times it stands in longer words."))
        word = inputs.word
        rank = vocabulary.words.index(word) if word and word in vocabulary.words else None
        parts["words"] = Table(
            _("Vocabulary"), columns, rows, marked=rank, muted_from=vocabulary.size
        )
        parts["zipf"] = _zipf_chart(vocabulary, rank)
        return Result(parts)

    def _listing(self, corpus: Corpus) -> tuple[list[Column], np.ndarray]:
        vocabulary = corpus.vocabulary
        columns = [
            Column(_("Rank"), range(1, len(vocabulary.words) + 1), "{:,}".format),
            Column(_("Word"), vocabulary.words),
            Column(_("Count"), vocabulary.counts, "{:,}".format),
            Column(_("Share"), vocabulary.counts / vocabulary.tokens, "{:.3%}".format),
        ]
        rows = matching_rows(vocabulary, self.search, alphabetical=self.sort_column == _WORD)
        if (inside := inside_counts(corpus)).any():
            columns.insert(_INSIDE, Column(_("Inside"), inside, "{:,}".format))
            if self.sort_column == _INSIDE:
                rows = rows[np.argsort(-inside[rows], kind="stable")]
        rises = self.sort_column in (_RANK, _WORD)  # the counts fall as the rank rises
        return columns, rows if rises == self.is_ascending else rows[::-1]


def _zipf_chart(vocabulary: Vocabulary, rank: int | None) -> Chart:
    ranks, counts = zipf_points(vocabulary)
    last = min(ranks[-1], counts[0])
    series = [
        Series([1, last], [counts[0], counts[0] / last], "point", "dashes", _("1 / rank")),
        Series(ranks, counts, labels=[vocabulary.words[at - 1] for at in ranks]),
    ]
    if rank is not None:
        word, count = vocabulary.words[rank], vocabulary.counts[rank]
        series.append(Series([rank + 1], [count], "highlight", "mark", word))
    return Chart(series, ChartAxis(_("rank"), is_log=True), ChartAxis(_("count"), is_log=True))
