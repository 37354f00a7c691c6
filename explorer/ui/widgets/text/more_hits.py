"""A button that says how often a Chinese word also occurs, uncounted, inside other words."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QPushButton, QSizePolicy

from explorer.model.base.language import _
from explorer.ui.widgets.basics import tooltip


class MoreHits(QPushButton):
    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "chip")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(40)  # it must not widen its panel
        self.setToolTip(tooltip(_("Find these characters, however the text was cut into words.")))
        self.setAccessibleName(_("Find these characters, however the text was cut into words."))
        self.clicked.connect(lambda: clicked())
        self.hide()

    def offer(self, lines: Sequence[str]) -> None:
        self.setText("\n".join(lines) + " ›")
        self.setVisible(bool(lines))
