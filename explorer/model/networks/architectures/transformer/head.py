"""One attention head of one block of a trace: its Q, K and V, scores and mask."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.networks.architectures.transformer.design import Design, design_of, is_causal
from explorer.model.networks.trace import Change, Trace, TracePosition


def head_at(trace: Trace, stack: str, index: int) -> tuple[str, int]:
    """Return the part of the block that a head is in, "self" or "cross", and its number there.

    A decoder's cross-attention heads are numbered first.
    """
    count = design_of(trace.network).heads
    return "cross" if stack == "decoder" and index < count else "self", index % count


@dataclass(frozen=True, eq=False)
class Head:
    trace: Trace
    at: TracePosition

    @property
    def part(self) -> str:
        return head_at(self.trace, self.at.stack, self.at.head)[0]

    @property
    def number(self) -> int:
        return head_at(self.trace, self.at.stack, self.at.head)[1]

    @cached_property
    def design(self) -> Design:
        return design_of(self.trace.network)

    @property
    def kv_number(self) -> int:
        """The number of the head of K and V that it reads, which other query heads may share."""
        return self.design.kv_head(self.number)

    @property
    def angles(self) -> np.ndarray:
        """The angle by which rotary positions turn each pair of Q and K, (tokens, d/2)."""
        return self.trace.activations["rope.angles"]

    @property
    def block(self) -> dict[str, np.ndarray]:
        return self.trace.tracks[self.at.stack].layers[self.at.layer]

    def weights(self, part: str = "") -> dict[str, np.ndarray]:
        return self.trace.network.under(f"{self.at.stack}.{self.at.layer}.{part or self.part}")

    def __getitem__(self, name: str) -> np.ndarray:
        """Return the head's q, k, v or context as (tokens, d), or its alpha as (queries, keys).

        Rotary positions add q_projected and k_projected. Qwen3's norm adds q_normed and k_normed,
        and its divisors q_rms and k_rms, as (tokens,).
        """
        is_shared = name.partition("_")[0] in ("k", "v")
        return self.block[f"{self.part}_{name}"][self.kv_number if is_shared else self.number]

    def token(self, name: str, part: str = "") -> np.ndarray:
        """Return the chosen token's vector "before" a part, "read" or "added" by it, or "after"."""
        return self.block[f"{part or self.part}_{name}"][self.at.step]

    @property
    def width(self) -> int:
        return int(self["q"].shape[1])

    @property
    def unit(self) -> int:
        """The index of the chosen unit within the head."""
        return self.at.unit % self.width

    @property
    def keys(self) -> list[str]:
        return self.trace.names(None if self.part == "cross" else self.at.stack)

    @cached_property
    def key(self) -> int:
        weights = self["alpha"][self.at.step]
        return int(weights.argmax()) if self.at.key is None else min(self.at.key, len(weights) - 1)

    def scores(self, queries: slice | int) -> np.ndarray:
        return self["q"][queries] @ self["k"].T / self.width**0.5

    @cached_property
    def mask(self) -> np.ndarray:
        """The additive mask, (queries, keys), with −∞ also at the links that have been cut."""
        at = self.at
        mask = np.zeros(self["alpha"].shape, np.float32)
        if self.part == "self" and is_causal(self.trace.network, at.stack):
            mask[~np.tri(len(mask), dtype=bool)] = -np.inf
        if window := self.design.sliding_window(at.layer):
            mask[np.tri(len(mask), k=-window, dtype=bool)] = -np.inf
        for change in self._changes("link"):
            if change.unit in (None, self.number):
                mask[change.step : change.step + 1, int(change.value) :][:, :1] = -np.inf
        return mask

    @property
    def is_silenced(self) -> bool:
        return any(change.unit in (None, self.number) for change in self._changes("head"))

    def _changes(self, kind: str) -> list[Change]:
        own = (self.at.stack, self.at.layer, f"{self.part}_{kind}")
        return [
            change
            for change in self.trace.changes
            if (change.stack, change.layer, change.name) == own
        ]
