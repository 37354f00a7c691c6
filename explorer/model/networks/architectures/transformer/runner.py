"""Running a transformer through the written-out blocks."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from explorer.model.base.language import _
from explorer.model.compute.devices import require_memory
from explorer.model.networks.architectures.transformer import blocks
from explorer.model.networks.architectures.transformer.blocks import Cache
from explorer.model.networks.architectures.transformer.design import design_of, is_causal
from explorer.model.networks.architectures.transformer.stepping import Stepper
from explorer.model.networks.network import Network
from explorer.model.networks.runner import (
    Memory,
    Runner,
    Tap,
    Weights,
    at_the_end,
    mean_over_tokens,
    token_mask,
)
from explorer.model.networks.trace import Change

# A causal stack reads a longer text in stretches, since α grows with the square of the length.
_STRETCH = 1024


class TransformerRunner(Runner):
    """A runner for transformers. Its state is a list of each block's cached K and V.

    When a language model writes one text on the CPU, the state is a `Stepper` instead.

    While `seen` is a dict, every activation of the first sequence in a batch is recorded in it.
    """

    def __init__(
        self,
        network: Network,
        device: str = "cpu",
        exact: bool = False,
        changes: Sequence[Change] = (),
    ) -> None:
        super().__init__(network, torch.float64 if exact else torch.float32, device)
        self.seen: dict[str, np.ndarray] | None = None
        self._design = design_of(network)
        self._changes = changes
        self._parts: dict[str, Weights] = {}

    def read(self, x: Tensor, lengths: Tensor | None = None) -> list[Tensor]:
        if x.shape[1] > _STRETCH and is_causal(self.network, "encoder"):
            self._require_room(x, 0)
            caches: list[Cache] = [{} for _layer in range(self.network.layers)]
            stretches = [
                self.forward("encoder", x[:, first : first + _STRETCH], first, caches)[1:]
                for first in range(0, x.shape[1], _STRETCH)
            ]
            return [torch.cat(layer, dim=1) for layer in zip(*stretches, strict=True)]
        is_token = None if lengths is None else token_mask(lengths, x.shape[1])
        return self.forward("encoder", x, is_token=is_token)[1:]

    def forward(
        self,
        stack: str,
        x: Tensor,
        first: int = 0,
        caches: list[Cache] | None = None,
        is_token: Tensor | None = None,
    ) -> list[Tensor]:
        """Return X as it enters the stack and after each block, the last with any final norm.

        The first token of `x` is at position `first`. In a decoder, `is_token` masks the source.
        """
        places = torch.arange(first + x.shape[1], device=x.device)
        nothing = torch.zeros((), dtype=x.dtype, device=x.device)
        masks = {"self": nothing}
        if is_token is not None:
            padding = nothing.where(is_token, -torch.inf)[:, None, None]
            masks["cross" if stack == "decoder" else "self"] = padding
        if is_causal(self.network, stack):
            masks["self"] = nothing.where(places <= places[first:, None], -torch.inf)
        found = [self._placed(stack, x, places[first:])]
        angles = self._angles(stack, places[first:].to(x.dtype))
        for layer in range(self.network.layers):
            w = {part: self._part(f"{stack}.{layer}.{part}") for part in ("self", "cross", "feed")}
            taps = partial(self._tap, stack, layer, first)
            cache = caches[layer] if caches else {}
            own = masks
            if window := self._design.sliding_window(layer):
                is_near = places > places[first:, None] - window
                own = masks | {"self": masks["self"].where(is_near, -torch.inf)}
            found.append(blocks.block(w, found[-1], own, angles, cache, self._design, taps))
        return [*found[:-1], self.final_norm(stack, found[-1])]

    def final_norm(self, stack: str, x: Tensor) -> Tensor:
        w = self._part(f"{stack}.norm")
        return blocks.norm(w, x, self._design) if w else x

    def readout(self, outputs: Tensor) -> Tensor:
        w = self._part("filler")
        return blocks.blank_filler(w, outputs, self._design) if w else outputs

    def summary(self, outputs: Tensor, lengths: Tensor) -> Tensor:
        if not self.network.is_classifier:
            return self.readout(at_the_end(outputs, lengths))
        pooling = self._design.classifier_pooling
        if pooling == "mean":
            return mean_over_tokens(outputs, lengths)
        x = outputs[:, 0] if pooling == "first" else at_the_end(outputs, lengths)
        w = self._part("pooler")
        return blocks.pooler(w, x, self._design) if w else x

    def readouts(self, outputs: Tensor) -> Tensor:
        """Return the output layer's input at each token of one text. A classifier's are alike."""
        if not self.network.is_classifier:
            return self.readout(outputs)
        return self.summary(outputs, self.tensor([outputs.shape[1]]))[:, None].expand_as(outputs)

    def logits(self, readout: Tensor) -> Tensor:
        if not self._is_quick_in_numpy(readout) or readout.ndim != 2:
            return super().logits(readout)
        weights = self.network.weights
        matrix = weights["W_s" if "W_s" in weights else "W_y"]
        return torch.from_numpy(matrix @ readout[0].numpy() + weights.get("b_y", 0))[None]

    def advance(self, at: int, ids: Tensor, state: Any) -> tuple[Tensor, Any]:
        x = self.embed(ids)
        if self._is_quick_in_numpy(x) and not self._changes and self.seen is None:
            stepper = state or Stepper(self.network)
            return self._step(at, x, stepper), stepper
        caches = state or [{} for _layer in range(self.network.layers)]
        return self._last_output(at, x, caches), caches

    def encode(self, ids: Tensor, lengths: Tensor) -> Memory:
        h = self.read(self.embed(ids), lengths)[-1]
        return Memory(h, token_mask(lengths, ids.shape[1]), self.caches_of(h))

    def caches_of(self, h: Tensor) -> list[Cache]:
        """Return each decoder block's K and V of the encoder's output."""
        parts = (self._part(f"decoder.{layer}.cross") for layer in range(self.network.layers))
        return [{"cross": blocks.keys_and_values(w, h, self._design.heads)} for w in parts]

    def decode(
        self, at: int, previous: Tensor, state: list[Cache], memory: Memory
    ) -> tuple[Tensor, list[Cache]]:
        state = [dict(cache) for cache in state]
        x = self.embed(previous[:, None], "target_embedding")
        return self.forward("decoder", x, at, state, memory.is_token)[-1][:, 0], state

    def select(self, state: list[Cache], rows: list[int]) -> list[Cache]:
        """Return the caches of these rows. A beam's branches share the source's K and V."""
        return [
            cache | {"self": (cache["self"][0][rows], cache["self"][1][rows])} for cache in state
        ]

    def _is_quick_in_numpy(self, x: Tensor) -> bool:
        """Return whether this is one text of a language model, in float32 on the CPU."""
        is_plain = x.is_cpu and x.dtype == torch.float32 and not x.requires_grad
        return is_plain and len(x) == 1 and self.network.is_causal_lm

    def _require_room(self, x: Tensor, first: int) -> None:
        """Refuse a long text if a stretch's α, and all the outputs, K and V, would not fit."""
        texts, tokens, units = x.shape
        if x.is_cpu and first + tokens > _STRETCH:
            each = 3 * self._design.heads * min(tokens, _STRETCH) + 4 * self.network.layers * units
            needed = x.element_size() * texts * (first + tokens) * each
            require_memory(needed, _("This text"), _("Cut it, or close other programs."))

    def _last_output(self, at: int, x: Tensor, caches: list[Cache]) -> Tensor:
        self._require_room(x, at)
        for first in range(0, x.shape[1], _STRETCH):
            outputs = self.forward("encoder", x[:, first : first + _STRETCH], at + first, caches)
        return outputs[-1][:, -1]

    def _step(self, at: int, x: Tensor, stepper: Stepper) -> Tensor:
        """Return the last token's output. Several tokens go through the blocks together."""
        end = at + x.shape[1]
        if x.shape[1] == 1:
            entering = self._placed("encoder", x, torch.arange(at, end))
            return torch.from_numpy(stepper.step(entering[0, 0].numpy(), at))[None]
        stepper.reserve(end)
        kept = torch.from_numpy(stepper.cache)
        caches: list[Cache] = [{"self": (k[None, :, :at], v[None, :, :at])} for k, v in kept]
        output = self._last_output(at, x, caches)
        for own, cache in zip(kept, caches, strict=True):
            own[:, :, at:end] = torch.cat(cache["self"])[:, :, at:]
        return output

    def _part(self, prefix: str) -> Weights:
        if prefix not in self._parts:
            self._parts[prefix] = self._tensors(self.network.under(prefix), torch.float32)
        return self._parts[prefix]

    def _lacks_positions(self, stack: str) -> bool:
        return any((change.stack, change.name) == (stack, "positions") for change in self._changes)

    def _angles(self, stack: str, places: Tensor) -> Tensor | None:
        if not self._design.is_rotary:
            return None
        if self._lacks_positions(stack):
            places = torch.zeros_like(places)
        return self._keep("rope.angles", blocks.rotary_angles(places, self._design)[None])[0]

    def _placed(self, stack: str, x: Tensor, places: Tensor) -> Tensor:
        if self._design.is_rotary:  # the positions enter in each block instead
            return self._keep(f"{stack}.tokens", x)
        if "positions" in self.weights:
            positions = self.embed(places, "positions")
        else:
            positions = blocks.sinusoids(places.to(x.dtype), x.shape[-1])
        if self._lacks_positions(stack):
            positions = torch.zeros_like(positions)
        if "segment" in self.weights:  # BERT's segment embedding: every token is in sentence A
            positions = positions + self.weights["segment"]
        # X = the tokens' vectors + their positions' vectors
        x = self._keep(f"{stack}.tokens", x) + self._keep(f"{stack}.positions", positions[None])
        w = self._part("input")
        return blocks.norm(w, x, self._design) if w else x

    def _keep(self, name: str, value: Tensor) -> Tensor:
        if self.seen is not None:
            self.seen[name] = value[0].numpy()
        return value

    def _tap(self, stack: str, layer: int, first: int, part: str) -> Tap:
        own = [change for change in self._changes if (change.stack, change.layer) == (stack, layer)]
        links = [change for change in own if change.name == f"{part}_link"]
        heads = [change.unit for change in own if change.name == f"{part}_head"]

        def tap(name: str, value: Tensor) -> Tensor:
            if name == "masked":
                return _without(links, value, first) if links else value
            if name == "alpha" and links:
                value = value.nan_to_num()  # a token may have lost its only link
            if name == "context" and heads:
                value = value * 0 if None in heads else value.index_fill(1, self.tensor(heads), 0)
            return self._keep(f"{stack}.{layer}.{part}_{name}", value)

        return tap


def _without(links: Sequence[Change], scores: Tensor, first: int) -> Tensor:
    is_cut = torch.zeros_like(scores, dtype=torch.bool)
    for link in links:
        heads = slice(None) if link.unit is None else link.unit
        query = link.step - first
        key = int(link.value)
        if 0 <= query < scores.shape[2]:
            is_cut[:, heads, query, key : key + 1] = True
    return scores.masked_fill(is_cut, -torch.inf)
