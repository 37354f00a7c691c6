"""Layers that all architectures share. Each draws from the training run's own generator."""

import numpy as np
import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Dropout with its own generator, since torch's uses the one that all threads share."""

    def __init__(self, rate: float, random: torch.Generator) -> None:
        super().__init__()
        self._kept = 1 - rate
        self._random = random

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self._kept == 1:
            return x
        kept = torch.empty_like(x).bernoulli_(self._kept, generator=self._random)
        return x * kept.div_(self._kept)


@torch.no_grad()
def draw_weights(module: nn.Module, inputs: int, random: torch.Generator) -> None:
    """Initialise the module's weights as torch does, uniformly within ±1/√inputs."""
    for weights in module.parameters():
        weights.uniform_(-(inputs**-0.5), inputs**-0.5, generator=random)


def token_table(tokens: int, dim: int, spread: float, random: torch.Generator) -> nn.Embedding:
    vectors = torch.randn(tokens, dim, generator=random) * spread
    return nn.Embedding.from_pretrained(vectors, freeze=False)


def output_layer(
    units: int, classes: int, prior: np.ndarray | None, random: torch.Generator
) -> nn.Linear:
    layer = nn.Linear(units, classes)
    draw_weights(layer, units, random)
    if prior is not None:
        layer.bias.data = torch.from_numpy(prior).float()
    return layer
