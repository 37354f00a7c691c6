"""Recurrent layers for training: torch's fused ones, where they compute the cell that is shown."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear

# The order in which torch stacks each cell's gates.
_GATES = {"rnn": "h", "lstm": "ifco", "gru": "rzn", "gru-torch": "rzn"}


class _GRU(nn.GRU):
    """torch's parameters, and the GRU of `cells.gru`, with all that needs no h done beforehand."""

    def forward(self, x: Tensor, h: Tensor | None = None) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        units, steps = self.hidden_size, []
        bias = self.bias_ih_l0 + self.bias_hh_l0 if self.bias else None  # type: ignore[operator]
        from_x = linear(x.transpose(0, 1), self.weight_ih_l0, bias)  # type: ignore[arg-type]
        for_gates, for_candidate = self.get_parameter("weight_hh_l0").T.split(2 * units, dim=1)
        state = x.new_zeros(len(x), units) if h is None else h[0]
        for gates, candidate in zip(
            *(each.unbind() for each in from_x.split(2 * units, dim=2)), strict=True
        ):
            r, z = torch.addmm(gates, state, for_gates).sigmoid_().chunk(2, dim=1)
            state = torch.lerp(state, torch.addmm(candidate, r * state, for_candidate).tanh_(), z)
            steps.append(state)
        return torch.stack(steps, dim=1), state[None]


_MODULES = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": _GRU, "gru-torch": nn.GRU}


class Stack(nn.Module):
    def __init__(self, cell: str, inputs: int, units: int, layers: int, bias: bool, rate: float):
        super().__init__()
        self.cell, self.units, self._dropout = cell, units, rate
        self.layers = nn.ModuleList(
            _MODULES[cell](units if at else inputs, units, bias=bias, batch_first=True)
            for at in range(layers)
        )

    def forward(self, x: Tensor, start: list[Tensor] | None = None) -> list[Tensor]:
        """Each layer's h, (batch, steps, units)."""
        found = []
        for at, layer in enumerate(self.layers):
            h = None if start is None else start[at][None].contiguous()
            state = (h, torch.zeros_like(h)) if self.cell == "lstm" and h is not None else h
            x = layer(dropout(x, self._dropout, self.training) if at else x, state)[0]
            found.append(x)
        return found

    @torch.no_grad()
    def remember_for(self, longest: int) -> None:
        """Chrono initialisation: each unit keeps its state for a time drawn from 1 to `longest`."""
        signs = {"lstm": {"f": 1, "i": -1}, "gru": {"z": -1}, "gru-torch": {"z": 1}}
        for layer in self.layers:
            times = torch.empty(self.units).uniform_(1, max(longest, 2)).log()
            own, recurrent = (self._by_gate(layer, name) for name in ("bias_ih", "bias_hh"))
            for gate, sign in signs.get(self.cell, {}).items():
                if own:
                    own[gate].copy_(sign * times)
                    recurrent[gate].zero_()

    def equations_weights(self, stack: str) -> dict[str, Tensor]:
        """Under the names of the equations, in which each gate has one matrix and one bias."""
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
            found |= {f"{stack}.{at}.{name}": each for name, each in named.items()}
        return found

    def _by_gate(self, layer: nn.Module, name: str) -> dict[str, Tensor]:
        stacked, gates = getattr(layer, f"{name}_l0", None), _GATES[self.cell]
        return {} if stacked is None else dict(zip(gates, stacked.chunk(len(gates)), strict=True))
