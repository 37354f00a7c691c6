"""From batches of passages to token ids, in this process or in several.

Each process numbers the types as it meets them. Their answers are taken in the order of the text
and renumbered, so the ids do not depend on how many processes there were.
"""

from array import array
from collections import defaultdict, deque
from concurrent.futures import Future, wait
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from explorer.model.compute.devices import cpu_cores
from explorer.model.compute.processes import Worker
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_REMEMBERED_PIECES = 600_000
_LONGEST_REMEMBERED_PIECE = 24
# A worker takes as long to start as a megabyte or two take to tokenize.
_FEWEST_SHARED_BYTES = 8 << 20
_BYTES_PER_WORKER = 1 << 20
_MOST_WORKERS = 16  # one reader cannot feed more
_WORKER_MEMORY = 400 << 20
_BATCHES_PER_WORKER = 3
# A batch that is tokenized here holds up the next report of progress.
_OWN_BATCH_BYTES = 32 << 10
_SHARED_BATCH_BYTES = 256 << 10


class _Numbered(NamedTuple):
    ids: bytes  # int32
    lengths: list[int]  # of each passage, in tokens
    new_types: list[str]  # in the order of their ids


class _Numberer(dict[str, bytes]):
    """A cache from a piece of text to its token ids, as int32 bytes.

    Thanks to it, most pieces are tokenized only once.
    """

    def __init__(self, settings: CorpusSettings) -> None:
        self._tokenizer = Tokenizer(settings)
        self._types: dict[str, int] = {}

    def __missing__(self, piece: str) -> bytes:
        types = self._types
        tokens = self._tokenizer.split_piece(piece)
        packed = array("i", [types.setdefault(token, len(types)) for token in tokens]).tobytes()
        if len(piece) <= _LONGEST_REMEMBERED_PIECE and len(self) < _REMEMBERED_PIECES:
            self[piece] = packed
        return packed

    def __call__(self, batch: list[bytes]) -> _Numbered:
        known = len(self._types)
        pieces = self._tokenizer.pieces
        ids = [b"".join(map(self.__getitem__, pieces(passage.decode()))) for passage in batch]
        new_types = list(islice(reversed(self._types), len(self._types) - known))[::-1]
        return _Numbered(b"".join(ids), [len(packed) // 4 for packed in ids], new_types)


class Numbering:
    """A queue that turns batches of UTF-8 passages into token ids, in the same order.

    The caller must close it.
    """

    def __init__(self, settings: CorpusSettings) -> None:
        self.types: dict[str, int] = {}
        self._settings = settings
        self._own = _Numberer(settings)
        self._workers: list[Worker[list[bytes], _Numbered]] = []
        self._wanted_workers = 0
        self._pending: deque[tuple[Worker | None, Future[_Numbered]]] = deque()
        # For each process, from its own ids to those of `types`.
        self._renumbering: dict[Worker | None, array[int]] = defaultdict(partial(array, "i"))

    @property
    def batch_bytes(self) -> int:
        return _SHARED_BATCH_BYTES if self._workers else _OWN_BATCH_BYTES

    @property
    def is_empty(self) -> bool:
        return not self._pending

    @property
    def is_full(self) -> bool:
        return len(self._pending) > _BATCHES_PER_WORKER * len(self._workers)

    def put(self, batch: list[bytes], bytes_to_come: float) -> None:
        self._wanted_workers = self._wanted_workers or _workers_for(bytes_to_come)
        if len(self._workers) < self._wanted_workers:
            self._workers.append(Worker(partial(_Numberer, self._settings)))
        if self._workers:
            worker = min(reversed(self._workers), key=lambda candidate: candidate.backlog)
            self._pending.append((worker, worker.ask(batch)))
        else:
            answer: Future[_Numbered] = Future()
            answer.set_result(self._own(batch))
            self._pending.append((None, answer))

    def is_ready(self, within_seconds: float) -> bool:
        return bool(wait([self._pending[0][1]], within_seconds).done)

    def take(self) -> tuple[np.ndarray, list[int]]:
        """Return the oldest batch's token ids, and how many of them each passage has."""
        worker, answer = self._pending.popleft()
        ids, lengths, new_types = answer.result()
        types = self.types
        renumbering = self._renumbering[worker]
        renumbering.extend([types.setdefault(token, len(types)) for token in new_types])
        return np.frombuffer(renumbering, np.int32).take(np.frombuffer(ids, np.int32)), lengths

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def _workers_for(size: float) -> int:
    if size < _FEWEST_SHARED_BYTES:
        return 0
    import psutil

    fitting = psutil.virtual_memory().available // _WORKER_MEMORY
    count = min(cpu_cores(), _MOST_WORKERS, fitting, int(size // _BYTES_PER_WORKER))
    return count if count > 1 else 0
