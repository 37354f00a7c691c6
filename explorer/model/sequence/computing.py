"""The questions of `asking.py`, answered with torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from explorer.model.progress import Progress, Work
from explorer.model.sequence.alphabet import END, UNKNOWN
from explorer.model.sequence.cells import at_the_end
from explorer.model.sequence.decoding import greedy
from explorer.model.sequence.network import Network
from explorer.model.sequence.ragged import Ragged
from explorer.model.sequence.runner import Runner, Watcher
from explorer.model.sequence.trace import Change, Trace, Track
from explorer.model.translation import _

_BATCH_TOKENS = 8000


def trace(
    network: Network, tokens: list[str], numbers: np.ndarray, changes: tuple[Change, ...]
) -> Trace:
    watcher = Watcher(changes)
    runner = Runner(network, watcher, torch.float64)
    source = runner.tensor(numbers[None])

    def track(
        stack: str, names: list[str], read: np.ndarray, start: Sequence[torch.Tensor]
    ) -> Track:
        layers = [watcher.arrays(stack, at) for at in range(network.layers)]
        return Track(names, read, layers, [each[0].numpy() for each in start])

    zeros = [state[0] for state in runner.start("encoder", 1)]
    if network.kind != "seq2seq":
        readout = runner.read("encoder", runner.embed(source))[-1][0]
        outputs = torch.cat([runner.logits(each).argmax(dim=-1) for each in readout.split(256)])
        tracks = {"encoder": track("encoder", tokens, numbers, zeros)}
        return Trace(network, tracks, readout.numpy(), outputs.numpy(), changes)
    memory = runner.encode(source, runner.tensor([len(numbers)]))
    forced = {each.step: int(each.value) for each in changes if each.name == "token"}
    chosen, readouts = (each[0].numpy() for each in greedy(runner, memory, forced))
    tracks = {"encoder": track("encoder", tokens, numbers, zeros)}
    if network.cell_weights("backward", 0):
        tracks["backward"] = track("backward", tokens[::-1], numbers[::-1], zeros)
    fed = np.append(END, chosen[:-1])
    names = ["<start>", *(network.target.tokens[each] for each in fed[1:])]
    tracks["decoder"] = track("decoder", names, fed, [state[0] for state in memory.start])
    attention = watcher.arrays("attention", 0)
    return Trace(network, tracks, readouts, chosen, changes, memory.h[0].numpy(), attention)


def gradient_reach(
    network: Network,
    numbers: np.ndarray,
    output: int | np.ndarray,
    changes: tuple[Change, ...] = (),
) -> np.ndarray:
    """‖∂ logit / ∂ x_j‖ for every token j, of one logit at the last. numbers is (batch, steps).

    In float64: in float32, an RNN's reaches zero within 80 steps.
    """
    runner = Runner(network, Watcher(changes) if changes else None, torch.float64)
    x = runner.embed(runner.tensor(numbers)).requires_grad_()
    logit = runner.read("encoder", x)[-1][:, -1] * runner.weights["W_y"][output].double()
    (gradient,) = torch.autograd.grad(logit.sum(), x, allow_unused=True, materialize_grads=True)
    return np.hypot.reduce(np.abs(gradient.numpy()), axis=-1)  # the squares would underflow


def final_logits(runner: Runner, texts: Ragged) -> Work[np.ndarray]:
    found, done = np.zeros((len(texts), len(runner.network.target)), np.float32), 0
    for batch in texts.by_length(512, _BATCH_TOKENS):
        yield Progress(_("Predicting"), done / len(texts))
        numbers, lengths = map(runner.tensor, texts.padded(batch))
        last = at_the_end(runner.read("encoder", runner.embed(numbers))[-1], lengths)
        found[batch] = runner.logits(last).cpu().numpy()
        done += len(batch)
    return found


def hidden_states(network: Network, texts: Ragged, layer: int) -> Work[np.ndarray]:
    """(tokens, units) for all the texts' tokens, in order."""
    runner, done = Runner(network), 0
    found = np.zeros((len(texts.numbers), runner.start("encoder", 1)[0][0].shape[1]), np.float32)
    for batch in texts.by_length(256, _BATCH_TOKENS // 2):
        yield Progress(_("Reading the passages"), done / len(texts))
        numbers, lengths = texts.padded(batch)
        h = runner.read("encoder", runner.embed(runner.tensor(numbers)))[layer].numpy()
        for start, length, states in zip(texts.starts[batch], lengths, h, strict=True):
            found[start : start + length] = states[:length]
        done += len(batch)
    return found


def continuation(
    runner: Runner, numbers: np.ndarray, length: int, temperature: float, seed: int
) -> Work[list[int]]:
    """At temperature 0, always the likeliest token. It never writes <unk>."""
    random, states, written = np.random.default_rng(seed), runner.start("encoder", 1), [*numbers]
    for at in range(len(numbers) + length - 1):
        states = runner.step("encoder", at, runner.embed(runner.tensor([written[at]])), states)
        if at == len(written) - 1:
            logits = runner.logits(states[-1][0])[0].numpy().astype(float)
            logits[UNKNOWN] = -np.inf
            # Adding Gumbel noise and taking the largest draws from softmax(logits / temperature).
            written.append(int(np.argmax(logits + temperature * random.gumbel(size=len(logits)))))
        if at % 64 == 63:
            yield Progress(_("Writing"), at / (len(numbers) + length))
    return written[len(numbers) :]


def mean_loss(runner: Runner, inputs: Ragged, targets: Ragged, rows: np.ndarray) -> Work[float]:
    """Of predicting every next token, in texts of equal length."""
    total = 0.0
    for batch in inputs.by_length(256, _BATCH_TOKENS // 4, rows):
        yield Progress(_("Testing"))
        numbers, following = (runner.tensor(each.padded(batch)[0]) for each in (inputs, targets))
        logits = runner.logits(runner.read("encoder", runner.embed(numbers))[-1])
        total += cross_entropy(logits.flatten(0, 1), following.flatten(), reduction="sum").item()
    return total / float(targets.lengths[rows].sum())
