"""Reading a source into a corpus, in memory that does not grow with its length."""

import hashlib
import os
import tempfile
from array import array
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from explorer.model.base.decoding import OpenText
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError, unmap_in_the_background, writing
from explorer.model.base.language import _
from explorer.model.base.progress import REPORT_SECONDS, Progress, Ticker, Work, uninterruptible
from explorer.model.compute.processes import WorkerError
from explorer.model.text.corpus import Corpus, PartRecord
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.filters import kept_parts
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Part, Source
from explorer.model.text.tokenizing.documents import Passage, passages
from explorer.model.text.tokenizing.numbering import Numbering
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_COUNTING_BLOCK = 1 << 20


def read_corpus(
    source: Source | str | os.PathLike[str], settings: CorpusSettings | None = None
) -> Work[Corpus]:
    """Read a file, a folder or an archive of them, or another corpus with new settings."""
    if isinstance(source, str | os.PathLike):
        source = Files((Path(source),))
    settings = settings or CorpusSettings()
    stage = _("Reading {name}").format(name=source.name)
    yield Progress(stage)
    contents = yield from uninterruptible(partial(source.contents, settings), stage)
    parts = contents.parts
    unit = settings.document_unit(contents.document)
    is_kept = kept_parts(parts, settings.where, source.name)
    tokenizer = Tokenizer(settings)
    ticker = Ticker()
    total = max(sum(part.size for part in parts), 1)
    kept_size = sum(part.size for part, kept in zip(parts, is_kept, strict=True) if kept)
    done = 0
    records: list[PartRecord] = []
    filtered_out: list[PartRecord] = []
    skipped = list(contents.skipped)
    scratch = Path(tempfile.gettempdir())
    with (
        writing(scratch),
        tempfile.TemporaryFile() as text,
        tempfile.TemporaryFile() as ids,
        closing(Numbering(settings)) as numbering,
    ):
        spool = _Spool(numbering, ticker, text, ids)
        for position in sorted(range(len(parts)), key=lambda at: not is_kept[at]):
            part = parts[position]
            start = spool.byte_count
            try:
                opening = yield from _opening(part, stage, done / total)
                with opening as opened:
                    for passage in passages(opened.stream, unit, tokenizer):
                        spool.add(passage, is_kept[position])
                        if spool.is_full or ticker.due():
                            read = done + part.size * opened.fraction_read()
                            progress = Progress(stage, read / total)
                            if spool.is_full:
                                to_come = spool.byte_count * (kept_size - read) / max(read, 1)
                                yield from spool.flush(progress, to_come)
                            else:
                                yield progress
            except NotTextError:
                if len(parts) == 1 and not skipped:
                    raise
                skipped.append(part.name)
            else:
                place = (start, spool.byte_count, opened.encoding)
                record = PartRecord(part.name, *place, part.metadata, position)
                (records if is_kept[position] else filtered_out).append(record)
            done += part.size
        yield from spool.flush(Progress(stage, done / total), None)
        described = str(source.paths[0]) if len(source.paths) == 1 else source.name
        anchor_tokens = np.cumsum(spool.token_counts)
        if not anchor_tokens[-1]:
            message = (
                _("{name} holds only binary files and scans. Save them as plain text (.txt) first.")
                if skipped and not records
                else _("{name} is empty. Choose a file with text in it.")
            )
            raise WordscopeError(message.format(name=described))
        text_bytes = _mapped(text, np.uint8)
        token_ids = _mapped(ids, np.int32)
    counts = np.zeros(len(numbering.types), np.int64)
    for start in range(0, len(token_ids), _COUNTING_BLOCK):
        counts += np.bincount(token_ids[start : start + _COUNTING_BLOCK], minlength=len(counts))
        yield Progress(_("Counting words"), start / len(token_ids))
    anchor_bytes = np.append(spool.anchor_bytes, records[-1].end)
    document_anchors = np.append(spool.document_anchors, -1)
    corpus = Corpus(
        name=source.name,
        settings=settings,
        text=text_bytes,
        token_ids=token_ids,
        types=list(numbering.types),
        type_counts=counts,
        document_tokens=anchor_tokens[document_anchors],
        document_bytes=anchor_bytes[document_anchors],
        document_lines=np.array(spool.document_lines),
        anchors=np.stack([anchor_tokens, anchor_bytes], axis=1),
        records=records,
        filtered_out=filtered_out,
        skipped=skipped,
        empty_rows=contents.empty_rows,
        text_column=contents.text_column,
        paths=tuple(path.absolute() for path in source.paths),
        usual_document=contents.document,
        text_hash=spool.digest.hexdigest(),
        notes=contents.notes.lines(),
        doubtful=contents.notes.doubtful,
    )
    if unit == "chapter" and corpus.documents <= len(records) == 1:
        raise WordscopeError(
            _(
                "No heading divides {name} into chapters. Give a pattern that matches the start "
                "of its headings (--heading), or choose another kind of document."
            ).format(name=described)
        )
    if not corpus.vocabulary.words:
        raise WordscopeError(
            _(
                "{name} holds nothing but punctuation and stop words. "
                "Choose other text, or change the options that drop them."
            ).format(name=described)
        )
    return corpus


def _opening(part: Part, stage: str, fraction: float) -> Work[AbstractContextManager[OpenText]]:
    """A PDF takes a while to open, and the wait must be open to cancelling."""
    if part.is_slow:
        return (yield from uninterruptible(part.open, stage, fraction))
    return part.open()


class _Spool:
    """Writes passages out as text and token ids, a batch at a time, noting where each starts."""

    def __init__(
        self, numbering: Numbering, ticker: Ticker, text: IO[bytes], ids: IO[bytes]
    ) -> None:
        self._numbering = numbering
        self._ticker = ticker
        self._text = text
        self._ids = ids
        self._unwritten: list[bytes] = []
        self._batch: list[bytes] = []
        self._full_at = numbering.batch_bytes
        self.is_full = False
        self.digest = hashlib.sha256()
        self.byte_count = 0
        self.anchor_bytes = array("q")
        self.token_counts = array("q", [0])  # between each anchor and the one before it
        self.document_anchors = array("q")
        self.document_lines = array("q")

    def add(self, passage: Passage, is_counted: bool) -> None:
        encoded = passage.text.encode()
        if is_counted:
            if passage.starts_document:
                self.document_anchors.append(len(self.anchor_bytes))
                self.document_lines.append(passage.line)
            self.anchor_bytes.append(self.byte_count)
            # The blank lines before the first document have no tokens.
            self._batch.append(encoded if self.document_lines else b"")
        self._unwritten.append(encoded)
        self.byte_count += len(encoded)
        self.is_full = self.byte_count >= self._full_at

    def flush(self, progress: Progress, bytes_to_come: float | None) -> Work[None]:
        """Waits until there is room for another batch, or with None to come, until all are done."""
        numbering = self._numbering
        text = b"".join(self._unwritten)
        self.digest.update(text)
        try:
            # A full disk must not be blamed on the file that is being read.
            with writing(Path(tempfile.gettempdir())):
                self._text.write(text)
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
        self._batch = []
        self._full_at = self.byte_count + numbering.batch_bytes
        self.is_full = False


def _mapped(file: IO[bytes], dtype: type) -> np.ndarray:
    """The mapping outlives the file object, and the disk space is freed with the mapping."""
    file.flush()
    mapped = np.memmap(file, dtype, "r")
    unmap_in_the_background(mapped)
    return np.asarray(mapped)
