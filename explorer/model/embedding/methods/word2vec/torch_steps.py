"""One step of gradient descent on a batch of windows, in place, with torch.

A strip is a run of consecutive windows. They share most of their centre words, so a strip is
scored as one matrix product, of which a mask keeps the band of real pairs.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, softplus

from explorer.model.embedding.methods.word2vec.damping import RowUpdate, damped
from explorer.model.embedding.methods.word2vec.torch_pieces import Used


class WindowBatch(NamedTuple):
    centres: Tensor  # (strips, places) the strip's words, and a window more on each side
    targets: Tensor  # (strips, STRIP, 1 + negatives) each true context, then its noise words
    paired: Tensor  # (strips, STRIP, places) whether that centre is within that window


# From the vectors of a batch's centres and targets: its summed loss and its pairs, and the changes
# of v and of u.
Gradients = Callable[[Tensor, Tensor, WindowBatch], tuple[Tensor, RowUpdate, RowUpdate]]


def step(
    v: Tensor, u: Tensor, batch: WindowBatch, rate: float, gradients: Gradients, pieces: Used | None
) -> Tensor:
    """Update v and u, and return the summed loss and the number of pairs."""
    centres = batch.centres.flatten()
    targets = batch.targets.flatten()
    v_c = pieces.vectors(v) if pieces else v.index_select(0, centres)
    u_j = u.index_select(0, targets).view(*batch.targets.shape, -1)
    totals, of_v, of_u = gradients(v_c.view(*batch.centres.shape, -1), u_j, batch)
    v_step = pieces.damped(of_v, len(v), rate) if pieces else damped(centres, of_v, len(v), rate)
    u_step = damped(targets, of_u, len(u), rate)
    v.index_add_(0, pieces.rows if pieces else centres, v_step, alpha=rate)
    u.index_add_(0, targets, u_step, alpha=rate)
    return totals


def skipgram_gradients(
    v_c: Tensor, u_j: Tensor, batch: WindowBatch
) -> tuple[Tensor, RowUpdate, RowUpdate]:
    paired = batch.paired.to(v_c.dtype)
    u_j = u_j.flatten(1, 2)  # (strips, targets, dim)
    s = (_signs(batch.targets, v_c.dtype)[..., None] * paired[:, :, None, :]).flatten(1, 2)
    loss, g, h = _logistic(u_j @ v_c.mT, s)
    # v_c += rate · Σ_j g · u_j;  u_j += rate · Σ_c g · v_c
    of_v = _change(g.mT @ u_j, h.mT, u_j)
    of_u = _change(g @ v_c, h, v_c)
    return torch.stack([loss, paired.sum()]), of_v, of_u


def cbow_gradients(
    v_c: Tensor, u_j: Tensor, batch: WindowBatch
) -> tuple[Tensor, RowUpdate, RowUpdate]:
    paired = batch.paired.to(v_c.dtype)
    sizes = paired.sum(dim=2, keepdim=True)  # (strips, STRIP, 1)
    mean = (paired / sizes.clamp(min=1)) @ v_c  # (strips, STRIP, dim)
    s = _signs(batch.targets, v_c.dtype) * (sizes > 0)
    loss, g, h = _logistic((u_j @ mean[..., None])[..., 0], s)
    # each v in the mean += rate · Σ_j g · u_j;  u_j += rate · g · v̄
    in_the_mean = (h[..., None] * paired[:, :, None, :]).flatten(1, 2)
    descent = paired.mT @ (g[:, :, None] @ u_j)[:, :, 0]
    of_v = _change(descent, in_the_mean.mT, u_j.flatten(1, 2))
    mean = mean[:, :, None]
    of_u = _change(g[..., None] * mean, h[..., None], mean)
    return torch.stack([loss, s[..., 0].sum()]), of_v, of_u


def _change(descent: Tensor, h: Tensor, x: Tensor) -> RowUpdate:
    """Return the change of rows, (..., m, dim), that are scored against x, (..., n, dim).

    h is (..., m, n).
    """
    axis = normalize(h.sum(dim=-2).flatten() @ x.flatten(0, -2), dim=0)

    def curvature(d: Tensor) -> Tensor:
        # H = Σ_j h_j · (x_j·d)²
        return (d.view_as(descent) @ x.mT).square_().mul_(h).sum(dim=-1).flatten()

    along = (h * (x @ axis).square_()[..., None, :]).sum(dim=-1).flatten()
    return RowUpdate(descent.flatten(0, -2), axis, along, curvature)


def _signs(targets: Tensor, dtype: torch.dtype) -> Tensor:
    # s = +1 for the true context, −1 for a noise word, 0 for one that equals the true context
    s = -(targets != targets[..., :1]).to(dtype)
    s[..., 0] = 1
    return s


def _logistic(scores: Tensor, s: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return the summed loss, and for each score the slope downhill g and the curvature h."""
    is_scored = s.abs()
    negative_margin = scores.mul_(s).neg_()
    # loss = Σ −log σ(s · score)
    loss = softplus(negative_margin).mul_(is_scored).sum()
    # g = s · p and h = p · (1 − p), where p = σ(−s · score)
    p = negative_margin.sigmoid_()
    # Far on the wrong side the loss is straight, and its true h would allow a step without end.
    return loss, p * s, (1 - p).clamp_(min=0.25).mul_(p).mul_(is_scored)
