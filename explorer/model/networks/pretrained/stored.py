"""The tensors in a model's safetensors file, or in its shards."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from math import prod
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
import regex
from safetensors import SafetensorError, safe_open

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.networks.pretrained.files import (
    SHARD_INDEX,
    WEIGHTS,
    damaged,
    missing,
    read_json,
    require_safetensors,
)

_WRAPPERS = regex.compile(r"^(?:(?:bert|distilbert|roberta|transformer|model)\.)+")
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}
_FLOATS = ("F64", "F32", "F16", "BF16")


class _Place(NamedTuple):
    path: Path
    key: str
    size: int
    dtype: str


class Stored:
    """A model's tensors, by their names without a task wrapper's prefix, such as "bert.".

    Only the files' headers are read until a tensor is asked for.
    """

    def __init__(self, folder: Path) -> None:
        self._prefix = ""
        self._places: dict[str, _Place] = {}
        self._path = _weights_or_index(folder)
        for path in _shards(self._path) if self._path.name == SHARD_INDEX else [self._path]:
            with _opened(path, "np") as file:
                for key in file.keys():  # noqa: SIM118
                    start, _dot, end = _WRAPPERS.sub("", key).rpartition(".")
                    header = file.get_slice(key)
                    place = _Place(path, key, prod(header.get_shape()), header.get_dtype())
                    self._places[f"{start}.{_OLD_NAMES.get(end, end)}"] = place

    def size(self, without: str = "") -> int:
        """Return how many numbers there are in all the tensors but one."""
        return sum(place.size for name, place in self._places.items() if name != without)

    def under(self, prefix: str) -> "Stored":
        """Return the tensors that are named `prefix`.name, by that name."""
        part = copy(self)
        part._prefix = f"{self._prefix}{prefix}."
        return part

    def __contains__(self, name: str) -> bool:
        return self._prefix + name in self._places

    def __getitem__(self, name: str) -> np.ndarray:
        """Return a float32 copy of a tensor, so that later changes to the file cannot affect it."""
        import torch

        if name not in self:
            message = _("{path} lacks the weights {name}, which its config.json calls for.")
            raise WordscopeError(message.format(path=self._path, name=self._prefix + name))
        path, key, _size, dtype = self._places[self._prefix + name]
        if dtype not in _FLOATS:
            message = _("{path} holds quantized weights ({kind}). Download the original model.")
            raise WordscopeError(message.format(path=path, kind=dtype))
        # While a file stays mapped, all that was read of it counts towards the memory in use.
        with _opened(path, "pt") as file:
            return file.get_tensor(key).to(torch.float32, copy=True).numpy()

    def output(self, name: str, embedding: np.ndarray, is_tied: bool = True) -> np.ndarray:
        """Return the output matrix if it is stored, or else the embedding that it is tied to."""
        return embedding if is_tied and name not in self else self[name]


@contextmanager
def _opened(path: Path, framework: str) -> Iterator[Any]:
    try:
        with reading(path), safe_open(path, framework) as file:
            yield file
    except SafetensorError as error:
        raise damaged(path) from error


def _weights_or_index(folder: Path) -> Path:
    for name in (WEIGHTS, SHARD_INDEX):
        if (folder / name).is_file():
            return folder / name
    if any(folder.glob("model-*-of-*.safetensors")):
        raise missing(folder / SHARD_INDEX)
    require_safetensors(folder / WEIGHTS)
    raise missing(folder / WEIGHTS)


def _shards(index: Path) -> list[Path]:
    """Return the files that an index lists, which must lie beside it."""
    places = read_json(index).get("weight_map")
    if not isinstance(places, dict):
        raise damaged(index)
    names = sorted(set(map(str, places.values())))
    for name in names:
        # Windows' rules know both kinds of slash, as well as drives and network shares.
        if PureWindowsPath(name).name != name or not name.endswith(".safetensors"):
            raise damaged(index)
        if not (index.parent / name).is_file():
            raise missing(index.parent / name)
    return [index.parent / name for name in names]
