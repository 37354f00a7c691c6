"""Slow intermediate results, such as a corpus's counts, which several questions share."""

import threading
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from explorer.model.base.progress import Work

T = TypeVar("T")


class Memo:
    """Keeps the newest value under each name, for as long as its key is the same.

    Cancelling a question only pauses the work, and whoever asks next goes on with it.
    """

    def __init__(self) -> None:
        self._slots: dict[str, _SharedWork] = {}

    def work(self, name: str, key: object, make: Callable[[], Work[T]]) -> Work[T]:
        """Return the result of the work that `make` gives, doing only what remains of it."""
        slot = self._slots.get(name)
        if slot is None or slot.key != key:
            slot = self._slots[name] = _SharedWork(key)
        while True:
            with slot.lock:
                progress = slot.advance(make)
            if slot.is_done:
                return slot.value
            yield progress

    def value(self, name: str, key: object, make: Callable[[], T]) -> T:
        """Return what `make` returns, calling it only for a new key."""
        slot = self._slots.get(name)
        if slot is None or slot.key != key:
            slot = _SharedWork(key)
            slot.value = make()
            self._slots[name] = slot
        return slot.value


class _SharedWork:
    def __init__(self, key: object) -> None:
        self.key = key
        self.lock = threading.Lock()
        self.is_done = False
        self.value: Any = None
        self._work: Generator[Any, None, Any] | None = None

    def advance(self, make: Callable[[], Work[Any]]) -> Any:
        """Take one step, and return its progress. After an error, the work starts again."""
        if self.is_done:
            return None
        work = self._work or make()
        self._work = None
        try:
            progress = next(work)
        except StopIteration as end:
            self.value = end.value
            self.is_done = True
            return None
        self._work = work
        return progress
