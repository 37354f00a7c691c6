"""Everything slow runs here, on QThreads. Handlers are always called on the GUI thread."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, TimeLeft
from explorer.ui.widgets.notice import CancelledError

_SLOW_MILLISECONDS = 1000
_STACK_BYTES = 8 << 20  # macOS gives a thread 512 KB, too little for LAPACK


def _ignore(*_arguments: object) -> None:
    pass


@dataclass(eq=False)
class Job:
    """Work for a thread. It ends by calling exactly one of `finished`, `failed` and `cancelled`."""

    work: Callable[[], Any]  # returns its result, or a generator of progress that does
    finished: Callable[[Any], object] = _ignore
    failed: Callable[[WordscopeError], object] = _ignore
    cancelled: Callable[[], object] = _ignore
    progressed: Callable[[Progress], object] = _ignore
    stop: Callable[[], None] | None = None  # asks the work to finish early
    title: str = ""
    progress: Progress | None = field(default=None, init=False)
    seconds_left: float | None = field(default=None, init=False)
    is_stopping: bool = field(default=False, init=False)
    started: float = field(default=0, init=False)  # by `time.monotonic`


class _JobThread(QThread):
    reported = Signal(object, object)  # progress, seconds left

    def __init__(self, job: Job, niceness: int, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.job = job
        job.started = time.monotonic()
        self._niceness = niceness
        self.is_cancelled = False
        self.may_run = threading.Event()
        self.may_run.set()
        # It must not refer to the worker: a cycle would keep the job's data until a collection.
        self.end: Callable[[], object] = job.cancelled
        self.fault: Exception | None = None  # an unexpected exception

    def run(self) -> None:
        job = self.job
        if sys.platform == "linux":  # where Qt's priorities do nothing, and this is per thread
            os.nice(self._niceness)
        try:
            result = job.work()
            if isinstance(result, Generator):
                self._drive(result)
            else:
                self.end = partial(job.finished, result)
        except Exception as error:
            explained = _explained(error)
            self.fault = None if isinstance(error, WordscopeError | MemoryError) else error
            self.end = partial(job.failed, explained)

    def _drive(self, work: Generator[Progress, None, Any]) -> None:
        time_left = TimeLeft()
        busy = 0.0
        with closing(work):
            while self.may_run.wait() and not self.is_cancelled:
                started = time.monotonic()
                try:
                    progress = next(work)
                except StopIteration as end:
                    self.end = partial(self.job.finished, end.value)
                    return
                busy += time.monotonic() - started
                self.reported.emit(progress, time_left.estimate(progress, busy))


def _explained(error: Exception) -> WordscopeError:
    if isinstance(error, WordscopeError):
        error.__cause__ = error.__context__ = None  # their frames may hold gigabytes
        return error.with_traceback(None)
    if isinstance(error, MemoryError):
        return WordscopeError(
            _("There is not enough memory. Close other programs, or use less data.")
        )
    return WordscopeError(
        _("Something unexpected went wrong: {error}. The log has the details.").format(
            error=repr(error)
        )
    )


class _Activity(QObject):
    ended = Signal()  # some work has ended, in any window, so waiters should check again


activity = _Activity()


class JobQueue(QObject):
    """Runs jobs one after another."""

    # Training fills every core. Repainting must come first, and then answering.
    _niceness = 10

    started = Signal()
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Job] = deque()
        self._worker: _JobThread | None = None
        self._is_shut = False

    @property
    def current(self) -> Job | None:
        return self._worker.job if self._worker else None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def is_paused(self) -> bool:
        return self._worker is not None and not self._worker.may_run.is_set()

    def submit(self, job: Job) -> None:
        if not self._is_shut:
            self._waiting.append(job)
            self._start_next()

    def toggle_pause(self) -> None:
        if self._worker:
            (self._worker.may_run.set if self.is_paused else self._worker.may_run.clear)()
            self.changed.emit()

    def stop(self) -> None:
        if self._worker and self._worker.job.stop:
            self._worker.job.stop()
            self._worker.job.is_stopping = True
            self._worker.may_run.set()
            self.changed.emit()

    def cancel(self) -> None:
        self._interrupt()

    def withdraw(self, job: Job) -> None:
        if job is self.current:
            self.cancel()
        elif job in self._waiting:
            self._waiting.remove(job)
            job.cancelled()
            self.changed.emit()

    def finish(self) -> None:
        """Block until every job has ended. Use it only on a queue of short jobs."""
        while self._worker:
            self._worker.wait()
            self._end()

    def shut_down(self) -> None:
        """Cancel every job and wait, since Qt aborts if a thread outlives the event loop."""
        self._is_shut = True
        self._waiting.clear()
        self._interrupt()
        if self._worker:
            self._worker.wait()
            self._worker = None

    def _interrupt(self) -> None:
        if self._worker:
            self._worker.is_cancelled = True
            self._worker.may_run.set()

    def _start_next(self) -> None:
        if self._worker is None and self._waiting:
            self._worker = _JobThread(self._waiting.popleft(), self._niceness, self)
            self._worker.reported.connect(self._report)
            self._worker.finished.connect(self._end)
            self._worker.start(QThread.Priority.LowPriority)
            self.started.emit()
        self.changed.emit()

    @Slot(object, object)
    def _report(self, progress: Progress, seconds_left: float | None) -> None:
        if self._worker and not self._worker.is_cancelled:
            job = self._worker.job
            job.progress = progress
            job.seconds_left = seconds_left
            job.progressed(progress)
            self.changed.emit()

    @Slot()
    def _end(self) -> None:
        worker = self._worker
        if worker is None or not (worker.isFinished() or self.sender() is worker):
            return  # `finish` has dealt with the one that sent this
        self._worker = None
        worker.wait()
        worker.deleteLater()
        try:
            self._deliver(worker)
        finally:
            self._start_next()
            activity.ended.emit()
        if fault := worker.fault:
            sys.excepthook(type(fault), fault, fault.__traceback__)

    def _deliver(self, worker: _JobThread) -> None:
        worker.end()


class SlowLanes(QObject):
    """The lanes whose question has been open for over a second, oldest first."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lanes: list[Lane] = []

    def add(self, lane: "Lane") -> None:
        self.lanes.append(lane)
        self.changed.emit()

    def discard(self, lane: "Lane") -> None:
        if lane in self.lanes:
            self.lanes.remove(lane)
            self.changed.emit()


slow_lanes = SlowLanes()


class Lane(JobQueue):
    """A queue for a view's requests, or questions, of which only the newest is answered.

    A question that takes over a second is listed in `slow_lanes`, for the status bar to show.
    """

    _niceness = 3

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open: Job | None = None  # the newest question, until it is answered or forgotten
        self._patience = QTimer(self, singleShot=True, interval=_SLOW_MILLISECONDS)
        self._patience.timeout.connect(self._become_slow)

    def ask(
        self,
        work: Callable[[], Any],
        finished: Callable[[Any], object],
        failed: Callable[[WordscopeError], object],
        progressed: Callable[[Progress], object] = _ignore,
    ) -> None:
        """Replace the open question. If the user cancels, `failed` gets a `CancelledError`."""
        self.forget()
        if not self._is_shut:
            self._open = Job(work, finished, failed, progressed=progressed)
            self._patience.start()
            self.submit(self._open)

    def forget(self) -> None:
        """Drop the open question without calling any of its handlers."""
        self._waiting.clear()
        self._interrupt()
        self._close_question()

    def cancel(self) -> None:
        """Cancel the question and tell the view at once, even if a library call must run on."""
        if (job := self._open) is None:
            return
        self.forget()
        self._open = job

        def start_again() -> None:
            if self._open is job:
                self.ask(job.work, job.finished, job.failed, job.progressed)

        job.failed(CancelledError(start_again))

    def shut_down(self) -> None:
        self.forget()
        super().shut_down()

    def _close_question(self) -> None:
        self._open = None
        self._patience.stop()
        slow_lanes.discard(self)

    @Slot()
    def _become_slow(self) -> None:
        slow_lanes.add(self)

    def _deliver(self, worker: _JobThread) -> None:
        if not worker.is_cancelled:
            self._close_question()
            worker.end()
