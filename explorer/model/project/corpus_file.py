import dataclasses
import json
from pathlib import Path

import numpy as np

from explorer.model.progress import Work
from explorer.model.project.tensor_file import (
    read_tensor_file,
    string_arrays,
    understood,
    write_tensor_file,
)
from explorer.model.text.corpus import Corpus, PartRecord
from explorer.model.text.settings import CorpusSettings

_ARRAYS = (
    *("text", "token_ids", "type_counts"),
    *("document_tokens", "document_bytes", "document_lines", "anchors"),
)


def write_corpus_file(corpus: Corpus, path: Path) -> Work[None]:
    description = {
        "name": corpus.name,
        "settings": corpus.settings.to_json(),
        "skipped": corpus.skipped,
        "paths": [str(each) for each in corpus.paths],
        "document_unit": corpus.document_unit,
        "text_hash": corpus.text_hash,
    }
    arrays = {
        **{name: getattr(corpus, name) for name in _ARRAYS},
        **string_arrays("types", corpus.types),
        **string_arrays("parts", [json.dumps(dataclasses.asdict(each)) for each in corpus.records]),
    }
    return write_tensor_file(path, "corpus", description, arrays)


def read_corpus_file(path: Path) -> Corpus:
    file = read_tensor_file(path)
    with understood(path):
        described = file.description
        corpus = Corpus(
            name=described["name"],
            settings=CorpusSettings.from_json(described["settings"]),
            types=file.strings("types"),
            records=[PartRecord(**json.loads(each)) for each in file.strings("parts")],
            skipped=described["skipped"],
            paths=tuple(map(Path, described["paths"])),
            document_unit=described["document_unit"],
            text_hash=described["text_hash"],
            **{name: file.arrays[name] for name in _ARRAYS},
        )
        _check_indices(corpus)
        return corpus


def _check_indices(corpus: Corpus) -> None:
    """The kernels check no bounds, so a damaged id would crash the program."""
    ids, starts = corpus.token_ids, corpus.document_tokens
    if not (
        (ids.dtype, starts.dtype, ids.ndim, starts.ndim) == (np.int32, np.int64, 1, 1)
        and ids.view(np.uint32).max() < len(corpus.types) == len(corpus.type_counts)
        and (starts[0], starts[-1]) == (0, len(ids))
        and (np.diff(starts) >= 0).all()
    ):
        raise ValueError("token ids or document offsets are out of range")
