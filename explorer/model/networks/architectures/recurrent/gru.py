"""The GRU of `cells.gru` over a whole sequence, for training. torch has no fused one.

Its gradient is written by hand, so that the loops over time hold only what depends on the step
before: twelve operations a step, against about thirty through autograd.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, from_x: Tensor, start: Tensor, weights: Tensor) -> Tensor:
        """Return h at every step, as (steps, batch, units).

        `from_x` is (steps, batch, 3 × units) and `weights` is (3 × units, units). Both stack their
        parts in the order r, z, h̃.
        """
        units = start.shape[1]
        w_gates, w_candidate = weights.T.split(2 * units, dim=1)
        gates, candidate = (
            part.clone(memory_format=torch.contiguous_format)
            for part in from_x.split(2 * units, dim=2)
        )
        r, z = gates.chunk(2, dim=2)
        reset = torch.empty_like(candidate)
        h = start.expand(len(from_x) + 1, -1, -1).contiguous()
        for before, after, gates_t, r_t, z_t, reset_t, candidate_t in _by_step(
            h[:-1], h[1:], gates, r, z, reset, candidate
        ):
            # r_t, z_t = σ(W·[h_{t−1}, x_t] + b)
            gates_t.addmm_(before, w_gates).sigmoid_()
            # h̃_t = tanh(W·[r_t ⊙ h_{t−1}, x_t] + b)
            candidate_t.addmm_(torch.mul(r_t, before, out=reset_t), w_candidate).tanh_()
            # h_t = (1 − z_t) ⊙ h_{t−1} + z_t ⊙ h̃_t
            torch.lerp(before, candidate_t, z_t, out=after)
        ctx.save_for_backward(weights, h, gates, reset, candidate)
        return h[1:]

    @staticmethod
    def backward(ctx: Any, d_output: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the gradients of the three inputs.

        d_a names the gradient with respect to a. For r, z and h̃ it is taken before σ or tanh.
        """
        weights, h, gates, reset, candidate = ctx.saved_tensors
        units = h.shape[2]
        w_gates, w_candidate = weights.split(2 * units)
        r, z = gates.chunk(2, dim=2)
        kept = 1 - z
        # Each starts as its local slope, and the loop multiplies in what flows back.
        slopes = [reset * (1 - r), (candidate - h[:-1]) * z * kept, z * (1 - candidate**2)]
        d_all = torch.stack(slopes, dim=2)  # (steps, batch, 3, units)
        d_from_x = d_all.flatten(2)
        d_gates, d_candidate = d_from_x.split(2 * units, dim=2)
        d_h = torch.cat([torch.zeros_like(h[:1]), d_output])
        steps = _by_step(
            d_h[:-1], d_h[1:], d_all[:, :, 0], d_all[:, :, 1:], d_gates, d_candidate, r, kept
        )
        for (
            d_before,
            d_after,
            d_r,
            d_z_and_candidate,
            d_gates_t,
            d_candidate_t,
            r_t,
            kept_t,
        ) in reversed(steps):
            d_z_and_candidate.mul_(d_after[:, None])
            d_reset = d_candidate_t @ w_candidate
            d_r.mul_(d_reset)
            d_before.addcmul_(d_after, kept_t).addcmul_(d_reset, r_t).addmm_(d_gates_t, w_gates)
        d_weights = [
            d_sum.flatten(0, 1).T @ read.flatten(0, 1)
            for d_sum, read in ((d_gates, h[:-1]), (d_candidate, reset))
        ]
        return d_from_x, d_h[0], torch.cat(d_weights)


def _by_step(*sequences: Tensor) -> list[tuple[Tensor, ...]]:
    return list(zip(*(sequence.unbind() for sequence in sequences), strict=True))


class GRU(nn.GRU):
    """A GRU that has the parameters of torch's, but computes the equations of `cells.gru`."""

    def forward(self, x: Tensor, h: Tensor | None = None) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        w_x, w_h, *biases = self.parameters()
        from_x = linear(x.transpose(0, 1), w_x, biases[0] + biases[1] if biases else None)
        start = x.new_zeros(len(x), self.hidden_size) if h is None else h[0]
        states = Recurrence.apply(from_x, start, w_h)
        return states.transpose(0, 1), states[-1:]
