"""Forward passes of a trained network of any architecture."""

import sys
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.networks import gradients
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.runner import Runner
from explorer.model.networks.trace import Change

_BATCH_TOKENS = 8000


def gradient_reach(
    network: Network,
    ids: np.ndarray,
    output: int | np.ndarray,
    changes: tuple[Change, ...] = (),
    step: int | None = None,
) -> np.ndarray:
    """Return ‖∂ logit / ∂ x_j‖ for every token j.

    The logit is that of `output` at `step`, or by default at the last step. `ids` is (batch,
    steps).
    """
    runner = differentiable_runner(network, changes)
    x = runner.embed(runner.tensor(ids)).requires_grad_()
    ends = runner.tensor([ids.shape[1] if step is None else step + 1] * len(ids))
    logit = runner.summary(runner.read(x)[-1], ends) * runner.weights["W_y"][output].to(x)
    (gradient,) = torch.autograd.grad(logit.sum(), x, allow_unused=True, materialize_grads=True)
    return gradients.lengths(gradient.numpy())


def differentiable_runner(network: Network, changes: tuple[Change, ...] = ()) -> Runner:
    """Return a runner for taking gradients, in float64 unless the model is pretrained.

    In float32 an RNN's gradient underflows to zero within 80 steps. In float64, autograd would keep
    a second copy of a pretrained model's weights.
    """
    return architecture_of(network).runner(
        network, exact=not network.is_pretrained, changes=changes
    )


def final_logits(runner: Runner, texts: Ragged) -> Work[np.ndarray]:
    found = np.zeros((len(texts), len(runner.network.target)), np.float32)
    done = 0
    for batch in texts.by_length(512, _BATCH_TOKENS):
        yield Progress(_("Predicting"), done / len(texts))
        ids, lengths = map(runner.tensor, texts.padded(batch))
        last = runner.summary(runner.read(runner.embed(ids), lengths)[-1], lengths)
        found[batch] = runner.logits(last).cpu().numpy()
        done += len(batch)
    return found


def surest(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's likeliest class, and its probability."""
    return logits.argmax(axis=1), 1 / np.exp(logits - logits.max(axis=1, keepdims=True)).sum(axis=1)


def hidden_states(network: Network, texts: Ragged, layer: int) -> Work[np.ndarray]:
    """Return a layer's hidden states at all the texts' tokens, in order, as (tokens, units)."""
    runner = architecture_of(network).runner(network)
    done = 0
    units = runner.read(runner.embed(runner.tensor([UNKNOWN])[None]))[layer].shape[-1]
    found = np.zeros((len(texts.ids), units), np.float32)
    for batch in texts.by_length(256, _BATCH_TOKENS // 2):
        yield Progress(_("Reading the passages"), done / len(texts))
        ids, lengths = texts.padded(batch)
        h = runner.read(runner.embed(runner.tensor(ids)), runner.tensor(lengths))[layer].numpy()
        for start, length, states in zip(texts.starts[batch], lengths, h, strict=True):
            found[start : start + length] = states[:length]
        done += len(batch)
    return found


def continuation(runner: Runner, ids: np.ndarray, temperature: float, seed: int) -> Iterator[int]:
    """Yield the tokens that follow, without end. It never writes <unk>.

    At temperature 0, each is the likeliest. The draws are made on the host, so a seed means the
    same on every device.
    """
    random = np.random.default_rng(seed)
    network = runner.network
    window = network.max_positions or sys.maxsize
    written = [*ids]
    state = None
    first = max(len(ids) - window, 0)  # of the tokens in the window
    read = first
    while True:
        if len(written) - first > window:  # the positions have run out, so it starts afresh
            state = None
            first = read = len(written) - (window + 1) // 2
        readout, state = runner.advance(read - first, runner.tensor([written[read:]]), state)
        read = len(written)
        logits = runner.logits(readout)[0].cpu().numpy().astype(float)
        if network.source.unknown is not None:
            logits[network.source.unknown] = -np.inf
        # Adding Gumbel noise and taking the largest draws from softmax(logits / temperature).
        written.append(int(np.argmax(logits + temperature * random.gumbel(size=len(logits)))))
        yield written[-1]


def mean_loss(runner: Runner, inputs: Ragged, targets: Ragged, rows: np.ndarray) -> Work[float]:
    """Return the mean cross-entropy of predicting each next token, in texts of equal length."""
    total = 0.0
    done = 0
    for batch in inputs.by_length(256, _BATCH_TOKENS // 4, rows):
        yield Progress(_("Testing"), done / len(rows))
        done += len(batch)
        ids, following = (runner.tensor(ragged.padded(batch)[0]) for ragged in (inputs, targets))
        logits = runner.logits(runner.read(runner.embed(ids))[-1])
        total += cross_entropy(logits.flatten(0, 1), following.flatten(), reduction="sum").item()
    return total / float(targets.lengths[rows].sum())
