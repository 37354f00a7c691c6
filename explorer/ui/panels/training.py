"""Starting a training, and watching it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.model.embedding.embedding import TrainingRecord
from explorer.model.embedding.methods import METHODS
from explorer.model.embedding.queries import neighbours
from explorer.model.embedding.training import divergence_notice
from explorer.model.embedding.vectors import Vectors
from explorer.model.errors import WordscopeError
from explorer.model.progress import clock_time
from explorer.model.text.content_words import content_rows
from explorer.model.translation import _
from explorer.ui.panel import Panel
from explorer.ui.widgets.basics import (
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    label,
    row,
    scrolled,
    short_number,
)
from explorer.ui.widgets.plot import Plot, Series
from explorer.ui.widgets.settings_form import SettingsForm
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.word_box import WordBox
from explorer.ui.workspace import Workspace

_WATCHED_BY_DEFAULT = 4
_MOST_WATCHED = 12


class TrainingPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("training", _("Training"), workspace, parent)
        self.forms = {
            kind: SettingsForm(each.settings, columns=4) for kind, each in METHODS.items()
        }
        titles: dict[object, str] = {kind: _(each.title) for kind, each in METHODS.items()}
        self.method = choice(_("Method"), titles, self.invalidate)
        self.corpus_name = ElidedLabel("muted")
        self.train_button = button(_("Train"), self.train, "primary")
        self.status = label(role="muted", wrap=True)
        self.loss = Plot(_("epoch"), _("loss"))
        self.watch_box = WordBox(
            _("Watched words"), _("Words to watch as they learn"), workspace.completions
        )
        self.watched = Table(_("Watched words"))
        self.watched.horizontalHeader().hide()
        self.watched.setFixedHeight(
            _WATCHED_BY_DEFAULT * self.watched.verticalHeader().defaultSectionSize() + 2
        )
        details = column(
            *self.forms.values(),
            self.status,
            self.loss,
            self.watch_box,
            self.watched,
            grow=self.loss,
        )
        details.addStretch()
        self.set_pages(
            column(
                row(self.method, self.corpus_name, self.train_button, grow=self.corpus_name),
                scrolled(boxed(details)),
            ),
            _("Word vectors are learnt from a corpus."),
            button(_("Open a file…"), partial(self.wants.emit, "open")),
        )
        for signal in (workspace.corpus_changed, workspace.model_changed, workspace.run_changed):
            signal.connect(self.invalidate)
        workspace.model_changed.connect(self._explain_divergence)
        self.selection.answered.connect(self._watch)
        self.watch_box.entered.connect(self._watch)
        self.watched.picked.connect(lambda at: self.selection.pick_word(self.watched.texts(0)[at]))

    def train(self) -> None:
        corpus, kind = self.workspace.corpus, self.method.currentData()
        if corpus is None or self.workspace.run:
            return
        try:
            settings = self.forms[kind].value()
        except WordscopeError as error:
            self.notice.say(error)
            return
        self.notice.dismiss()
        self.workspace.train(METHODS[kind].trainer(corpus, settings), _(METHODS[kind].title))

    def refresh(self) -> None:
        workspace, run, model = self.workspace, self.workspace.run, self.workspace.model
        corpus = workspace.corpus_entry or workspace.corpus
        self.set_empty(corpus is None and model is None)
        self.corpus_name.setText(_("on {corpus}").format(corpus=corpus.name) if corpus else "")
        self.train_button.setEnabled(corpus is not None and run is None)
        for kind, form in self.forms.items():
            form.setVisible(kind == self.method.currentData())
        if run and run.progress:
            progress, epochs = run.progress, run.progress.epochs
            epoch = min(int((progress.fraction or 0) * epochs) + 1, epochs)
            speed = _(METHODS[run.trainer.kind].speed).format(
                speed=short_number(progress.per_second)
            )
            position = _("Epoch {epoch} of {epochs}").format(epoch=epoch, epochs=epochs)
            self._show_curve(progress.curve, epochs, [position, speed])
        elif run:
            self._show_curve([], 1, [_("Preparing")])
        elif model and model.record:
            epochs = model.record.settings.get("epochs", 1)
            self._show_curve(model.record.curve, epochs, [_outcome(model.record)])
        else:
            self._show_curve([], 1, [_("Press Train, and watch the loss fall.")])
        shown = run.trainer.kind if run else model.kind if model else None
        self.loss.setVisible(shown not in METHODS or bool(METHODS[shown].speed))

    def _show_curve(
        self, curve: Sequence[tuple[float, float]], epochs: int, facts: list[str]
    ) -> None:
        if curve:
            facts.append(_("loss {loss:.3f}").format(loss=curve[-1][1]))
        self.status.setText(" · ".join(facts))
        self.loss.draw(Series([point[0] for point in curve], [point[1] for point in curve]))
        self.loss.setXRange(0, epochs, padding=0.02)

    def _explain_divergence(self) -> None:
        record = self.workspace.model and self.workspace.model.record
        self.notice.caution(record and divergence_notice(record))

    def _watch(self) -> None:
        vectors, words = self.selection.vectors, self.watch_box.words()
        self.lane.ask(
            lambda: _watched_columns(vectors, words[:_MOST_WATCHED]) if vectors else [],
            self.watched.fill,
            self.notice.say,
        )


def _outcome(record: TrainingRecord) -> str:
    done = (
        _("Trained in {time}")
        if record.completed == 1
        else _("Stopped at {part:.0%}, after {time}")
    )
    return done.format(time=clock_time(max(record.seconds, 1)), part=record.completed)


def _watched_columns(vectors: Vectors, words: list[str]) -> list[Column]:
    def nearest(word: str) -> str:
        if word not in vectors:
            return _("(not in the vocabulary)")
        return "  ".join(found for found, _cosine in neighbours(vectors, word, 6))

    words = words or [vectors.words[at] for at in content_rows(vectors.words, _WATCHED_BY_DEFAULT)]
    return [Column(_("Word"), words), Column(_("Neighbours"), [nearest(word) for word in words])]
