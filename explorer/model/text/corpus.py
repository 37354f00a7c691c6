"""A corpus: its original text, its documents, and an id for every token."""

import io
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, count, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.base.decoding import OpenText
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.text.added_columns import AddedColumn
from explorer.model.text.lexicon import Lexicon, Origin
from explorer.model.text.settings import TOKENIZER_VERSION, CorpusSettings
from explorer.model.text.sources import Contents, Part, Source, SourceRow
from explorer.model.text.tokenizing.tokenizer import Tokenizer
from explorer.model.text.values.notation import columns_named, key, plain_name
from explorer.model.text.vocabulary import Vocabulary

_OPENING_BYTES = 900
# Columns that a corpus has beside those of its own.
CHAPTER, FILE, DOCUMENT = "chapter", "file", "document"
TEXT = "text"  # the title of the documents' text, if no table gave it one


def with_built_in(own: Sequence[str], unit: str) -> list[str]:
    """Return a corpus's own column names, followed by the built-in ones.

    The built-in ones come last, so that a table's columns keep their numbers and their names.
    """
    more = [CHAPTER, FILE, DOCUMENT] if unit == "chapter" else [FILE, DOCUMENT]
    taken = {name.lower() for name in own}
    return [*own, *(name for name in more if name not in taken)]


@dataclass(frozen=True, slots=True)
class PartRecord:
    """Where one file of the source lies in the corpus's text."""

    name: str
    start: int
    end: int
    encoding: str
    metadata: Mapping[str, str]
    position: int  # among the source's parts
    file: str = ""  # as in `Part`
    piece: int = 0  # from 1, if Keep only has divided the part
    rows: Sequence[SourceRow] = ()  # as in `Part`


@dataclass(frozen=True, eq=False)
class Corpus:
    """A tokenized collection of documents, with their original text and their columns.

    The large arrays are memory-mapped. A corpus is also a `Source`, so it can be read again with
    other settings.
    """

    name: str
    settings: CorpusSettings
    text: np.ndarray  # (bytes,) UTF-8
    token_ids: np.ndarray  # (tokens,) int32 indices into `types`, before any filter
    types: list[str]
    type_counts: np.ndarray  # (types,) int64
    document_tokens: np.ndarray  # (documents + 1,) int64 offsets into `token_ids`
    document_bytes: np.ndarray  # (documents + 1,) int64 offsets into `text`
    document_lines: np.ndarray  # (documents,) int64 first line within its file
    document_numbers: np.ndarray  # (documents,) int64, from 0, counting the filtered out too
    document_chapters: np.ndarray  # (documents,) int64, likewise from 1; 0 for what is no chapter
    totals: Sequence[int]  # of documents and of chapters, with the filtered out
    anchors: np.ndarray  # (passages + 1, 2) int64: a token's index, and a byte offset before it
    records: list[PartRecord]
    filtered_out: list[PartRecord]  # their text lies after the last document
    skipped: list[str]  # files in a folder that hold no text
    empty_rows: int  # of a table
    text_column: str | None
    paths: tuple[Path, ...]
    usual_document: str  # what a document is when the settings do not say
    text_hash: str  # SHA-256 of the text that is kept
    notes: list[str] = field(default_factory=list)  # what reading guessed, replaced or left out
    header: Sequence[str] = ()  # as in `Contents`
    added: Mapping[str, AddedColumn] = field(default_factory=dict)  # results, by their names
    _as_read: "Corpus | None" = field(default=None, init=False, repr=False)

    @property
    def as_read(self) -> "Corpus":
        """The corpus before its added columns changed. What holds of its text holds of this one."""
        return self._as_read or self

    @property
    def documents(self) -> int:
        return len(self.document_lines)

    @property
    def document_unit(self) -> str:
        return self.settings.document_unit(self.usual_document)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if self._as_read:
            return self._as_read.vocabulary
        return Vocabulary.of(self.types, self.type_counts, Tokenizer(self.settings))

    @cached_property
    def lexicon(self) -> Lexicon:
        if self._as_read:
            return self._as_read.lexicon
        words = self.vocabulary.words
        counts = self.vocabulary.counts
        size = self.vocabulary.size
        return Lexicon(
            words[:size],
            counts[:size],
            Origin(self.settings, self.vocabulary.min_count, words[size:], counts[size:]),
        )

    def vocabulary_rows(self, size: int | None = None) -> np.ndarray:
        """Return each type's row among the first `size` words of the vocabulary, or −1."""
        ranks = self.vocabulary.ranks
        return np.where(ranks < (self.vocabulary.size if size is None else size), ranks, -1)

    @cached_property
    def document_parts(self) -> np.ndarray:
        """The index of the record that each document lies in, with shape (documents,)."""
        ends = [record.end for record in self.records]
        return np.searchsorted(ends, self.document_bytes[:-1], side="right")

    def document_name(self, document: int) -> str:
        part = self.document_parts[document]
        file = self.records[part].name
        if self.document_unit == "chapter":
            heading = self.document_opening(document).partition("\n")[0].strip()
            heading = heading if len(heading) <= 60 else heading[:59] + "…"
            return (
                heading
                if self.records[0].position == self.records[-1].position
                else f"{file}: {heading}"
            )
        first, last = np.searchsorted(self.document_parts, [part, part + 1])
        if last - first == 1 and not self.records[part].piece:
            return file
        return _("{file}, line {line}").format(file=file, line=self.document_lines[document])

    def document_heading(self, document: int) -> str:
        """Return a document's number, as lists give it, together with its place in its file."""
        name = self.document_name(document)
        if self.document_unit == "chapter":
            return name
        heading = _("Document {number}: {name}")
        return heading.format(number=self.document_label(document), name=name)

    def document_title(self, document: int) -> str:
        """Return a long file's or chapter's name, or else the document's number and first words."""
        size = self.document_bytes[document + 1] - self.document_bytes[document]
        if self.document_unit in ("file", "chapter") and size > _OPENING_BYTES:
            return self.document_name(document)
        opening = " ".join(self.document_opening(document)[:120].split())
        return f"{self.document_label(document)}: {opening}"

    def document_label(self, document: int) -> str:
        """Return a document's number as shown, or a dash for text before the first chapter."""
        if self.document_unit == "chapter":
            return str(self.document_chapters[document] or "—")
        return str(self.document_numbers[document])

    def document_opening(self, document: int) -> str:
        start, end = self.document_bytes[document : document + 2]
        return self.text_between(start, min(end, start + _OPENING_BYTES)).strip()

    def text_between(self, start: int, end: int) -> str:
        """Return the text between two byte offsets, without any character that they cut through."""
        return self.text[start:end].tobytes().decode(errors="ignore")

    @cached_property
    def columns(self) -> list[str]:
        """The columns that came with the text."""
        return list(dict.fromkeys(name for record in self.records for name in record.metadata))

    @property
    def all_columns(self) -> list[str]:
        return [*with_built_in(self.columns, self.document_unit), *self.added]

    @property
    def shown_columns(self) -> list[str]:
        """The columns to show, without a constant file column or a second numbering of chapters."""
        ends = (self.records[0], self.records[-1], *self.filtered_out[:1], *self.filtered_out[-1:])
        has_files = len({self.cell(record, FILE) for record in ends}) > 1
        hidden = [] if has_files else [FILE]
        if self.document_unit == "chapter":
            hidden.append(DOCUMENT)
        return [name for name in self.all_columns if name in self.columns or name not in hidden]

    def cell(self, record: PartRecord, column: str) -> str:
        if column == FILE and FILE not in self.columns:
            return record.file or ("" if self.text_column else record.name)
        return record.metadata.get(column, "")

    def column(self, name: str) -> list[str]:
        """Return a column's value for each document."""
        if name in self.added:
            return self.added[name].cells(self.document_numbers)
        if name == DOCUMENT and name not in self.columns:
            return list(map(str, self.document_numbers.tolist()))
        if name == CHAPTER and name not in self.columns:
            return [str(chapter or "") for chapter in self.document_chapters.tolist()]
        cells = [self.cell(record, name) for record in self.records]
        return [cells[at] for at in self.document_parts.tolist()]

    def with_column(
        self,
        name: str,
        cells: Sequence[str],
        kind: str = "",
        methods: str = "",
        settings: Mapping[str, Any] | None = None,
    ) -> "Corpus":
        """Return the corpus with a column of categories added, or itself if nothing would change.

        There is a cell for each document, and "" stands for no value. An added column of that name
        is replaced, but the documents that Keep only has set aside keep their labels.
        """
        if name not in self.added and name != (free := self.free_column_name(name)):
            message = _("A new column of {corpus} cannot be called “{name}”. Call it “{free}”.")
            raise WordscopeError(message.format(corpus=self.name, name=name, free=free))
        if len(cells) != self.documents:
            message = _("The column “{name}” has {cells:,} cells, for {documents:,} documents.")
            raise WordscopeError(
                message.format(name=name, cells=len(cells), documents=self.documents)
            )
        column = AddedColumn.of(cells, kind, methods, settings)
        earlier = self.added.get(name)
        if self.documents < self.totals[0]:
            column = column.moved(np.arange(len(cells)), self.document_numbers, self.totals[0])
            if earlier and not column.is_computed:
                column = column.over(earlier, self.document_numbers)
        if earlier and column.equals(earlier):
            return self
        return self.with_added({**self.added, name: column})

    def without_column(self, name: str) -> "Corpus":
        """Return the corpus without an added column, or itself if it has none of that name."""
        if name not in self.added:
            return self
        if name in self.added_in(self.settings.where):
            message = _("Keep only uses the column “{name}”. Clear that condition first.")
            raise WordscopeError(message.format(name=name))
        return self.with_added({other: self.added[other] for other in self.added if other != name})

    def with_added(self, added: Mapping[str, AddedColumn]) -> "Corpus":
        """Return the corpus with just these added columns. It shares all else with this one."""
        changed = copy(self)
        # A file of columns may have been put beside the same text cut otherwise.
        added = {name: own for name, own in added.items() if len(own.codes) == self.totals[0]}
        vars(changed).update(added=added, _as_read=self.as_read)
        return changed

    def added_in(self, *conditions: str | None) -> list[str]:
        """Return the added columns that these conditions name."""
        named = {name for text in conditions for name in columns_named(text)}
        return [name for name in self.added if key(name) in named]

    def free_column_name(self, wanted: str) -> str:
        """Return a name like this one that an added column may take, and a condition can hold.

        It is none of the corpus's own. Nor is it that of a result which Keep only uses, or which
        covers documents that are set aside, since a result for the rest would replace all of it.
        """
        wanted = plain_name(wanted) or "column"
        needed = self.added_in(self.settings.where)
        used = (
            name
            for name, column in self.added.items()
            if column.is_computed and (name in needed or column.goes_beyond(self.document_numbers))
        )
        own = (*self.header, *self.columns, self.text_column or TEXT, CHAPTER, FILE, DOCUMENT)
        taken = set(map(key, (*own, *used)))
        numbered = re.fullmatch(r"(.+) \(([0-9]{1,3})\)", wanted)
        stem, last = (numbered[1], int(numbered[2])) if numbered else (wanted, 1)
        names = chain([wanted], (f"{stem} ({number})" for number in count(last + 1)))
        return next(name for name in names if key(name) not in taken)

    def of_documents(self, edges: np.ndarray, chosen: np.ndarray) -> "Corpus":
        """Return a corpus whose documents are the `chosen` stretches between the token `edges`.

        It is only for training on: its tokens no longer match its text.
        """
        ids = np.concatenate([self.token_ids[edges[at] : edges[at + 1]] for at in chosen.tolist()])
        return replace(
            self,
            settings=replace(self.settings, min_count=self.vocabulary.min_count),
            token_ids=ids,
            type_counts=np.bincount(ids, minlength=len(self.types)),
            document_tokens=np.append(0, np.diff(edges)[chosen].cumsum()),
            document_lines=np.zeros(len(chosen), np.int64),
        )

    def document_text(self, document: int) -> str:
        return self.text_between(*self.document_bytes[document : document + 2]).strip()

    def needs_its_files(self, settings: CorpusSettings) -> bool:
        """Return whether these settings would extract different text from the original files."""
        names = ("encoding", "text_column", "first_row", "keep_markup")
        return any(getattr(settings, name) != getattr(self.settings, name) for name in names)

    def contents(self, settings: CorpusSettings) -> Contents:
        if self.needs_its_files(settings):
            message = _(
                "A change of encoding, text column, first row or markup needs the original file "
                "of {name}. Open that file again."
            )
            raise WordscopeError(message.format(name=self.name))
        records = sorted(self.records + self.filtered_out, key=attrgetter("position", "piece"))
        parts = []
        for _position, (first, *others) in groupby(records, attrgetter("position")):
            pieces = (first, *others)
            size = sum(piece.end - piece.start for piece in pieces)
            opener = partial(self._open, pieces)
            file = self.cell(first, FILE)
            parts.append(Part(first.name, size, opener, first.metadata, file=file, rows=first.rows))
        found = (self.text_column, self.skipped, self.empty_rows, Notes(self.notes))
        return Contents(parts, self.usual_document, *found, self.header)

    def _open(self, pieces: Sequence[PartRecord]) -> AbstractContextManager[OpenText]:
        raw = _ArrayReader([self.text[piece.start : piece.end] for piece in pieces])
        stream = io.TextIOWrapper(io.BufferedReader(raw), "utf-8")
        return nullcontext(OpenText(stream, pieces[0].encoding, raw.fraction_read))


def with_tokenizer_version(settings: CorpusSettings, source: Source) -> CorpusSettings:
    """Return the settings with the newest rules, unless they only repeat a corpus's reading."""
    version = TOKENIZER_VERSION
    if isinstance(source, Corpus):
        own = replace(
            source.settings, column_type=settings.column_type
        )  # column types change no token
        version = own.tokenizer_version if own == settings else version
    return replace(settings, tokenizer_version=version)


class _ArrayReader(io.RawIOBase):
    """A stream over memory-mapped arrays, which `BytesIO` would first copy whole."""

    def __init__(self, arrays: list[np.ndarray]) -> None:
        self._left = [array for array in reversed(arrays) if len(array)]
        self._size = sum(map(len, arrays))
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._left:
            return 0
        array = self._left.pop()
        block = array[: len(buffer)]
        if len(array) > len(block):
            self._left.append(array[len(block) :])
        buffer[: len(block)] = block.data
        self._position += len(block)
        return len(block)

    def fraction_read(self) -> float:
        return self._position / max(self._size, 1)
