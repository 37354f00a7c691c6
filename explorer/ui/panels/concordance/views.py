"""What the Concordance shows of all its hits at once: their collocates, and where they fall."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from explorer.model.base.language import _
from explorer.model.base.numbers import digits, fixed
from explorer.model.counts.collocates import Collocates, collocates
from explorer.model.results.figures import Series
from explorer.model.results.table import Column
from explorer.model.text.search.arranging import dispersion
from explorer.model.text.search.concordance import Occurrences
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, label, number_box, row
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.table import TableView


class HitsTab(Tab):
    found: Occurrences | None = None
    where = ""

    def show_hits(self, found: Occurrences | None, where: str) -> None:
        if found is not self.found:
            self.found = found
            self.where = where
            self.withdraw()
            self.invalidate()


class CollocatesTab(HitsTab):
    picked = Signal(int, int)  # the window, and a word's row

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Collocates"), workspace)
        self._rows = np.empty(0, int)
        self.reach = number_box(_("Window"), 1, 50, self.invalidate)
        self.fewest = number_box(_("Fewest times together"), 1, 9999, self.invalidate)
        self.reach.setPrefix("± ")
        self.fewest.setPrefix("≥ ")
        self.table = TableView(_("Collocates"), is_sortable=True)
        self.reach.setValue(5)
        self.fewest.setValue(3)
        options = (label(_("Window"), "muted"), self.reach, label(_("Together"), "muted"))
        self.set_content(row(*options, self.fewest, STRETCH), self.table, grow=self.table)
        self.keep(window=self.reach, fewest=self.fewest)
        self.table.picked.connect(
            lambda at: self.picked.emit(self.reach.value(), int(self._rows[at]))
        )

    def refresh(self) -> None:
        if (found := self.found) is not None:
            work = partial(collocates, found, self.reach.value(), self.fewest.value(), self.where)
            self.ask(work, partial(self._show, found.corpus.lexicon.words))

    def clear(self) -> None:
        self.table.fill([])

    def _show(self, words: Sequence[str], found: Collocates) -> None:
        self._rows = found.rows
        two = partial(fixed, places=2)
        self.table.fill(
            [
                Column(_("Word"), [words[at] for at in found.rows.tolist()]),
                Column("log-Dice", found.log_dice, two),
                Column("G²", found.g2, partial(digits, significant=3)),
                Column(_("PMI (bits)"), found.pmi, two),
                Column(_("Together"), found.together, "{:,}".format),
                Column(_("In all"), found.alone, "{:,}".format),
            ],
            tight=True,
        )


class WhereTab(HitsTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Where"), workspace)
        self.plot = Plot("", "")
        self.plot.setMaximumHeight(320)
        self.set_content(self.plot, STRETCH, grow=self.plot)

    def refresh(self) -> None:
        def show(places: tuple[np.ndarray, np.ndarray]) -> None:
            along = _("chapter") if has_chapters else _("position in the text (%)")
            self.plot.set_titles(along, _("hits"))
            self.plot.draw(Series(*places, style="bars", name=name))

        if (found := self.found) is not None:
            has_chapters = found.corpus.document_chapters.any()
            name = " · ".join(filter(None, (*found.words, self.where)))
            self.ask(partial(dispersion, found, self.where), show)

    def clear(self) -> None:
        self.plot.draw()
