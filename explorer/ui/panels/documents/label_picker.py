"""Choosing a label by its digit, by typing some of its name, or by a click."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from explorer.model.base.language import _
from explorer.ui.widgets.basics import button, column, row, tooltip

_ACROSS, _BUTTONS = 4, 12


class LabelPicker(QWidget):
    """A box that always has the keyboard, under a button for each label on offer.

    Digits and the space are read from the text that arrives in the empty box, and not from keys.
    So they work through any input method, and never while one is composing a word.
    """

    picked = Signal(str)
    skipped = Signal()
    undone = Signal()
    paged = Signal(QKeyEvent)  # Page Up or Page Down

    def __init__(self, *beside: QWidget) -> None:
        super().__init__()
        self._classes: Sequence[str] = ()
        self._keys: Mapping[str, str] = {}
        self._offered: list[tuple[str, str]] = []  # each button's label and title
        self._before = ""  # the box's text before the last edit
        self._chosen: int | None = None  # the one that Enter takes
        self._likeliest: Sequence[str] = ()
        self._is_spelling = False  # whether a first digit is part of a name
        self.box = QLineEdit()
        self.box.setAccessibleName(_("Label"))
        tip = _(
            "The Down key lists the suggested labels. To type a label that starts with a digit, "
            "press Enter first."
        )
        self.box.setToolTip(tooltip(tip))
        self.box.textEdited.connect(self._read)
        self.box.installEventFilter(self)
        self.setFocusProxy(self.box)
        self.buttons = [button(str(at + 1), partial(self._take, at)) for at in range(_BUTTONS)]
        grid = QGridLayout()
        for at, each in enumerate(self.buttons):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            each.setStyleSheet("text-align: left")
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard in the box
            grid.addWidget(each, *divmod(at, _ACROSS))
            grid.setColumnStretch(at % _ACROSS, 1)
        self.setLayout(column(grid, row(self.box, *beside, grow=self.box)))
        self.reset()

    def offer(self, classes: Sequence[str], keys: Mapping[str, str]) -> None:
        """Offer these labels, and those of `keys` by their digits."""
        self._classes, self._keys = classes, keys
        self.reset()

    def suggest(self, labels: Sequence[str]) -> None:
        """Let the Down key list these labels."""
        self._likeliest = labels

    def reset(self) -> None:
        self.box.setText("")  # unlike `clear`, this leaves nothing for the box to undo
        self._is_spelling = False
        self._list()

    def eventFilter(self, _box: object, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key, is_empty = event.key(), not self.box.text()
        if key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.paged.emit(event)
        elif is_empty and event.matches(QKeySequence.StandardKey.Undo):
            self.undone.emit()
        elif is_empty and event.isAutoRepeat():
            pass  # a key that is held down would label documents unread
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move(1 if key == Qt.Key.Key_Down else -1)
        elif key == Qt.Key.Key_Escape and (self._is_spelling or self._chosen is not None):
            self.reset()
        else:
            return False
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    @property
    def _typed(self) -> str:
        return " ".join(self.box.text().split())

    def _read(self, text: str) -> None:
        is_key = not (self._before or self._is_spelling)
        plain = unicodedata.normalize("NFKC", text)  # an input method may give full-width forms
        if is_key and plain == " ":
            self.reset()
            self.skipped.emit()
        elif is_key and plain in self._keys:
            self._pick(self._keys[plain])
        else:
            self._list()

    def _move(self, step: int) -> None:
        if self._chosen is not None:
            self._chosen = (self._chosen + step) % len(self._offered)
        elif self._likeliest:
            self._offered, self._chosen = [(label, label) for label in self._likeliest], 0
        self._draw()

    def _enter(self) -> None:
        if self._chosen is not None:
            self._take(self._chosen)
        else:
            self._is_spelling = not self._is_spelling
            self._list()

    def _take(self, at: int) -> None:
        self._pick(self._offered[at][0])

    def _pick(self, label: str) -> None:
        self.reset()
        self.picked.emit(label)

    def _list(self) -> None:
        self._before, self._chosen = self.box.text(), 0 if self._typed else None
        keyed = [(label, f"{key}   {label}") for key, label in self._keys.items()]
        others = [(label, label) for label in self._classes if label not in self._keys.values()]
        usual = keyed + others if len(self._classes) <= _BUTTONS else keyed
        self._offered = self._matches(self._typed) if self._typed else usual
        if self._is_spelling or not self._keys:
            self.box.setPlaceholderText(_("Type a label, and press Enter"))
        else:
            self.box.setPlaceholderText(_("Press a digit, or type a label"))
        self._draw()

    def _matches(self, typed: str) -> list[tuple[str, str]]:
        """Return the labels that start with the text, then a new one, then those that hold it.

        Enter must not turn “relevant” into “irrelevant”, nor 相关 into 不相关.
        """
        folded = _folded(typed)
        holding = [label for label in self._classes if folded in _folded(label)]
        holding.sort(key=lambda label: (label != typed, len(label)))
        starting = [label for label in holding if _folded(label).startswith(folded)]
        first = [(label, label) for label in starting[: _BUTTONS - 1]]
        if folded not in map(_folded, starting):
            name = unicodedata.normalize("NFKC", typed) if typed.isdecimal() else typed
            first.append((name, _("New: {label}").format(label=name)))
        return [*first, *((label, label) for label in holding if label not in starting)][:_BUTTONS]

    def _draw(self) -> None:
        for at, each in enumerate(self.buttons):
            each.setVisible(at < len(self._offered))
            if at < len(self._offered):
                label, title = self._offered[at]
                room = self.width() // _ACROSS - 2 * each.fontMetrics().height()
                title = each.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room)
                each.setText(title.replace("&", "&&"))
                each.setToolTip(tooltip(label))
            role = "primary" if at == self._chosen else ""
            if each.property("role") != role:
                each.setProperty("role", role)
                each.style().polish(each)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()
