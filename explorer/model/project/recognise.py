"""What a dropped or named path is."""

from enum import Enum, auto
from pathlib import Path

from explorer.model.base.files import reading
from explorer.model.embedding.exchange.formats import MATRICES
from explorer.model.embedding.exchange.reading import vector_format
from explorer.model.networks.pretrained.folder import model_folder
from explorer.model.project.copies import is_archive
from explorer.model.project.files.tensor_file import is_tensor_file
from explorer.model.project.manifest import MANIFEST, own_files

ANSWERS_SUFFIX = ".wordscope-answers"


class Kind(Enum):
    PROJECT = auto()
    ARCHIVE = auto()  # of a project
    OWN = auto()  # one of Wordscope's own files: a model, or a corpus
    PRETRAINED = auto()  # a pretrained model's folder, or one of its files
    LESSON = auto()
    ANSWERS = auto()  # what a student has handed in, or a folder of that
    VECTORS = auto()
    MATRIX = auto()  # vectors whose words are in another file
    TEXT = auto()


def recognise(path: Path) -> Kind:
    with reading(path):
        if path.name == MANIFEST or (path / MANIFEST).exists():
            return Kind.PROJECT
        if model_folder(path):
            return Kind.PRETRAINED
        if path.is_dir() and own_files(path):
            return Kind.PROJECT
        if path.is_dir():  # course websites give each student a folder of their own
            has_answers = any(any(path.glob(f"{at}{ANSWERS_SUFFIX}")) for at in ("*", "*/*"))
            return Kind.ANSWERS if has_answers else Kind.TEXT
        if path.suffix.lower() == ANSWERS_SUFFIX:
            return Kind.ANSWERS
        if path.suffix.lower() == ".toml":
            return Kind.LESSON
        if is_tensor_file(path):
            return Kind.OWN
        if is_archive(path):
            return Kind.ARCHIVE
    found = vector_format(path)
    if found is None:
        return Kind.TEXT
    return Kind.MATRIX if found in MATRICES else Kind.VECTORS
