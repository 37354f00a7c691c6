"""Controls that stay out of the way until they are wanted."""

from PySide6.QtWidgets import QToolButton, QWidget

from explorer.ui.widgets.basics import STRETCH, LayoutItem, boxed, column, row


class Fold(QWidget):
    def __init__(self, title: str, *items: LayoutItem, beside: QWidget | None = STRETCH) -> None:
        super().__init__()
        self._title = title
        self._body = boxed(column(*items))
        self.toggle = QToolButton()
        self.toggle.setCheckable(True)
        self.toggle.setProperty("role", "disclosure")
        self.toggle.toggled.connect(self._show)
        self.setLayout(column(row(self.toggle, beside, grow=beside), self._body))
        self._show(is_open=False)

    def unfold(self) -> None:
        self.toggle.setChecked(True)

    def _show(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self.toggle.setText(("▾ " if is_open else "▸ ") + self._title)
