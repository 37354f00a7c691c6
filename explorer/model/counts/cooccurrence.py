"""The co-occurrence matrix X, where X_ij counts word j within the window of word i."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, rounds, uninterruptible
from explorer.model.compute.devices import byte_size, cpu_cores, require_memory
from explorer.model.counts.settings import WindowSettings
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon

if TYPE_CHECKING:
    from explorer.model.counts.counter import Counter


@dataclass(frozen=True, eq=False)
class SparseRows:
    """A sparse matrix in CSR form. Row i's entries lie, unsorted, in starts[i]:starts[i + 1]."""

    starts: np.ndarray  # (words + 1,) int64
    columns: np.ndarray  # (pairs,) int32
    values: np.ndarray  # (pairs,)

    def row_numbers(self, first: int, last: int) -> np.ndarray:
        """Return the row number of each entry in the rows from `first` up to `last`."""
        return np.repeat(np.arange(first, last), np.diff(self.starts[first : last + 1]))

    def blocks(self) -> Iterator[tuple[np.ndarray, slice]]:
        """Yield the entries a few rows at a time, as their row numbers and their slice."""
        for stretch in rounds(len(self.starts) - 1, most=4096):
            entries = slice(self.starts[stretch.start], self.starts[stretch.stop])
            yield self.row_numbers(stretch.start, stretch.stop), entries

    def margins(self) -> Work[tuple[np.ndarray, np.ndarray]]:
        """Return the row sums X_i and the column sums X_j."""
        from explorer.model.counts.kernels import add_up  # brings numba

        size = len(self.starts) - 1
        row_sums = np.zeros(size)
        column_sums = np.zeros(size)
        for rows in rounds(size, most=4096):
            starts = self.starts[rows.start : rows.stop + 1]
            add_up(starts, self.columns, self.values, row_sums[rows.start : rows.stop], column_sums)
            yield Progress(_("Adding up"), float(starts[-1] / max(len(self.values), 1)))
        return row_sums, column_sums


def positive_pmi(x: np.ndarray, x_i: np.ndarray, x_j: np.ndarray, total: float) -> np.ndarray:
    # PPMI_ij = max(0, log(X_ij · ΣX / (X_i · X_j)))
    return np.log(np.maximum(quotient(x * total, x_i * x_j), 1))


def quotient(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Return top / bottom, or 0 where `bottom` is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    corpus: Corpus
    settings: WindowSettings
    matrix: SparseRows
    row_sums: np.ndarray
    column_sums: np.ndarray
    _counter: "Counter"

    @property
    def lexicon(self) -> Lexicon:
        return self.corpus.lexicon

    def count(self, centre: str, context: str) -> float:
        rows = self.corpus.lexicon.row
        return float(self.row(rows(centre))[rows(context)])

    def probability(self, context: str, given: str) -> float:
        # P(j | i) = X_ij / Σ_k X_ik
        return self.count(given, context) / float(
            self.row_sums[self.corpus.lexicon.row(given)] or 1
        )

    def row(self, i: int) -> np.ndarray:
        entries = slice(*self.matrix.starts[i : i + 2])
        dense = np.zeros(len(self.row_sums))
        dense[self.matrix.columns[entries]] = self.matrix.values[entries]
        return dense

    def column(self, j: int) -> np.ndarray:
        return self.row(j) if self.settings.side == "both" else self._counter.column(j)

    def table(self, rows: np.ndarray, measure: str) -> np.ndarray:
        """Return the matrix among these words, as a "count", "probability" or "ppmi"."""
        x = np.array([self.row(i)[rows] for i in rows])
        x_i = self.row_sums[rows, None]
        if measure == "ppmi":
            return positive_pmi(x, x_i, self.column_sums[rows], self.row_sums.sum())
        return quotient(x, x_i) if measure == "probability" else x


def start_counter(corpus: Corpus, settings: WindowSettings, threads: int | None) -> Work["Counter"]:
    def start() -> "Counter":
        from explorer.model.counts.counter import Counter  # brings numba

        return Counter(corpus, settings, threads or cpu_cores())

    corpus.vocabulary.require_words(corpus.name)
    return uninterruptible(start, _("Indexing words"))


def count_matrix(
    counter: "Counter", words: int, dtype: type, headroom: float = 1
) -> Work[SparseRows]:
    """Return the co-occurrence matrix as sparse rows.

    It raises before counting if `headroom` times the matrix would not fit in memory.
    """
    need = (yield from counter.estimate_pairs()) * (4 + np.dtype(dtype).itemsize) * headroom
    remedy = _("Narrow the window, or raise the minimum count.")
    require_memory(need, _("Counting these pairs"), remedy)
    # The first pass only sizes the rows, so that the second fills arrays of the exact size.
    rows = np.arange(words, dtype=np.int64)
    memory = byte_size(need)
    sizes = yield from counter.sizes(
        rows, _("Finding pairs (about {memory})").format(memory=memory)
    )
    starts = np.append(0, sizes.cumsum())
    matrix = SparseRows(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], dtype))
    stage = _("Counting pairs (about {memory})").format(memory=memory)
    yield from counter.fill(rows, starts, matrix.columns, matrix.values, stage)
    return matrix


def count_cooccurrence(
    corpus: Corpus, settings: WindowSettings | None = None
) -> Work[Cooccurrence]:
    """Return the co-occurrence matrix: how often each word occurs in the window of each other."""
    settings = settings or WindowSettings()
    counter = yield from start_counter(corpus, settings, None)
    return (yield from cooccurrence_from(counter, corpus, settings))


def cooccurrence_from(
    counter: "Counter", corpus: Corpus, settings: WindowSettings
) -> Work[Cooccurrence]:
    """Return the whole matrix of a counter that was started on this corpus."""
    matrix = yield from count_matrix(counter, corpus.vocabulary.size, np.float64)
    row_sums, column_sums = yield from matrix.margins()
    return Cooccurrence(corpus, settings, matrix, row_sums, column_sums, counter)
