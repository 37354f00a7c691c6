"""Names and phrases that the tokenizer cuts apart, to keep whole with a click."""

from explorer.model.base.language import _
from explorer.model.text.search.suggestions import Suggestion, suggest
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label
from explorer.ui.widgets.forms.setting_fields import Field
from explorer.ui.widgets.table import Column, Table


class SuggestionsTab(Tab):
    def __init__(self, workspace: Workspace, dictionary: Field) -> None:
        super().__init__(_("Suggested names and phrases"), workspace)
        self._dictionary = dictionary
        self._found: list[Suggestion] = []
        self._marks: list[str] = []
        self.caption = label(role="muted", wrap=True)
        self.table = Table(self.title)
        self.set_content(self.caption, self.table, grow=self.table)
        self.table.picked.connect(self._toggle)
        dictionary.changed.connect(self._mark)
        workspace.corpus_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.table.fill([])
        if corpus := self.workspace.corpus:
            self.caption.setText(_("Looking for names and phrases") + "…")
            self.ask(lambda: suggest(corpus), self._show)

    def _show(self, found: list[Suggestion]) -> None:
        self._found = found
        self._marks = ["✓"] * len(found)
        self.caption.setText(
            _("Click one to add it to the user dictionary, then press Apply options.")
            if found
            else _("No name or phrase stands out in this corpus.")
        )
        self.table.fill(
            [
                Column(_("Added"), self._marks),
                Column(_("Name or phrase"), [each.text for each in found]),
                Column(_("Occurrences"), [each.occurrences for each in found], "{:,}".format),
                Column(_("Whole now"), [each.whole for each in found], "{:,}".format),
            ]
        )
        self._mark()

    def _mark(self) -> None:
        added = set(self._dictionary.value())
        self._marks[:] = ["✓" if each.text in added else "" for each in self._found]
        self.table.viewport().update()

    def _toggle(self, at: int) -> None:
        words = self._dictionary.value()
        text = self._found[at].text
        others = tuple(word for word in words if word != text)
        self._dictionary.set_value(others if text in words else (*words, text))
