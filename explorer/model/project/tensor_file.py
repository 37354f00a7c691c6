"""Wordscope's safetensors files: arrays, and a JSON description in the header.

The library's own writer and loader copy whole arrays while holding the GIL. These stream and
memory-map instead, and leave it to the library to check a file before it is trusted.
"""

import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from explorer.model.errors import WordscopeError
from explorer.model.files import reading, replacing
from explorer.model.progress import Progress, Work
from explorer.model.translation import _

FORMAT_VERSION = 1

_DTYPES = {"I64": "<i8", "F64": "<f8", "I32": "<i4", "F32": "<f4", "F16": "<f2", "U8": "|u1"}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_BLOCK_BYTES = 1 << 23


@dataclass(frozen=True, eq=False)
class TensorFile:
    description: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def strings(self, name: str) -> list[str]:
        blob = self.arrays[name].tobytes()
        offsets = self.arrays[f"{name}_offsets"].tolist()
        return [blob[start:end].decode() for start, end in pairwise(offsets)]


def string_arrays(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
    encoded = [each.encode() for each in strings]
    lengths = np.array([0, *(len(each) for each in encoded)], np.int64)
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_offsets": lengths.cumsum()}


def write_tensor_file(
    path: Path, content: str, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> Work[None]:
    described = {"format": FORMAT_VERSION, "content": content, **description}
    header: dict[str, Any] = {"__metadata__": {"wordscope": json.dumps(described)}}
    # The widest types go first, which leaves every array aligned.
    ordered = sorted(arrays.items(), key=lambda item: -item[1].itemsize)
    size = 0
    for name, array in ordered:
        header[name] = {
            "dtype": _NAMES[array.dtype.str],
            "shape": array.shape,
            "data_offsets": [size, size + array.nbytes],
        }
        size += array.nbytes
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    with replacing(path) as file:
        file.write(struct.pack("<Q", len(encoded)) + encoded)
        written = 0
        for _name, array in ordered:
            flat = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
            for start in range(0, len(flat), _BLOCK_BYTES):
                written += file.write(flat[start : start + _BLOCK_BYTES].data)
                yield Progress(_("Saving"), written / size)


def is_tensor_file(path: Path) -> bool:
    """It starts with the length of its header as eight bytes, and then the header's brace."""
    with reading(path), path.open("rb") as file:
        return file.read(9)[4:] == b"\0\0\0\0{"


@contextmanager
def understood(path: Path) -> Iterator[None]:
    """Report a file whose contents are not what its format promises."""
    try:
        with reading(path):
            yield
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise WordscopeError(
            _("{path} is damaged, or was not made by Wordscope. Restore it from a copy.").format(
                path=path
            )
        ) from error


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise WordscopeError(
            _("{path} was saved by a newer Wordscope. Update Wordscope to open it.").format(
                path=path
            )
        )


def read_tensor_file(path: Path) -> TensorFile:
    with understood(path):
        mapped = np.asarray(np.memmap(path, np.uint8, "r"))
        with safe_open(path, "numpy") as checked:
            description = json.loads(checked.metadata()["wordscope"])
        require_known_format(path, description["format"])
        (length,) = struct.unpack("<Q", mapped[:8].tobytes())
        header, data = json.loads(mapped[8 : 8 + length].tobytes()), mapped[8 + length :]
        del header["__metadata__"]
        arrays = {
            name: data[slice(*entry["data_offsets"])]
            .view(_DTYPES[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in header.items()
        }
        return TensorFile(description, arrays)
