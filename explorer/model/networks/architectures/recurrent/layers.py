"""Recurrent layers for training: torch's fused ones, where they compute the cell that is shown."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from explorer.model.networks.architectures.parts import Dropout, draw_weights
from explorer.model.networks.architectures.recurrent.gru import GRU

# The order in which torch stacks each cell's gates.
_GATES = {"rnn": "h", "lstm": "ifco", "gru": "rzn", "gru-torch": "rzn"}


_MODULES = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": GRU, "gru-torch": nn.GRU}


class RecurrentStack(nn.Module):
    def __init__(
        self, settings: Any, units: int, dropout: Dropout, random: torch.Generator
    ) -> None:
        super().__init__()
        self.cell = settings.cell
        self.units = units
        self._dropout = dropout
        layer = partial(_MODULES[self.cell], bias=not settings.no_bias, batch_first=True)
        self.layers = nn.ModuleList(
            layer(units if at else settings.dim, units) for at in range(settings.layers)
        )
        draw_weights(self, units, random)

    def forward(self, x: Tensor, start: list[Tensor] | None = None) -> list[Tensor]:
        """Return each layer's h, as (batch, steps, units)."""
        found = []
        for at, layer in enumerate(self.layers):
            h = None if start is None else start[at][None].contiguous()
            state = (h, torch.zeros_like(h)) if self.cell == "lstm" and h is not None else h
            x = layer(self._dropout(x) if at else x, state)[0]
            found.append(x)
        return found

    @torch.no_grad()
    def remember_for(self, longest: int, random: torch.Generator) -> None:
        """Apply chrono initialisation, which gives each unit a memory of 1 to `longest` steps."""
        signs = {"lstm": {"f": 1, "i": -1}, "gru": {"z": -1}, "gru-torch": {"z": 1}}
        for layer in self.layers:
            times = torch.empty(self.units).uniform_(1, max(longest, 2), generator=random).log()
            own, recurrent = (self._by_gate(layer, name) for name in ("bias_ih", "bias_hh"))
            for gate, sign in signs.get(self.cell, {}).items():
                if own:
                    own[gate].copy_(sign * times)
                    recurrent[gate].zero_()

    def equations_weights(self, stack: str) -> dict[str, Tensor]:
        """Return the weights as the equations name them, with one matrix and one bias per gate."""
        found: dict[str, Tensor] = {}
        for at, layer in enumerate(self.layers):
            of_x, of_h, b_x, b_h = (
                self._by_gate(layer, name)
                for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            named: dict[str, Tensor] = {}
            for gate in _GATES[self.cell]:
                is_apart = gate == "h" or (gate, self.cell) == ("n", "gru-torch")
                suffix = "" if gate in "hn" else f"_{gate}"
                if is_apart:
                    named |= {"W_h": of_h[gate], "W_x": of_x[gate]}
                else:
                    named[f"W{suffix}"] = torch.cat([of_h[gate], of_x[gate]], dim=1)
                if b_x and is_apart and gate == "n":
                    named |= {"b": b_x[gate], "b_h": b_h[gate]}
                elif b_x:
                    named[f"b{suffix}"] = b_x[gate] + b_h[gate]
            found |= {f"{stack}.{at}.{name}": tensor for name, tensor in named.items()}
        return found

    def _by_gate(self, layer: nn.Module, name: str) -> dict[str, Tensor]:
        stacked = getattr(layer, f"{name}_l0", None)
        gates = _GATES[self.cell]
        return {} if stacked is None else dict(zip(gates, stacked.chunk(len(gates)), strict=True))
