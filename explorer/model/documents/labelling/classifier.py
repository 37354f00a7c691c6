"""A linear classifier that learns at once, and its answers for rows that it did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.documents.labelling.class_mass import mass_shift
from explorer.model.documents.labelling.discriminant import (
    Discriminant,
    DualSolution,
    project,
    solve_iteratively,
)
from explorer.model.documents.labelling.stacking import Evidence, as_linear, fit_weights

FOLDS = 5
_FEW = 500  # rows, which have twice as many folds
MOST_EXACT = 1500  # rows; the exact solution takes their number cubed
_ENOUGH_HELD_OUT = 2000


class Mixture(NamedTuple):
    """One discriminant's share of the vectors, the smoothed vectors and the terms, and its λ."""

    shares: tuple[float, float, float]
    ridge: float


MIXTURES = (Mixture((1 / 3, 2 / 3, 0), 0.2), Mixture((0.2, 0.2, 0.6), 0.3), Mixture((1, 0, 0), 2))


@dataclass(frozen=True, eq=False)
class LinearClassifier:
    """logits = Σ block·weights + bias, over the blocks of the features."""

    weights: list[np.ndarray]  # for each block, (its features, classes)
    bias: np.ndarray  # (classes,)

    def logits(self, blocks: Sequence[Any]) -> np.ndarray:
        return project(blocks, self.weights) + self.bias


class Examples(NamedTuple):
    """The labelled rows, and a sample of the whole corpus. Both are given as blocks of features."""

    blocks: Sequence[Any]
    labels: np.ndarray  # (rows,) each of 0, 1, … up to the highest occurs
    is_random: np.ndarray  # (rows,) whether it was drawn at random, and so may be tested
    sample: Sequence[Any]

    def blocks_of(self, rows: np.ndarray) -> list[Any]:
        return [block[rows] for block in self.blocks]

    def counts(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.labels[rows], minlength=self.labels.max() + 1)


def fit_classifier(examples: Examples) -> Work[tuple[LinearClassifier, np.ndarray]]:
    """Return the classifier, and each row's class as predicted without it, or −1 if not tested.

    Nothing that has a part in a row's prediction has seen that row's label.
    """
    is_few = len(examples.labels) <= MOST_EXACT
    classifier, held_out = yield from (_leaving_one_out if is_few else _leaving_folds_out)(examples)
    return classifier, np.where(examples.is_random, held_out, -1)


def _joined(
    examples: Examples, rows: np.ndarray, discriminants: Sequence[Discriminant], weights: np.ndarray
) -> tuple[LinearClassifier, np.ndarray]:
    """Return the discriminants of these rows as one classifier, and the shift within its bias."""
    counts = examples.counts(rows)
    factors, bias = as_linear(weights, [each.norms for each in discriminants], counts)
    by_block = zip(*(each.directions for each in discriminants), strict=True)
    joined = [np.einsum("dfc,dc->fc", parts, factors.astype(np.float32)) for parts in by_block]
    drawn = examples.counts(rows[examples.is_random[rows]])
    shift = mass_shift(project(examples.sample, joined) + bias, counts, drawn)
    return LinearClassifier(joined, (bias + shift).astype(np.float32)), shift


def _leaving_one_out(examples: Examples) -> Work[tuple[LinearClassifier, np.ndarray]]:
    """Predict each row from all the others, with weights and shifts fitted without its fold.

    Leaving whole folds out would understate the accuracy, which still rises with every label.
    """
    labels = examples.labels
    classes = labels.max() + 1
    vectors, smoothed, terms = (block.astype(float) for block in examples.blocks)
    by_block = np.array([vectors @ vectors.T, smoothed @ smoothed.T, (terms @ terms.T).toarray()])
    grams = np.tensordot([mixture.shares for mixture in MIXTURES], by_block, 1)

    def fit(rows: np.ndarray) -> tuple[Evidence, np.ndarray, LinearClassifier, np.ndarray]:
        own, blocks = labels[rows], examples.blocks_of(rows)
        discriminants, products = [], []
        for gram, (shares, ridge) in zip(grams, MIXTURES, strict=True):
            solution = DualSolution(gram[rows][:, rows], own, classes, ridge)
            discriminants.append(solution.discriminant(blocks, shares))
            products.append(solution.left_out())
        others = examples.counts(rows) - (own[:, None] == np.arange(classes))
        evidence = Evidence.of(products, others)
        weights = fit_weights(evidence, own)
        return evidence, weights, *_joined(examples, rows, discriminants, weights)

    evidence, _weights, classifier, _shift = fit(np.arange(len(labels)))
    count = 2 * FOLDS if len(labels) <= _FEW else FOLDS
    folds = np.random.default_rng(0).permutation(len(labels)) % count
    held_out = np.full_like(labels, -1)
    for fold in np.unique(folds[examples.is_random]):
        yield Progress(_("Learning from the labels"), fold / count)
        _evidence, weights, _classifier, shift = fit(np.flatnonzero(folds != fold))
        logits = evidence.rows(folds == fold).logits(weights) + shift
        held_out[folds == fold] = logits.argmax(axis=1)
    return classifier, held_out


def _leaving_folds_out(examples: Examples) -> Work[tuple[LinearClassifier, np.ndarray]]:
    """Hold out one fold after another until enough rows are tested, the random ones first.

    Each half of a fold is predicted with weights that were fitted on the other half.
    """
    labels = examples.labels

    def solve(rows: np.ndarray) -> Work[list[Discriminant]]:
        blocks, found = examples.blocks_of(rows), []
        for shares, ridge in MIXTURES:
            solving = solve_iteratively(blocks, shares, labels[rows], labels.max() + 1, ridge)
            found.append((yield from solving))
        return found

    order = np.lexsort([np.random.default_rng(0).random(len(labels)), ~examples.is_random])
    held = order[:_ENOUGH_HELD_OUT]
    held_out = np.full_like(labels, -1)
    fitted = []
    for fold in np.array_split(held, -(-len(held) * FOLDS // len(labels))):
        others = np.setdiff1d(order, fold)
        discriminants = yield from solve(others)
        products = [each.products(examples.blocks_of(fold)) for each in discriminants]
        evidence = Evidence.of(products, examples.counts(others))
        is_odd = np.arange(len(fold)) % 2 == 1
        for half in (is_odd, ~is_odd):
            weights = fit_weights(evidence.rows(~half), labels[fold[~half]])
            _classifier, shift = _joined(examples, others, discriminants, weights)
            held_out[fold[half]] = (evidence.rows(half).logits(weights) + shift).argmax(axis=1)
        fitted.append(fit_weights(evidence, labels[fold]))
    discriminants = yield from solve(order)
    return _joined(examples, order, discriminants, np.mean(fitted, axis=0))[0], held_out
