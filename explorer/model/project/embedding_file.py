"""Saving and opening word vectors, in Wordscope's format or word2vec's."""

import dataclasses
import os
from pathlib import Path
from typing import Any

from explorer.model.embedding.embedding import Embedding, TrainingRecord
from explorer.model.embedding.vectors import Vectors
from explorer.model.embedding.word2vec_files import read_word2vec, write_word2vec
from explorer.model.errors import WordscopeError
from explorer.model.progress import Work
from explorer.model.project.tensor_file import (
    TensorFile,
    is_tensor_file,
    read_tensor_file,
    string_arrays,
    understood,
    write_tensor_file,
)
from explorer.model.text.lexicon import Lexicon, Origin
from explorer.model.text.settings import CorpusSettings
from explorer.model.translation import _

_WEIGHT = "weights."


def require_known_extension(path: Path) -> None:
    if path.suffix.lower() not in (".safetensors", ".txt", ".vec", ".bin"):
        raise WordscopeError(
            _(
                "The name {path} does not say which format to write. End it in .safetensors "
                "(Wordscope), .txt or .vec (word2vec text), or .bin (word2vec binary)."
            ).format(path=path)
        )


def save_embedding(model: Embedding | Vectors, path: str | os.PathLike[str]) -> Work[None]:
    """The extension picks the format. Only .safetensors keeps more than words and vectors."""
    path = Path(path)
    require_known_extension(path)
    model = Embedding.imported(model) if isinstance(model, Vectors) else model
    if path.suffix.lower() != ".safetensors":
        return write_word2vec(model.vectors, path, binary=path.suffix.lower() == ".bin")
    lexicon, origin = model.lexicon, model.lexicon.origin
    description: dict[str, Any] = {
        "kind": model.kind,
        "vector": model.vector,
        "record": model.record and dataclasses.asdict(model.record),
    }
    arrays = {_WEIGHT + name: array for name, array in model.weights.items()}
    arrays |= string_arrays("words", lexicon.words)
    if lexicon.counts is not None:
        arrays["counts"] = lexicon.counts
    if origin:
        description |= {"corpus_settings": origin.settings.to_json(), "min_count": origin.min_count}
        arrays |= string_arrays("dropped_words", origin.dropped_words)
        arrays["dropped_counts"] = origin.dropped_counts
    return write_tensor_file(path, "embedding", description, arrays)


def load_embedding(path: str | os.PathLike[str]) -> Work[Embedding]:
    """The content decides the format, not the extension."""
    path = Path(path)
    if not is_tensor_file(path):
        return Embedding.imported((yield from read_word2vec(path)))
    file = read_tensor_file(path)
    if file.description.get("content") != "embedding":
        raise WordscopeError(
            _("{path} is a Wordscope file, but holds no word vectors. Choose a model.").format(
                path=path
            )
        )
    with understood(path):
        weights = {
            name.removeprefix(_WEIGHT): array
            for name, array in file.arrays.items()
            if name.startswith(_WEIGHT)
        }
        lexicon = Lexicon(file.strings("words"), file.arrays.get("counts"), _origin(file))
        model = Embedding(
            file.description["kind"], lexicon, weights, _record(file), file.description["vector"]
        )
        if not len(model.vectors):
            raise ValueError("no words")
        return model


def _origin(file: TensorFile) -> Origin | None:
    if "corpus_settings" not in file.description:
        return None
    return Origin(
        CorpusSettings.from_json(file.description["corpus_settings"]),
        file.description["min_count"],
        file.strings("dropped_words"),
        file.arrays["dropped_counts"],
    )


def _record(file: TensorFile) -> TrainingRecord | None:
    record = file.description["record"]
    return record and TrainingRecord(**{**record, "curve": list(map(tuple, record["curve"]))})
