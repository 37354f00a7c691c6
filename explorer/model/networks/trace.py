"""Everything that a network computed on one text. Stepping only indexes into it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.data.vocabulary import END, shown
from explorer.model.networks.network import Network

MOST_TOKENS = 5000
# The most tokens for a transformer that was trained here, since α's size is their square.
_MOST_ATTENDING = 2048
_MOST_CHARACTERS = 40 * MOST_TOKENS


class Change(NamedTuple):
    """An intervention, which forces one value during a trace.

    A transformer's changes are named "positions", which removes them; "self_head", which silences
    head `unit`; and "self_link", which cuts that head's link from the token at `step` to the one at
    `value`. A decoder also has "cross_head" and "cross_link".
    """

    stack: str
    step: int
    name: str  # a gate or a state; in a decoder also "token" or "alpha"
    value: float  # for "token" its id, and for "alpha" a position in the source
    layer: int = 0
    unit: int | None = None  # None for every unit
    onwards: bool = False

    def applies(self, stack: str, step: int, layer: int) -> bool:
        is_now = step >= self.step if self.onwards else step == self.step
        return is_now and (stack, layer) == (self.stack, self.layer)


class Tokens(NamedTuple):
    tokens: list[str]
    ids: np.ndarray


class Stage(NamedTuple):
    """One line of a layer's equations."""

    name: str  # the name of the value that it computes
    title: str
    symbol: str
    equation: str
    filled: str


class TracePosition(NamedTuple):
    """The place in a trace that is being looked at."""

    stack: str
    layer: int
    step: int
    unit: int
    head: int = 0  # an index into `Trace.heads`
    key: int | None = None  # the token that is attended to; None for the one that gets the most


class WorkedEquation(NamedTuple):
    """A stage's equation, with the numbers of one position in a trace filled in."""

    name: str
    symbols: str
    numbers: str
    value: float


class Attending(NamedTuple):
    """One head's attention weights, and how the score of one pair of tokens was computed."""

    queries: list[str]
    keys: list[str]
    alpha: np.ndarray  # (queries, keys)
    step: int
    key: int
    scores: np.ndarray  # (keys,) the scores at that step, with −∞ where they are masked
    score: str  # the equation of the chosen key's score, with its numbers
    is_to_itself: bool = False


@dataclass(frozen=True, eq=False)
class Track:
    """The activations of one stack of layers, along its tokens."""

    tokens: list[str]
    ids: np.ndarray  # (steps,)
    layers: list[dict[str, np.ndarray]]  # name → (steps, units)
    start: list[np.ndarray]  # h_0 of each layer, in a recurrent network

    @property
    def units(self) -> int:
        return int(self.layers[0]["h"].shape[1])

    @property
    def liveliest_unit(self) -> int:
        return int(self.layers[0]["h"].var(axis=0).argmax())

    def before(self, layer: int, name: str, step: int) -> np.ndarray:
        """Return the state h or c as it was before this step."""
        if step:
            return self.layers[layer][name][step - 1]
        return self.start[layer] if name == "h" else np.zeros_like(self.start[layer])


@dataclass(frozen=True, eq=False)
class Trace(ABC):
    """The activations of a network on one text.

    They have names like "encoder.0.f", "attention.alpha", "memory" and "readout".
    """

    network: Network
    stacks: Mapping[str, Tokens]  # the tokens that each stack read, from input to output
    activations: Mapping[str, np.ndarray]
    outputs: np.ndarray  # (steps,) the token or class chosen at each step of the last stack
    changes: tuple[Change, ...] = ()
    _logits: dict[int, np.ndarray] = field(default_factory=dict)  # caches the last step asked for

    @property
    @abstractmethod
    def stages(self) -> tuple[Stage, ...]: ...

    @abstractmethod
    def lines(self, at: TracePosition) -> list[WorkedEquation]:
        """Return a worked equation for each stage, after any for a decoder's attention."""

    @abstractmethod
    def attending(self, at: TracePosition) -> Attending:
        """Return the attention at this position. The network must have attention."""

    @abstractmethod
    def interventions(self, at: TracePosition) -> dict[str, str]:
        """Return the title of each change that can be made at this position, by its key.

        The key of a change to a gate or a state ends in "=value".
        """

    def heads(self, stack: str) -> list[str]:
        """Return the titles of the stack's attention heads, or none if it is not multi-head."""
        return []

    def names(self, stack: str | None = None) -> list[str]:
        """Return the tokens that a stack read, as they are shown."""
        return list(map(shown, self.stacks[stack or self.input_stack].tokens))

    def output_names(self) -> list[str]:
        tokens = self.network.target.tokens
        return [shown(tokens[token_id]) for token_id in self.outputs.tolist()]

    def unknown(self, stack: str | None = None) -> np.ndarray:
        return self.stacks[stack or self.input_stack].ids == self.network.source.unknown

    @property
    def focus(self) -> int:
        """The step whose prediction is the network's answer."""
        return len(self.stacks[self.output_stack].ids) - 1

    def seen_from(self, step: int) -> int:
        """Return how many of the input's tokens the prediction at this step can see."""
        return step + 1

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """Return the activations that are named `prefix`.name, by that last name."""
        split = ((name.rpartition("."), array) for name, array in self.activations.items())
        return {parts[2]: array for parts, array in split if parts[0] == prefix}

    @cached_property
    def tracks(self) -> dict[str, Track]:
        found = {}
        for stack, read in self.stacks.items():
            layers = [self.under(f"{stack}.{at}") for at in range(self.network.layers)]
            start = [layer.pop("start") for layer in layers if "start" in layer]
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
        """The output layer's input, (steps, units)."""
        return self.activations["readout"]

    @property
    def memory(self) -> np.ndarray | None:
        """The encoder's states h_j, (sources, units), which a decoder may attend to."""
        return self.under("").get("memory")

    @property
    def attention(self) -> dict[str, np.ndarray]:
        """A recurrent decoder's "scores", "alpha" and "context", or empty if it has none."""
        return self.under("attention")

    def logits(self, step: int) -> np.ndarray:
        if (found := self._logits.get(step)) is None:
            found = self.logits_of(self.readout[step])
            self._logits.clear()
            self._logits[step] = found
        return found

    def logits_of(self, readout: np.ndarray) -> np.ndarray:
        # W_y·h_t + b_y, or after attention W_s·…
        weights = self.network.weights
        matrix = weights["W_s" if "W_s" in weights else "W_y"]
        return (readout.astype(np.float32) @ matrix.T).astype(float) + weights.get("b_y", 0)

    def probabilities(self, step: int) -> np.ndarray:
        return softmax(self.logits(step))

    def to_json(self, layer: int = 0, with_weights: bool = False) -> dict[str, Any]:
        layers = self.network.layers
        if not 0 <= layer < layers:
            message = _("This model's layers are numbered 1 to {layers}, so there is no {layer}.")
            raise WordscopeError(message.format(layers=layers, layer=layer + 1))
        unknown = np.flatnonzero(self.unknown()).tolist()
        return self._json(layer, with_weights) | {"unknown": unknown}

    @abstractmethod
    def _json(self, layer: int, with_weights: bool) -> dict[str, Any]: ...


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def decoder_input(network: Network, outputs: np.ndarray) -> Tokens:
    fed = np.append(END, outputs[:-1])
    return Tokens(["<start>", *(network.target.tokens[token_id] for token_id in fed[1:])], fed)


def most_tokens(network: Network) -> int:
    if network.max_positions is None:
        return MOST_TOKENS
    return (
        network.max_positions
        if network.is_pretrained
        else max(network.max_positions, _MOST_ATTENDING)
    )


def require_fitting(network: Network, tokens: int) -> None:
    if tokens > (limit := most_tokens(network)):
        message = _(
            "The text is longer than {limit:,} tokens, the most that can be traced. Cut it."
        )
        if network.is_transformer:
            message = _(
                "The text is longer than {limit:,} tokens, all that this model reads. Cut it."
            )
        raise WordscopeError(message.format(limit=limit))


def read_input(network: Network, text: str) -> tuple[list[str], np.ndarray]:
    source = network.source
    if len(text) > _MOST_CHARACTERS:
        require_fitting(network, len(text))
    tokens, ids = source.read(text)
    require_fitting(network, len(tokens))
    if not tokens:
        raise WordscopeError(_("The text is empty. Type something for the model to read."))
    pairs = zip(tokens, ids, strict=True)
    if all(
        number == source.unknown or (token == " " and not network.is_pretrained)
        for token, number in pairs
    ):
        known = [token for token in source.tokens[2:40] if token.isalnum()][:8]
        message = _("Every token of this text is unknown to the model. It knows, for one: {known}")
        raise WordscopeError(message.format(known=" ".join(known)))
    return tokens, ids
