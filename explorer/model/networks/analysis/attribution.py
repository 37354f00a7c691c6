"""Attributing an output to the input tokens by integrated gradients (Sundararajan et al. 2017)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.inference import require_predicting
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.trace import Trace, read_input, softmax

_TOLERANCE = 0.01
_WORST = 0.02  # the relative error that still counts as converged when the points run out
_CANCELLING = 5  # the sum of the absolute errors may be this many times the tolerance
_FIRST_POINTS = 32
# The most tokens in a batch, and the most points along the integration path.
_TRAINED = (20_000, 4096)
_PRETRAINED = (250, 512)


class Explanation(NamedTuple):
    """Each token's attribution to one label or predicted token."""

    label: str
    tokens: list[str]
    attributions: list[float]  # positive towards the label
    margin: float  # the label's logit less the mean of the others
    baseline: float  # the same with vectors of zero for the text's tokens
    converged: bool = True  # whether the attributions add up to the margin less the baseline

    @property
    def caution(self) -> str:
        if self.converged:
            return ""
        return _(
            "These attributions have not converged: they add up to {total:.3g}, and should add up "
            "to {wanted:.3g}. Do not rely on them. A shorter text may converge."
        ).format(total=sum(self.attributions), wanted=self.margin - self.baseline)


def explain(
    network: Network, text: str, label: str | None = None, step: int | None = None
) -> Work[Explanation]:
    """Return each token's attribution to an output of the network, by integrated gradients.

    The output is `label`, or by default the one that the network predicts. It is read at `step`, or
    by default at the first blank, or after the last token if there is no blank.
    The path starts from vectors of zero. A pretrained classifier's [CLS] and [SEP] keep their own
    vectors, since they are in every text, and would otherwise take credit from its words.
    """
    if network.kind == "seq2seq":
        message = _("Only a label or a next token can be explained, and this network translates.")
        raise WordscopeError(message)
    if label is not None and label not in network.target.ids:
        raise WordscopeError(_("The network has no label “{label}”.").format(label=label))
    require_predicting(network)
    tokens, ids = read_input(network, text)
    require_torch()
    import torch

    from explorer.model.networks.forward import differentiable_runner

    blanks = np.flatnonzero(ids == network.source.blank).tolist()
    end = next(iter(blanks if step is None else [step]), len(ids) - 1) + 1
    if network.is_causal_lm:
        tokens = tokens[:end]
        ids = ids[:end]
    runner = differentiable_runner(network)
    x = runner.embed(runner.tensor(ids[None]))
    origin = torch.zeros_like(x)
    if network.is_classifier and isinstance(network.source, Pieces):
        added = np.flatnonzero(np.isin(ids, network.source.tokenizer.encode("").ids)).tolist()
        origin[:, added] = x[:, added]
    way = x - origin

    def logits(scaled: torch.Tensor) -> torch.Tensor:
        readout = runner.summary(runner.read(scaled)[-1], runner.tensor([end] * len(scaled)))
        return runner.logits(readout).double()

    def along(shares: np.ndarray) -> torch.Tensor:
        return origin + torch.from_numpy(shares).to(x)[:, None, None] * way

    ends = logits(along(np.array([0.0, 1])))
    output = int(ends[1].argmax()) if label is None else network.target.ids[label]
    contrast = torch.full((ends.shape[1],), -1 / (ends.shape[1] - 1), dtype=torch.float64)
    contrast[output] = 1
    baseline, margin = (ends @ contrast).tolist()
    room, most = _PRETRAINED if network.is_pretrained else _TRAINED
    if network.is_transformer:
        room //= 1 + len(ids) // 100  # α's size is quadratic in length

    def evaluate(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scaled = along(shares).requires_grad_()
        margins = logits(scaled) @ contrast
        slopes = (torch.autograd.grad(margins.sum(), scaled)[0] * way).sum(dim=2)
        return margins.detach().numpy(), slopes.detach().double().numpy()

    found = yield from _integrate(evaluate, baseline, margin, max(room // len(ids), 1), most)
    converged = bool(abs(found.sum() - (margin - baseline)) <= _allowed(_WORST, margin - baseline))
    name = network.target.tokens[output]
    return Explanation(name, tokens, found.tolist(), margin, baseline, converged)


def _allowed(tolerance: float, total: float) -> float:
    return tolerance * abs(total) + 1e-5


def _integrate(
    evaluate: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    first: float,
    last: float,
    batch: int,
    most: int,
) -> Work[np.ndarray]:
    """Return attribution_t = x_t · ∫₀¹ ∂margin(a·x) / ∂x_t da, by an adaptive midpoint rule.

    x is measured from the start of the path.
    `evaluate` gives the margin and each token's slope at some values of a. A stretch's slopes must
    add up to the margin's rise over it, so the stretches that miss most are halved, until all add
    up or there are `most` of them. The points thus gather where a gate or a norm makes a jump.
    """
    used = 0

    def measured(shares: np.ndarray) -> Work[tuple[np.ndarray, np.ndarray]]:
        nonlocal used
        found = []
        for start in range(0, len(shares), batch):
            yield Progress(_("Explaining"), min(used / (2 * most), 1))
            found.append(evaluate(shares[start : start + batch]))
            used += len(found[-1][0])
        return np.concatenate([pair[0] for pair in found]), np.concatenate(
            [pair[1] for pair in found]
        )

    # (stretches, 2): where each starts and ends, and the margins there
    bounds = np.array([[0.0, 1]])
    margins = np.array([[first, last]])
    middles, slopes = yield from measured(bounds.mean(axis=1))
    allowed = _allowed(_TOLERANCE, last - first)
    while True:
        parts = slopes * np.diff(bounds)
        errors = parts.sum(axis=1) - np.diff(margins)[:, 0]
        sizes = np.abs(errors)
        is_started = len(bounds) >= min(_FIRST_POINTS, most)
        adds_up = abs(errors.sum()) <= allowed and sizes.sum() <= _CANCELLING * allowed
        if len(bounds) >= most or (is_started and adds_up) or not np.isfinite(errors).all():
            return parts.sum(axis=0)
        count = len(bounds)
        if is_started:  # at least a sixteenth, since a small batch takes as long as a larger one
            count = max(int((sizes >= sizes.max() / 8).sum()), count // 16)
        worst, others = np.split(np.argsort(-sizes), [min(count, most - len(bounds))])
        halves = _halved(bounds[worst], bounds[worst].mean(axis=1))
        bounds = np.vstack([bounds[others], halves])
        margins = np.vstack([margins[others], _halved(margins[worst], middles[worst])])
        new_middles, new_slopes = yield from measured(halves.mean(axis=1))
        middles = np.append(middles[others], new_middles)
        slopes = np.vstack([slopes[others], new_slopes])


def _halved(ends: np.ndarray, middles: np.ndarray) -> np.ndarray:
    return np.column_stack([np.append(ends[:, 0], middles), np.append(middles, ends[:, 1])])


def _closing(pieces: Pieces) -> int:
    """Return how many special tokens the tokenizer puts after a text."""
    return int(pieces.tokenizer.encode("a").special_tokens_mask[::-1].index(0))


def as_it_reads(traced: Trace, label: str) -> Work[np.ndarray]:
    """Return the label's probability after each token.

    A transformer has to be run on each prefix of the text. A pretrained one gets its closing
    token after each, since it has seen no text without.
    """
    network = traced.network
    ids = traced.source.ids
    if not network.is_transformer:
        return softmax(traced.logits_of(traced.readout))[:, network.target.ids[label]]
    from explorer.model.networks.forward import differentiable_runner, final_logits

    beginnings = Ragged(ids, np.zeros(len(ids), int), np.arange(len(ids)) + 1)
    if isinstance(network.source, Pieces):
        closing = ids[len(ids) - _closing(network.source) :]
        ends = np.minimum(np.arange(len(ids)) + 1, len(ids) - len(closing))
        beginnings = Ragged.of([np.append(ids[:end], closing) for end in ends])
    logits = yield from final_logits(differentiable_runner(network), beginnings)
    return softmax(logits)[:, network.target.ids[label]]
