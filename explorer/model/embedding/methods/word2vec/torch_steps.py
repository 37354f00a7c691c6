"""One step of gradient descent on a batch of windows, in place, with torch.

A strip is a run of consecutive windows. They share most of their centre words, so a strip is
scored as one matrix product, of which a mask keeps the band of real pairs.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import softplus

from explorer.model.embedding.methods.batches import MOST_CONTRIBUTIONS, crowding_scale


class Batch(NamedTuple):
    centres: Tensor  # (strips, places) the strip's words, and a window more on each side
    targets: Tensor  # (strips, STRIP, 1 + negatives) each true context, then its noise words
    paired: Tensor  # (strips, STRIP, places) whether that centre is within that window


Step = Callable[[Tensor, Tensor, Batch, float], Tensor]  # returns the summed loss, and the pairs


def _signs(targets: Tensor, dtype: torch.dtype) -> Tensor:
    # s = +1 for the true context, −1 for a noise word, 0 for one that equals the true context
    s = -(targets != targets[..., :1]).to(dtype)
    s[..., 0] = 1
    return s


def skipgram_step(v: Tensor, u: Tensor, batch: Batch, rate: float) -> Tensor:
    centres = batch.centres
    targets = batch.targets
    paired = batch.paired.to(v.dtype)
    strips, places = centres.shape
    v_c = v.index_select(0, centres.flatten()).view(strips, places, -1)
    u_j = u.index_select(0, targets.flatten()).view(strips, -1, u.shape[1])
    s = _signs(targets, v.dtype)
    s_paired = (s[..., None] * paired[:, :, None, :]).view(strips, -1, places)
    # loss = Σ −log σ(s · u_j·v_c)
    negative_margin = torch.bmm(u_j, v_c.mT).mul_(s_paired).neg_()
    totals = torch.stack([softplus(negative_margin).mul_(s_paired.abs()).sum(), paired.sum()])
    # g = s · σ(−s · u_j·v_c);  v_c += rate · Σ_j g · u_j;  u_j += rate · Σ_c g · v_c
    g = negative_margin.sigmoid_().mul_(s_paired)
    v_scale = crowding_scale(centres, paired.sum(dim=1), len(v))
    u_scale = crowding_scale(targets, s.abs() * paired.amax(dim=2, keepdim=True), len(u))
    v_change = torch.bmm(g.mT, u_j).mul_(v_scale[..., None])
    u_change = torch.bmm(g.mul_(u_scale.view(strips, -1, 1)), v_c)
    v.index_add_(0, centres.flatten(), v_change.flatten(0, 1), alpha=rate)
    u.index_add_(0, targets.flatten(), u_change.flatten(0, 1), alpha=rate)
    return totals


def cbow_step(v: Tensor, u: Tensor, batch: Batch, rate: float) -> Tensor:
    centres = batch.centres
    targets = batch.targets
    paired = batch.paired.to(v.dtype)
    sizes = paired.sum(dim=2, keepdim=True)  # (strips, STRIP, 1)
    v_c = v.index_select(0, centres.flatten()).view(*centres.shape, -1)
    u_j = u.index_select(0, targets.flatten()).view(*targets.shape, -1)
    mean = torch.bmm(paired / sizes.clamp(min=1), v_c)  # (strips, STRIP, dim)
    s = _signs(targets, v.dtype) * (sizes > 0)
    # loss = Σ −log σ(s · u_j·v̄)
    negative_margin = (u_j * mean[:, :, None]).sum(dim=3).mul_(s).neg_()
    totals = torch.stack([softplus(negative_margin).mul_(s.abs()).sum(), s[..., 0].sum()])
    # g = s · σ(−s · u_j·v̄);  each v in the mean += rate · Σ_j g · u_j;  u_j += rate · g · v̄
    g = negative_margin.sigmoid_().mul_(s)
    v_scale = crowding_scale(centres, paired.sum(dim=1), len(v))
    u_scale = crowding_scale(targets, s.abs(), len(u))
    v_change = torch.bmm(paired.mT, u_j.mul_(g[..., None]).sum(dim=2)).mul_(v_scale[..., None])
    u_change = torch.mul(g.mul_(u_scale)[..., None], mean[:, :, None], out=u_j)
    v.index_add_(0, centres.flatten(), v_change.flatten(0, 1), alpha=rate)
    u.index_add_(0, targets.flatten(), u_change.flatten(0, 2), alpha=rate)
    return totals


def through_pieces(step: Step, starts: Tensor, pieces: Tensor, shares: Tensor) -> Step:
    """The same step, where a word's vector is Σ shares[p] · v[pieces[p]], for p from its start.

    Words differ in their number of pieces, so each batch waits for the device to count them.
    """

    def stepped(v: Tensor, u: Tensor, batch: Batch, rate: float) -> Tensor:
        words, centres = batch.centres.unique(return_inverse=True)
        counts = starts[words + 1] - starts[words]
        owners = torch.repeat_interleave(counts)
        offsets = (starts[words] - counts.cumsum(0) + counts)[owners]
        entries = offsets + torch.arange(len(owners), device=v.device)
        rows = pieces[entries]
        parts = v.index_select(0, rows).mul_(shares[entries, None])
        before = v.new_zeros(len(words), v.shape[1]).index_add_(0, owners, parts)
        after = before.clone()
        pairs = batch.paired.sum(dim=1).flatten().to(v.dtype)
        steps = v.new_zeros(len(words)).index_add_(0, centres.flatten(), pairs)
        # A step counts for a piece by its share of the word: twice, as all the pieces move at once.
        crowd = steps.clamp_(max=MOST_CONTRIBUTIONS)[owners] * shares[entries] * 2
        scale = crowding_scale(rows, crowd, len(v))
        totals = step(after, u, batch._replace(centres=centres), rate)
        torch.index_select(after.sub_(before), 0, owners, out=parts)
        v.index_add_(0, rows, parts.mul_(scale[:, None]))
        return totals

    return stepped
