"""A message within a panel."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QToolButton

from explorer.model.base.errors import WordscopeError, without_flags
from explorer.model.base.language import _

_MARGIN = 7


class CancelledError(WordscopeError):
    """The user cancelled a view's question. A notice offers to ask it again."""

    def __init__(self, start_again: Callable[[], object]) -> None:
        super().__init__(_("Cancelled."))
        self.start_again = start_again


class Notice(QLabel):
    """An error or a caution. It takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._cancelled: CancelledError | None = None
        self.linkActivated.connect(self._start_again)
        self.setWordWrap(True)
        self.setMinimumWidth(40)
        self.setMargin(_MARGIN)
        self.setContentsMargins(0, 0, 2 * _MARGIN, 0)
        self.close_button = QToolButton(self)
        self.close_button.setText("×")
        self.close_button.setProperty("role", "disclosure")
        self.close_button.setAccessibleName(_("Dismiss"))
        self.close_button.setToolTip(_("Dismiss"))
        self.close_button.clicked.connect(self.hide)
        self.hide()

    def say(self, message: object, role: str = "error") -> None:
        """Show a message, or hide for None. A caution that was dismissed is not repeated."""
        text = without_flags(message)
        self._cancelled = message if isinstance(message, CancelledError) else None
        if self._cancelled:
            text = f'{text} <a href="again">{_("Start again")}</a>'
            role = "cancelled"
        if role == "caution" == self.property("role") and text == self.text():
            return
        flag = Qt.TextInteractionFlag
        self.setTextFormat(Qt.TextFormat.RichText if self._cancelled else Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(
            flag.TextBrowserInteraction if self._cancelled else flag.TextSelectableByMouse
        )
        if self.property("role") != role:
            self.setProperty("role", role)
            self.style().polish(self)
        self.setText(text)
        self.setVisible(bool(text))

    def show_part(self, problem: WordscopeError | None) -> None:
        self.say(problem)

    def caution(self, message: object) -> None:
        self.say(message, "caution")

    def dismiss(self) -> None:
        self.say(None)

    def dismiss_error(self) -> None:
        if self.property("role") in ("error", "cancelled"):
            self.dismiss()

    def _start_again(self) -> None:
        if cancelled := self._cancelled:
            self.dismiss()
            cancelled.start_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        side = self.fontMetrics().height() + _MARGIN
        self.close_button.setGeometry(self.width() - side, _MARGIN // 2, side, side)
