"""The open corpus in numbers: totals, every word's count, and Zipf's law."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.base.language import _
from explorer.model.results.figures import Series
from explorer.model.results.table import Column
from explorer.model.text.search.browsing import matching_rows, zipf_points
from explorer.model.text.search.inside import inside_counts
from explorer.model.text.vocabulary import Vocabulary
from explorer.ui.panel import Panel
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, column, label, row, tooltip
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.table import TableView

_RANK = 0
_WORD = 1
_INSIDE = 3  # if the corpus has Chinese words


class VocabularyPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("vocabulary", _("Vocabulary"), workspace, parent)
        self._shown: Vocabulary | None = None
        captions = (_("documents"), _("tokens"), _("distinct"), _("kept"))
        self.figures = [label(role="title") for _caption in captions]
        self.minimum_note = label(role="muted", wrap=True)
        note = _("Inside: how many more times it stands in longer words.")
        self.inside_note = label(note, "muted", wrap=True)
        self.inside_note.hide()
        self.search = QLineEdit(placeholderText=_("Search the words"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search the words"))
        self.table = TableView(_("Vocabulary"))
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setStyleSheet("QHeaderView::section { padding-right: 14px; }")  # for the arrow
        header.setSortIndicator(_RANK, Qt.SortOrder.AscendingOrder)
        self.zipf = Plot(_("rank"), _("count"), log_x=True, log_y=True)
        self.zipf.setFixedHeight(185)
        zipf_note = label(_("Zipf's law: count ∝ 1 / rank (dashed)"), "muted")
        zipf_note.setToolTip(
            tooltip(_("In most texts the n-th word is about n times rarer than the first."))
        )
        tiles = [
            column(*tile)
            for tile in zip(self.figures, (label(each, "muted") for each in captions), strict=True)
        ]
        for tile in tiles:
            tile.setSpacing(0)
        self.set_pages(
            column(
                row(*[item for tile in tiles for item in (tile, STRETCH)][:-1]),
                self.minimum_note,
                self.inside_note,
                self.search,
                self.table,
                zipf_note,
                self.zipf,
                grow=self.table,
            ),
            _("Open some text to see its words counted."),
        )
        typing = Debounce(self, self.invalidate, 120)
        self.search.textChanged.connect(lambda: typing.start())
        header.sortIndicatorChanged.connect(self.invalidate)
        self.table.picked.connect(self._pick)
        self.keep(search=self.search)
        workspace.corpus_changed.connect(self.search.clear)
        workspace.corpus_changed.connect(self.invalidate)
        self.selection.picked.connect(self._mark_selection)

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        self.set_empty(corpus is None)
        if corpus is None:
            self.lane.forget()
            self._shown = None
            return
        vocabulary = corpus.vocabulary
        search = self.search.text()
        header = self.table.horizontalHeader()
        totals = (corpus.documents, vocabulary.tokens, len(vocabulary.words), vocabulary.size)
        for figure, total in zip(self.figures, totals, strict=True):
            figure.setText(f"{total:,}")
        self.minimum_note.setText(
            _("Grey words, seen under {minimum:,} times, are not kept.").format(
                minimum=vocabulary.min_count
            )
        )
        self.minimum_note.setVisible(vocabulary.size < len(vocabulary.words))
        section = header.sortIndicatorSection()
        ascending = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        step = 1 if ascending == (section in (_RANK, _WORD)) else -1

        def work() -> tuple[np.ndarray, np.ndarray]:
            rows = matching_rows(vocabulary, search, alphabetical=section == _WORD)
            inside = inside_counts(corpus)
            if section == _INSIDE:
                rows = rows[np.argsort(-inside[rows], kind="stable")]
            return rows[::step], inside

        self.lane.ask(work, lambda found: self._show_rows(vocabulary, *found), self.notice.say)

    def _show_rows(self, vocabulary: Vocabulary, rows: np.ndarray, inside: np.ndarray) -> None:
        self._shown = vocabulary
        tokens = vocabulary.tokens
        columns = [
            Column(_("Rank"), range(1, len(vocabulary.words) + 1), "{:,}".format),
            Column(_("Word"), vocabulary.words),
            Column(_("Count"), vocabulary.counts, "{:,}".format),
            Column(_("Share"), vocabulary.counts / tokens, "{:.3%}".format),
        ]
        self.inside_note.setVisible(bool(inside.any()))
        if inside.any():
            columns.insert(_INSIDE, Column(_("Inside"), inside, "{:,}".format))
        self.table.fill(columns, rows, muted_from=vocabulary.size)
        self.table.scrollToTop()
        self._mark_selection()

    def _pick(self, rank: int) -> None:
        if self._shown:
            self.selection.quote_word(self._shown.words[rank])

    def _mark_selection(self) -> None:
        vocabulary = self._shown
        word = self.selection.word
        if vocabulary is None:
            return
        rank = vocabulary.words.index(word) if word and word in vocabulary.words else None
        self.table.show_row(rank)
        ranks, counts = zipf_points(vocabulary)
        last = min(ranks[-1], counts[0])
        self.zipf.draw(
            Series([1, last], [counts[0], counts[0] / last], "point", "dashes", _("1 / rank")),
            Series(ranks, counts),
            *(
                []
                if rank is None
                else [
                    Series([rank + 1], [vocabulary.counts[rank]], "highlight", "mark", word or "")
                ]
            ),
        )
