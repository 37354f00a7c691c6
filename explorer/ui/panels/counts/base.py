"""What the tabs of Counts have in common."""

from dataclasses import replace
from typing import Any

from explorer.ui.panel import AnalysisTab
from explorer.ui.state.analysis_view import A
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.word_box import WordBox


class CountsTab(AnalysisTab[A]):
    """A tab of Counts, which keeps the typed words of each corpus, even if it is read again."""

    def __init__(
        self, settings: A, workspace: Workspace, of_the_text: tuple[str, ...] = ()
    ) -> None:
        super().__init__(settings, workspace)
        self._of_the_text = (*settings.word_fields, *of_the_text)
        self._corpus_name = ""
        self._typed: dict[str, dict[str, Any]] = {}  # for each text that has been in view
        workspace.corpus_changed.connect(self._on_corpus_changed)

    def word_box(self, setting: str, hint: str) -> WordBox:
        box = WordBox(hint, hint, self.workspace.corpus_completions)
        self.bind(**{setting: box})
        return box

    def _on_corpus_changed(self) -> None:
        name = self.workspace.corpus.name if self.workspace.corpus else ""
        if name != self._corpus_name:
            fields = self._of_the_text
            self._typed[self._corpus_name] = {key: getattr(self.settings, key) for key in fields}
            self._corpus_name = name
            usual = {key: getattr(type(self.settings), key) for key in fields}
            self.use_settings(replace(self.settings, **self._typed.get(name, usual)))
