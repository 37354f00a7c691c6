import json
from dataclasses import asdict, replace
from itertools import starmap
from typing import Any

import numpy as np

from explorer.model.project.files.tensor_file import (
    TensorFile,
    string_arrays,
)
from explorer.model.text.corpus import Corpus, PartRecord
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import SourceRow
from explorer.model.text.tokenizing.documents import heading_test

_FACTS = ("skipped", "empty_rows", "text_column", "usual_document", "text_hash", "notes")
_ARRAYS = (
    *("text", "token_ids", "type_counts"),
    *("document_tokens", "document_bytes", "document_lines", "anchors"),
)
_NUMBERS = ("document_numbers", "document_chapters")


def pack_corpus(corpus: Corpus) -> TensorFile:
    """Return the corpus as a file, without its source paths, which a recipient should not see."""
    description = {
        "content": "corpus",
        "name": corpus.name,
        "settings": asdict(corpus.settings),
        "totals": corpus.totals,
        "header": corpus.header,
        **{name: getattr(corpus, name) for name in _FACTS},
    }
    arrays = {
        **{name: getattr(corpus, name) for name in (*_ARRAYS, *_NUMBERS)},
        **string_arrays("types", corpus.types),
        **string_arrays("parts", list(map(_as_json, corpus.records))),
        **string_arrays("filtered_out", list(map(_as_json, corpus.filtered_out))),
    }
    return TensorFile(description, arrays)


def unpack_corpus(file: TensorFile) -> Corpus:
    described = file.description
    plain: dict[str, Any] = {name: described[name] for name in _FACTS}
    plain |= {name: file.arrays[name] for name in _ARRAYS}
    count = len(plain["document_lines"])
    plain |= {name: file.arrays.get(name, np.arange(count)) for name in _NUMBERS}
    corpus = Corpus(
        name=described["name"],
        settings=CorpusSettings.from_json(described["settings"]),
        types=file.strings("types"),
        records=list(map(_from_json, file.strings("parts"))),
        filtered_out=list(map(_from_json, file.strings("filtered_out"))),
        paths=(),
        header=described.get("header", ()),
        totals=tuple(described.get("totals", (count, 0))),
        **plain,
    )
    _check_indices(corpus)
    return corpus if "totals" in described else _with_chapters(corpus)


def _with_chapters(corpus: Corpus) -> Corpus:
    """Return a corpus from a version 1 file with its chapters numbered.

    That format does not say which documents start with a heading. In a corpus of chapters, only the
    first document of each file may lack one.
    """
    is_chapter = np.full(corpus.documents, corpus.document_unit == "chapter")
    for at in np.unique(corpus.document_parts, return_index=True)[1] if is_chapter[0] else ():
        opening = corpus.document_opening(at).partition("\n")[0]
        is_chapter[at] = heading_test(corpus.settings.heading)(opening)
    totals = (corpus.documents, int(is_chapter.sum()))
    return replace(corpus, document_chapters=is_chapter.cumsum() * is_chapter, totals=totals)


def _as_json(part: PartRecord) -> str:
    fields = (part.name, part.start, part.end, part.encoding, part.metadata, part.position)
    more = (part.file, part.piece, part.rows)
    return json.dumps((*fields, *more) if any(more) else fields, ensure_ascii=False)


def _from_json(text: str) -> PartRecord:
    fields = json.loads(text)
    fields[8:] = [tuple(starmap(SourceRow, rows)) for rows in fields[8:]]
    return PartRecord(*fields)


def _check_indices(corpus: Corpus) -> None:
    """Raise if a token id or document offset is out of range.

    The kernels check no bounds, so a damaged id would crash the program.
    """
    ids = corpus.token_ids
    starts = corpus.document_tokens
    if not (
        (ids.dtype, starts.dtype, ids.ndim, starts.ndim) == (np.int32, np.int64, 1, 1)
        and ids.view(np.uint32).max() < len(corpus.types) == len(corpus.type_counts)
        and (starts[0], starts[-1]) == (0, len(ids))
        and (np.diff(starts) >= 0).all()
    ):
        raise ValueError("token ids or document offsets are out of range")
