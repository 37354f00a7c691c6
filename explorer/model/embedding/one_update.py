"""One step of skip-gram or GloVe with every number on the way, made on a copy of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.glove.settings import weighting
from explorer.model.embedding.skipgram.sampling import noise_probabilities
from explorer.model.embedding.starting_weights import starting_weights

Place = tuple[str, int]  # the name of a weight, and a word's row in it


class Move(NamedTuple):
    place: Place
    before: np.ndarray
    after: np.ndarray


class ModelCopy:
    """Only the rows that change are really copied."""

    def __init__(self, model: Embedding, untrained: bool = False) -> None:
        assert model.record is not None
        self.model, self.settings, self.updates = model, model.record.settings, 0
        shape = model.weights["centre"].shape
        self._weights = (
            starting_weights(model.kind, shape[0], shape[1], self.settings["seed"])
            if untrained
            else model.weights
        )
        self._changed: dict[Place, np.ndarray] = {}

    def __getitem__(self, place: Place) -> np.ndarray:
        return self._changed.get(place, self._weights[place[0]][place[1]].astype(np.float64))

    def apply(self, moves: Sequence[Move]) -> None:
        self._changed |= {move.place: move.after for move in moves}
        self.updates += 1

    def draw_noise(self, context: int) -> list[int]:
        """As in training, a draw that hits the true context is skipped."""
        counts = self.model.lexicon.counts
        assert counts is not None
        random = np.random.default_rng([self.settings["seed"], self.updates, context])
        drawn = random.choice(
            len(counts), self.settings["negatives"], p=noise_probabilities(counts)
        )
        return drawn[drawn != context].tolist()


@dataclass(frozen=True, eq=False)
class SkipGramUpdate:
    """The arrays have an entry for the true context, and then one for each noise word."""

    targets: list[int]
    dots: np.ndarray
    sigmoids: np.ndarray
    losses: np.ndarray
    errors: np.ndarray
    moves: list[Move]  # the centre's first
    dots_after: np.ndarray
    loss_after: float


def skipgram_update(
    copy: ModelCopy, centre: int, context: int, noise: Sequence[int], rate: float
) -> SkipGramUpdate:
    targets = [context, *noise]
    v, u = copy["centre", centre], np.array([copy["context", each] for each in targets])
    is_true = np.arange(len(targets)) == 0

    def losses(dots: np.ndarray) -> np.ndarray:
        # loss = −log σ(u_o · v_c) − Σ_m log σ(−u_{n_m} · v_c)
        return np.logaddexp(0, np.where(is_true, -dots, dots))

    dots = u @ v
    sigmoids = np.exp(-np.logaddexp(0, -dots))
    errors = sigmoids - is_true  # ∂loss / ∂(u · v)
    new_v = v - rate * errors @ u
    # A word that was drawn twice takes both its steps.
    new_u = u - rate * np.outer(np.equal.outer(targets, targets) @ errors, v)
    moves = [Move(("centre", centre), v, new_v)]
    moves += [Move(("context", row), u[at], new_u[at]) for at, row in enumerate(targets)]
    after = new_u @ new_v
    return SkipGramUpdate(
        targets, dots, sigmoids, losses(dots), errors, moves, after, float(losses(after).sum())
    )


class Fit(NamedTuple):
    dot: float
    centre_bias: float
    context_bias: float
    error: float
    loss: float

    @property
    def value(self) -> float:
        return self.dot + self.centre_bias + self.context_bias


@dataclass(frozen=True, eq=False)
class GloVeUpdate:
    x: float
    f: float
    before: Fit
    gradient: float  # ∂loss / ∂(fitted value)
    moves: list[Move]  # w_i, w̃_j, b_i, b̃_j
    after: Fit


def glove_update(copy: ModelCopy, i: int, j: int, x: float, rate: float) -> GloVeUpdate:
    """A plain gradient step. Training also clips it, and divides it by AdaGrad's √G."""
    f = float(weighting(np.array(x), copy.settings["x_max"]))

    def fit(w_i: np.ndarray, w_j: np.ndarray, b_i: np.ndarray, b_j: np.ndarray) -> Fit:
        # loss = f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)²
        error = float(w_i @ w_j + b_i + b_j - np.log(x))
        return Fit(float(w_i @ w_j), float(b_i), float(b_j), error, f * error**2)

    places = [("centre", i), ("context", j), ("centre_bias", i), ("context_bias", j)]
    old = [copy[place] for place in places]
    before = fit(*old)
    g = 2 * f * before.error
    w_i, w_j, b_i, b_j = old
    new = [w_i - rate * g * w_j, w_j - rate * g * w_i, b_i - rate * g, b_j - rate * g]
    return GloVeUpdate(x, f, before, g, list(map(Move, places, old, new)), fit(*new))


def plane_of(moves: Sequence[Move]) -> tuple[np.ndarray, np.ndarray]:
    """The vectors before and after, each (moves, 2), in a plane that holds every step whole.

    Contexts move along the centre's vector, so that is the first axis. The centre's own step
    gives the second.
    """
    vectors = [move for move in moves if np.ndim(move.before)]
    before, after = (np.array([move[side] for move in vectors]) for side in (1, 2))
    axes = np.zeros((before.shape[1], 2))
    found, sizes = np.linalg.qr(np.stack([before[0], after[0] - before[0]], axis=1))
    axes[:, : found.shape[1]] = found * np.where(np.diag(sizes) < 0, -1, 1)
    return before @ axes, after @ axes
