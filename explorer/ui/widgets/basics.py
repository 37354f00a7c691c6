"""Small parts that every panel is made of."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from explorer.model.base.language import _
from explorer.model.results.result import Statement

L = TypeVar("L", bound=QBoxLayout)

STRETCH = None
LayoutItem = QWidget | QLayout | None

_WIDEST_CHIPS = 11  # in heights of a line; wider ones would not fit a side panel, so they stack


def _nothing() -> None:
    pass


class Caption(QLabel):
    """A label that is always plain text. Left to guess, Qt takes the token <s> for HTML."""

    def __init__(self, role: str, wrap: bool) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        if wrap:  # a long path must not widen the panel
            self.setMinimumWidth(40)

    def show_part(self, statement: Statement | None) -> None:
        self.setText(" ".join(filter(None, statement or ())))


def label(text: str = "", role: str = "", wrap: bool = False) -> Caption:
    result = Caption(role, wrap)
    result.setText(text)
    return result


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    result = QPushButton(text.replace("&", "&&"))
    result.setProperty("role", role)
    result.setToolTip(tooltip(tip))
    result.clicked.connect(lambda: clicked())
    return result


def toggle(text: str, changed: Callable[[], object] = _nothing, tip: str = "") -> QPushButton:
    """Return a checkable button."""
    result = QPushButton(text)
    result.setCheckable(True)
    result.setToolTip(tooltip(tip))
    result.toggled.connect(lambda: changed())
    return result


def menu_button(text: str, fill: Callable[[QMenu], object]) -> QPushButton:
    result = QPushButton(text)
    result.setMenu(filled_on_showing(QMenu(result), fill))
    return result


def filled_on_showing(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        fill(menu)
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)

    menu.aboutToShow.connect(refill)
    return menu


def step_button(symbol: str, name: str, clicked: Callable[[], object], keys: str) -> QPushButton:
    result = button(symbol, clicked, "stage", f"{name} ({keys})")
    result.setAccessibleName(name)
    result.setShortcut(QKeySequence(keys))
    result.setAutoRepeat(True)
    return result


def choice(
    name: str, options: Mapping[Any, str], changed: Callable[[], object] = _nothing
) -> QComboBox:
    result = QComboBox()
    result.setAccessibleName(name)
    result.setToolTip(name)
    result.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    set_options(result, options)
    result.currentIndexChanged.connect(lambda: changed())
    return result


def narrow(box: QComboBox, letters: int = 6) -> QComboBox:
    """Return the combo box, set so that long entries widen its list and not its panel."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    box.view().setMinimumWidth(260)
    return box


def switch(text: str, changed: Callable[[], object] = _nothing, tip: str = "") -> QCheckBox:
    result = QCheckBox(text)
    result.setToolTip(tooltip(tip))
    result.toggled.connect(lambda: changed())
    return result


def set_options(box: QComboBox, options: Mapping[Any, str], chosen: object = None) -> None:
    """Set a combo box's entries without a signal. Select `chosen`, or else keep the choice."""
    chosen = box.currentData() if chosen is None else chosen
    with QSignalBlocker(box):
        listed = [(box.itemData(at), box.itemText(at)) for at in range(box.count())]
        if listed != list(options.items()):  # or an open list would close
            box.clear()
            for value, text in options.items():
                box.addItem(text, value)
        box.setCurrentIndex(max(box.findData(chosen), 0))


def number_box(
    name: str, low: int, high: int, changed: Callable[[], object] = _nothing
) -> QSpinBox:
    result = QSpinBox(minimum=low, maximum=high)
    result.setKeyboardTracking(False)
    result.setToolTip(name)
    result.setAccessibleName(name)
    result.valueChanged.connect(lambda: changed())
    return result


def tooltip(text: str) -> str:
    """Return the text as rich text, which a tooltip wraps. Plain text would cross the screen."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def _filled(layout: L, items: Iterable[LayoutItem], grow: LayoutItem) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def row(*items: LayoutItem, grow: LayoutItem = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, grow)


def column(*items: LayoutItem, grow: LayoutItem = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, grow)


def boxed(layout: QLayout, top: int = 0) -> QWidget:
    result = QWidget()
    layout.setContentsMargins(0, top, 0, 0)
    result.setLayout(layout)
    return result


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidgetResizable(True)
    content.setObjectName("scrolled")
    area.setWidget(content)
    return area


class ElidedLabel(QLabel):
    """A one-line label that elides its end, rather than widen its panel."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_part(self, statement: Statement | None) -> None:
        self.setText(" ".join(filter(None, statement or ())))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()  # a new text repaints nothing outside it
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, int(self.alignment()), text)


class WrappingButton(QPushButton):
    """A button whose text, which may be a user's whole sentence, wraps."""

    def __init__(self, text: str, clicked: Callable[[], object], role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.clicked.connect(lambda: clicked())
        self._caption = label(role=f"on {role}", wrap=True)
        self._caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._inner = column(self._caption)
        self._inner.setContentsMargins(10, 5, 10, 5)
        self.setLayout(self._inner)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        self._caption.setText(text)
        self.setAccessibleName(text)

    def sizeHint(self) -> QSize:
        return self._inner.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self._inner.minimumSize()


class Offstage(QWidget):
    """Controls that presentation mode hides."""

    def __init__(self, *items: LayoutItem) -> None:
        super().__init__()
        self.setLayout(column(*items))


class Chips(QWidget):
    """A few words to click on."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._row = row(STRETCH)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.buttons: dict[str, QPushButton] = {}
        self.hide()

    def offer(self, words: Iterable[str]) -> None:
        words = list(words)
        if words == list(self.buttons):
            return
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {
            word: button(word, partial(self.picked.emit, word), "chip") for word in words
        }
        for index, chip in enumerate(self.buttons.values()):
            self._row.insertWidget(index, chip)
        line = self.fontMetrics().height()
        is_long = self.fontMetrics().horizontalAdvance("    ".join(words)) > _WIDEST_CHIPS * line
        directions = QBoxLayout.Direction
        self._row.setDirection(directions.TopToBottom if is_long else directions.LeftToRight)
        self.setVisible(bool(words))
