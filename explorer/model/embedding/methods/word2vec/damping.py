"""Damping a batch's summed update of a row, so that it acts like many small sequential steps.

The kernel steps a frequent word hundreds of times within the text of one batch, and each step
meets the error that the last one left. In a direction d in which the loss has the curvature H,
summed over those steps, they take the row to the minimum and no further. Their sum does that too,
if it is divided by max(1, rate · H). For a row that is scored against the vectors x_j,

    H = Σ_j h_j · (x_j·d)²,   where h = σ·(1 − σ) is the loss's curvature in a score

The vectors have much in common, so H is far larger along their mean, the axis, than across it,
and what tells words apart lies across it. One factor for the whole step would hold that back, so
each of its two parts has a factor of its own.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

# While the vectors are still small there is no curvature to go by, and a crowded row would leap.
_LONGEST_STEP = 1.0
_SIDES = 2  # v and u both correct the same error, so each is left half of it


class RowUpdate(NamedTuple):
    """A batch's gradients and curvatures for one matrix, with an entry for each use of a row."""

    descent: Tensor  # (entries, dim) −∂loss / ∂row
    axis: Tensor  # (dim,) of unit length
    along: Tensor  # (entries,) H for the axis
    curvature: Callable[[Tensor], Tensor]  # from a d for each entry, (entries, dim), to its H


class Sums(NamedTuple):
    """Each row's summed negative gradient, split into its parts along the axis and across it."""

    axis: Tensor  # (dim,)
    along: Tensor  # (rows,)
    across: Tensor  # (rows, dim)
    squares: Tensor  # (rows, 2) the squared length of each part

    @classmethod
    def of(cls, descent: Tensor, axis: Tensor, into: Tensor, rows: int) -> "Sums":
        total = summed(descent, into, rows)
        along = total @ axis
        across = total.addr_(along, axis, alpha=-1)
        squares = torch.stack([along, torch.linalg.vector_norm(across, dim=1)], dim=1).square_()
        return cls(axis, along, across, squares)

    def curvatures(self, change: RowUpdate, into: Tensor) -> Tensor:
        """Return (rows, 2): H in the direction of each part."""
        across = change.curvature(self.across.index_select(0, into))
        totals = summed(torch.stack([change.along, across], dim=1), into, len(self.along))
        totals[:, 1] /= self.squares[:, 1].clamp(min=1e-20)
        return totals.mul_(_SIDES)

    def factors(self, curvatures: Tensor, rate: float) -> Tensor:
        """Return the (rows, 2) damping factors by which the two parts are multiplied."""
        factors = (rate * curvatures).clamp_(min=1).reciprocal_()
        length = rate * (factors.square() * self.squares).sum(dim=1, keepdim=True).sqrt_()
        return factors.div_((length / _LONGEST_STEP).clamp_(min=1))

    def joined(self, factors: Tensor) -> Tensor:
        """Return the (rows, dim) sum of the two damped parts. It overwrites `across`."""
        return self.across.mul_(factors[:, 1:]).addr_(self.along * factors[:, 0], self.axis)


def summed(values: Tensor, into: Tensor, rows: int) -> Tensor:
    return values.new_zeros(rows, values.shape[1]).index_add_(0, into, values)


def representatives(rows: Tensor, size: int) -> Tensor:
    """Return, for each entry, the one entry that stands for its row of a matrix of `size` rows.

    Sums are gathered there, so no shape depends on the number of different rows, which only the
    device knows.
    """
    entries = torch.arange(len(rows), device=rows.device)
    return rows.new_empty(size).scatter_(0, rows, entries)[rows]


def damped(rows: Tensor, change: RowUpdate, size: int, rate: float) -> Tensor:
    """Return what each entry adds to its row, in a matrix of `size` rows, for a rate of 1."""
    into = representatives(rows, size)
    sums = Sums.of(change.descent, change.axis, into, len(rows))
    return sums.joined(sums.factors(sums.curvatures(change, into), rate))
