"""Stacks of RNN, LSTM or GRU cells, with Luong attention between an encoder and a decoder."""

from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.model.sequence.architecture import Architecture, Footprint, View
from explorer.model.sequence.network import Network
from explorer.model.sequence.trace import Change, Trace
from explorer.model.sequence.training.material import SCORED_TOKENS, Material, Recipe

if TYPE_CHECKING:
    import torch

    from explorer.model.sequence.runner import Runner

_MATRICES = {"rnn": 1, "lstm": 4, "gru": 3, "gru-torch": 3}
# What a layer holds for each unit and token, as tests/benchmarks/memory.py measures it.
_HELD = {"rnn": 7, "lstm": 16, "gru": 18, "gru-torch": 16}


class Recurrent(Architecture):
    def footprint(self, settings: Any, material: Material) -> Footprint:
        units = settings.hidden
        classes = len(material.target)
        inputs = int(material.inputs.lengths.max())
        outputs = int(material.targets.lengths.max())
        stack = (
            _MATRICES[settings.cell] * units * (settings.dim + (2 * settings.layers - 1) * units)
        )
        weights = len(material.source) * settings.dim + stack + classes * units
        # For one example:
        per_token = 4 * settings.dim + _HELD[settings.cell] * settings.layers * units
        states = inputs * per_token
        widest = outputs * classes  # logits, or attention's terms: these exist when scoring too
        if material.decodes:
            weights += classes * settings.dim + stack + 4 * units**2
            states += outputs * (per_token + 8 * units)
            per_pair = {"none": 0, "concat": units + 1}.get(settings.attention, 1)
            widest += outputs * inputs * per_pair
        training = material.most_rows(settings.batch) * (states + 3 * widest)
        scored_rows = min(max(SCORED_TOKENS // inputs, 1), len(material.split.validation))
        return Footprint(weights, max(training, scored_rows * (states // 3 + 2 * widest)))

    def module(
        self, settings: Any, material: Material, recipe: Recipe, random: "torch.Generator"
    ) -> Any:
        from explorer.model.sequence.training.modules import build

        return build(settings, material, recipe, random)

    def runner(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: tuple[Change, ...] = (),
    ) -> "Runner":
        from explorer.model.sequence.recurrent_runner import RecurrentRunner, Watcher

        return RecurrentRunner(network, device, exact, Watcher(changes) if changes else None)

    def trace(
        self, network: Network, tokens: list[str], numbers: np.ndarray, changes: tuple[Change, ...]
    ) -> Trace:
        from explorer.model.sequence.tracing import trace

        return trace(network, tokens, numbers, changes)

    def views(self, network: Network) -> set[View]:
        attention = network.record.settings.get("attention")
        if attention is None:
            return {View.CELL, View.REACH}
        return {View.CELL, View.BEAM} | ({View.ATTENTION} if attention != "none" else set())
