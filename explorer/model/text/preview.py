"""What the settings do to the start of a source, without reading the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from explorer.model.files import NotTextError
from explorer.model.text.documents import passages
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.model.text.tokenizer import Tokenizer

_DOCUMENTS = 10
_CHARACTERS = 1200  # of each
_TOKENS = 50
_PASSAGES_SKIPPED = 8


@dataclass(frozen=True)
class PreviewDocument:
    tokens: list[tuple[str, bool]]  # each with whether it is kept
    continues: bool
    encoding: str


def preview(source: Source, settings: CorpusSettings) -> list[PreviewDocument]:
    return list(islice(_documents(source, settings), _DOCUMENTS))


def _documents(source: Source, settings: CorpusSettings) -> Iterator[PreviewDocument]:
    tokenizer, parts = Tokenizer(settings), source.parts()
    unit = settings.document_unit(source.default_document())
    for part in parts:
        passed = 0
        try:
            with part.open(settings.encoding) as opened:
                for passage in passages(opened.stream, unit, tokenizer):
                    if passage.starts_document:
                        tokens = list(
                            map(tokenizer.merged, tokenizer.tokenize(passage.text[:_CHARACTERS]))
                        )
                        shown = [(token, tokenizer.keeps(token)) for token in tokens[:_TOKENS]]
                        more = len(tokens) > _TOKENS or len(passage.text) > _CHARACTERS
                        yield PreviewDocument(shown, more, opened.encoding)
                        passed = 0
                    elif (passed := passed + 1) > _PASSAGES_SKIPPED:
                        break  # the next document may be a gigabyte away
        except NotTextError:
            if len(parts) == 1:
                raise
