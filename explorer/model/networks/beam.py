"""The tree of hypotheses that a beam search produces."""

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
    """Return the branches on the path from the root to this one, without the root."""
    path = []
    while branch > 0:
        path.append(branch)
        branch = tree[branch].parent
    return path[::-1]


def best_branch(tree: Sequence[Branch]) -> int:
    """Return the finished output with the best log probability per token.

    The score is per token because short outputs would otherwise always win. If no output has
    finished, the deepest branches compete.
    """
    kept = [at for at, branch in enumerate(tree) if at and branch.is_kept]
    ended = [at for at in kept if tree[at].token == END]
    candidates = ended or [at for at in kept if tree[at].depth == tree[-1].depth]
    return max(candidates, key=lambda at: tree[at].score / tree[at].depth)
