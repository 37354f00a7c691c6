"""A slow result that views share, made when one of them first needs it."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.progress import Progress, Work
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import boxed, column, label, row
from explorer.ui.widgets.notice import Notice

T = TypeVar("T")

_STEPS = 1000


class Cached(QWidget, Generic[T]):
    """It shows its own progress, or why it failed, and otherwise takes no room."""

    ready = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.value: T | None = None
        self.problem = Notice()
        self._key: Hashable = None
        self._lane = Lane(self)
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._progress = boxed(row(self._stage, self._bar, grow=self._bar))
        self.setLayout(column(self._progress, self.problem))
        self.hide()

    def get(self, key: Hashable, work: Callable[[], Work[T]]) -> T | None:
        """The result for this key, or None, and then `ready` follows."""
        if key != self._key:
            self.forget()
            self._key = key
            self._lane.ask(work, self._finish, self._fail, self._report)
        return self.value

    def forget(self) -> None:
        self._lane.forget()
        self.value = self._key = None
        self.problem.dismiss()
        self.hide()

    def _report(self, progress: Progress) -> None:
        self._stage.setText(progress.stage)
        self._bar.setMaximum(0 if progress.fraction is None else _STEPS)
        self._bar.setValue(round((progress.fraction or 0) * _STEPS))
        self._progress.show()
        self.show()

    def _finish(self, value: T) -> None:
        self.value = value
        self._progress.hide()  # its owner may show it again, for a caution
        self.hide()
        self.ready.emit()

    def _fail(self, error: WordscopeError) -> None:
        self._progress.hide()
        self.problem.say(error)
        self.show()
