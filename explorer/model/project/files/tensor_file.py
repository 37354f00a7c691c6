"""Wordscope's safetensors files: arrays, and a JSON description in the header.

The library's own writer and loader copy whole arrays while holding the GIL. Its loader also
maps the file, which another program may cut short. These stream instead, and check a checksum.
"""

import json
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.project.files.mapping import private_copy
from explorer.model.project.files.migrations import FORMAT_VERSION, migrated

_DTYPES = {"I64": "<i8", "F64": "<f8", "I32": "<i4", "F32": "<f4", "F16": "<f2", "U8": "|u1"}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_BLOCK_BYTES = 1 << 22
_LARGEST_HEADER = 100_000_000  # bytes, as the format allows
# Every header starts like this, and the checksum is of all that follows it in the file.
_OPENING = b'{"__metadata__": {"crc32": "'
_CHECKSUM = slice(8 + len(_OPENING), 16 + len(_OPENING))


@dataclass(frozen=True, eq=False)
class TensorFile:
    description: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """Return the arrays that `prefixed` stored under this prefix, by their original names."""
        split = ((name.partition("."), array) for name, array in self.arrays.items())
        return {parts[2]: array for parts, array in split if parts[0] == prefix}

    def strings(self, name: str) -> list[str]:
        blob = self.arrays[name].tobytes()
        offsets = self.arrays[f"{name}_offsets"].tolist()
        return [blob[start:end].decode() for start, end in pairwise(offsets)]


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def string_arrays(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
    encoded = [string.encode() for string in strings]
    lengths = np.array([0, *(len(blob) for blob in encoded)], np.int64)
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_offsets": lengths.cumsum()}


def write_tensor_file(path: Path, contents: TensorFile) -> Work[None]:
    with replacing(path) as file:
        yield from write_tensors(file, contents)


def write_tensors(file: IO[bytes], contents: TensorFile) -> Work[None]:
    """Write from start to end without seeking, so that `file` may be a member of an archive."""
    described = json.dumps({"format": FORMAT_VERSION, **contents.description})
    header: dict[str, Any] = {"__metadata__": {"crc32": "0" * 8, "wordscope": described}}
    size = 0
    blocks = []
    # The widest types go first, which leaves every array aligned.
    for name, array in sorted(contents.arrays.items(), key=lambda item: -item[1].itemsize):
        header[name] = {
            "dtype": _NAMES[array.dtype.str],
            "shape": array.shape,
            "data_offsets": [size, size + array.nbytes],
        }
        size += array.nbytes
        flat = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        blocks += [flat[at : at + _BLOCK_BYTES].data for at in range(0, len(flat), _BLOCK_BYTES)]
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    start = bytearray(struct.pack("<Q", len(encoded)) + encoded)
    checksum = zlib.crc32(start[_CHECKSUM.stop :])
    for block in blocks:
        checksum = zlib.crc32(block, checksum)
        yield Progress(_("Saving"), 0)
    start[_CHECKSUM] = b"%08x" % checksum
    file.write(start)
    for done, block in enumerate(blocks, 1):
        file.write(block)
        yield Progress(_("Saving"), done / len(blocks))


def is_tensor_file(path: Path) -> bool:
    """Return whether the file starts as safetensors does: an eight-byte length, then a brace."""
    with reading(path), path.open("rb") as file:
        return file.read(9)[4:] == b"\0\0\0\0{"


@contextmanager
def understood(path: Path) -> Iterator[None]:
    """Report a file whose contents are not what its format promises."""
    try:
        with reading(path):
            yield
    except (struct.error, LookupError, TypeError, ValueError, RecursionError) as error:
        raise WordscopeError(
            _("{path} is damaged, or was not made by Wordscope. Restore it from a copy.").format(
                path=path
            )
        ) from error


def read_description(path: Path) -> dict[str, Any]:
    with understood(path), path.open("rb") as file:
        (length,) = struct.unpack("<Q", file.read(8))
        return _description_in(json.loads(file.read(min(length, _LARGEST_HEADER))), path)


def _description_in(header: Mapping[str, Any], path: Path) -> dict[str, Any]:
    metadata = dict(dict(header).get("__metadata__") or {})
    if not metadata.keys() & {"wordscope", "crc32"}:
        message = _(
            "{path} holds another program's weights. If it is a GPT-2 or a BERT, open its "
            "whole folder, with config.json and tokenizer.json. Otherwise export its word "
            "vectors as word2vec text, or as a .npy matrix with a word list."
        )
        raise WordscopeError(message.format(path=path))
    return migrated(path, json.loads(metadata["wordscope"]))


def require_intact(path: Path) -> None:
    for _block in _checked_blocks(path):
        pass


def _checked_blocks(path: Path) -> Iterator[bytes]:
    """Yield all the file's bytes, and then raise if they do not have its checksum."""
    with understood(path), path.open("rb") as file:
        yield (start := file.read(_CHECKSUM.stop))
        checksum = 0
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
            yield block
        if start[_CHECKSUM] != b"%08x" % checksum:
            raise ValueError("the checksum is wrong")


def read_tensor_file(path: Path) -> TensorFile:
    read_description(path)  # a foreign or newer file is refused as such, and at once
    with understood(path):
        whole = private_copy(partial(_checked_blocks, path), path.stat().st_size)
        (length,) = struct.unpack("<Q", whole[:8].tobytes())
        header = json.loads(whole[8 : 8 + length].tobytes())
        description = _description_in(header, path)
        data = whole[8 + length :]
        del header["__metadata__"]
        arrays = {
            name: data[slice(*entry["data_offsets"])]
            .view(_DTYPES[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in header.items()
        }
        return TensorFile(description, arrays)
