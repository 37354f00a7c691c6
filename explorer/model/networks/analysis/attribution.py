"""What each token does for a label: integrated gradients (Sundararajan et al. 2017)."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.inference import require_predicting
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace, read_input, softmax

_TOLERANCE = 0.01
# The tokens in a batch, and the most points along the path.
_TRAINED = (20_000, 4096)
_PUBLISHED = (250, 512)


class Explanation(NamedTuple):
    label: str
    tokens: list[str]
    attributions: list[float]  # positive towards the label
    margin: float  # the label's logit less the mean of the others
    baseline: float  # the same for input vectors of zero. The attributions add up to the rest.


def explain(
    network: Network, text: str, label: str | None = None, step: int | None = None
) -> Work[Explanation]:
    """Of the label that the network gives, unless another is named.

    It is that at `step`; or else at the first blank, or after the last token.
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
    if network.writes:
        tokens = tokens[:end]
        ids = ids[:end]
    runner = differentiable_runner(network)
    x = runner.embed(runner.tensor(ids[None]))

    def logits(scaled: torch.Tensor) -> torch.Tensor:
        readout = runner.summary(runner.read(scaled)[-1], runner.tensor([end] * len(scaled)))
        return runner.logits(readout).double()

    def along(shares: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(shares).to(x)[:, None, None] * x

    ends = logits(along(np.array([0.0, 1])))
    output = int(ends[1].argmax()) if label is None else network.target.ids[label]
    contrast = torch.full((ends.shape[1],), -1 / (ends.shape[1] - 1), dtype=torch.float64)
    contrast[output] = 1
    baseline, margin = (ends @ contrast).tolist()
    points = 32
    room, most = _PUBLISHED if network.folder else _TRAINED
    room //= 1 + len(ids) // 100 * bool(network.window)  # α grows with the square
    while True:
        # attribution_t = x_t · ∫₀¹ ∂margin(a·x) / ∂x_t da, by the midpoint rule
        shares = (np.arange(points) + 0.5) / points
        total = torch.zeros_like(x[0])
        for batch in np.array_split(shares, min(points * len(ids) // room + 1, points)):
            yield Progress(_("Explaining"))
            scaled = along(batch).requires_grad_()
            total += torch.autograd.grad((logits(scaled) @ contrast).sum(), scaled)[0].sum(0)
        found = (total * x[0]).sum(dim=1) / points
        error = abs(found.sum().item() - (margin - baseline))
        if error <= _TOLERANCE * abs(margin - baseline) + 1e-5 or points >= most:
            return Explanation(
                network.target.tokens[output], tokens, found.tolist(), margin, baseline
            )
        points *= 2


def as_it_reads(traced: Trace, label: str) -> Work[np.ndarray]:
    """The label's probability after each token. A transformer has to be given each beginning."""
    network = traced.network
    ids = traced.source.ids
    if network.window is None:
        return softmax(traced.logits_of(traced.readout))[:, network.target.ids[label]]
    from explorer.model.networks.forward import differentiable_runner, final_logits

    beginnings = Ragged(ids, np.zeros(len(ids), int), np.arange(len(ids)) + 1)
    logits = yield from final_logits(differentiable_runner(network), beginnings)
    return softmax(logits)[:, network.target.ids[label]]
