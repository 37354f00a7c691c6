"""Words as means of their pieces, with torch: reading their vectors, and handing out their steps.

How many pieces a batch has depends on its words. `sizes` counts them for many batches at once,
so that a step knows all its shapes without asking the device.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from explorer.model.embedding.methods.word2vec.damping import (
    RowUpdate,
    Sums,
    representatives,
    summed,
)

# Words that share a piece share its neighbours too, as with -tion, -tio and tion>.
_MOVING_TOGETHER = 4


class Used(NamedTuple):
    """The distinct words of a batch, with an entry for each piece of each word."""

    n_words: int
    words: Tensor  # (centres,) which of them each centre is
    owners: Tensor  # (entries,) which of them each entry belongs to
    rows: Tensor  # (entries,) in v
    shares: Tensor  # (entries,)

    def vectors(self, v: Tensor) -> Tensor:
        """Return the (centres, dim) vectors of the centre words, each the mean of its pieces."""
        parts = v.index_select(0, self.rows).mul_(self.shares[:, None])
        means = summed(parts, self.owners, self.n_words)
        return means.index_select(0, self.words)

    def damped(self, change: RowUpdate, size: int, rate: float) -> Tensor:
        """Return what each entry adds to its row of v, for a rate of 1.

        A piece takes the whole step of each word that has it. That is damped for the word, and
        then for the piece, which many words may be moving the same way.
        """
        words = Sums.of(change.descent, change.axis, self.words, self.n_words)
        curvatures = words.curvatures(change, self.words)
        factors = words.factors(curvatures, rate)
        left = (curvatures * factors).index_select(0, self.owners)
        # Along the axis all of a word's pieces move together. Across it, only a few do.
        left[:, 1] *= (_MOVING_TOGETHER * self.shares).clamp_(max=1)
        into = representatives(self.rows, size)
        descent = words.joined(factors).index_select(0, self.owners)
        pieces = Sums.of(descent, change.axis, into, len(into))
        return pieces.joined(pieces.factors(summed(left, into, len(into)), rate))


class SubwordTable(NamedTuple):
    """A word's vector is Σ shares[p] · v[rows[p]], for p from its start to the next word's."""

    starts: Tensor
    rows: Tensor
    shares: Tensor

    def sizes(self, centres: Tensor) -> Tensor:
        """Return (batches, 2): the different words in each row of `centres`, and their pieces."""
        ordered = centres.sort().values
        is_first = _is_first(ordered)
        counts = self.starts[ordered + 1] - self.starts[ordered]
        return torch.stack([is_first.sum(dim=1), (counts * is_first).sum(dim=1)], dim=1)

    def used_by(self, centres: Tensor, n_words: int, entries: int) -> Used:
        """Return the pieces of one batch, whose `sizes` are known."""
        ordered, order = centres.flatten().sort()
        numbers = _is_first(ordered).cumsum(0) - 1
        words = torch.empty_like(numbers).scatter_(0, order, numbers)
        different = ordered.new_empty(n_words).scatter_(0, numbers, ordered)
        starts = self.starts[different]
        counts = self.starts[different + 1] - starts
        owners = torch.repeat_interleave(counts, output_size=entries)
        places = (starts - counts.cumsum(0) + counts)[owners]
        places += torch.arange(entries, device=centres.device)
        return Used(n_words, words, owners, self.rows[places], self.shares[places])


def _is_first(ordered: Tensor) -> Tensor:
    return ordered.diff(prepend=ordered[..., :1] - 1) > 0
