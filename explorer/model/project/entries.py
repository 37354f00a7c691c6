"""What a project lists, and how each kind of thing goes into a file and comes back."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import regex

from explorer.model.embedding.embedding import Embedding
from explorer.model.project.corpus_file import pack_corpus, unpack_corpus
from explorer.model.project.embedding_file import pack_embedding, unpack_embedding
from explorer.model.project.mapping import require_unchanged
from explorer.model.project.network_file import pack_network, unpack_network
from explorer.model.project.shapes import require_shape
from explorer.model.project.tensor_file import TensorFile, read_tensor_file, understood
from explorer.model.sequence.experiments import Experiment
from explorer.model.sequence.network import Network
from explorer.model.text.corpus import Corpus

CORPUS, EMBEDDING, NETWORK, EXPERIMENT = "corpus", "embedding", "network", "experiment"
ID = r"[0-9a-f]{16}"

Thing = Corpus | Embedding | Network | Experiment

_UNPACK: dict[str, Callable[[TensorFile], Thing]] = {
    CORPUS: unpack_corpus,
    EMBEDDING: unpack_embedding,
    NETWORK: unpack_network,
    EXPERIMENT: lambda file: Experiment.from_json(file.description["experiment"]),
}
_SUMMARY = {
    **dict.fromkeys(("tokens", "words", "dim", "parameters"), int),
    **dict.fromkeys(("kind", "cell", "hash"), str),
}
_ENTRY = {"name": str, "summary": _SUMMARY, "corpus": str | None, "vectors": str | None}


@dataclass(frozen=True)
class Entry:
    id: str
    content: str
    name: str
    summary: Mapping[str, Any]  # enough to list it without opening its file
    corpus: str | None = None  # the id of the corpus that a model was trained on
    vectors: str | None = None  # and of the vectors that a network started from

    def __post_init__(self) -> None:
        # The id becomes part of a path.
        if not (regex.fullmatch(ID, self.id) and self.content in _UNPACK):
            raise ValueError(f"not an entry: {self.id}")
        require_shape(vars(self), _ENTRY)


def new_id() -> str:
    return uuid.uuid4().hex[:16]


def entry_for(thing: Thing, name: str, corpus: str | None) -> Entry:
    summary: dict[str, Any]
    if isinstance(thing, Corpus):
        content, vocabulary = CORPUS, thing.vocabulary
        summary = {"tokens": vocabulary.tokens, "words": vocabulary.size, "hash": thing.text_hash}
    elif isinstance(thing, Embedding):
        content = EMBEDDING
        summary = {"kind": thing.kind, "words": len(thing.vectors), "dim": thing.vectors.dim}
    elif isinstance(thing, Network):
        content = NETWORK
        summary = {"kind": thing.kind, "cell": thing.cell, "parameters": thing.parameters}
    else:
        content, summary = EXPERIMENT, {"kind": thing.kind}
    return Entry(new_id(), content, name, summary, corpus)


def pack(thing: Thing) -> TensorFile:
    if isinstance(thing, Corpus):
        return pack_corpus(thing)
    if isinstance(thing, Embedding):
        return pack_embedding(thing)
    if isinstance(thing, Network):
        return pack_network(thing)
    return TensorFile({"content": EXPERIMENT, "experiment": thing.to_json()}, {})


def usable(thing: Thing) -> Thing:
    """Raises if the file that it is mapped from has changed."""
    if isinstance(thing, Corpus):
        require_unchanged([thing.text])
    elif isinstance(thing, Embedding | Network):
        require_unchanged(thing.weights.values())
    return thing


def read_thing(path: Path, content: str | None = None) -> Thing:
    file = read_tensor_file(path)
    with understood(path):
        return _UNPACK[content or file.description["content"]](file)
