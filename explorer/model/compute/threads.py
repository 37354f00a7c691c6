"""Running a kernel on several threads, a round at a time."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from explorer.model.base.progress import rounds

T = TypeVar("T")

_FEWEST_ROUNDS = 4


def shared_rounds(
    work: Callable[[int, np.ndarray, int], T], steps: int, threads: int
) -> Generator[tuple[int, list[T]], None, None]:
    """Run a kernel on threads, and after each round yield the steps done and the threads' results.

    Each thread calls `work(thread, cursor, stop)`, which takes steps from a shared cursor. These
    are plain threads: numba's own parallel layer aborts when two threads enter it.
    """
    with ThreadPoolExecutor(threads, "kernel") as pool:
        for stretch in rounds(steps, most=max(steps // _FEWEST_ROUNDS, threads)):
            cursor = np.array([stretch.start], np.int64)
            running = [pool.submit(work, thread, cursor, stretch.stop) for thread in range(threads)]
            yield stretch.stop, [future.result() for future in running]
