"""Names and phrases that the tokenizer cuts apart, to keep whole."""

from functools import partial

from explorer.model.analyses.text.concordance import page_of
from explorer.model.base.language import _
from explorer.model.results.table import Column, Table
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.finding import find
from explorer.model.text.search.suggestions import Suggestion, suggest
from explorer.ui.panel import Tab
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import button, label, row
from explorer.ui.widgets.forms.setting_fields import Field
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.aligned import AlignedTable

_CONTEXTS = 30


class SuggestionsTab(Tab):
    def __init__(self, workspace: Workspace, dictionary: Field) -> None:
        super().__init__(workspace)
        self._dictionary = dictionary
        self._found: list[Suggestion] = []
        self._marks: list[str] = []
        self._quoting = Lane(self)
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Names and phrases"))
        self.table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.contexts = AlignedTable(_("Contexts"))
        self.add_button = button(_("Add the selected"), partial(self._change, adds=True), "primary")
        self.remove_button = button(_("Remove"), partial(self._change, adds=False))
        top = row(self.caption, self.add_button, self.remove_button, grow=self.caption)
        both = row(self.table, self.contexts)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.set_content(top, both, grow=both)
        self.table.selectionModel().currentRowChanged.connect(lambda at: self._quote(at.row()))
        self.table.doubleClicked.connect(lambda at: self._change(not self._marks[at.row()]))
        dictionary.changed.connect(self._mark)
        workspace.corpus_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self._found = []
        self._marks = []  # an export may still be reading the old ones
        self._quoting.forget()
        self.notice.dismiss()
        self.table.fill([])
        self.contexts.fill([])
        if corpus := self.workspace.corpus:
            self.caption.setText(_("Looking for names and phrases") + "…")
            self.lane.ask(lambda: suggest(corpus), self._show, self.notice.say)

    def _show(self, found: list[Suggestion]) -> None:
        self._found = found
        self._marks = ["✓"] * len(found)
        self.caption.setText(
            _("Select several with Shift, Ctrl or Ctrl+A, add them, and press Apply options.")
            if found
            else _("No name or phrase stands out in this corpus.")
        )
        self.table.fill(
            [
                Column(_("Added"), self._marks),
                Column(_("Name or phrase"), [phrase.text for phrase in found]),
                Column(_("Occurrences"), [phrase.occurrences for phrase in found], "{:,}".format),
                Column(_("Whole now"), [phrase.whole for phrase in found], "{:,}".format),
            ]
        )
        self.table.selectRow(0)
        self._mark()

    def _quote(self, at: int) -> None:
        if (corpus := self.workspace.corpus) and 0 <= at < len(self._found):
            self._quoting.ask(
                partial(_contexts, corpus, self._found[at].text),
                self._show_contexts,
                self.notice.say,
            )

    def _show_contexts(self, hits: Table) -> None:
        self.contexts.show_part(hits)
        self.contexts.show_page(hits)

    def _mark(self) -> None:
        added = set(self._dictionary.value())
        self._marks[:] = ["✓" if phrase.text in added else "" for phrase in self._found]
        self.table.viewport().update()

    def _change(self, adds: bool) -> None:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        chosen = [self._found[at].text for at in rows]
        others = [word for word in self._dictionary.value() if word not in chosen]
        self._dictionary.set_value((*others, *chosen) if adds else tuple(others))


def _contexts(corpus: Corpus, text: str) -> Table:
    """Return some of a text's hits, from all through the corpus."""
    found = find(corpus, f'"{text}"')
    return page_of(found[:: len(found) // _CONTEXTS + 1])
