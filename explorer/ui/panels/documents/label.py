"""The Label tab: labelling documents by keyboard, while a classifier learns to label the rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent

from explorer.model.analyses.documents.label import (
    LabelAnalysis,
    LabelResult,
    labelled_listing,
    rest_listing,
)
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.documents.labelling.labels import Labels, Offer
from explorer.model.documents.labelling.learning import Labelling, filled_columns
from explorer.model.documents.labelling.offers import next_offer
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisTab, Pages
from explorer.ui.panels.documents.label_card import LabelCard
from explorer.ui.panels.documents.label_picker import LabelPicker
from explorer.ui.panels.documents.listing import DocumentList
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, choice, column, label, narrow, row
from explorer.ui.widgets.table import TableView

READ, YOURS, REST, CLASSES = "read", "yours", "rest", "classes"
_MOST_UNDONE = 200


class LabelTab(AnalysisTab[LabelAnalysis]):
    """Only the person changes the document on the screen. The classifier follows on a worker."""

    export_wanted = Signal()
    result: LabelResult | None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(LabelAnalysis(), workspace)
        self.labels: Labels | None = None
        self.offer: Offer | None = None  # the document on the screen
        self._copies = np.empty(0, int)
        self._saved: object = None  # the added column that `labels` agree with
        self._wanted: str | None = None  # the setting `column` that they were read for
        self._is_saving = False
        self._history: list[tuple[Labels, Offer]] = []
        self._when_learnt: Callable[[], object] | None = None
        self._loading = Lane(self)

        self.start = narrow(choice(_("Labels from"), {"": _("No column")}), 10)
        self.bind(column=self.start)
        self.count = label(role="muted")
        self.score = label(wrap=True)
        self.card = LabelCard()
        self.skip_button = button(_("Skip"), self._skip, tip=_("Space"))
        self.remove_button = button(_("Remove Label"), partial(self._give, ""))
        self.undo_button = button(_("Undo"), self._undo, tip="Ctrl+Z")
        self.picker = LabelPicker(self.remove_button, self.skip_button, self.undo_button)
        self.documents = DocumentList()
        self.classes = TableView(_("Labels"), is_sortable=True)
        self._reading = boxed(column(self.card, self.picker, grow=self.card))
        self._pages = Pages(self._reading, self.documents, self.classes)
        titles = (_("Next document"), _("Your labels"), _("The rest"), _("Counts by label"))
        pages = dict(zip((READ, YOURS, REST, CLASSES), titles, strict=True))
        self.page = choice(_("Show"), pages, self._show_page)
        self.fill_button = button(_("Label the Rest"), self._fill_and_list, "primary")
        self.export_button = button(_("Export…"), self._export)
        self.set_content(
            row(label(_("Labels from")), self.start, STRETCH, self.count),
            self.score,
            self._pages,
            row(label(_("Show")), self.page, STRETCH, self.fill_button, self.export_button),
            grow=self._pages,
        )
        self.display(score=self.score, classes=self.classes)
        self.card.suggested.connect(self.picker.suggest)
        self.picker.picked.connect(self._give)
        self.picker.skipped.connect(self._skip)
        self.picker.undone.connect(self._undo)
        self.picker.paged.connect(self.card.reader.text.keyPressEvent)
        self.documents.picked.connect(lambda at: self._open(int(self.documents.documents[at])))
        self.selection.document_opened.connect(self._follow_the_map)
        workspace.corpus_changed.connect(self._on_corpus_changed)
        self._forget()

    @property
    def labelling(self) -> Labelling | None:
        """The newest classifier of these labels' column. It may be a few labels behind."""
        found = self.result.labelling if self.result else None
        return found if found and self.labels and found.given.start == self.labels.start else None

    def refresh(self) -> None:
        inputs, corpus = self.inputs(), self.workspace.corpus
        if inputs and corpus and not (self._is_saving or self._is_in_step):
            self._forget()
            loaded = partial(self._load, self.settings.column)
            self._loading.ask(partial(self.settings.labels, inputs), loaded, self.notice.say)
        super().refresh()

    def show_progress(self, progress: Progress) -> None:
        if not self.labelling:
            self.score.setText(progress.stage + "…")

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.card.explain(self.labelling)
        self._show_the_buttons()
        then, self._when_learnt = self._when_learnt, None
        if then and result:
            then()
        elif self.page.currentData() == REST:
            self._show_page()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.picker.setFocus()
        self._light()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and _is_undo(event):
            event.accept()  # or the window would bring back what was last deleted
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take the keys that the other controls leave, as a digit after a click in the text."""
        text = event.text()
        if _is_undo(event):
            self._undo()
        elif text.strip() and text.isprintable() and self._may_label and not self.picker.hasFocus():
            self.picker.setFocus()
            if not event.isAutoRepeat():
                self.picker.box.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    @property
    def _is_in_step(self) -> bool:
        """Whether `labels` are those of the corpus in view, and of the chosen column."""
        labels, corpus = self.labels, self.workspace.corpus
        return bool(
            labels
            and corpus
            and corpus.as_read is labels.corpus.as_read
            and corpus.added.get(labels.name) is self._saved
            and self.settings.column in (self._wanted, labels.start)
        )

    @property
    def _may_label(self) -> bool:
        return self._is_in_step and self.offer is not None and self._reading.isVisible()

    def _on_corpus_changed(self) -> None:
        self._forget()
        self.clear()
        self.edit(column=None, document=None)

    def _forget(self) -> None:
        self._loading.forget()
        self.labels = self.offer = self._when_learnt = None
        self._history.clear()
        self.card.clear()
        self.picker.offer((), {})
        self.count.clear()
        self._show_page()

    def _load(self, wanted: str | None, found: tuple[Labels, np.ndarray]) -> None:
        labels, self._copies = found
        self._wanted, self._saved = wanted, labels.corpus.added.get(labels.name)
        self._use(labels)
        self._offer_the_next()
        self._show_page()

    def _use(self, labels: Labels) -> None:
        self.labels = labels
        self.picker.offer(labels.classes, labels.keys)
        count = _("Labelled: {part:,} of {whole:,}")
        self.count.setText(count.format(part=len(labels.labelled), whole=len(labels.cells)))

    def _give(self, label: str) -> None:
        if self.labels and self.offer and self._may_label:
            self._step(self.labels.with_label(self.offer, label), self.labels, self.offer)

    def _skip(self) -> None:
        if self.labels and self.offer and self._may_label:
            self._step(self.labels.skipping(self.offer), self.labels, self.offer)

    def _step(self, labels: Labels, before: Labels, offer: Offer) -> None:
        if labels is not before:  # a copy is kept, which has none of the cached arrays
            self._history = [*self._history[1 - _MOST_UNDONE :], (replace(before), offer)]
        self._use(labels)
        self._offer_the_next()
        self._save(labels)

    def _undo(self) -> None:
        if self._history and self._is_in_step:
            labels, offer = self._history.pop()
            self._use(labels)
            self.page.setCurrentIndex(0)
            self._show(offer)
            self._save(labels)

    def _save(self, labels: Labels) -> None:
        """Save the labels, and take away the columns that were filled in from earlier ones."""
        workspace = self.workspace
        corpus = workspace.corpus
        assert corpus
        self._when_learnt = None
        outdated = [name for name, is_new in filled_columns(corpus, labels).items() if not is_new]
        if removed := [n for n in outdated if n not in corpus.added_in(corpus.settings.where)]:
            for name in removed:
                workspace.remove_column(name)
            message = _("Your labels have changed. Label the Rest fills these in again: {names}.")
            workspace.announced.emit(message.format(names=", ".join(removed)))
        self._is_saving = True
        workspace.set_column(**labels.column)
        self._is_saving = False
        self._saved = workspace.corpus and workspace.corpus.added.get(labels.name)

    def _offer_the_next(self) -> None:
        assert self.labels
        margins = self.labelling.margins if self.labelling else None
        offer = next_offer(self.labels, self._copies, margins)
        self._show(offer)
        if offer and not offer.is_random:
            self.card.origin.setText(_("The least certain"))
        self.repaint()  # so that the next key is for what is on the screen

    def _show(self, offer: Offer | None, lights: bool = True) -> None:
        assert self.labels
        self.offer = offer
        if offer:
            self.card.show_offer(self.labels, offer)
            self.card.explain(self.labelling)
        else:
            self.card.clear(_("Every text has been labelled or skipped."))
        self.picker.reset()
        self._show_the_buttons()
        if self.isVisible() and lights:
            self._light()

    def _light(self) -> None:
        if self.offer:
            self.selection.pick_documents([self.offer.document], _("The document being labelled"))

    def _open(self, document: int, lights: bool = True) -> None:
        """Show a document of the person's choosing, which therefore cannot test the classifier."""
        if self._is_in_step:
            if not self.offer or self.offer.document != document:
                self._show(Offer(document), lights)
            self.page.setCurrentIndex(0)
            self.picker.setFocus()

    def _follow_the_map(self, document: int) -> None:
        if self.isVisible():
            self._open(document, lights=False)

    def _show_the_buttons(self) -> None:
        labels, offer = self.labels, self.offer
        number = labels and offer and labels.corpus.document_numbers[offer.document]
        self.remove_button.setVisible(bool(labels and offer and number in labels.own))
        self.skip_button.setVisible(offer is not None)
        self.undo_button.setVisible(bool(self._history))
        self.fill_button.setVisible(bool(labels and len(labels.classes) > 1))
        self.export_button.setVisible(bool(labels and labels.classes))

    def _show_page(self) -> None:
        page, labels, labelling = self.page.currentData(), self.labels, self.labelling
        if page == YOURS:
            self.documents.show_part(labelled_listing(labels) if labels else None)
        else:
            self.documents.show_part(
                rest_listing(labelling) if labelling and page == REST else None
            )
        shown = {READ: self._reading, CLASSES: self.classes}.get(page, self.documents)
        self._pages.setCurrentWidget(shown)
        self._show_the_buttons()
        if page == READ and self.isVisible():
            self.picker.setFocus()

    def _fill(self, then: Callable[[], object]) -> None:
        """Add the columns that the classifier fills in, once it has learnt from every label."""
        labels, labelling = self.labels, self.labelling
        if labels and labelling and labelling.given.fingerprint == labels.fingerprint:
            columns = labelling.columns
            for added in columns:
                self.workspace.set_column(**added)
            names = ", ".join(added["name"] for added in columns)
            self.workspace.announced.emit(_("Columns added: {names}.").format(names=names))
            then()
        elif labels:
            self._when_learnt = partial(self._fill, then)
            self.invalidate()

    def _fill_and_list(self) -> None:
        self._fill(partial(self.page.setCurrentIndex, self.page.findData(REST)))

    def _export(self) -> None:
        if self.fill_button.isEnabled():
            self._fill(self.export_wanted.emit)
        else:
            self.export_wanted.emit()


def _is_undo(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
