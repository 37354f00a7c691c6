"""The open corpus in numbers: totals, every word's count, and Zipf's law."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.analyses.text.vocabulary import VocabularyAnalysis
from explorer.model.base.language import _
from explorer.model.results.result import Result
from explorer.model.text.corpus import Corpus
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, column, label, row, scrolled, tooltip
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.table import TableView

_ORDERS = (Qt.SortOrder.DescendingOrder, Qt.SortOrder.AscendingOrder)


class VocabularyPanel(AnalysisPanel[VocabularyAnalysis]):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(VocabularyAnalysis(), _("Vocabulary"), workspace, parent)
        self.figures = [label(role="title") for _total in range(4)]
        self._captions = [label(role="muted") for _total in self.figures]
        self.minimum_note, self.inside_note = (label(role="muted", wrap=True) for _n in range(2))
        self.search = QLineEdit(placeholderText=_("Search the words"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search the words"))
        self.table = TableView(_("Vocabulary"))
        header = self.table.horizontalHeader()
        header.setStyleSheet("QHeaderView::section { padding-right: 14px; }")  # for the arrow
        self.zipf = Plot()
        self.zipf.setFixedHeight(185)
        zipf_note = label(_("Zipf's law: count ∝ 1 / rank (dashed)"), "muted")
        tip = _("In most texts the n-th word is about n times rarer than the first.")
        zipf_note.setToolTip(tooltip(tip))
        tiles = [column(*tile) for tile in zip(self.figures, self._captions, strict=True)]
        for tile in tiles:
            tile.setSpacing(0)
        totals = row(*[item for tile in tiles for item in (tile, STRETCH)][:-1])
        notes = (self.minimum_note, self.inside_note)
        whole = column(
            totals, *notes, self.search, self.table, zipf_note, self.zipf, grow=self.table
        )
        # It scrolls under a lesson, which would otherwise have no room for its question.
        self.table.setMinimumHeight(6 * self.fontMetrics().height())
        self.set_body(column(scrolled(boxed(whole))), _("Open some text to see its words counted."))
        self.bind(search=self.search)
        self.display(words=self.table, zipf=self.zipf)
        self.display_if_present(minimum=self.minimum_note, inside=self.inside_note)
        typing = Debounce(self, lambda: self.edit(search=self.search.text()), 120)
        self.search.textChanged.connect(lambda: typing.start())
        header.sortIndicatorChanged.connect(
            lambda at, order: self.edit(sort_column=at, is_ascending=order == _ORDERS[True])
        )
        self.table.picked.connect(
            lambda rank: self.selection.quote_word(self.table.columns[1].values[rank])
        )
        workspace.corpus_changed.connect(lambda: self.edit(search=""))
        self._is_superseded = False
        workspace.source_chosen.connect(self._on_source_chosen)
        workspace.corpus_changed.connect(lambda: setattr(self, "_is_superseded", False))

    @property
    def has_something_to_say(self) -> bool:
        return self.workspace.corpus is not None and not self._is_superseded

    def _on_source_chosen(self, source: object) -> None:
        """Leave while another text is being read, or these counts would be taken for its own."""
        self._is_superseded = not isinstance(source, Corpus)

    def refresh(self) -> None:
        self.set_empty(self.workspace.corpus is None)
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        totals = result["totals"].columns if result else []
        for figure, caption, total in zip(self.figures, self._captions, totals, strict=False):
            figure.setText(f"{total.values[0]:,}")
            caption.setText(total.title)
        header = self.table.horizontalHeader()
        with QSignalBlocker(header):
            header.setSortIndicatorShown(True)
            header.setSortIndicator(self.settings.sort_column, _ORDERS[self.settings.is_ascending])
