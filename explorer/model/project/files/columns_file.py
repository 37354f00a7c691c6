"""The file of a corpus's added columns. It lies beside the corpus's own, which never changes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import TensorFile, read_tensor_file, understood
from explorer.model.text.added_columns import AddedColumn

COLUMNS = "columns"  # its suffix and its content
_FACTS = {"values": [str], "kind": str, "methods": str, "settings": dict}


def pack_columns(added: Mapping[str, AddedColumn], text_hash: str) -> TensorFile:
    described = [
        {"name": name, **{fact: getattr(column, fact) for fact in _FACTS}}
        for name, column in added.items()
    ]
    arrays = {f"codes.{at}": column.codes for at, column in enumerate(added.values())}
    return TensorFile({"content": COLUMNS, "text_hash": text_hash, COLUMNS: described}, arrays)


def read_columns(path: Path, text_hash: str | None) -> dict[str, AddedColumn]:
    """Return the columns in a file. Raise if it is damaged, or its text has another hash."""
    file = read_tensor_file(path)
    added = {}
    with understood(path):
        require_shape(file.description[COLUMNS], [{"name": str, **_FACTS}])
        if text_hash not in (None, file.description["text_hash"]):
            raise ValueError("the columns are of another text")
        for at, described in enumerate(file.description[COLUMNS]):
            codes = np.array(file.arrays[f"codes.{at}"], np.int32).ravel()
            if not -1 <= codes.min() <= codes.max() < len(described["values"]):
                raise ValueError("a code is out of range")
            facts = {fact: described[fact] for fact in _FACTS}
            added[described["name"]] = AddedColumn(codes, **facts)
    return added
