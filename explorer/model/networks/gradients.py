"""The loss of a traced text, and its gradient at every value of the trace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.vocabulary import END, UNKNOWN, shown
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace

_NO_TARGET = -1
_MOST_LOGITS = 4_000_000  # that are held at once


@dataclass(frozen=True, eq=False)
class Gradients:
    """A backward pass. `deltas[stack][layer][name]` is ∂L/∂ that value, as (steps, units).

    A recurrent layer has its gates and states by their names in the trace. A transformer's has `h`,
    the block's output, and `x`, its input.
    """

    trace: Trace
    targets: np.ndarray  # (steps,) the id that each step should have predicted, or −1
    losses: np.ndarray  # (steps,) −log ŷ_t[target], and 0 for a step without a target
    is_counted: np.ndarray  # (steps,) whether the step's loss is part of L
    d_readout: np.ndarray  # (steps, units)
    deltas: Mapping[str, list[dict[str, np.ndarray]]]

    @property
    def loss(self) -> float:
        """L, the sum of the losses that count."""
        return float(self.losses[self.is_counted].sum())

    def target_name(self, step: int) -> str:
        """Return the token or the label that a step should have predicted, as it is shown."""
        return shown(self.trace.network.target.tokens[self.targets[step]])

    def norms(self, stack: str, layer: int, name: str = "h") -> np.ndarray:
        """Return the length of one value's gradient at each step."""
        return lengths(self.deltas[stack][layer][name])


def has_a_loss(network: Network) -> bool:
    """Return whether a text alone, or with a label, tells what the network should predict."""
    return network.is_causal_lm or network.is_classifier or not network.is_pretrained


def backward(trace: Trace, label: str = "", only: int | None = None) -> Gradients:
    """Backpropagate the loss of a trace, in float64, and return every gradient.

    A language model should predict each next token. A classifier should give `label`, or by default
    its own answer. A decoder should write what it wrote, which `teacher_forcing` can dictate. With
    `only`, L is the loss of that one step, counted from 0.
    """
    if not has_a_loss(trace.network):
        raise WordscopeError(_("This model has no loss on a plain text, so nothing flows back."))
    targets = _targets(trace, label)
    is_counted = targets != _NO_TARGET
    if only is not None and not trace.network.is_classifier:
        is_counted &= np.arange(len(targets)) == min(
            only, np.flatnonzero(is_counted).max(initial=0)
        )
    losses, d_readout = np.zeros(len(targets)), np.zeros_like(trace.readout)
    matrix = _output_matrix(trace.network)
    for steps, loss, d_logits in _output_errors(trace, targets, matrix):
        losses[steps] = loss
        # δh_t = W_yᵀ·(ŷ_t − onehot)
        d_readout[steps] = d_logits @ matrix
    d_readout[~is_counted] = 0
    deltas = architecture_of(trace.network).backward(trace, d_readout)
    return Gradients(trace, targets, losses, is_counted, d_readout, deltas)


def output_gradients(gradients: Gradients) -> dict[str, np.ndarray]:
    """Return ∂L/∂W of the output layer's matrix and of any bias."""
    trace = gradients.trace
    matrix = _output_matrix(trace.network)
    d_matrix, d_bias = np.zeros_like(matrix), np.zeros(len(matrix))
    targets = np.where(gradients.is_counted, gradients.targets, _NO_TARGET)
    for steps, _loss, d_logits in _output_errors(trace, targets, matrix):
        d_matrix += d_logits.T @ trace.readout[steps]
        d_bias += d_logits.sum(axis=0)
    found = {"W_s": d_matrix, "W_y": d_matrix, "b_y": d_bias}
    return {name: found[name] for name in found.keys() & trace.network.weights.keys()}


def teacher_forcing(network: Network, target: str) -> tuple[Change, ...]:
    """Return the changes that make a decoder write this text, and then end."""
    tokens, ids = network.target.read(target)
    if unknown := [token for token, number in zip(tokens, ids, strict=True) if number == UNKNOWN]:
        raise WordscopeError(_("The model cannot write “{token}”.").format(token=unknown[0]))
    return tuple(Change("decoder", at, "token", int(each)) for at, each in enumerate([*ids, END]))


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Return each vector's Euclidean length, even where its squares would underflow."""
    return np.hypot.reduce(np.abs(vectors), axis=-1)


def _targets(trace: Trace, label: str) -> np.ndarray:
    network = trace.network
    if trace.memory is not None:
        return trace.outputs.astype(np.int64)
    targets = np.full(len(trace.outputs), _NO_TARGET)
    if not network.is_classifier:
        targets[:-1] = trace.source.ids[1:]
    elif not label or label in network.target.ids:
        targets[-1] = network.target.ids[label] if label else trace.outputs[-1]
    else:
        raise WordscopeError(_("The network has no label “{label}”.").format(label=label))
    return targets


def _output_matrix(network: Network) -> np.ndarray:
    return network.weights["W_s" if "W_s" in network.weights else "W_y"].astype(float)


def _output_errors(
    trace: Trace, targets: np.ndarray, matrix: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield some of the steps that have a target, their losses, and ŷ − onehot for each."""
    scored = np.flatnonzero(targets != _NO_TARGET)
    size = max(_MOST_LOGITS // len(matrix), 1)
    for steps in (scored[first : first + size] for first in range(0, len(scored), size)):
        right = np.arange(len(steps)), targets[steps]
        logits = trace.readout[steps] @ matrix.T + trace.network.weights.get("b_y", 0)
        logits -= logits.max(axis=1, keepdims=True)
        of_the_target = logits[right]
        errors = np.exp(logits, out=logits)
        totals = errors.sum(axis=1)
        errors /= totals[:, None]
        # Where ŷ is all but 1, ŷ − 1 would lose its digits. The other outputs add up to the same.
        errors[right] = 0
        errors[right] = -errors.sum(axis=1)
        yield steps, np.log(totals) - of_the_target, errors
