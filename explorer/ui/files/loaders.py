"""How a recognised file is loaded, and known again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.project.entries import read_item
from explorer.model.project.files.embedding_file import load_embedding
from explorer.model.project.files.network_file import load_network
from explorer.model.project.recognise import Kind


def loader(path: Path, kind: Kind) -> tuple[Callable[[], Work[Any]], str]:
    """For a model or vectors: the work that loads it, and its name in the Library."""
    if kind is Kind.PRETRAINED:
        return partial(load_network, path), name_of(path)
    if kind is Kind.OWN:
        return partial(uninterruptible, partial(read_item, path), _("Reading")), path.stem
    return partial(load_embedding, path), vectors_name(path)


def vectors_name(path: Path) -> str:
    return path.name.partition(".")[0] or path.name


def known_as(path: Path) -> str:
    """A handed-out file may be copied elsewhere, or replaced by the teacher."""
    with reading(path):
        return f"{path.name} {path.stat().st_size}"
