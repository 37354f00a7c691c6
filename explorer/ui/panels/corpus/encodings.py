"""When a file's encoding is a guess: its first words in each encoding, to choose from."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from explorer.model.base.decoding import ENCODINGS, readings
from explorer.model.base.language import _
from explorer.ui.widgets.basics import label, narrow, row


class EncodingChoices(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.box = narrow(QComboBox(), 10)
        self.box.setAccessibleName(_("Read it as"))
        self.box.setPlaceholderText(_("Choose the line that reads well"))
        self.box.activated.connect(lambda at: self.chosen.emit(self.box.itemData(at)))
        self.setLayout(row(label(_("Read it as"), "muted"), self.box, grow=self.box))
        self.hide()

    def offer(self, excerpt: bytes) -> None:
        self.box.clear()
        for encoding, words in readings(excerpt).items():
            self.box.addItem(f"{_(ENCODINGS[encoding])} ({encoding}):  {words[:70]}", encoding)
        self.setVisible(self.box.count() > 1)

    def mark(self, encoding: str | None) -> None:
        self.box.setCurrentIndex(self.box.findData(encoding))
