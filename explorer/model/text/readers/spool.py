"""Writing passages out as text and token ids, a batch at a time, noting where each starts."""

import hashlib
import tempfile
from array import array
from dataclasses import replace
from pathlib import Path
from typing import IO

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import writing
from explorer.model.base.language import _
from explorer.model.base.progress import REPORT_SECONDS, Progress, Ticker, Work
from explorer.model.compute.processes import WorkerError
from explorer.model.text.corpus import PartRecord
from explorer.model.text.readers.sieve import Sieve
from explorer.model.text.sources import Part
from explorer.model.text.tokenizing.documents import Passage
from explorer.model.text.tokenizing.numbering import Numbering

_COPIED_BYTES = 1 << 22


class Spool:
    """A writer of a corpus's text and token ids to temporary files.

    Text that the sieve does not keep is set aside, and in the end follows the last document.
    """

    def __init__(
        self, numbering: Numbering, ticker: Ticker, sieve: Sieve, files: tuple[IO[bytes], ...]
    ) -> None:
        self._numbering = numbering
        self._ticker = ticker
        self._sieve = sieve
        self._text, self._ids, self._aside = files
        self._unwritten: list[bytes] = []
        self._unwritten_aside: list[bytes] = []
        self._aside_count = 0
        self._filtered_out: list[PartRecord] = []
        self._batch: list[bytes] = []
        self._full_at = numbering.batch_bytes
        self.is_full = False
        self.digest = hashlib.sha256()
        self.byte_count = 0
        self.records: list[PartRecord] = []
        self.anchor_bytes = array("q")
        self.token_counts = array("q", [0])  # between each anchor and the one before it
        self.document_anchors = array("q")
        self.document_lines = array("q")
        self.document_numbers = array("q")
        self.document_chapters = array("q")

    def begin(self, part: Part, position: int) -> None:
        self._part = part
        self._position = position
        self._pieces: list[tuple[bool, int, int]] = []  # whether it is kept, its start and its end
        self._is_kept = self._sieve.keeps_part[position] and not self._sieve.divides_parts
        self._start = self._offset

    def add(self, passage: Passage) -> None:
        encoded = passage.text.encode()
        if passage.starts_document:
            self._start_a_document(passage)
        if self._is_kept:
            self.anchor_bytes.append(self.byte_count)
            # The blank lines before the first document have no tokens.
            self._batch.append(encoded if self.document_lines else b"")
            self._unwritten.append(encoded)
            self.byte_count += len(encoded)
        else:
            self._unwritten_aside.append(encoded)
            self._aside_count += len(encoded)
        self.is_full = self.byte_count + self._aside_count >= self._full_at

    def end(self, encoding: str) -> None:
        part = self._part
        pieces = [*self._pieces, (self._is_kept, self._start, self._offset)]
        for piece, (is_kept, start, end) in enumerate(pieces, len(pieces) > 1):
            place = (start, end, encoding, part.metadata, self._position, part.file, int(piece))
            record = PartRecord(part.name, *place, part.rows)
            (self.records if is_kept else self._filtered_out).append(record)

    def append_the_rest(self, stage: str) -> Work[list[PartRecord]]:
        """After the last flush, append the text that was set aside, and return its records."""
        self._aside.seek(0)
        while block := self._aside.read(_COPIED_BYTES):
            self._text.write(block)
            yield Progress(stage, 1)
        by = self.byte_count
        return [
            replace(record, start=record.start + by, end=record.end + by)
            for record in self._filtered_out
        ]

    def flush(self, progress: Progress, bytes_to_come: float | None) -> Work[None]:
        """Write out the batch, and wait until there is room for another.

        If `bytes_to_come` is None, wait until every batch is done.
        """
        numbering = self._numbering
        text = b"".join(self._unwritten)
        self.digest.update(text)
        try:
            # A full disk must not be blamed on the file that is being read.
            with writing(Path(tempfile.gettempdir())):
                self._text.write(text)
                self._aside.writelines(self._unwritten_aside)
                numbering.put(self._batch, bytes_to_come or 0)
                while numbering.is_full or (bytes_to_come is None and not numbering.is_empty):
                    if numbering.is_ready(REPORT_SECONDS / 4):
                        ids, counts = numbering.take()
                        self._ids.write(ids.data)
                        self.token_counts.extend(counts)
                    if self._ticker.due():
                        yield progress
        except WorkerError as error:
            message = _(
                "A process that was cutting the text into words has stopped: {reason}. "
                "Close other programs to free memory, and try again."
            )
            raise WordscopeError(message.format(reason=error)) from error
        self._unwritten = []
        self._unwritten_aside = []
        self._batch = []
        self._full_at = self.byte_count + self._aside_count + numbering.batch_bytes
        self.is_full = False

    @property
    def _offset(self) -> int:
        return self.byte_count if self._is_kept else self._aside_count

    def _start_a_document(self, passage: Passage) -> None:
        sieve = self._sieve
        if sieve.keeps(self._position, passage) != self._is_kept:
            if self._offset > self._start:
                self._pieces.append((self._is_kept, self._start, self._offset))
            self._is_kept = not self._is_kept
            self._start = self._offset
        if self._is_kept:
            self.document_anchors.append(len(self.anchor_bytes))
            self.document_lines.append(passage.line)
            self.document_numbers.append(sieve.documents - 1)
            self.document_chapters.append(sieve.chapter)
