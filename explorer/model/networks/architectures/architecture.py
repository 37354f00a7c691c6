"""The interface that an architecture implements, so that it can be trained and inspected."""

from abc import ABC, abstractmethod
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.model.networks.data.dataset import Dataset, Recipe
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace

if TYPE_CHECKING:
    import torch

    from explorer.model.networks.runner import Runner


class InspectorView(StrEnum):
    """The views of the inspector that only some networks support."""

    CELL = auto()
    BLOCKS = auto()
    CODERS = auto()
    ATTENTION = auto()
    CONTEXT = auto()
    BEAM = auto()
    REACH = auto()


class Footprint(NamedTuple):
    """An estimate of the memory that training needs, counted in four-byte numbers."""

    weights: int
    activations: int  # of the largest batch, with their gradients


class Architecture(ABC):
    """A kind of network. Only the methods that compute import torch."""

    @abstractmethod
    def footprint(self, settings: Any, dataset: Dataset) -> Footprint: ...

    @abstractmethod
    def module(
        self, settings: Any, dataset: Dataset, recipe: Recipe, random: "torch.Generator"
    ) -> Any:
        """Return a torch module to train, whose dropout draws from `random`.

        The module has an `embedding`. Called on a batch and a tap, it returns the logits of the
        scored targets, and a decoder passes its attention weights to the tap as "alpha". Its
        `equations_weights()` returns the weights that a `Network` stores.
        """

    @abstractmethod
    def runner(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: tuple[Change, ...] = (),
    ) -> "Runner":
        """Return a runner for the network, which computes in float64 if `exact` is true."""

    @abstractmethod
    def trace(
        self, network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
    ) -> Trace: ...

    @abstractmethod
    def backward(
        self, trace: Trace, d_readout: np.ndarray
    ) -> dict[str, list[dict[str, np.ndarray]]]:
        """Return `Gradients.deltas`, given the gradient of the loss at the trace's readout."""

    @abstractmethod
    def views(self, network: Network) -> set[InspectorView]: ...
