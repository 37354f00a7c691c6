"""Regularised linear discriminants (Friedman 1989), with their leave-one-out scores.

With μ_c the mean of class c, and D the rows less the means of their classes,

    B = (I + Dᵀ·D / λ)⁻¹

is a metric that discounts the directions in which a class varies. A document x is scored against a
class by xᵀ·B·μ_c and μ_cᵀ·B·μ_c. No matrix of features by features is ever formed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work

_TOLERANCE = 0.003  # of a residual, as a share of the class's mean
_MOST_STEPS = 100


class Products(NamedTuple):
    """The two inner products, under B, from which every score is made."""

    dots: np.ndarray  # (rows, classes) xᵀ·B·μ
    norms: np.ndarray  # (rows or 1, classes) μᵀ·B·μ


class Discriminant(NamedTuple):
    """The direction B·μ of each class, in the blocks of the features."""

    directions: list[np.ndarray]  # for each block, (its features, classes)
    norms: np.ndarray  # (1, classes)

    def products(self, blocks: Sequence[Any]) -> Products:
        return Products(project(blocks, self.directions), self.norms)


def project(blocks: Sequence[Any], directions: Sequence[np.ndarray]) -> np.ndarray:
    """Return X·W as (rows, classes), where both are given in blocks."""
    return np.sum([x @ w for x, w in zip(blocks, directions, strict=True)], axis=0)


class DualSolution:
    """The discriminant of a few rows, solved exactly from their (rows, rows) Gram matrix X·Xᵀ."""

    def __init__(self, gram: np.ndarray, labels: np.ndarray, classes: int, ridge: float) -> None:
        from scipy.linalg.lapack import dpotrf, dtrtri

        self._labels, self._ridge = labels, ridge
        self._counts = np.bincount(labels, minlength=classes)
        self._means = means = _averaging(labels, classes)  # μ = means·X
        x_mu = (means @ gram).T
        mu_mu = means @ x_mu
        d_mu = x_mu - mu_mu[labels]
        d_d = gram - x_mu.T[labels] - d_mu[:, labels]
        d_d[np.diag_indices_from(d_d)] += ridge
        # By Woodbury's identity, B = I − Dᵀ·H·D with H = (D·Dᵀ + λI)⁻¹ = rootᵀ·root.
        root = dtrtri(dpotrf(d_d, lower=True)[0], lower=True)[0]
        self._h_d_mu = root.T @ (root @ d_mu)
        self._d_b_d = ridge * (1 - ridge * np.einsum("ij,ij->j", root, root))
        self._mu_b_mu = mu_mu - d_mu.T @ self._h_d_mu

    def discriminant(self, blocks: Sequence[Any], shares: Sequence[float]) -> Discriminant:
        """Return the directions, if the Gram matrix was Σ share·block·blockᵀ."""
        # The columns of H·D·μᵀ add up to zero within a class, so Dᵀ acts on them as Xᵀ does.
        dual = (self._means.T.toarray() - self._h_d_mu).astype(np.float32)
        directions = [share * (x.T @ dual) for x, share in zip(blocks, shares, strict=True)]
        return Discriminant(directions, np.diag(self._mu_b_mu)[None])

    def left_out(self) -> Products:
        """Return each row's products as they would be had that row not been learnt from.

        Taking x = μ + d from a class of k moves its mean by −d / (k − 1), and lessens Dᵀ·D by
        d·dᵀ·k / (k − 1). By Sherman and Morrison's formula, B then gains γ·B·d·dᵀ·B.
        """
        labels, own = self._labels, (np.arange(len(self._labels)), self._labels)
        k = self._counts[labels]
        shift = (k > 1) / np.maximum(k - 1, 1)
        d_b_d, d_b_mu = self._d_b_d, self._ridge * self._h_d_mu
        gamma = (k * shift / (self._ridge - k * shift * d_b_d))[:, None]
        d_b_x = d_b_mu[own] + d_b_d
        dots = self._mu_b_mu[labels] + d_b_mu
        norms = np.tile(np.diag(self._mu_b_mu), (len(labels), 1))
        dots[own] -= shift * d_b_x
        norms[own] += shift * (shift * d_b_d - 2 * d_b_mu[own])
        d_b_mu[own] -= shift * d_b_d
        return Products(dots + gamma * d_b_x[:, None] * d_b_mu, norms + gamma * d_b_mu**2)


def solve_iteratively(
    blocks: Sequence[Any], shares: Sequence[float], labels: np.ndarray, classes: int, ridge: float
) -> Work[Discriminant]:
    """Return the discriminant of any number of rows, by conjugate gradients for all classes."""
    means = _averaging(labels, classes).astype(np.float32)
    edges = np.cumsum([x.shape[1] for x in blocks])[:-1]
    scales = [share**0.5 for share in shares]

    def scaled(w: np.ndarray) -> list[np.ndarray]:
        return [scale * part for scale, part in zip(scales, np.split(w, edges), strict=True)]

    def back(rows: np.ndarray) -> np.ndarray:
        return np.vstack([scale * (x.T @ rows) for scale, x in zip(scales, blocks, strict=True)])

    def inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", a, b).clip(1e-20)

    mu = back(means.T.toarray())
    w, residual, search = np.zeros_like(mu), mu.copy(), mu.copy()
    size = first = inner(mu, mu)
    for _step in range(_MOST_STEPS):
        yield Progress(_("Learning from the labels"))
        rows = project(blocks, scaled(search))
        image = search + back(rows - (means @ rows)[labels]) / ridge  # B⁻¹·search
        length = size / inner(search, image)
        w += length * search
        residual -= length * image
        before, size = size, inner(residual, residual)
        if (size <= _TOLERANCE**2 * first + 1e-20).all():
            break
        search = residual + size / before * search
    return Discriminant(scaled(w), inner(mu, w)[None])


def _averaging(labels: np.ndarray, classes: int) -> Any:
    """Return the sparse (classes, rows) matrix that takes the mean of each class."""
    from scipy.sparse import csr_array

    shares = 1 / np.bincount(labels)[labels]
    return csr_array((shares, (labels, np.arange(len(labels)))), (classes, len(labels)))
