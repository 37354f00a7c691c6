"""Counting the rows of a co-occurrence matrix on several threads."""

from collections import defaultdict
from itertools import pairwise
from threading import get_ident

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, run
from explorer.model.compute.simd import read_only
from explorer.model.compute.tasks import shared_tasks
from explorer.model.counts import kernels
from explorer.model.counts.settings import WindowSettings
from explorer.model.text.corpus import Corpus

_SAMPLED_ROWS = 48
_TASK_OCCURRENCES = 1 << 16


class Counter:
    def __init__(self, corpus: Corpus, settings: WindowSettings, threads: int) -> None:
        kernels.compile_kernels()
        self._threads = threads
        self._size = corpus.vocabulary.size
        self._counts = corpus.vocabulary.counts[: self._size]
        distances = np.maximum(np.arange(settings.window + 1.0), 1)
        weights = 1 / distances if settings.weighting == "harmonic" else np.ones_like(distances)
        self._window = kernels.Window(*settings.reach, weights)
        if len(corpus.token_ids) + corpus.documents >= np.iinfo(np.int32).max:
            raise WordscopeError(
                _("Counting is limited to two billion tokens. Use part of the text.")
            )
        self._stream = stream = kernels.empty_stream(self._counts, corpus.documents)
        token_ids = read_only(corpus.token_ids)
        documents = read_only(corpus.document_tokens)
        rows = corpus.vocabulary_rows()
        if not kernels.fill_stream(token_ids, documents, rows, stream, stream.starts.copy()):
            raise WordscopeError(
                _("The saved corpus {name} is damaged. Open its text again.").format(
                    name=corpus.name
                )
            )

    def estimate_pairs(self) -> Work[int]:
        """Return an estimate of the number of non-zero entries in X.

        A few rows are enough, since a row's size follows its word's count closely.
        """
        rows = np.unique(np.geomspace(1, self._size, _SAMPLED_ROWS).astype(np.int64) - 1)
        sizes = yield from self.sizes(rows, _("Estimating the memory needed"))
        return int(
            np.interp(np.arange(self._size), rows, sizes[rows] / self._counts[rows]) @ self._counts
        )

    def sizes(self, rows: np.ndarray, stage: str) -> Work[np.ndarray]:
        """Return each word's number of distinct context words, counted only for `rows`."""
        return self.fill(rows, np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0), stage)

    def fill(
        self,
        rows: np.ndarray,
        starts: np.ndarray,
        columns: np.ndarray,
        values: np.ndarray,
        stage: str,
        window: kernels.Window | None = None,
    ) -> Work[np.ndarray]:
        """Count `rows` into `columns` and `values`, unless those are empty; return the sizes."""
        sizes = np.zeros(self._size, np.int64)
        effort = self._counts[rows].cumsum()
        turns = effort // _TASK_OCCURRENCES
        edges = [0, *(np.flatnonzero(np.diff(turns)) + 1), len(rows)]
        tasks = [slice(*pair) for pair in pairwise(edges)]
        window = window or self._window
        scratch: dict[int, tuple[np.ndarray, np.ndarray]] = defaultdict(
            lambda: (np.zeros(self._size), np.zeros(self._size + 1, np.int32))
        )

        def work(task: slice) -> None:
            result = (sizes, starts, columns, values)
            kernels.count_rows(self._stream, window, rows[task], *scratch[get_ident()], *result)

        for done in shared_tasks(work, tasks, self._threads):
            yield Progress(stage, float(effort[done.stop - 1] / effort[-1]))
        return sizes

    def column(self, word: int) -> np.ndarray:
        """Return the column X_·j, which is word j's own row under the mirrored window."""
        return self.row(word, self._mirrored)

    def row(self, word: int, window: kernels.Window | None = None) -> np.ndarray:
        columns = np.zeros(self._size, np.int32)
        values = np.zeros(self._size)
        starts = np.zeros(self._size, np.int64)
        rows = np.array([word], np.int64)
        found = run(self.fill(rows, starts, columns, values, "", window))[word]
        return np.bincount(columns[:found], values[:found], self._size)

    def pairs(self, word: int, other: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the (pairs, 2) token indices that make up X_ij, and the weight of each pair."""
        from_other = self._counts[other] < self._counts[word]  # the rarer has fewer places to visit
        search = (self._mirrored, other, word) if from_other else (self._window, word, other)
        room = min(self._counts[word], self._counts[other]) * (
            self._window.left + self._window.right
        )
        places = np.empty((room, 2), np.int32)  # only the pages that are written take up memory
        places = places[: kernels.find_pairs(self._stream, *search, places)]
        tokens = self._stream.tokens.take(places)
        weights = self._window.weights.take(np.abs(places[:, 0] - places[:, 1]))
        return tokens[:, ::-1] if from_other else tokens, weights

    @property
    def _mirrored(self) -> kernels.Window:
        return kernels.Window(self._window.right, self._window.left, self._window.weights)
