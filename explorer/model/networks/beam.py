"""What a beam search leaves behind."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.model.networks.data.vocabulary import END


class Branch(NamedTuple):
    parent: int
    token: int
    depth: int
    score: float  # the log probability of the output so far
    probability: float  # of this token, after its parent's
    is_kept: bool


def path_to(tree: Sequence[Branch], branch: int) -> list[int]:
    """The branches from just after the root to this one."""
    path = []
    while branch > 0:
        path.append(branch)
        branch = tree[branch].parent
    return path[::-1]


def best_branch(tree: Sequence[Branch]) -> int:
    """Of the outputs that ended, by log probability per token, or short ones would always win."""
    kept = [at for at, each in enumerate(tree) if at and each.is_kept]
    ended = [at for at in kept if tree[at].token == END]
    candidates = ended or [at for at in kept if tree[at].depth == tree[-1].depth]
    return max(candidates, key=lambda at: tree[at].score / tree[at].depth)
