"""Reading a source into a corpus, in memory that does not grow with its length."""

import os
import tempfile
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from explorer.model.base.decoding import OpenText
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError, unmap_in_the_background, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.text.corpus import Corpus, with_tokenizer_version
from explorer.model.text.readers.conditions import nothing_meets
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.reading_again import with_columns_of
from explorer.model.text.readers.sieve import Sieve
from explorer.model.text.readers.spool import Spool
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Part, Source
from explorer.model.text.tokenizing.documents import passages
from explorer.model.text.tokenizing.numbering import Numbering
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_COUNTING_BLOCK = 1 << 20


def read_corpus(
    source: Source | str | os.PathLike[str], settings: CorpusSettings | None = None
) -> Work[Corpus]:
    """Read a source, tokenize it, and return the `Corpus`.

    The source may be a file, a folder, an archive, or another corpus to read with new settings.
    That one's added columns go along, unless the documents are now cut otherwise.
    """
    if isinstance(source, str | os.PathLike):
        source = Files((Path(source),))
    settings = with_tokenizer_version(settings or CorpusSettings(), source)
    stage = _("Reading {name}").format(name=source.name)
    yield Progress(stage)
    contents = yield from uninterruptible(partial(source.contents, settings), stage)
    parts = contents.parts
    unit = settings.document_unit(contents.document)
    sieve = Sieve(parts, settings, unit, source)
    tokenizer = Tokenizer(settings)
    ticker = Ticker()
    total = max(sum(part.size for part in parts), 1)
    kept_size = sum(part.size for part, kept in zip(parts, sieve.keeps_part, strict=True) if kept)
    done = 0
    skipped = list(contents.skipped)
    scratch = Path(tempfile.gettempdir())
    with (
        writing(scratch),
        tempfile.TemporaryFile() as text,
        tempfile.TemporaryFile() as ids,
        tempfile.TemporaryFile() as aside,
        closing(Numbering(settings)) as numbering,
    ):
        spool = Spool(numbering, ticker, sieve, (text, ids, aside))
        for position, part in enumerate(parts):
            try:
                opening = yield from _opening(part, stage, done / total)
                with opening as opened:
                    spool.begin(part, position)
                    for passage in passages(opened.stream, unit, tokenizer):
                        spool.add(passage)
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
                spool.end(opened.encoding)
            done += part.size
        yield from spool.flush(Progress(stage, done / total), None)
        records = spool.records
        filtered_out = yield from spool.append_the_rest(stage)
        described = str(source.paths[0]) if len(source.paths) == 1 else source.name
        anchor_tokens = np.cumsum(spool.token_counts)
        if settings.where and sieve.documents and not spool.document_lines:
            raise nothing_meets(settings.where, source.name)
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
        document_numbers=np.array(spool.document_numbers),
        document_chapters=np.array(spool.document_chapters),
        totals=(sieve.documents, sieve.chapters),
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
        header=contents.header,
    )
    if unit == "chapter" and sieve.documents <= len(parts) == 1:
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
    return with_columns_of(source, corpus)


def _opening(part: Part, stage: str, fraction: float) -> Work[AbstractContextManager[OpenText]]:
    """Open a part. The wait for a slow one, such as a PDF, can be cancelled."""
    if part.is_slow:
        return (yield from uninterruptible(part.open, stage, fraction))
    return part.open()


def _mapped(file: IO[bytes], dtype: type) -> np.ndarray:
    """Return a file as a read-only, memory-mapped array.

    The mapping outlives the file object, and the disk space is freed with the mapping.
    """
    file.flush()
    mapped = np.memmap(file, dtype, "r")
    unmap_in_the_background(mapped)
    return np.asarray(mapped)
