"""Waiting for the window's work in hand, without polling. This is the one definition of idle."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QObject, QTimer

from explorer.ui.state.jobs import JobQueue, activity


class Debounce(QTimer):
    """Start it at each keystroke, and its action runs once the typing has paused."""

    def __init__(self, parent: QObject, action: Callable[[], object], milliseconds: int = 200):
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(action)
        self.timeout.connect(activity.ended)


class Waiter(QObject):
    """Once started, it calls `then` as soon as `is_ready` holds.

    It asks again whenever any work ends, so `is_ready` must depend on such work alone.
    """

    def __init__(
        self, parent: QObject, is_ready: Callable[[], bool], then: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.is_waiting = False
        self._is_ready = is_ready
        self._then = then
        # The end of one job may lead to the next through a queued signal, which goes first.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._check)
        activity.ended.connect(self._check_soon)

    def start(self) -> None:
        self.is_waiting = True
        self._soon.start()

    def stop(self) -> None:
        if self.is_waiting:
            self.is_waiting = False
            activity.ended.emit()

    def _check_soon(self) -> None:
        if self.is_waiting:
            self._soon.start()

    def _check(self) -> None:
        if self.is_waiting and self._is_ready():
            self.stop()
            self._then()


def is_idle(owner: QObject, ignoring: Collection[QObject] = ()) -> bool:
    """Return whether nothing within `owner` has a job, a keystroke or a wait still to finish."""
    busy: list[QObject] = [queue for queue in owner.findChildren(JobQueue) if queue.current]
    busy += [timer for timer in owner.findChildren(Debounce) if timer.isActive()]
    busy += [waiter for waiter in owner.findChildren(Waiter) if waiter.is_waiting]
    return all(source in ignoring for source in busy)
