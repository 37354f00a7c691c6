"""Training word vectors."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.catalogue import METHODS
from explorer.model.embedding.queries import neighbours
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.table import Column
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panels.training.base import TrainingBase
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import button, column, row
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView

_WATCHED_BY_DEFAULT = 4
_MOST_WATCHED = 12


class TrainingPanel(TrainingBase):
    content = EMBEDDING
    kinds = METHODS

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("training", _("Training"), workspace, parent)
        hint = _("Words to watch as they learn")
        self.watch_box = WordBox(_("Watched words"), hint, workspace.completions)
        self.watched = TableView(_("Watched words"))
        self.watched.horizontalHeader().hide()
        self.watched.limit_rows(_WATCHED_BY_DEFAULT)
        self.settings = Fold(_("Settings"), *self.forms.values())
        self.open_button = button(_("Open a file…"), partial(self.wants.emit, "open"))
        buttons = (self.train_button, self.open_button)
        starting = (row(self.method, *buttons, grow=self.method), self.corpus_name)
        for signal in (
            self.method.currentIndexChanged,
            *(form.changed for form in self.forms.values()),
        ):
            signal.connect(self._share_the_settings)
        self.keep(watched=self.watch_box)
        self.forget_unknown(EMBEDDING, self.watch_box)
        self.set_body(
            column(self.lay_out([*starting], [self.loss, self.watch_box, self.watched])),
            _("Word vectors are learnt from a corpus."),
            button(_("Open a file…"), partial(self.wants.emit, "open")),
        )
        self.selection.answered.connect(self._watch)
        self.watch_box.entered.connect(self._watch)
        self.watched.picked.connect(lambda at: self.selection.pick_word(self.watched.texts(0)[at]))

    def refresh(self) -> None:
        super().refresh()
        self.open_button.setVisible(not self.can_train)
        self.set_empty(self.workspace.corpus is None and self.workspace.model is None)

    def _share_the_settings(self) -> None:
        try:
            self.workspace.vector_method = (self.kind, self.forms[self.kind].value())
        except WordscopeError as error:
            self.workspace.vector_method = WordscopeError(str(error))

    def _watch(self) -> None:
        vectors = self.selection.vectors
        words = self.watch_box.words()
        self.lane.ask(
            lambda: _watched_columns(vectors, words[:_MOST_WATCHED]) if vectors else [],
            self.watched.fill,
            self.notice.say,
        )


def _watched_columns(vectors: Vectors, words: list[str]) -> list[Column]:
    def nearest(word: str) -> str:
        if word not in vectors:
            return _("(not in the vocabulary)")
        return "  ".join(found for found, _cosine in neighbours(vectors, word, 6))

    words = words or [vectors.words[at] for at in content_rows(vectors.words, _WATCHED_BY_DEFAULT)]
    return [Column(_("Word"), words), Column(_("Neighbours"), [nearest(word) for word in words])]
