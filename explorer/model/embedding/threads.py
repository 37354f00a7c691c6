"""Running a kernel on several threads, a round at a time."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from explorer.model.embedding.training import Round, rounds

_FEWEST_ROUNDS = 4


def threaded_epoch(
    work: Callable[[int, np.ndarray, int], tuple[float, int]], steps: int, threads: int
) -> Generator[Round, None, None]:
    """`work(thread, cursor, stop)` takes steps from the cursor, and returns its loss and pairs.

    These are plain threads: numba's own parallel layer aborts when two threads enter it.
    """
    with ThreadPoolExecutor(threads, "kernel") as pool:
        for stretch in rounds(steps, most=max(steps // _FEWEST_ROUNDS, threads)):
            cursor = np.array([stretch.start], np.int64)
            running = [pool.submit(work, thread, cursor, stretch.stop) for thread in range(threads)]
            losses, pairs = zip(*(each.result() for each in running), strict=True)
            yield Round(sum(losses), sum(pairs), stretch.stop / steps)
