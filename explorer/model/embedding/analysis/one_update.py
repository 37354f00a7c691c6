"""One step of word2vec or GloVe with every number on the way, made on a copy of a model."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import copy as shallow_copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.glove import objective as glove
from explorer.model.embedding.methods.word2vec import objective as word2vec
from explorer.model.embedding.methods.word2vec.sampling import noise_probabilities

WeightRow = tuple[str, int]  # the name of a weight, and a word's row in it


class Move(NamedTuple):
    place: WeightRow
    before: np.ndarray
    after: np.ndarray


class ModelCopy:
    """A copy-on-write view of a model's weights, which stores only the rows that change."""

    def __init__(
        self,
        model: Embedding,
        starting_weights: Callable[[int, int, int], Mapping[str, np.ndarray]] | None = None,
    ) -> None:
        """Copy the model, or its untrained state if its trainer's `starting_weights` is given."""
        assert model.record is not None
        self.model = model
        self.settings = model.record.settings
        self.updates = 0
        self._weights = model.weights
        if starting_weights:
            words, dim = model.weights["centre"].shape
            self._weights = starting_weights(words, dim, self.settings["seed"])
            if model.subwords:  # the shared pieces start at zero
                more = ((0, len(model.weights["pieces"]) - words), (0, 0))
                self._weights = {**self._weights, "pieces": np.pad(self._weights["centre"], more)}
        self._changed: dict[WeightRow, np.ndarray] = {}

    def __getitem__(self, place: WeightRow) -> np.ndarray:
        return self._changed.get(place, self._weights[place[0]][place[1]].astype(np.float64))

    def parts_of(self, word: int) -> list[WeightRow]:
        """Return the weight rows whose mean is the word's centre vector v."""
        if (subwords := self.model.subwords) is None:
            return [("centre", word)]
        rows = subwords.rows_of(self.model.lexicon.words[word], word)
        return [("pieces", row) for row in rows.tolist()]

    def after(self, moves: Sequence[Move]) -> "ModelCopy":
        """Return a further copy, in which these moves have been made."""
        moved = shallow_copy(self)
        moved._changed = self._changed | {move.place: move.after for move in moves}
        moved.updates += 1
        return moved

    def draw_noise(self, context: int) -> list[int]:
        """Return random noise words. As in training, a draw of the true context is skipped."""
        counts = self.model.lexicon.counts
        assert counts is not None
        random = np.random.default_rng([self.settings["seed"], self.updates, context])
        drawn = random.choice(
            len(counts), self.settings["negatives"], p=noise_probabilities(counts)
        )
        return drawn[drawn != context].tolist()


@dataclass(frozen=True, eq=False)
class Word2VecUpdate:
    """The quantities in one step of word2vec.

    The arrays have an entry for the true context, and then one for each noise word.
    """

    targets: list[int]
    dots: np.ndarray
    sigmoids: np.ndarray
    losses: np.ndarray
    errors: np.ndarray
    moves: list[Move]  # of v_c, of each u, and then of the vectors that v_c is the mean of
    dots_after: np.ndarray
    loss_after: float


def word2vec_update(
    copy: ModelCopy, centres: Sequence[int], context: int, noise: Sequence[int], rate: float
) -> Word2VecUpdate:
    """Return one gradient step of word2vec, without applying it to `copy`.

    `centres` holds one word for skip-gram, and a window of words for CBOW.
    """
    targets = [context, *noise]
    words = list(map(copy.parts_of, centres))

    def mean(vector_at: Callable[[WeightRow], np.ndarray]) -> np.ndarray:
        return np.mean([np.mean(list(map(vector_at, parts)), axis=0) for parts in words], axis=0)

    v = mean(copy.__getitem__)
    u = np.array([copy["context", target] for target in targets])
    of_v, of_u = word2vec.gradients(v, u)
    # Each row takes the whole gradient, once for every word that it is a part of.
    uses = Counter(place for parts in words for place in dict.fromkeys(parts))
    stepped = {place: copy[place] - count * rate * of_v for place, count in uses.items()}
    new_v = mean(stepped.__getitem__)
    # A word that was drawn twice takes both its steps.
    new_u = u - rate * np.equal.outer(targets, targets) @ of_u
    moves = [Move(("mean", 0), v, new_v)]
    moves += [Move(("context", row), u[at], new_u[at]) for at, row in enumerate(targets)]
    moves += [Move(place, copy[place], after) for place, after in stepped.items()]
    return Word2VecUpdate(
        targets,
        u @ v,
        word2vec.sigmoid(u @ v),
        word2vec.losses(v, u),
        word2vec.errors(v, u),
        moves,
        new_u @ new_v,
        float(word2vec.losses(new_v, new_u).sum()),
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
    """Return one plain gradient step of GloVe on the pair (i, j), whose count is x.

    Real training also clips the gradient, and divides it by AdaGrad's √G.
    """
    x_max = copy.settings["x_max"]

    def fit(pair: glove.PairTerms) -> Fit:
        terms = map(float, (pair.w_i @ pair.w_j, pair.b_i, pair.b_j))
        return Fit._make([*terms, glove.error(pair, x), glove.loss(pair, x, x_max)])

    places = [("centre", i), ("context", j), ("centre_bias", i), ("context_bias", j)]
    old = glove.PairTerms._make(copy[place] for place in places)
    gradients = glove.gradients(old, x, x_max)
    new = glove.PairTerms._make(w - rate * g for w, g in zip(old, gradients, strict=True))
    moves = list(map(Move, places, old, new))
    f = float(glove.weighting(x, x_max))
    return GloVeUpdate(x, f, fit(old), float(gradients.b_i), moves, fit(new))


def plane_of(moves: Sequence[Move]) -> tuple[np.ndarray, np.ndarray]:
    """Return the vectors before and after the moves, each (moves, 2), projected onto a plane.

    The plane contains every step, so none is foreshortened. Contexts move along the centre's
    vector, so that is the first axis. The centre's own step gives the second.
    """
    vectors = [move for move in moves if np.ndim(move.before)]
    before, after = (np.array([move[side] for move in vectors]) for side in (1, 2))
    axes = np.zeros((before.shape[1], 2))
    found, sizes = np.linalg.qr(np.stack([before[0], after[0] - before[0]], axis=1))
    axes[:, : found.shape[1]] = found * np.where(np.diag(sizes) < 0, -1, 1)
    return before @ axes, after @ axes
