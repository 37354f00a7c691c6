"""A row of numbered stages, of which one is current."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from explorer.ui.widgets.basics import button, row


class Stages(QWidget):
    changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._row = row()
        self._row.setSpacing(3)
        self.setLayout(self._row)
        self.buttons: list[QPushButton] = []
        self.current = 0
        self._titles: Sequence[str] = ()

    def set_titles(self, titles: Sequence[str]) -> None:
        if titles == self._titles:
            return
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self._titles = titles
        self.buttons = [
            button(title, partial(self.go, at), "stage") for at, title in enumerate(titles)
        ]
        for made in self.buttons:
            made.setCheckable(True)
            self._row.addWidget(made)
        self.show_stage(0)

    def show_stage(self, stage: int) -> None:
        self.current = min(max(stage, 0), len(self.buttons) - 1)
        for at, shown in enumerate(self.buttons):
            shown.setChecked(at == self.current)

    def go(self, stage: int) -> None:
        self.show_stage(stage)
        self.changed.emit(self.current)
