"""The torch modules in which recurrent networks are trained."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from explorer.model.networks.architectures.parts import Dropout, output_layer, token_table
from explorer.model.networks.architectures.recurrent.attention import attend
from explorer.model.networks.architectures.recurrent.cells import backwards
from explorer.model.networks.architectures.recurrent.layers import RecurrentStack
from explorer.model.networks.data.batches import Batch
from explorer.model.networks.data.dataset import Dataset, Recipe
from explorer.model.networks.runner import at_the_end, token_mask, untapped

_CALM_READOUT = 10  # small states need large weights to read them


def build(
    settings: Any, dataset: Dataset, recipe: Recipe, random: torch.Generator
) -> "Predictor | Translator":
    start = torch.Generator().manual_seed(settings.seed)
    kind = Translator if dataset.decodes else Predictor
    module = kind(settings, dataset, recipe, Dropout(settings.dropout, random), start)
    if settings.gates == "long":
        module.remember(dataset, start)
    return module


class Predictor(nn.Module):
    """A network that predicts at every step for a language model, and otherwise at the last."""

    def __init__(
        self,
        settings: Any,
        dataset: Dataset,
        recipe: Recipe,
        dropout: Dropout,
        random: torch.Generator,
    ) -> None:
        super().__init__()
        self._dropout = dropout
        self._at_every_step = dataset.target.unit != "class"
        self.embedding = token_table(len(dataset.source), settings.dim, recipe.spread, random)
        self.encoder = RecurrentStack(settings, settings.hidden, dropout, random)
        self.output = output_layer(settings.hidden, len(dataset.target), recipe.prior, random)
        if recipe.calm:
            self.output.weight.data *= _CALM_READOUT

    def remember(self, dataset: Dataset, random: torch.Generator) -> None:
        """Set the gates' biases by chrono initialisation, for the longest input."""
        self.encoder.remember_for(int(dataset.inputs.lengths.max()), random)

    def forward(self, batch: Batch, tap: Any = untapped) -> Tensor:
        """Return the logits of the scored targets."""
        h = self.encoder(self._dropout(self.embedding(batch.inputs)))[-1]
        tap("h", h)
        h = h.flatten(0, 1) if self._at_every_step else at_the_end(h, batch.lengths)
        return self.output(self._dropout(h))

    def equations_weights(self) -> dict[str, Tensor]:
        ends = {"embedding": self.embedding.weight, "W_y": self.output.weight}
        return {**ends, "b_y": self.output.bias, **self.encoder.equations_weights("encoder")}


class Translator(nn.Module):
    def __init__(
        self,
        settings: Any,
        dataset: Dataset,
        recipe: Recipe,
        dropout: Dropout,
        random: torch.Generator,
    ) -> None:
        super().__init__()
        units = settings.hidden
        self._kind = settings.attention
        self._dropout = dropout
        self.embedding = token_table(len(dataset.source), settings.dim, recipe.spread, random)
        self.target_embedding = token_table(
            len(dataset.target), settings.dim, recipe.spread, random
        )
        self.encoder = RecurrentStack(
            settings, units if settings.one_way else units // 2, dropout, random
        )
        self.backward = (
            None if settings.one_way else RecurrentStack(settings, units // 2, dropout, random)
        )
        self.decoder = RecurrentStack(settings, units, dropout, random)
        shapes = {
            "general": {"W_a": (units, units), "W_c": (units, 2 * units)},
            "dot": {"W_c": (units, 2 * units)},
            "concat": {"W_a": (units, 2 * units), "v_a": (units,), "W_c": (units, 2 * units)},
            "none": {"W_c": (units, units)},
        }[self._kind] | {"W_s": (len(dataset.target), units)}
        self.matrices = nn.ParameterDict(
            {
                name: (torch.rand(shape, generator=random) * 2 - 1) * shape[-1] ** -0.5
                for name, shape in shapes.items()
            }
        )

    def remember(self, dataset: Dataset, random: torch.Generator) -> None:
        """Set the gates' biases by chrono initialisation, for the longest source and target."""
        for stack in filter(None, (self.encoder, self.backward)):
            stack.remember_for(int(dataset.inputs.lengths.max()), random)
        self.decoder.remember_for(int(dataset.targets.lengths.max()), random)

    def forward(self, batch: Batch, tap: Any = untapped) -> Tensor:
        """Return the logits of the scored targets, with teacher forcing."""
        x = self._dropout(self.embedding(batch.inputs))
        lengths = batch.lengths
        layers = self.encoder(x)
        h = layers[-1]
        start = [at_the_end(layer, lengths) for layer in layers]
        if self.backward is not None:
            layers = self.backward(backwards(x, lengths))
            h = torch.cat([h, backwards(layers[-1], lengths)], dim=-1)
            ends = zip(start, layers, strict=True)
            start = [torch.cat([one, at_the_end(other, lengths)], dim=-1) for one, other in ends]
        s = self.decoder(self._dropout(self.target_embedding(batch.fed)), start)[-1]
        readout = attend(
            dict(self.matrices), self._kind, s, h, token_mask(lengths, h.shape[1]), tap
        )
        return linear(self._dropout(readout.flatten(0, 1)[batch.scored]), self.matrices["W_s"])

    def equations_weights(self) -> dict[str, Tensor]:
        found = {"embedding": self.embedding.weight, **self.matrices}
        found["target_embedding"] = self.target_embedding.weight
        for name in ("encoder", "backward", "decoder"):
            found |= stack.equations_weights(name) if (stack := getattr(self, name)) else {}
        return found
