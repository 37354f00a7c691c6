"""The networks as torch trains them."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear

from explorer.model.sequence.alphabet import END
from explorer.model.sequence.cells import at_the_end, attend, backwards, token_mask, untapped
from explorer.model.sequence.training.layers import Stack
from explorer.model.sequence.training.material import Material

IGNORED = -100


class Batch(NamedTuple):
    inputs: Tensor  # (batch, steps)
    lengths: Tensor
    targets: Tensor  # (batch, outputs), IGNORED on padding
    real: Tensor  # which of the flattened targets are no padding


def _stack(settings: Any, units: int) -> Stack:
    has_bias = not settings.no_bias
    return Stack(settings.cell, settings.dim, units, settings.layers, has_bias, settings.dropout)


def _table(tokens: int, dim: int, spread: float) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(tokens, dim) * spread, freeze=False)


class Predictor(nn.Module):
    """Predicts at every step, for a language model, or else at the last."""

    def __init__(self, settings: Any, material: Material, spread: float) -> None:
        super().__init__()
        self._dropout, self._at_every_step = settings.dropout, material.target.unit != "class"
        self.embedding = _table(len(material.source), settings.dim, spread)
        self.encoder = _stack(settings, settings.hidden)
        self.output = nn.Linear(settings.hidden, len(material.target))

    def forward(self, batch: Batch, tap: Any = untapped) -> Tensor:
        """The logits of the real targets."""
        h = self.encoder(dropout(self.embedding(batch.inputs), self._dropout, self.training))[-1]
        tap("h", h)
        h = h.flatten(0, 1) if self._at_every_step else at_the_end(h, batch.lengths)
        return self.output(dropout(h, self._dropout, self.training))

    def equations_weights(self) -> dict[str, Tensor]:
        ends = {"embedding": self.embedding.weight, "W_y": self.output.weight}
        return {**ends, "b_y": self.output.bias, **self.encoder.equations_weights("encoder")}


class Translator(nn.Module):
    def __init__(self, settings: Any, material: Material, spread: float) -> None:
        super().__init__()
        units, self._kind, self._dropout = settings.hidden, settings.attention, settings.dropout
        self.embedding = _table(len(material.source), settings.dim, spread)
        self.target_embedding = _table(len(material.target), settings.dim, spread)
        self.encoder = _stack(settings, units if settings.one_way else units // 2)
        self.backward = None if settings.one_way else _stack(settings, units // 2)
        self.decoder = _stack(settings, units)
        shapes = {
            "general": {"W_a": (units, units), "W_c": (units, 2 * units)},
            "dot": {"W_c": (units, 2 * units)},
            "concat": {"W_a": (units, 2 * units), "v_a": (units,), "W_c": (units, 2 * units)},
            "none": {"W_c": (units, units)},
        }[self._kind] | {"W_s": (len(material.target), units)}
        self.matrices = nn.ParameterDict(
            {
                name: (torch.rand(shape) * 2 - 1) * shape[-1] ** -0.5
                for name, shape in shapes.items()
            }
        )

    def forward(self, batch: Batch, tap: Any = untapped) -> Tensor:
        """The decoder is fed the right token at each step."""

        def thinned(values: Tensor) -> Tensor:
            return dropout(values, self._dropout, self.training)

        x, lengths = thinned(self.embedding(batch.inputs)), batch.lengths
        layers = self.encoder(x)
        h, start = layers[-1], [at_the_end(each, lengths) for each in layers]
        if self.backward is not None:
            layers = self.backward(backwards(x, lengths))
            h = torch.cat([h, backwards(layers[-1], lengths)], dim=-1)
            ends = zip(start, layers, strict=True)
            start = [torch.cat([one, at_the_end(other, lengths)], dim=-1) for one, other in ends]
        fed = nn.functional.pad(batch.targets[:, :-1].clamp(min=0), (1, 0), value=END)
        s = self.decoder(thinned(self.target_embedding(fed)), start)[-1]
        readout = attend(
            dict(self.matrices), self._kind, s, h, token_mask(lengths, h.shape[1]), tap
        )
        return linear(thinned(readout.flatten(0, 1)[batch.real]), self.matrices["W_s"])

    def equations_weights(self) -> dict[str, Tensor]:
        found = {"embedding": self.embedding.weight, **self.matrices}
        found["target_embedding"] = self.target_embedding.weight
        for name in ("encoder", "backward", "decoder"):
            found |= stack.equations_weights(name) if (stack := getattr(self, name)) else {}
        return found
