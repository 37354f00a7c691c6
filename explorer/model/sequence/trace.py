"""Everything that a network computed on one text. Stepping only indexes into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from explorer.model.errors import WordscopeError
from explorer.model.sequence.alphabet import UNKNOWN
from explorer.model.sequence.network import Network
from explorer.model.translation import _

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


@dataclass(frozen=True, eq=False)
class Track:
    """One stack of cells going over its tokens."""

    tokens: list[str]
    numbers: np.ndarray  # (steps,)
    layers: list[dict[str, np.ndarray]]  # name → (steps, units)
    start: list[np.ndarray]  # h_0 of each layer

    def before(self, layer: int, name: str, step: int) -> np.ndarray:
        """h or c as the step finds it."""
        if step:
            return self.layers[layer][name][step - 1]
        return self.start[layer] if name == "h" else np.zeros_like(self.start[layer])


@dataclass(frozen=True, eq=False)
class Trace:
    network: Network
    tracks: dict[str, Track]  # "encoder"; for seq2seq perhaps "backward", and "decoder"
    readout: np.ndarray  # (steps, units) what the output layer reads, along the last track
    outputs: np.ndarray  # (steps,) the token or class chosen at each of those steps
    changes: tuple[Change, ...] = ()
    memory: np.ndarray | None = None  # (sources, units) the h_j that attention reads
    attention: Mapping[str, np.ndarray] = field(default_factory=dict)  # scores, alpha, context

    @property
    def output_stack(self) -> str:
        return "decoder" if "decoder" in self.tracks else "encoder"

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
        network, encoder = self.network, self.tracks["encoder"]
        if not 0 <= layer < network.layers:
            message = _("This model's layers are numbered 1 to {layers}, so there is no {layer}.")
            raise WordscopeError(message.format(layers=network.layers, layer=layer + 1))
        outputs = [network.target.tokens[each] for each in self.outputs]
        result: dict[str, Any] = {"cell": network.cell}
        if self.memory is None:
            result |= {"tokens": encoder.tokens, "steps": _by_step(encoder.layers[layer])}
            result["predictions"] = outputs
            weights = _with_zero_biases(network.cell_weights("encoder", layer))
        else:
            decoder = self.tracks["decoder"].layers
            steps = _by_step({**decoder[layer], "s": decoder[-1]["h"], **self.attention})
            result |= {"source": encoder.tokens, "target": outputs, "steps": steps}
            result |= {
                "encoder": self.memory.tolist(),
                "attention": network.record.settings["attention"],
            }
            weights = {n: network.weights[n] for n in ("W_a", "v_a", "W_c") if n in network.weights}
        result["unknown"] = np.flatnonzero(encoder.numbers == UNKNOWN).tolist()
        if with_weights:
            result["weights"] = {name: array.tolist() for name, array in weights.items()}
            result |= result["weights"] if self.memory is not None else {}
        return result


def _by_step(arrays: Mapping[str, np.ndarray]) -> list[dict[str, list[float]]]:
    lists = {name: array.tolist() for name, array in arrays.items()}
    return [dict(zip(lists, step, strict=True)) for step in zip(*lists.values(), strict=True)]


def _with_zero_biases(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """So that the same equations check a cell with and without biases."""
    zeros = np.zeros(len(next(iter(weights.values()))))
    names = ["b" + name[1:].replace("_x", "") for name in weights if name[0] == "W"]
    return {**{name: zeros for name in names if name != "b_h" or "W_z" in weights}, **weights}


def read_input(network: Network, text: str) -> tuple[list[str], np.ndarray]:
    tokens = network.source.split(text[:_MOST_CHARACTERS])
    if len(tokens) > MOST_TOKENS or len(text) > _MOST_CHARACTERS:
        message = _(
            "The text is longer than {limit:,} tokens, the most that can be traced. Cut it."
        )
        raise WordscopeError(message.format(limit=MOST_TOKENS))
    if not tokens:
        raise WordscopeError(_("The text is empty. Type something for the model to read."))
    numbers = network.source.encode_typed(tokens)
    if all(
        number == UNKNOWN or token == " " for token, number in zip(tokens, numbers, strict=True)
    ):
        known = [each for each in network.source.tokens[2:40] if each.isalnum()][:8]
        message = _("Every token of this text is unknown to the model. It knows, for one: {known}")
        raise WordscopeError(message.format(known=" ".join(known)))
    return tokens, numbers
