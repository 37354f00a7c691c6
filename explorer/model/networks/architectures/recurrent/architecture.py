"""Stacks of RNN, LSTM or GRU cells, with Luong attention between an encoder and a decoder."""

from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.model.networks.architectures.architecture import (
    Architecture,
    Footprint,
    InspectorView,
)
from explorer.model.networks.data.dataset import SCORED_TOKENS, Dataset, Recipe
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace

if TYPE_CHECKING:
    import torch

    from explorer.model.networks.runner import Runner

_MATRICES = {"rnn": 1, "lstm": 4, "gru": 3, "gru-torch": 3}
# The numbers that a layer holds for each unit and token, measured by tests/benchmarks/memory.py.
_HELD = {"rnn": 7, "lstm": 16, "gru": 18, "gru-torch": 16}


class Recurrent(Architecture):
    def footprint(self, settings: Any, dataset: Dataset) -> Footprint:
        units = settings.hidden
        classes = len(dataset.target)
        inputs = int(dataset.inputs.lengths.max())
        outputs = int(dataset.targets.lengths.max())
        stack = (
            _MATRICES[settings.cell] * units * (settings.dim + (2 * settings.layers - 1) * units)
        )
        weights = len(dataset.source) * settings.dim + stack + classes * units
        # For one example:
        per_token = 4 * settings.dim + _HELD[settings.cell] * settings.layers * units
        states = inputs * per_token
        widest = outputs * classes  # logits, or attention's terms: these exist when scoring too
        if dataset.decodes:
            weights += classes * settings.dim + stack + 4 * units**2
            states += outputs * (per_token + 8 * units)
            per_pair = {"none": 0, "concat": units + 1}.get(settings.attention, 1)
            widest += outputs * inputs * per_pair
        training = dataset.most_rows(settings.batch) * (states + 3 * widest)
        scored_rows = min(max(SCORED_TOKENS // inputs, 1), len(dataset.split.validation))
        return Footprint(weights, max(training, scored_rows * (states // 3 + 2 * widest)))

    def module(
        self, settings: Any, dataset: Dataset, recipe: Recipe, random: "torch.Generator"
    ) -> Any:
        from explorer.model.networks.architectures.recurrent.modules import build

        return build(settings, dataset, recipe, random)

    def runner(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: tuple[Change, ...] = (),
    ) -> "Runner":
        from explorer.model.networks.architectures.recurrent.runner import RecurrentRunner, Watcher

        return RecurrentRunner(network, device, exact, Watcher(changes) if changes else None)

    def trace(
        self, network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
    ) -> Trace:
        from explorer.model.networks.architectures.recurrent.tracing import trace

        return trace(network, tokens, ids, changes)

    def backward(
        self, trace: Trace, d_readout: np.ndarray
    ) -> dict[str, list[dict[str, np.ndarray]]]:
        from explorer.model.networks.architectures.recurrent.backward import backward

        return backward(trace, d_readout)

    def views(self, network: Network) -> set[InspectorView]:
        attention = network.record.settings.get("attention")
        if attention is None:
            return {InspectorView.CELL, InspectorView.REACH}
        attending = (
            {InspectorView.ATTENTION, InspectorView.CONTEXT} if attention != "none" else set()
        )
        return {InspectorView.CODERS, InspectorView.CELL, InspectorView.BEAM} | attending
