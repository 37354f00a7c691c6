"""Saving and opening word vectors, in Wordscope's format or another program's."""

import dataclasses
import os
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, already_done
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.reading import VectorFileSettings, read_vectors
from explorer.model.embedding.exchange.writing import EXTENSIONS, write_vectors
from explorer.model.embedding.subwords import Subwords
from explorer.model.embedding.timeline import Timeline
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.files.network_file import unpack_network
from explorer.model.project.files.sharing import embedding_to_share
from explorer.model.project.files.tensor_file import (
    TensorFile,
    is_tensor_file,
    prefixed,
    read_tensor_file,
    string_arrays,
    understood,
    write_tensor_file,
)
from explorer.model.text.lexicon import Lexicon, Origin
from explorer.model.text.settings import CorpusSettings
from explorer.model.training.record import TrainingRecord


def require_known_extension(path: Path) -> None:
    if path.suffix.lower() not in (".safetensors", *EXTENSIONS):
        raise WordscopeError(
            _(
                "The name {path} does not say which format to write. End it in .safetensors "
                "(Wordscope), .txt or .vec (word2vec text), .bin (word2vec binary), "
                ".glove (GloVe text) or .tsv (Projector)."
            ).format(path=path)
        )


def save_embedding(model: Embedding | Vectors, path: str | os.PathLike[str]) -> Work[None]:
    """Save the vectors at once, whether or not the result is passed to `run`.

    The extension picks the format. Only .safetensors keeps more than words and vectors.
    """
    model = Embedding.imported(model) if isinstance(model, Vectors) else model
    return already_done(export_embedding(model, Path(path)))


def export_embedding(model: Embedding, path: Path) -> Work[None]:
    """Write the vectors for someone else, without the words that have none."""
    require_known_extension(path)
    model = embedding_to_share(model)
    if path.suffix.lower() == ".safetensors":
        yield from write_tensor_file(path, pack_embedding(model))
    else:
        yield from write_vectors(model, path)


def load_embedding(
    path: str | os.PathLike[str],
    words: str | os.PathLike[str] | None = None,
    *,
    first: int | None = None,
    encoding: str | None = None,
) -> Work[Embedding]:
    """Return the word vectors in a file, whose content decides the format, not its extension.

    A network's file gives its input vectors. `words` names the metadata or word list of a bare
    matrix. For other programs' formats, `first` limits how many words are read.
    """
    path = Path(path)
    if not is_tensor_file(path):
        settings = VectorFileSettings(first=first, encoding=encoding)
        return (yield from read_vectors(path, Path(words) if words else None, settings))
    file = read_tensor_file(path)
    with understood(path):
        if file.description["content"] == "network":
            return unpack_network(file).input_vectors()
        if file.description["content"] == "embedding":
            return unpack_embedding(file)
    message = _("{path} is a Wordscope file, but holds no word vectors. Choose a model.")
    raise WordscopeError(message.format(path=path))


def pack_embedding(model: Embedding) -> TensorFile:
    lexicon = model.lexicon
    origin = model.lexicon.origin
    description: dict[str, Any] = {
        "content": "embedding",
        "kind": model.kind,
        "vector": model.vector,
        "record": model.record and dataclasses.asdict(model.record),
        "columns": list(model.columns),
        "notes": list(model.notes),
    }
    arrays = prefixed("weights", model.weights) | string_arrays("words", lexicon.words)
    for at, values in enumerate(model.columns.values()):
        arrays |= string_arrays(f"column_{at}", values)
    if lexicon.counts is not None:
        arrays["counts"] = lexicon.counts
    if origin:
        description["corpus_settings"] = dataclasses.asdict(origin.settings)
        description["min_count"] = origin.min_count
        arrays |= string_arrays("dropped_words", origin.dropped_words)
        arrays["dropped_counts"] = origin.dropped_counts
    else:
        description["tokenizer_version"] = lexicon.tokenizer_version
    if subwords := model.subwords:
        arrays |= string_arrays("pieces", subwords.pieces)
        arrays |= {"piece_rows": subwords.rows, "piece_examples": subwords.examples}
    if model.timeline:
        arrays |= prefixed("timeline", model.timeline._asdict())
    return TensorFile(description, arrays)


def unpack_embedding(file: TensorFile) -> Embedding:
    described = file.description
    model = Embedding(
        described["kind"],
        _lexicon(file),
        {name: np.asarray(array, np.float32) for name, array in file.under("weights").items()},
        described["record"] and TrainingRecord.from_json(described["record"]),
        described["vector"],
        {name: file.strings(f"column_{at}") for at, name in enumerate(described["columns"])},
        described["notes"],
        _subwords(file),
        Timeline(**arrays) if (arrays := file.under("timeline")) else None,
    )
    if not len(model.vectors):
        raise ValueError("no words")
    return model


def _subwords(file: TensorFile) -> Subwords | None:
    if "pieces" not in file.arrays:
        return None
    return Subwords(
        file.strings("pieces"), file.arrays["piece_rows"], file.arrays["piece_examples"]
    )


def _lexicon(file: TensorFile) -> Lexicon:
    words, counts = file.strings("words"), file.arrays.get("counts")
    if "corpus_settings" not in file.description:
        return Lexicon(words, counts, tokenizer_version=file.description["tokenizer_version"])
    origin = Origin(
        CorpusSettings.from_json(file.description["corpus_settings"]),
        file.description["min_count"],
        file.strings("dropped_words"),
        file.arrays["dropped_counts"],
    )
    return Lexicon(words, counts, origin)
