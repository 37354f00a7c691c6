"""The network of a training that is being watched, and when its next snapshot is worth taking."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from explorer.model.base.progress import Progress, Work
from explorer.model.networks.network import Network
from explorer.model.project.requests import TrainingRequest
from explorer.model.training.trainer import Trainer
from explorer.ui.state.inspection import Inspection

T = TypeVar("T")

_FEWEST_SECONDS = 2.0  # between two snapshots, since each is also painted
_WATCHING_SHARE = 0.02  # of a core's time, spent on taking snapshots and reading a text with them


@dataclass(frozen=True)
class NetworkSnapshot(Progress):
    network: Network | None = None
    seconds: float = 0  # of the processor's time that it took


class LiveNetwork(QObject):
    """A training's snapshots, which the Inspector shows in place of the network in view.

    The next is taken only once the last has been shown, so a hidden view costs a training nothing.
    """

    changed = Signal()  # another training is watched, or none
    advanced = Signal()  # there is a new snapshot

    def __init__(self, inspection: Inspection, parent: QObject) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self.request: TrainingRequest | None = None
        self.network: Network | None = None
        self.first: Network | None = None  # the inspection reads with this, for the text's sake
        self._due = math.inf  # by `time.monotonic`; the training's thread reads it
        self._copying = self._showing = self._last_cost = 0.0  # seconds of the processor's time

    def watch(self, request: TrainingRequest | None) -> None:
        if request is not self.request:
            self.request = request
            self.network = self.first = None
            self._due = self._last_cost = 0.0
            self.changed.emit()

    def snapshots(
        self, request: TrainingRequest, trainer: Trainer[Any, Any]
    ) -> Callable[[Progress], Iterator[Progress]]:
        """Return a relay for the training's thread, which adds a snapshot whenever one is due."""

        def and_a_snapshot(progress: Progress) -> Iterator[Progress]:
            yield progress
            started = time.thread_time()
            is_due = request is self.request and time.monotonic() >= self._due
            if is_due and (network := trainer.snapshot()) and network is not self.network:
                self._due = math.inf
                seconds = time.thread_time() - started
                yield NetworkSnapshot(progress.stage, progress.fraction, network, seconds)

        return and_a_snapshot

    def take(self, request: TrainingRequest, snapshot: NetworkSnapshot) -> None:
        if request is not self.request:  # it was on its way when the person turned elsewhere
            self._due = 0.0
            return
        self.network, self._copying = snapshot.network, snapshot.seconds
        if self.first is None:
            self.first = self.network
            self._inspection.use(self.first)
        self.advanced.emit()

    def timed(self, showing: Work[T]) -> Work[T]:
        """Return the same work on a snapshot, and note what it costs.

        The clock is the thread's own, since on a busy computer most of the time is only waiting.
        """
        started = time.thread_time()
        result = yield from showing
        self._showing = time.thread_time() - started
        return result

    def rest(self) -> None:
        """Note that the snapshot has been shown, and put the next off in proportion to its cost."""
        if self._due == math.inf:
            cost = self._copying + self._showing
            # One slow showing, such as the first with its imports, must not freeze the view.
            usual, self._last_cost = min(cost, self._last_cost), cost
            self._due = time.monotonic() + max(_FEWEST_SECONDS, usual / _WATCHING_SHARE)
