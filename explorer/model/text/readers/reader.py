"""Reading a source into a corpus, in memory that does not grow with its length."""

import hashlib
import os
import tempfile
from array import array
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError, OpenText, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.text.corpus import Corpus, PartRecord
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.filters import kept_parts
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Part, Source
from explorer.model.text.tokenizing.documents import Passage, passages
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_REMEMBERED_PIECES = 600_000
_LONGEST_REMEMBERED_PIECE = 24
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
    done = 0
    records: list[PartRecord] = []
    filtered_out: list[PartRecord] = []
    skipped = list(contents.skipped)
    scratch = Path(tempfile.gettempdir())
    with writing(scratch), tempfile.TemporaryFile() as text, tempfile.TemporaryFile() as ids:
        spool = _Spool(tokenizer, text, ids)
        for position in sorted(range(len(parts)), key=lambda at: not is_kept[at]):
            part = parts[position]
            start = spool.byte_count
            try:
                opening = yield from _opening(part, settings.encoding, stage, done / total)
                with opening as opened:
                    for passage in passages(opened.stream, unit, tokenizer):
                        spool.add(passage, is_kept[position])
                        if ticker.due():
                            yield Progress(
                                stage, (done + part.size * opened.fraction_read()) / total
                            )
            except NotTextError:
                if len(parts) == 1 and not skipped:
                    raise
                skipped.append(part.name)
            else:
                place = (start, spool.byte_count, opened.encoding)
                record = PartRecord(part.name, *place, part.metadata, position)
                (records if is_kept[position] else filtered_out).append(record)
            done += part.size
        described = str(source.paths[0]) if len(source.paths) == 1 else source.name
        if not spool.token_count:
            message = (
                _("{name} holds only binary files and scans. Save them as plain text (.txt) first.")
                if skipped and not records
                else _("{name} is empty. Choose a file with text in it.")
            )
            raise WordscopeError(message.format(name=described))
        text_bytes = _mapped(text, np.uint8)
        token_ids = _mapped(ids, np.int32)
    counts = np.zeros(len(spool.piece_ids.types), np.int64)
    for start in range(0, len(token_ids), _COUNTING_BLOCK):
        counts += np.bincount(token_ids[start : start + _COUNTING_BLOCK], minlength=len(counts))
        yield Progress(_("Counting words"), start / len(token_ids))
    corpus = Corpus(
        name=source.name,
        settings=settings,
        text=text_bytes,
        token_ids=token_ids,
        types=list(spool.piece_ids.types),
        type_counts=counts,
        document_tokens=np.append(spool.document_tokens, spool.token_count),
        document_bytes=np.append(spool.document_bytes, records[-1].end),
        document_lines=np.array(spool.document_lines),
        anchors=np.append(spool.anchors, [spool.token_count, records[-1].end]).reshape(-1, 2),
        records=records,
        filtered_out=filtered_out,
        skipped=skipped,
        empty_rows=contents.empty_rows,
        text_column=contents.text_column,
        paths=tuple(path.absolute() for path in source.paths),
        usual_document=contents.document,
        text_hash=spool.digest.hexdigest(),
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


def _opening(
    part: Part, encoding: str | None, stage: str, fraction: float
) -> Work[AbstractContextManager[OpenText]]:
    """A PDF takes a while to open, and the wait must be open to cancelling."""
    if part.is_slow:
        return (yield from uninterruptible(partial(part.open, encoding), stage, fraction))
    return part.open(encoding)


class _PieceIds(dict[str, bytes]):
    """Piece → the ids of its tokens, as int32 bytes. Most pieces are tokenized only once."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._split = tokenizer.split_piece
        self.types: dict[str, int] = {}

    def __missing__(self, piece: str) -> bytes:
        types = self.types
        ids = array("i", [types.setdefault(token, len(types)) for token in self._split(piece)])
        packed = ids.tobytes()
        if len(piece) <= _LONGEST_REMEMBERED_PIECE and len(self) < _REMEMBERED_PIECES:
            self[piece] = packed
        return packed


class _Spool:
    """Writes passages out as text and token ids, noting where each document starts."""

    def __init__(self, tokenizer: Tokenizer, text: IO[bytes], ids: IO[bytes]) -> None:
        self._tokenizer = tokenizer
        self._text = text
        self._ids = ids
        self.piece_ids = _PieceIds(tokenizer)
        self.digest = hashlib.sha256()
        self.byte_count = self.token_count = 0
        self.document_bytes = array("q")
        self.document_tokens = array("q")
        self.document_lines = array("q")
        self.anchors = array("q")

    def add(self, passage: Passage, is_counted: bool) -> None:
        if is_counted and passage.starts_document:
            self.document_bytes.append(self.byte_count)
            self.document_tokens.append(self.token_count)
            self.document_lines.append(passage.line)
        encoded = passage.text.encode()
        ids = b""
        if is_counted:
            self.anchors.extend((self.token_count, self.byte_count))
        if is_counted and self.document_lines:  # not the blank lines before the first document
            ids = b"".join(map(self.piece_ids.__getitem__, self._tokenizer.pieces(passage.text)))
        self.digest.update(encoded)
        try:
            self.byte_count += self._text.write(encoded)
            self.token_count += self._ids.write(ids) // 4
        except OSError:
            # A full disk must not be blamed on the file that is being read.
            with writing(Path(tempfile.gettempdir())):
                raise


def _mapped(file: IO[bytes], dtype: type) -> np.ndarray:
    """The mapping outlives the file object, and the disk space is freed with the mapping."""
    file.flush()
    return np.asarray(np.memmap(file, dtype, "r"))
