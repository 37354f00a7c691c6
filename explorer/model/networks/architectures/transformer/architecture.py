"""Blocks of attention and feed-forward layers: an encoder, a decoder, or both."""

from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.model.networks.architectures.architecture import (
    Architecture,
    Footprint,
    InspectorView,
)
from explorer.model.networks.architectures.transformer.design import WIDENING
from explorer.model.networks.data.dataset import SCORED_TOKENS, Dataset, Recipe
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace

if TYPE_CHECKING:
    import torch

    from explorer.model.networks.runner import Runner

# The numbers that a block holds for each unit and token, measured by tests/benchmarks/memory.py.
_HELD = 26


class Transformer(Architecture):
    def footprint(self, settings: Any, dataset: Dataset) -> Footprint:
        """Estimate the memory that training needs. Fused attention never holds all of α."""
        units = settings.hidden
        classes = len(dataset.target)
        inputs = int(dataset.inputs.lengths.max())
        outputs = int(dataset.targets.lengths.max())
        stack = settings.layers * (4 + 2 * WIDENING) * units**2
        weights = (len(dataset.source) + classes) * units + stack
        states = inputs * _HELD * settings.layers * units
        if dataset.decodes:
            weights += classes * units + stack + settings.layers * 4 * units**2
            states += outputs * 3 * _HELD // 2 * settings.layers * units
        training = dataset.most_rows(settings.batch) * (states + 3 * outputs * classes)
        scored_rows = min(max(SCORED_TOKENS // inputs, 1), len(dataset.split.validation))
        # Testing runs through the written-out blocks, which do hold all of α.
        scored = 2 * outputs * classes + 3 * settings.heads * inputs**2
        return Footprint(weights, max(training, scored_rows * (states // 3 + scored)))

    def module(
        self, settings: Any, dataset: Dataset, recipe: Recipe, random: "torch.Generator"
    ) -> Any:
        from explorer.model.networks.architectures.transformer.modules import TransformerModule

        return TransformerModule(settings, dataset, recipe, random)

    def runner(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: tuple[Change, ...] = (),
    ) -> "Runner":
        from explorer.model.networks.architectures.transformer.runner import TransformerRunner

        return TransformerRunner(network, device, exact, changes)

    def trace(
        self, network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
    ) -> Trace:
        from explorer.model.networks.architectures.transformer.tracing import trace

        return trace(network, tokens, ids, changes)

    def backward(
        self, trace: Trace, d_readout: np.ndarray
    ) -> dict[str, list[dict[str, np.ndarray]]]:
        from explorer.model.networks.architectures.transformer.backward import backward

        return backward(trace, d_readout)

    def views(self, network: Network) -> set[InspectorView]:
        views = {InspectorView.BLOCKS, InspectorView.ATTENTION}
        if network.kind == "seq2seq":
            return views | {InspectorView.BEAM}
        return views | ({InspectorView.REACH} if network.predicts else set())
