"""Wordscope's safetensors files: arrays, and a JSON description in the header.

The library's own writer and loader copy whole arrays while holding the GIL. These stream and
map large files instead, and leave it to the library to check a file before it is trusted.
"""

import json
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.project.files.mapping import file_bytes
from explorer.model.project.files.migrations import FORMAT_VERSION, migrated

_DTYPES = {"I64": "<i8", "F64": "<f8", "I32": "<i4", "F32": "<f4", "F16": "<f2", "U8": "|u1"}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_BLOCK_BYTES = 1 << 22
# Every header starts like this, and the checksum is of all that follows it in the file.
_OPENING = b'{"__metadata__": {"crc32": "'
_CHECKSUM = slice(8 + len(_OPENING), 16 + len(_OPENING))


@dataclass(frozen=True, eq=False)
class TensorFile:
    description: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """What `prefixed` was given."""
        split = ((name.partition("."), array) for name, array in self.arrays.items())
        return {parts[2]: array for parts, array in split if parts[0] == prefix}

    def strings(self, name: str) -> list[str]:
        blob = self.arrays[name].tobytes()
        offsets = self.arrays[f"{name}_offsets"].tolist()
        return [blob[start:end].decode() for start, end in pairwise(offsets)]


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def string_arrays(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
    encoded = [each.encode() for each in strings]
    lengths = np.array([0, *(len(each) for each in encoded)], np.int64)
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_offsets": lengths.cumsum()}


def write_tensor_file(path: Path, contents: TensorFile) -> Work[None]:
    described = json.dumps({"format": FORMAT_VERSION, **contents.description})
    header: dict[str, Any] = {"__metadata__": {"crc32": "0" * 8, "wordscope": described}}
    # The widest types go first, which leaves every array aligned.
    ordered = sorted(contents.arrays.items(), key=lambda item: -item[1].itemsize)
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
        checksum = zlib.crc32(encoded[_CHECKSUM.stop - 8 :])
        for _name, array in ordered:
            flat = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
            for start in range(0, len(flat), _BLOCK_BYTES):
                block = flat[start : start + _BLOCK_BYTES].data
                written += file.write(block)
                checksum = zlib.crc32(block, checksum)
                yield Progress(_("Saving"), written / size)
        file.seek(_CHECKSUM.start)
        file.write(b"%08x" % checksum)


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
    except (SafetensorError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise WordscopeError(
            _("{path} is damaged, or was not made by Wordscope. Restore it from a copy.").format(
                path=path
            )
        ) from error


def read_description(path: Path) -> dict[str, Any]:
    with understood(path):
        path.open("rb").close()  # the library's errors do not tell a missing file from others
        with safe_open(path, "numpy") as checked:
            metadata = checked.metadata() or {}
        if not metadata.keys() & {"wordscope", "crc32"}:
            message = _(
                "{path} holds another program's weights. If it is a GPT-2 or a BERT, open its "
                "whole folder, with config.json and tokenizer.json. Otherwise export its word "
                "vectors as word2vec text, or as a .npy matrix with a word list."
            )
            raise WordscopeError(message.format(path=path))
        return migrated(path, json.loads(metadata["wordscope"]))


def require_intact(path: Path) -> None:
    """Read rather than mapped, so that it does not all stay in memory."""
    with understood(path), path.open("rb", buffering=0) as file:
        start = file.read(_CHECKSUM.stop)
        checksum = 0
        block = memoryview(bytearray(1 << 19))
        while size := file.readinto(block):
            checksum = zlib.crc32(block[:size], checksum)
        if start[_CHECKSUM] != b"%08x" % checksum:
            raise ValueError("the checksum is wrong")


def read_tensor_file(path: Path) -> TensorFile:
    description = read_description(path)
    require_intact(path)
    with understood(path):
        mapped = file_bytes(path)
        (length,) = struct.unpack("<Q", mapped[:8].tobytes())
        header = json.loads(mapped[8 : 8 + length].tobytes())
        data = mapped[8 + length :]
        del header["__metadata__"]
        arrays = {
            name: data[slice(*entry["data_offsets"])]
            .view(_DTYPES[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in header.items()
        }
        return TensorFile(description, arrays)
