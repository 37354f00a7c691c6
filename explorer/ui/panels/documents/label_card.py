"""The document that is being labelled, and under it what the classifier makes of it."""

from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.documents.labelling.labels import Labels, Offer
from explorer.model.documents.labelling.learning import Labelling
from explorer.model.documents.labelling.reasons import Reasons, reasons_for
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import ElidedLabel, column, label, row
from explorer.ui.widgets.text.reader import Reader

_LARGER = 1.25
_NEAREST = 3


class LabelCard(QWidget):
    suggested = Signal(list)  # the likeliest labels, or none

    def __init__(self) -> None:
        super().__init__()
        self._lane = Lane(self)
        self._unexplained: int | None = None  # the document, until its reasons are asked for
        self.title = ElidedLabel("heading")
        self.origin = label(role="muted")
        self.reader = Reader()
        self.why = label(wrap=True)
        self.nearest = [ElidedLabel("muted") for _line in range(_NEAREST)]
        below = column(self.why, *self.nearest)
        below.setSpacing(2)
        heading = row(self.title, self.origin, grow=self.title)
        self.setLayout(column(heading, self.reader, below, grow=self.reader))
        self._size_the_text()

    def show_offer(self, labels: Labels, offer: Offer) -> None:
        """Show a document. Nothing is suggested for one whose label will test the classifier."""
        corpus, document = labels.corpus, offer.document
        self.clear(corpus.document_heading(document))
        self.reader.show_document(corpus, document)
        if own := labels.cells[document]:
            self.why.setText(_("You labelled it “{label}”.").format(label=own))
        elif offer.is_random:
            self.origin.setText(_("Drawn at random"))
            self.why.setText(_("Nothing is suggested, so that your label is a fair test."))
        else:
            self._unexplained = document

    def clear(self, title: str = "") -> None:
        self._lane.forget()
        self._unexplained = None
        self.title.setText(title)
        self.reader.clear()
        self.suggested.emit([])
        for line in (self.origin, self.why, *self.nearest):
            line.clear()

    def explain(self, labelling: Labelling | None) -> None:
        """Say what the classifier suggests, once: it must not change while the person reads."""
        if labelling and self._unexplained is not None:
            work = partial(reasons_for, labelling, self._unexplained)
            self._unexplained = None
            show = partial(self._show_reasons, labelling.given)
            self._lane.ask(work, show, lambda error: self.why.setText(str(error)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_the_text()

    def _size_the_text(self) -> None:
        self.reader.text.setStyleSheet(f"font-size: {self.font().pointSizeF() * _LARGER:.1f}pt")

    def _show_reasons(self, labels: Labels, reasons: Reasons) -> None:
        self.why.setText(reasons.text)
        self.suggested.emit(list(reasons.likeliest))
        for line, document in zip(self.nearest, reasons.nearest, strict=False):
            text = " ".join(labels.corpus.document_opening(document).split())
            near = _("Near one that you labelled “{label}”: {text}")
            line.setText(near.format(label=labels.cells[document], text=text))
