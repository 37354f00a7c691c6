"""What a project lists, and how each kind of item goes into a file and comes back."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.analysis.experiments import Experiment
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.folder import fingerprint
from explorer.model.project.files.columns_file import COLUMNS, read_columns
from explorer.model.project.files.corpus_file import pack_corpus, unpack_corpus
from explorer.model.project.files.embedding_file import pack_embedding, unpack_embedding
from explorer.model.project.files.network_file import pack_network, unpack_network
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import TensorFile, read_tensor_file, understood
from explorer.model.text.corpus import Corpus

CORPUS = "corpus"
EMBEDDING = "embedding"
NETWORK = "network"
EXPERIMENT = "experiment"
ID = r"[0-9a-f]{16}"

Item = Corpus | Embedding | Network | Experiment

_UNPACK: dict[str, Callable[[TensorFile], Item]] = {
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


def content_of(item: Item) -> str:
    """Return the kind of an item, as entries name it."""
    kinds = {Corpus: CORPUS, Embedding: EMBEDDING, Network: NETWORK, Experiment: EXPERIMENT}
    return next(content for kind, content in kinds.items() if isinstance(item, kind))


def entry_for(item: Item, name: str, corpus: str | None) -> Entry:
    summary: dict[str, Any]
    if isinstance(item, Corpus):
        vocabulary = item.vocabulary
        summary = {"tokens": vocabulary.tokens, "words": vocabulary.size, "hash": item.text_hash}
    elif isinstance(item, Embedding):
        summary = {"kind": item.kind, "words": len(item.vectors), "dim": item.vectors.dim}
    elif isinstance(item, Network):
        summary = {"kind": item.kind, "cell": item.cell, "parameters": item.parameters}
        summary |= {"hash": fingerprint(item)} if item.folder else {}
    else:
        summary = {"kind": item.kind}
    return Entry(new_id(), content_of(item), name, summary, corpus)


def pack(item: Item) -> TensorFile:
    if isinstance(item, Corpus):
        return pack_corpus(item)
    if isinstance(item, Embedding):
        return pack_embedding(item)
    if isinstance(item, Network):
        return pack_network(item)
    return TensorFile({"content": EXPERIMENT, "experiment": item.to_json()}, {})


def read_with_columns(path: Path, warn: Callable[[str], object] | None = None) -> Item:
    """Return the item in a file, and for a corpus the added columns that lie beside it.

    If their file is damaged, `warn` hears of it, or else the corpus's notes say so.
    """
    item = read_item(path)
    beside = path.with_suffix(f".{COLUMNS}")
    if isinstance(item, Corpus) and beside.is_file():
        try:
            return item.with_added(read_columns(beside, item.text_hash))
        except WordscopeError as error:
            if warn is None:
                return replace(item, notes=[*item.notes, str(error)])
            warn(str(error))
    return item


def read_item(path: Path, content: str | None = None) -> Item:
    file = read_tensor_file(path)
    with understood(path):
        return _UNPACK[content or file.description["content"]](file)
