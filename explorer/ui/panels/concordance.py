"""The selected word, or the pairs behind a count, in their original sentences."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, ngettext
from explorer.model.base.numbers import exact
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.concordance import (
    Occurrences,
    Quotation,
    quotations,
    word_occurrences,
)
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panel import Panel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label, number_box, row
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.theme import named

_PAGE = 25
_MARKS = ("highlight", "accent")


class ConcordancePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("concordance", _("Concordance"), workspace, parent)
        self._is_picked = False  # since this corpus came into view
        self.occurrences: Occurrences | None = None
        self.box = WordBox(_("Find a word"), _("Find a word"), workspace.corpus_completions)
        self.heading = label(role="heading", wrap=True)
        self.text = Quotations(_("Concordance"))
        self.page = number_box(_("Page"), 1, 1, self.invalidate)
        self.pages = label(role="muted")
        self.back = button("‹", partial(self.page.stepBy, -1))
        self.forward = button("›", partial(self.page.stepBy, 1))
        self.back.setAccessibleName(_("Previous page"))
        self.forward.setAccessibleName(_("Next page"))
        self.set_pages(
            column(
                self.box,
                self.heading,
                self.text,
                row(self.back, STRETCH, self.page, self.pages, STRETCH, self.forward),
                grow=self.text,
            ),
            _("Open some text to see its words in their sentences."),
        )
        self.box.entered.connect(lambda text: self.selection.pick_word(text.strip()))
        self.selection.picked.connect(partial(self._start_over, None, True))
        workspace.corpus_changed.connect(partial(self._start_over, None, False))
        self.keep(page=self.page)
        self.selection.quoted.connect(self._start_over)

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        words = [term.word for term in self.selection.terms]
        is_picked = self._is_picked and len(words) == 1
        known = self.occurrences
        self.set_empty(corpus is None)
        if corpus is None:
            self.lane.forget()
            self._show_nothing(None)
            return
        first = (self.page.value() - 1) * _PAGE

        def work() -> tuple[Occurrences, int, list[Quotation]]:
            found = known or word_occurrences(
                corpus, words[0] if is_picked else _any(corpus, words)
            )
            return found, first, quotations(found, first, first + _PAGE)

        self.lane.ask(work, lambda result: self._show(*result), self._show_nothing)

    def _start_over(self, occurrences: Occurrences | None, is_picked: bool = True) -> None:
        self._is_picked = is_picked
        self.lane.forget()  # while hidden it asks nothing new, and the old answer would be kept
        self.occurrences = occurrences
        self.box.setText((self.selection.word or "") if is_picked and not occurrences else "")
        self.page.setValue(1)
        self.invalidate()

    def _show_nothing(self, error: WordscopeError | None) -> None:
        self.notice.say(error)
        self.heading.clear()
        self.text.clear()
        self._show_pages(0)

    def _show(self, found: Occurrences, first: int, page: list[Quotation]) -> None:
        self.occurrences = found
        self.notice.dismiss()
        self.heading.setText(_heading(found))
        self._show_pages(len(found.tokens))

        def caption(at: int, quotation: Quotation) -> str:
            weight = "" if found.weights is None else f" · +{exact(found.weights[at])}"
            return f"{at + 1:,} · {quotation.document}{weight}"

        self.text.show_passages(
            (
                caption(at, each),
                [
                    (text, None if mark is None else named(_MARKS[mark]))
                    for text, mark in each.pieces
                ],
            )
            for at, each in enumerate(page, first)
        )

    def _show_pages(self, count: int) -> None:
        self.page.setMaximum(max(-(-count // _PAGE), 1))
        self.pages.setText(f"/ {self.page.maximum():,}")
        self.back.setEnabled(self.page.value() > 1)
        self.forward.setEnabled(self.page.value() < self.page.maximum())


def _any(corpus: Corpus, words: list[str]) -> str:
    """The first of them that it has, or else a frequent word."""
    lexicon = corpus.lexicon
    known = (word for word in words if lexicon.find(word) is not None)
    return next(known, lexicon.words[next(iter(content_rows(lexicon.words, 1)), 0)])


def _heading(found: Occurrences) -> str:
    count = len(found.tokens)
    if found.weights is None:
        message = ngettext("{word}: once", "{word}: {count:,} times", count)
        return message.format(word=found.words[0], count=count)
    message = ngettext(
        "X({0}, {1}) = {total}, from one pair", "X({0}, {1}) = {total}, from {count:,} pairs", count
    )
    return message.format(*found.words, total=exact(found.weights.sum()), count=count)
