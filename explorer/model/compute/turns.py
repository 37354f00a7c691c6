"""Taking turns on Apple's GPU, where torch aborts the process if two threads compute at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from explorer.model.base.progress import Work

T = TypeVar("T")

_SINGLE_THREADED = ("mps",)
_next_in_line = threading.Lock()
_in_use = threading.Lock()
_own = threading.local()


@contextmanager
def turn_on(device: str) -> Iterator[None]:
    """Wait until no other thread uses the device, if it allows only one. Turns may be nested."""
    if device not in _SINGLE_THREADED or getattr(_own, "has_turn", False):
        yield
        return
    # A lock is not fair. With one alone, a training would take it straight back after each step.
    with _next_in_line:
        _in_use.acquire()
    _own.has_turn = True
    try:
        yield
    finally:
        _own.has_turn = False
        _in_use.release()


def taking_turns(work: Work[T], device: str) -> Work[T]:
    """Return the same work, with a turn for each stretch between two of its reports.

    A job that is paused therefore holds up no other.
    """
    try:
        while True:
            with turn_on(device):
                try:
                    progress = next(work)
                except StopIteration as end:
                    return end.value
            yield progress
    finally:
        with turn_on(device):
            work.close()
