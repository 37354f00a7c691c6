"""A dataset on the device, where its batches are cut."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from explorer.model.compute.torch_devices import on_device
from explorer.model.networks.data.dataset import Dataset
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END, UNKNOWN

IGNORED = -100


class Shape(NamedTuple):
    """A batch's size in steps. The host computes it, so that it need not wait for the device."""

    inputs: int
    targets: int


class Batch(NamedTuple):
    inputs: Tensor  # (batch, steps)
    lengths: Tensor
    targets: Tensor  # (batch, outputs), IGNORED on padding
    scored: Tensor | slice  # which of the flattened targets get logits

    @property
    def fed(self) -> Tensor:
        """The decoder's input under teacher forcing: <end>, and then each target but the last."""
        return torch.nn.functional.pad(self.targets[:, :-1].clamp(min=0), (1, 0), value=END)


class _Sequences:
    def __init__(self, ragged: Ragged, device: str) -> None:
        self._host_lengths = ragged.lengths
        self._ids = on_device(ragged.ids, device)
        self._starts = on_device(ragged.starts, device)
        self._lengths = on_device(ragged.lengths, device)
        self._steps = torch.arange(int(ragged.lengths.max()), device=device)

    def steps(self, rows: np.ndarray) -> int:
        return int(self._host_lengths[rows].max())

    def padded(self, rows: Tensor, steps: int) -> tuple[Tensor, Tensor, Tensor]:
        """Return the ids padded with each row's last token, the lengths, and the padding mask."""
        lengths = self._lengths[rows]
        places = self._steps[:steps]
        offsets = torch.minimum(places, lengths[:, None] - 1)
        return self._ids[self._starts[rows][:, None] + offsets].long(), lengths, offsets != places


class Batches:
    """A dataset held on the device. Only row numbers are sent to it, and nothing is read back."""

    def __init__(self, dataset: Dataset, device: str) -> None:
        self._device = device
        self._inputs = _Sequences(dataset.inputs, device)
        self._targets = _Sequences(dataset.targets, device)
        self._word_dropout = None
        if dataset.word_dropout is not None:
            self._word_dropout = on_device(dataset.word_dropout.astype(np.float32), device)

    def shape(self, rows: np.ndarray) -> Shape:
        return Shape(self._inputs.steps(rows), self._targets.steps(rows))

    def cut(self, rows: Tensor, shape: Shape, random: torch.Generator | None = None) -> Batch:
        """Return the batch of these rows. With `random`, word dropout turns some into <unk>."""
        inputs, lengths, _is_padding = self._inputs.padded(rows, shape.inputs)
        targets, _lengths, is_padding = self._targets.padded(rows, shape.targets)
        if random is not None and self._word_dropout is not None:
            draws = torch.rand(inputs.shape, generator=random, device=self._device)
            inputs.masked_fill_(draws < self._word_dropout[inputs], UNKNOWN)
        # Leaving the padding out spares a CPU much work, but a GPU would wait to learn the size.
        is_cpu = self._device == "cpu"
        scored = (~is_padding).flatten().nonzero()[:, 0] if is_cpu else slice(None)
        return Batch(inputs, lengths, targets.masked_fill_(is_padding, IGNORED), scored)
