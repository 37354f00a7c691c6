"""What a dropped or named path is."""

from enum import Enum, auto
from pathlib import Path

from explorer.model.embedding.word2vec_files import looks_like_word2vec
from explorer.model.files import reading
from explorer.model.project.project import MANIFEST
from explorer.model.project.tensor_file import is_tensor_file


class Kind(Enum):
    PROJECT = auto()
    VECTORS = auto()
    TEXT = auto()


def recognise(path: Path) -> Kind:
    with reading(path):
        if path.name == MANIFEST or (path / MANIFEST).exists():
            return Kind.PROJECT
        if path.is_dir():
            return Kind.TEXT
    is_vectors = path.suffix.lower() == ".vec" or is_tensor_file(path) or looks_like_word2vec(path)
    return Kind.VECTORS if is_vectors else Kind.TEXT
