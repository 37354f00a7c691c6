"""The pairs of units that rotary positions turn (Su et al. 2021), for one query and one key."""

from typing import NamedTuple

import numpy as np

from explorer.model.networks.architectures.transformer.head import Head


class TurnedPairs(NamedTuple):
    """One token's Q or K, with each pair as the complex number x_m + i·x_{m + d/2}."""

    before: np.ndarray  # (d/2,)
    after: np.ndarray  # (d/2,)
    angles: np.ndarray  # (d/2,) in radians
    position: int  # counted from 0. It is 0 for every token if What if took the positions away.


def turned_pairs(head: Head, name: str, step: int) -> TurnedPairs:
    """Return the pairs of "q" or "k" of the token at `step`."""

    def pairs(x: np.ndarray) -> np.ndarray:
        first, second = np.split(x[step], 2)
        return first + 1j * second

    before = head[f"{name}_normed" if head.design.qk_norm else f"{name}_projected"]
    angles = head.angles[step]
    return TurnedPairs(pairs(before), pairs(head[name]), angles, step if angles.any() else 0)


def pair_of(head: Head) -> int:
    """Return m, the number of the pair that the chosen unit belongs to."""
    return head.unit % (head.width // 2)
