"""Long work is a generator that yields progress and returns its result.

Whoever loops over it pauses by not asking for more, and cancels by closing it.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

REPORT_SECONDS = 0.1

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A report from long work: the stage that it is in, and how much of that stage is done."""

    stage: str
    fraction: float | None = None  # of this stage; None where its length is unknown


Work: TypeAlias = Generator[Progress, None, T]


def run(work: Work[T], report: Callable[[Progress], object] | None = None) -> T:
    """Do the work to its end and return its result, passing each progress to `report`."""
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                return end.value
            if report:
                report(progress)


def already_done(work: Work[T]) -> Work[T]:
    """Do the work now, and return work with nothing left in it that gives the same result."""
    result = run(work)

    def finished() -> Work[T]:
        yield from ()
        return result

    return finished()


def relayed(work: Work[T], instead: Callable[[Progress], Iterable[Progress]]) -> Work[T]:
    """Return the same work, with each of its reports replaced by what `instead` makes of it."""
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                return end.value
            yield from instead(progress)


def uninterruptible(call: Callable[[], T], stage: str, fraction: float | None = None) -> Work[T]:
    """Wait for an import or a compilation. Cancelling ends the wait; the call runs to its end."""
    pool = ThreadPoolExecutor(1)
    running = pool.submit(call)
    pool.shutdown(wait=False)
    while not wait([running], REPORT_SECONDS).done:
        yield Progress(stage, fraction)
    return running.result()


class Ticker:
    """A timer that tells a loop when it is time to report again."""

    def __init__(self, seconds: float = REPORT_SECONDS) -> None:
        self._seconds = seconds
        self._last = time.monotonic()

    def due(self) -> bool:
        now = time.monotonic()
        if now - self._last < self._seconds:
            return False
        self._last = now
        return True


def rounds(steps: int, most: int) -> Iterator[range]:
    """Split range(steps) into stretches, each sized by how long the caller took over the last."""
    done = 0
    size = 1
    while done < steps:
        stretch = range(done, min(done + size, steps))
        started = time.perf_counter()
        yield stretch
        fitting = len(stretch) * REPORT_SECONDS / max(time.perf_counter() - started, 1e-6)
        done = stretch.stop
        size = max(1, min(int(fitting), 8 * size, most))


class TimeLeft:
    """An estimator of the time left in the current stage, from the pace of that stage so far."""

    def __init__(self) -> None:
        self._start: tuple[str, float, float] | None = None  # stage, fraction, seconds

    def estimate(self, progress: Progress, seconds: float) -> float | None:
        """Return the seconds left in the stage, or None if they cannot be told yet.

        `seconds` is the reading of a clock that stands still while the work is paused.
        """
        if progress.fraction is None:
            return None
        if self._start is None or self._start[0] != progress.stage:
            self._start = (progress.stage, progress.fraction, seconds)
        done = progress.fraction - self._start[1]
        elapsed = seconds - self._start[2]
        if done <= 0 or elapsed < 0.5:
            return None
        return (1 - progress.fraction) * elapsed / done


def clock_time(seconds: float) -> str:
    """Format seconds as a clock shows them, such as 1:15 for 75."""
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
