"""Greedy decoding and beam search."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.networks.beam import Branch
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END
from explorer.model.networks.runner import Memory, Runner

_BATCH_TOKENS = 4000
_LONGEST_OUTPUT = 5000


def _longest_output(runner: Runner, source_length: int) -> int:
    """Return the most tokens to decode, in case the model never writes <end>.

    The limit is a little past the longest target in training, or more for a long source.
    """
    longest, growth = (runner.network.record.sizes[name] for name in ("target", "growth"))
    return min(int(max(longest, growth * source_length)) + 5, _LONGEST_OUTPUT)


def greedy(
    runner: Runner, memory: Memory, forced: Mapping[int, int] | None = None
) -> tuple[Tensor, Tensor]:
    """Decode greedily, and return the tokens and the output layer's inputs.

    Their shapes are (batch, steps) and (batch, steps, units). `forced` maps a step to the token
    that must be written there.
    """
    lengths = memory.is_token.sum(dim=1).tolist()
    limits = runner.tensor([_longest_output(runner, length) for length in lengths])
    previous = runner.tensor([END] * len(lengths))
    states = memory.start
    is_done = torch.zeros_like(previous, dtype=torch.bool)
    tokens = list[Tensor]()
    readouts = list[Tensor]()
    while not is_done.all():
        readout, states = runner.decode(len(tokens), previous, states, memory)
        previous = runner.logits(readout).argmax(dim=-1).masked_fill(is_done, END)
        if forced and len(tokens) in forced:
            previous = torch.full_like(previous, forced[len(tokens)])
        tokens.append(previous)
        readouts.append(readout)
        is_done |= (previous == END) | (limits == len(tokens))
    return torch.stack(tokens, dim=1), torch.stack(readouts, dim=1)


def beam_search(runner: Runner, source: np.ndarray, width: int) -> list[Branch]:
    """Return every branch that the search considered, the root first and each after its parent.

    The best `width` continuations are kept at each step. One that ends narrows the beam.
    """
    memory = runner.encode(runner.tensor(source[None]), runner.tensor([len(source)]))
    tree = [Branch(-1, END, 0, 0.0, 1.0, is_kept=True)]
    alive = [0]
    states = memory.start
    for step in range(_longest_output(runner, len(source))):
        previous = runner.tensor([tree[branch].token for branch in alive])
        readout, states = runner.decode(step, previous, states, memory)
        log_probabilities = runner.logits(readout).cpu().double().log_softmax(dim=-1)
        totals = (
            log_probabilities
            + torch.tensor([tree[branch].score for branch in alive]).double()[:, None]
        )
        best = totals.flatten().topk(min(width + 2, totals.numel()))  # and two that just miss
        parents = alive
        alive = []
        rows = []
        kept = width
        for rank, (score, place) in enumerate(
            zip(*(tensor.tolist() for tensor in best), strict=True)
        ):
            row, token = divmod(place, totals.shape[1])
            probability = log_probabilities[row, token].exp().item()
            tree.append(Branch(parents[row], token, step + 1, score, probability, rank < kept))
            if rank < kept and token == END:
                width -= 1
            elif rank < kept:
                alive.append(len(tree) - 1)
                rows.append(row)
        if not alive:
            break
        states = runner.select(states, rows)
    return tree


def translate(runner: Runner, sources: Sequence[np.ndarray]) -> Work[list[list[int]]]:
    ragged = Ragged.of(sources)
    found = dict[int, list[int]]()
    for batch in ragged.by_length(256, _BATCH_TOKENS):
        yield Progress(_("Decoding"), len(found) / len(sources))
        memory = runner.encode(*map(runner.tensor, ragged.padded(batch)))
        found.update(zip(batch.tolist(), greedy(runner, memory)[0].tolist(), strict=True))
    return [found[at] for at in range(len(sources))]
