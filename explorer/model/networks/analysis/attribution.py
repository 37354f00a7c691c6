"""What each token does for a label: integrated gradients (Sundararajan et al. 2017)."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.network import Network
from explorer.model.networks.trace import read_input

_TOLERANCE = 0.01
_MOST_POINTS = 4096
_BATCH_TOKENS = 20_000


class Explanation(NamedTuple):
    label: str
    tokens: list[str]
    attributions: list[float]  # positive towards the label
    margin: float  # the label's logit less the mean of the others
    baseline: float  # the same for input vectors of zero. The attributions add up to the rest.


def explain(network: Network, text: str, label: str | None = None) -> Work[Explanation]:
    """Of the label that the network gives, unless another is named."""
    if network.kind == "seq2seq":
        message = _("Only a label or a next token can be explained, and this network translates.")
        raise WordscopeError(message)
    if label is not None and label not in network.target.ids:
        raise WordscopeError(_("The network has no label “{label}”.").format(label=label))
    tokens, ids = read_input(network, text)
    require_torch()
    import torch

    runner = architecture_of(network).runner(network, exact=True)
    x = runner.embed(runner.tensor(ids[None]))

    def logits(scaled: torch.Tensor) -> torch.Tensor:
        readout = runner.summary(runner.read(scaled)[-1], runner.tensor([len(ids)] * len(scaled)))
        return runner.logits(readout).double()

    def along(shares: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(shares)[:, None, None] * x

    ends = logits(along(np.array([0.0, 1])))
    output = int(ends[1].argmax()) if label is None else network.target.ids[label]
    contrast = torch.full((ends.shape[1],), -1 / (ends.shape[1] - 1), dtype=torch.float64)
    contrast[output] = 1
    baseline, margin = (ends @ contrast).tolist()
    points = 32
    while True:
        # attribution_t = x_t · ∫₀¹ ∂margin(a·x) / ∂x_t da, by the midpoint rule
        shares = (np.arange(points) + 0.5) / points
        total = torch.zeros_like(x[0])
        for batch in np.array_split(shares, min(points * len(ids) // _BATCH_TOKENS + 1, points)):
            yield Progress(_("Explaining"))
            scaled = along(batch).requires_grad_()
            total += torch.autograd.grad((logits(scaled) @ contrast).sum(), scaled)[0].sum(0)
        found = (total * x[0]).sum(dim=1) / points
        error = abs(found.sum().item() - (margin - baseline))
        if error <= _TOLERANCE * abs(margin - baseline) + 1e-5 or points >= _MOST_POINTS:
            return Explanation(
                network.target.tokens[output], tokens, found.tolist(), margin, baseline
            )
        points *= 2
