"""Finding, as the work goes on, the number of threads that does it fastest.

torch's threads wait for each other after every operation. So one core that another program holds
slows them all severalfold, and so do many threads on a small network.
"""

from collections import Counter

_WINDOW_SECONDS = 0.1  # longer than the scheduler's turns
_SLOWED = 1.5
_MARGIN = 1.05  # by which more threads must win
_PATIENCE = 30  # the wait after a failed trial, as a multiple of the time that it lost
_SHORTEST_WAIT_SECONDS = 0.5


class ThreadTuner:
    """A tuner that now and then tries more or fewer threads for a moment, and keeps the faster."""

    def __init__(self, cores: int) -> None:
        self._counts = [cores]
        while self._counts[0] > 1:
            self._counts.insert(0, self._counts[0] * 2 // 3)
        self._kept = self._at = len(self._counts) - 1  # they differ during a trial
        self._direction = -1
        self._stride = 1  # downwards: all counts above the free cores are about equally slow
        self._pace = float("inf")  # seconds for a unit of work, with the kept count
        self._wait = 0.0
        self._seconds = 0.0
        self._work = 0.0
        self._done = Counter[int]({cores: 0})
        self.is_settled = cores == 1  # whether a trial has failed yet

    @property
    def threads(self) -> int:
        return self._counts[self._at]

    @property
    def usual(self) -> int:
        """The thread count that did most of the work."""
        return self._done.most_common(1)[0][0]

    def record(self, seconds: float, work: int) -> None:
        """Record the duration and the amount of work of a step that ran with `threads` threads."""
        self._done[self.threads] += work
        self._seconds += seconds
        self._work += work
        if self._seconds >= _WINDOW_SECONDS and len(self._counts) > 1:
            judge = self._watch if self._at == self._kept else self._end_trial
            judge(self._seconds / self._work)
            self._seconds = self._work = 0

    def _watch(self, pace: float) -> None:
        self._wait -= self._seconds
        if pace > _SLOWED * self._pace and self._kept > 0:
            self._direction = -1
            self._wait = 0
        self._pace = pace
        if self._wait <= 0:
            if not 0 <= self._kept + self._direction < len(self._counts):
                self._direction *= -1
            self._at = self._kept + 1 if self._direction > 0 else max(self._kept - self._stride, 0)

    def _end_trial(self, pace: float) -> None:
        if pace * _MARGIN**self._direction < self._pace:
            self._kept = self._at
            self._pace = pace
            self._stride = 1
            return
        if self._direction < 0:
            self._stride = 2 * self._stride if self._at else 1
        lost = self._seconds * (1 - self._pace / pace)
        self._wait = max(_PATIENCE * lost, _SHORTEST_WAIT_SECONDS)
        self._direction *= -1
        self._at = self._kept
        self.is_settled = True
