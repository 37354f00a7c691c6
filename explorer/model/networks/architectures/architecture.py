"""What an architecture must supply, so that every task can be trained on it and looked into."""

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
    """The ways to look into a network that not every network has."""

    CELL = auto()
    BLOCKS = auto()
    CODERS = auto()
    ATTENTION = auto()
    CONTEXT = auto()
    BEAM = auto()
    REACH = auto()


class Footprint(NamedTuple):
    """In numbers of four bytes."""

    weights: int
    activations: int  # of the largest batch, with their gradients


class Architecture(ABC):
    """torch is imported only by the methods that compute."""

    @abstractmethod
    def footprint(self, settings: Any, dataset: Dataset) -> Footprint: ...

    @abstractmethod
    def module(
        self, settings: Any, dataset: Dataset, recipe: Recipe, random: "torch.Generator"
    ) -> Any:
        """A torch module to train, whose dropout draws on `random`.

        It has an `embedding`. Called on a batch and a tap, it gives the scored targets' logits, and
        a decoder taps its "alpha". `equations_weights()` gives what a `Network` keeps.
        """

    @abstractmethod
    def runner(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: tuple[Change, ...] = (),
    ) -> "Runner":
        """If `exact`, it computes in float64."""

    @abstractmethod
    def trace(
        self, network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
    ) -> Trace: ...

    @abstractmethod
    def views(self, network: Network) -> set[InspectorView]: ...
