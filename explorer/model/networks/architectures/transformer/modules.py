"""The transformer as torch trains it, through its fused attention."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from explorer.model.networks.architectures.parts import Dropout, output_layer, token_table
from explorer.model.networks.architectures.transformer.blocks import (
    merge_heads,
    sinusoids,
    split_heads,
)
from explorer.model.networks.architectures.transformer.design import WIDENING
from explorer.model.networks.data.batches import Batch
from explorer.model.networks.data.dataset import Dataset, Recipe
from explorer.model.networks.runner import mean_over_tokens, token_mask, untapped


def _linear(inputs: int, outputs: int, random: torch.Generator, gain: float = 1) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    layer.weight.data.normal_(0, gain * inputs**-0.5, generator=random)
    layer.bias.data.zero_()
    return layer


def _named(names: str, layer: nn.Linear) -> dict[str, Tensor]:
    """Return a linear layer's matrices and biases as the equations name them.

    A layer may stack several matrices. Each is transposed, since the equations compute X·W.
    """
    found: dict[str, Tensor] = {}
    parts = zip(names, layer.weight.chunk(len(names)), layer.bias.chunk(len(names)), strict=True)
    for name, matrix, bias in parts:
        found |= {f"W_{name}": matrix.T.contiguous(), f"b_{name}": bias}
    return found


def _of_norm(norm: nn.LayerNorm) -> dict[str, Tensor]:
    return {"gamma": norm.weight, "beta": norm.bias}


class _Attention(nn.Module):
    def __init__(self, units: int, heads: int, is_cross: bool, random: torch.Generator) -> None:
        super().__init__()
        self._heads = heads
        self.norm = nn.LayerNorm(units)
        self.own = _linear(units, units if is_cross else 3 * units, random, 0.6)
        self.of_source = _linear(units, 2 * units, random, 0.6) if is_cross else None
        self.output = _linear(units, units, random, units**-0.5)  # as small as the input vectors

    def projected(self, x: Tensor, source: Tensor | None) -> list[Tensor]:
        """Return Q, K and V, split into heads."""
        own = self.own(self.norm(x))
        parts = (own, *self.of_source(source).chunk(2, -1)) if self.of_source else own.chunk(3, -1)
        return [split_heads(part, self._heads) for part in parts]

    def forward(
        self, x: Tensor, source: Tensor | None, is_token: Tensor | None, is_causal: bool
    ) -> Tensor:
        q, k, v = self.projected(x, source)
        mask = None if is_token is None else is_token[:, None, None]
        context = scaled_dot_product_attention(q, k, v, mask, is_causal=is_causal)
        return self.output(merge_heads(context))

    def equations_weights(self) -> dict[str, Tensor]:
        found = _of_norm(self.norm) | _named("O", self.output)
        if self.of_source:
            return found | _named("Q", self.own) | _named("KV", self.of_source)
        return found | _named("QKV", self.own)


class _FeedForward(nn.Module):
    def __init__(self, units: int, random: torch.Generator) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(units)
        self.widen = _linear(units, WIDENING * units, random, 0.6)
        self.narrow = _linear(WIDENING * units, units, random, units**-0.5)

    def forward(self, x: Tensor) -> Tensor:
        return self.narrow(gelu(self.widen(self.norm(x)), approximate="tanh"))

    def equations_weights(self) -> dict[str, Tensor]:
        return _of_norm(self.norm) | _named("1", self.widen) | _named("2", self.narrow)


class _BlockStack(nn.Module):
    def __init__(
        self, settings: Any, longest: int, decodes: bool, dropout: Dropout, random: torch.Generator
    ) -> None:
        super().__init__()
        units = settings.hidden
        self._dropout = dropout
        self.positions: Tensor
        self.register_buffer(
            "positions", sinusoids(torch.arange(float(longest)), units), persistent=False
        )
        self.blocks: Any = nn.ModuleList()
        for _layer in range(settings.layers):
            parts: dict[str, nn.Module] = {
                "self": _Attention(units, settings.heads, is_cross=False, random=random)
            }
            if decodes:
                parts["cross"] = _Attention(units, settings.heads, is_cross=True, random=random)
            self.blocks.append(nn.ModuleDict(parts | {"feed": _FeedForward(units, random)}))
        self.norm = nn.LayerNorm(units)

    def forward(
        self,
        x: Tensor,
        is_token: Tensor | None,
        source: Tensor | None = None,
        tap: Any = untapped,
    ) -> Tensor:
        """Return the stack's output, after the final norm.

        `is_token` masks the source, if there is one. A causal stack needs no padding mask of its
        own, since padding comes last and no earlier token can attend to it.
        """
        dropout = self._dropout
        is_causal = is_token is None or source is not None
        x = dropout(x + self.positions[: x.shape[1]])
        for block in self.blocks:
            x = x + dropout(block["self"](x, None, None if is_causal else is_token, is_causal))
            if source is not None:
                if tap is not untapped and not self.training and block is self.blocks[-1]:
                    q, k, _v = block["cross"].projected(x, source)  # fused attention keeps no α
                    tap("alpha", (q @ k.mT / q.shape[-1] ** 0.5).softmax(dim=-1).mean(dim=1))
                x = x + dropout(block["cross"](x, source, is_token, is_causal=False))
            x = x + dropout(block["feed"](x))
        return self.norm(x)

    def equations_weights(self, stack: str) -> dict[str, Tensor]:
        found = {f"{stack}.norm.{name}": tensor for name, tensor in _of_norm(self.norm).items()}
        for at, block in enumerate(self.blocks):
            for part, module in block.items():
                named = module.equations_weights().items()
                found |= {f"{stack}.{at}.{part}.{name}": tensor for name, tensor in named}
        return found


class TransformerModule(nn.Module):
    """A language model, a classifier with mean pooling, or an encoder–decoder."""

    def __init__(
        self, settings: Any, dataset: Dataset, recipe: Recipe, random: torch.Generator
    ) -> None:
        super().__init__()
        start = torch.Generator().manual_seed(settings.seed)
        units = settings.hidden
        dropout = Dropout(settings.dropout, random)
        spread = min(recipe.spread, units**-0.5)
        inputs, outputs = (
            int(ragged.lengths.max()) for ragged in (dataset.inputs, dataset.targets)
        )
        self._labels = dataset.target.unit == "class"
        self.embedding = token_table(len(dataset.source), units, spread, start)
        self.encoder = _BlockStack(settings, inputs, decodes=False, dropout=dropout, random=start)
        self.decoder = None
        if dataset.decodes:
            self.target_embedding = token_table(len(dataset.target), units, spread, start)
            self.decoder = _BlockStack(
                settings, outputs, decodes=True, dropout=dropout, random=start
            )
        self.output = output_layer(units, len(dataset.target), recipe.prior, start)

    def forward(self, batch: Batch, tap: Any = untapped) -> Tensor:
        """Return the logits of the scored targets. A decoder is run with teacher forcing."""
        x = self.embedding(batch.inputs)
        if not (self._labels or self.decoder):
            return self.output(self.encoder(x, None).flatten(0, 1))
        is_token = token_mask(batch.lengths, x.shape[1])
        h = self.encoder(x, is_token)
        if self.decoder is None:
            return self.output(mean_over_tokens(h, batch.lengths))
        s = self.decoder(self.target_embedding(batch.fed), is_token, h, tap)
        return self.output(s.flatten(0, 1)[batch.scored])

    def equations_weights(self) -> dict[str, Tensor]:
        found = {"embedding": self.embedding.weight, **self.encoder.equations_weights("encoder")}
        if self.decoder:
            found["target_embedding"] = self.target_embedding.weight
            found |= self.decoder.equations_weights("decoder")
        return found | {"W_y": self.output.weight, "b_y": self.output.bias}
