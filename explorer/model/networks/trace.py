"""Everything that a network computed on one text. Stepping only indexes into it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.data.vocabulary import UNKNOWN
from explorer.model.networks.network import Network

MOST_TOKENS = 5000
_MOST_CHARACTERS = 40 * MOST_TOKENS


class Change(NamedTuple):
    """A value that is forced, to see what follows."""

    stack: str
    step: int
    name: str  # a gate or a state; in a decoder also "token" or "alpha"
    value: float  # for "token" its number, and for "alpha" the source's place
    layer: int = 0
    unit: int | None = None  # None for every unit
    onwards: bool = False

    def applies(self, stack: str, step: int, layer: int) -> bool:
        is_now = step >= self.step if self.onwards else step == self.step
        return is_now and (stack, layer) == (self.stack, self.layer)


class Activation(NamedTuple):
    values: np.ndarray
    axes: tuple[str, ...]  # "unit", "input", or the name of the stack whose tokens lie along it


class Tokens(NamedTuple):
    tokens: list[str]
    ids: np.ndarray


class Stage(NamedTuple):
    """One line of a layer's equations."""

    name: str  # of the value that it makes
    title: str
    symbol: str
    equation: str
    filled: str


@dataclass(frozen=True, eq=False)
class Track:
    """The activations of one stack of layers, along its tokens."""

    tokens: list[str]
    ids: np.ndarray  # (steps,)
    layers: list[dict[str, np.ndarray]]  # name → (steps, units)
    start: list[np.ndarray]  # h_0 of each layer

    def before(self, layer: int, name: str, step: int) -> np.ndarray:
        """h or c as the step finds it."""
        if step:
            return self.layers[layer][name][step - 1]
        return self.start[layer] if name == "h" else np.zeros_like(self.start[layer])


@dataclass(frozen=True, eq=False)
class Trace(ABC):
    """Activations have names like "encoder.0.f", "attention.alpha", "memory" and "readout"."""

    network: Network
    stacks: Mapping[str, Tokens]  # what each read, from the input's to the output's
    activations: Mapping[str, Activation]
    outputs: np.ndarray  # (steps,) the token or class chosen at each step of the last stack
    changes: tuple[Change, ...] = ()

    @property
    @abstractmethod
    def stages(self) -> tuple[Stage, ...]: ...

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        split = ((name.rpartition("."), each) for name, each in self.activations.items())
        return {parts[2]: each.values for parts, each in split if parts[0] == prefix}

    @cached_property
    def tracks(self) -> dict[str, Track]:
        found = {}
        for stack, read in self.stacks.items():
            layers = [self.under(f"{stack}.{at}") for at in range(self.network.layers)]
            start = [each.pop("start") for each in layers if "start" in each]
            found[stack] = Track(read.tokens, read.ids, layers, start)
        return found

    @property
    def input_stack(self) -> str:
        return next(iter(self.stacks))

    @property
    def output_stack(self) -> str:
        return list(self.stacks)[-1]

    @property
    def source(self) -> Track:
        return self.tracks[self.input_stack]

    @property
    def readout(self) -> np.ndarray:
        """(steps, units) what the output layer reads."""
        return self.activations["readout"].values

    @property
    def memory(self) -> np.ndarray | None:
        """(sources, units) the h_j that a decoder may attend to."""
        return self.under("").get("memory")

    @property
    def attention(self) -> dict[str, np.ndarray]:
        """scores, alpha and context; or nothing."""
        return self.under("attention")

    def probabilities(self, step: int) -> np.ndarray:
        # ŷ_t = softmax(W_y·h_t + b_y), or after attention softmax(W_s·…)
        weights = self.network.weights
        matrix = weights["W_s" if "W_s" in weights else "W_y"]
        logits = (matrix @ self.readout[step].astype(np.float32)).astype(float) + weights.get(
            "b_y", 0
        )
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()

    def to_json(self, layer: int = 0, with_weights: bool = False) -> dict[str, Any]:
        layers = self.network.layers
        if not 0 <= layer < layers:
            message = _("This model's layers are numbered 1 to {layers}, so there is no {layer}.")
            raise WordscopeError(message.format(layers=layers, layer=layer + 1))
        unknown = np.flatnonzero(self.source.ids == UNKNOWN).tolist()
        return self._json(layer, with_weights) | {"unknown": unknown}

    @abstractmethod
    def _json(self, layer: int, with_weights: bool) -> dict[str, Any]: ...


def read_input(network: Network, text: str) -> tuple[list[str], np.ndarray]:
    tokens = network.source.split(text[:_MOST_CHARACTERS])
    if len(tokens) > MOST_TOKENS or len(text) > _MOST_CHARACTERS:
        message = _(
            "The text is longer than {limit:,} tokens, the most that can be traced. Cut it."
        )
        raise WordscopeError(message.format(limit=MOST_TOKENS))
    if not tokens:
        raise WordscopeError(_("The text is empty. Type something for the model to read."))
    ids = network.source.encode_typed(tokens)
    if all(number == UNKNOWN or token == " " for token, number in zip(tokens, ids, strict=True)):
        known = [each for each in network.source.tokens[2:40] if each.isalnum()][:8]
        message = _("Every token of this text is unknown to the model. It knows, for one: {known}")
        raise WordscopeError(message.format(known=" ".join(known)))
    return tokens, ids
