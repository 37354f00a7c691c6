"""A line to type words in, with completion."""

from collections.abc import Callable

import regex
from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QCompleter, QLineEdit

from explorer.model.text.typed_words import listed_words

_LAST_WORD = regex.compile(r"(?r)[^\s+\-−＋－,，、]*$")


class WordBox(QLineEdit):
    """A line edit that completes the last word typed, so it serves for sums and lists too."""

    entered = Signal(str)

    def __init__(self, name: str, hint: str, completions: Callable[[str], list[str]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self._completions = completions
        self._offered = QStringListModel(self)
        self.offers = QCompleter(self._offered, self)
        self.offers.setWidget(self)
        self.offers.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.offers.activated.connect(self._accept)
        self.textEdited.connect(self._complete)
        self.returnPressed.connect(self._enter)

    def words(self) -> list[str]:
        return listed_words(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.offers.popup()
        is_choosing = popup and popup.isVisible() and popup.selectionModel().hasSelection()
        if is_choosing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # the completer takes it, and `_accept` follows
        else:
            super().keyPressEvent(event)

    def eventFilter(self, popup: QObject, event: QEvent) -> bool:
        """Give focus to the box whose click closes the popup. Qt would swallow that click."""
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            under = QApplication.widgetAt(event.globalPosition().toPoint())
            if isinstance(under, QLineEdit):
                self._close_popup()
                under.setFocus()
                return True
        return False

    def _complete(self, text: str) -> None:
        before, word = _split(text)
        found = self._completions(word) if word else []
        self._offered.setStringList([before + completion for completion in found])
        if found and found != [word]:
            self.offers.complete()
            if popup := self.offers.popup():
                popup.selectionModel().clear()
                popup.installEventFilter(self)
        else:
            self._close_popup()

    def _accept(self, text: str) -> None:
        self.setText(text)
        self._enter()

    def _enter(self) -> None:
        self._close_popup()
        self.entered.emit(self.text())

    def _close_popup(self) -> None:
        if popup := self.offers.popup():
            popup.hide()


def _split(text: str) -> tuple[str, str]:
    found = _LAST_WORD.search(text)
    start = found.start() if found else len(text)
    return text[:start], text[start:]
