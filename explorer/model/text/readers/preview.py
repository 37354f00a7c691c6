"""What the settings do to the start of a source, without reading the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from explorer.model.base.files import NotTextError
from explorer.model.text.corpus import with_tokenizer_version
from explorer.model.text.readers.sieve import Sieve
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Part, Source
from explorer.model.text.tokenizing.documents import passages
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_DOCUMENTS = 10
_CHARACTERS = 1200  # of each document
_TOKENS = 50
_PASSAGES_SKIPPED = 8


@dataclass(frozen=True)
class PreviewDocument:
    tokens: list[tuple[str, bool]]  # each with whether it is kept
    continues: bool
    encoding: str
    metadata: Mapping[str, str]
    label: str  # its number, as `Corpus` would give it


@dataclass(frozen=True)
class Preview:
    documents: list[PreviewDocument]
    text_column: str | None
    columns: list[str]  # all but the text column
    notes: list[str]


def preview(source: Source, settings: CorpusSettings) -> Preview:
    settings = with_tokenizer_version(settings, source)
    contents = source.contents(settings)
    parts = contents.parts
    unit = settings.document_unit(contents.document)
    documents = _documents(parts, Sieve(parts, settings, unit, source), unit, settings)
    columns = dict.fromkeys(name for part in parts[:1000] for name in part.metadata)
    first = list(islice(documents, _DOCUMENTS))
    return Preview(first, contents.text_column, list(columns), contents.notes.lines())


def _documents(
    parts: list[Part], sieve: Sieve, unit: str, settings: CorpusSettings
) -> Iterator[PreviewDocument]:
    tokenizer = Tokenizer(settings)
    is_counted = True  # until some documents are skipped unread
    for at, part in enumerate(parts):
        if not (sieve.keeps_part[at] or sieve.divides_parts):
            is_counted = False
            continue
        passed = 0
        try:
            with part.open() as opened:
                for passage in passages(opened.stream, unit, tokenizer):
                    if passage.starts_document and sieve.keeps(at, passage):
                        tokens = list(
                            map(tokenizer.merged, tokenizer.tokenize(passage.text[:_CHARACTERS]))
                        )
                        shown = [(token, tokenizer.keeps(token)) for token in tokens[:_TOKENS]]
                        more = len(tokens) > _TOKENS or len(passage.text) > _CHARACTERS
                        number = sieve.chapter or "—" if unit == "chapter" else sieve.documents - 1
                        yield PreviewDocument(
                            shown,
                            more,
                            opened.encoding,
                            part.metadata,
                            str(number) if is_counted else "",
                        )
                        passed = 0
                    elif (passed := passed + 1) > _PASSAGES_SKIPPED and not sieve.divides_parts:
                        is_counted &= unit == "file"
                        break  # the next document may be a gigabyte away
        except NotTextError:
            if len(parts) == 1:
                raise
