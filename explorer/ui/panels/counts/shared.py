"""The counting that the tabs share."""

from collections.abc import Sequence
from itertools import repeat

from PySide6.QtWidgets import QLineEdit

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.cooccurrence import Cooccurrence, count_cooccurrence
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.tfidf import TfIdf, count_tfidf
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panel import Tab
from explorer.ui.state.cached import Cached
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.settings_form import SettingsForm
from explorer.ui.widgets.forms.word_box import WordBox


class Counted:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.tfidf_form = "plain"
        self.window_form = SettingsForm(WindowSettings, columns=3)
        self.by_document: Cached[TfIdf] = Cached()
        self.by_window: Cached[Cooccurrence] = Cached()
        workspace.corpus_changed.connect(self._forget_another_corpus)

    def tfidf(self) -> TfIdf | None:
        corpus = self.workspace.corpus
        form = self.tfidf_form
        if corpus is None:
            return None
        return self.by_document.get((corpus, form), lambda: count_tfidf(corpus, form))

    def cooccurrence(self) -> Cooccurrence | None:
        corpus = self.workspace.corpus
        settings = self.window_form.value()
        if corpus is None:
            return None
        return self.by_window.get((corpus, settings), lambda: count_cooccurrence(corpus, settings))

    def _forget_another_corpus(self) -> None:
        for each in (self.by_document, self.by_window):
            if each.value is None or each.value.corpus is not self.workspace.corpus:
                each.forget()


class CountsTab(Tab):
    def __init__(self, title: str, counted: Counted) -> None:
        super().__init__(title, counted.workspace)
        self.counted = counted
        self._boxes: list[QLineEdit] = []
        self._corpus_name = ""
        self._typed: dict[str, list[str]] = {}  # for each text that has been in view
        for signal in (counted.by_document.ready, counted.by_window.ready):
            signal.connect(self.invalidate)
        self.workspace.corpus_changed.connect(self._corpus_changed)

    def word_box(self, name: str) -> WordBox:
        box = WordBox(name, name, self.workspace.corpus_completions)
        box.entered.connect(self.invalidate)
        self._boxes.append(box)
        return box

    def cooccurrence(self) -> Cooccurrence | None:
        """While it is not there, the tab is blank."""
        counts = None
        try:
            counts = self.counted.cooccurrence()
        except WordscopeError as error:
            self.notice.say(error)
        if counts is None:
            self.wait()
        return counts

    def tfidf(self) -> TfIdf | None:
        counts = self.counted.tfidf()
        if counts is None:
            self.wait()
        return counts

    def wait(self) -> None:
        self.withdraw()

    def _corpus_changed(self) -> None:
        """Typed words belong to a text, and outlast another reading of it."""
        name = self.workspace.corpus.name if self.workspace.corpus else ""
        if name != self._corpus_name:
            self._typed[self._corpus_name] = [box.text() for box in self._boxes]
            self._corpus_name = name
            for box, text in zip(self._boxes, self._typed.get(name, repeat("")), strict=False):
                box.setText(text)
        self.invalidate()


def chosen_rows(
    lexicon: Lexicon, typed: Sequence[str], selected: str | None, usual: int, most: int
) -> list[int]:
    """The typed words; or else the selected word, and then frequent ones."""
    if len(typed) > most:
        raise WordscopeError(_("At most {most} words fit here. Remove some.").format(most=most))
    if typed:
        return list(dict.fromkeys(map(lexicon.row, typed)))
    first = lexicon.find(selected) if selected else None
    frequent = content_rows(lexicon.words, usual).tolist()
    return list(dict.fromkeys(frequent if first is None else [first, *frequent]))[:usual]
