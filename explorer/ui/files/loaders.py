"""Loading a recognised file, and identifying one that has been opened before."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.project.entries import read_with_columns
from explorer.model.project.files.embedding_file import load_embedding
from explorer.model.project.files.network_file import load_network
from explorer.model.project.recognise import Kind


def loader(path: Path, kind: Kind) -> tuple[Callable[[], Work[Any]], str]:
    """Return the work that loads a model or vectors, and the name to list it under."""
    if kind is Kind.PRETRAINED:
        return partial(load_network, path), name_of(path)
    if kind is Kind.OWN:
        return partial(uninterruptible, partial(read_with_columns, path), _("Reading")), path.stem
    return partial(load_embedding, path), vectors_name(path)


def vectors_name(path: Path) -> str:
    return path.name.partition(".")[0] or path.name


def known_as(path: Path) -> str:
    """Return a key made of a file's name and size.

    The key stays when a handed-out file is copied, and changes when the teacher replaces it.
    """
    with reading(path):
        return f"{path.name} {path.stat().st_size}"
