"""Running tasks of very unequal length on several threads."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from explorer.model.base.progress import Ticker

T = TypeVar("T")

_AHEAD_PER_THREAD = 4


def shared_tasks(work: Callable[[T], None], tasks: Sequence[T], threads: int) -> Iterator[T]:
    """Run the tasks on threads. Now and then, and at the end, yield one up to which all are done.

    Unlike in `shared_rounds`, no thread waits for the others. A round is sized by its time, and
    would shrink to one task where a task takes longer than a round should.
    """
    pool = ThreadPoolExecutor(threads, "kernel")
    running: deque[Future[None]] = deque()
    ticker = Ticker()
    try:
        for done, task in enumerate(tasks):
            coming = tasks[done + len(running) : done + _AHEAD_PER_THREAD * threads]
            running.extend(pool.submit(work, next_task) for next_task in coming)
            running.popleft().result()
            if ticker.due() or not running:
                yield task
    finally:
        pool.shutdown(cancel_futures=True)
