"""The eigenvectors of a large symmetric matrix whose eigenvalues are largest in size.

scipy's `eigsh` does the same, but holds the GIL for long enough to freeze the window.
"""

from collections.abc import Callable

import numpy as np

from explorer.model.base.progress import Progress, Ticker, Work

_TOLERANCE = 1e-5
_BETWEEN_CHECKS = 40  # steps


def largest_eigenpairs(
    multiply: Callable[[np.ndarray], np.ndarray], size: int, count: int, seed: int, stage: str
) -> Work[tuple[np.ndarray, np.ndarray]]:
    """Return the `count` eigenvalues largest in magnitude, and their eigenvectors, by Lanczos.

    The largest comes first, and the eigenvectors are the columns of a (size, count) array.
    """
    random = np.random.default_rng(seed)
    ticker = Ticker()
    most = min(size, 12 * count + 400)
    basis = np.empty((most, size), np.float32)  # only the rows that are used take up memory
    diagonal = np.zeros(most)
    beside = np.zeros(most)
    converged = 0.0
    q = random.standard_normal(size, np.float32)
    for k in range(1, most + 1):
        basis[k - 1] = q / np.linalg.norm(q)
        product = multiply(basis[k - 1])
        q = _orthogonal(product, basis[:k])
        diagonal[k - 1] = product @ basis[k - 1]
        beside[k - 1] = np.linalg.norm(q)
        if k < most and beside[k - 1] <= 1e-6 * np.linalg.norm(product):
            # The Krylov subspace is exhausted, so restart from a random vector.
            q = _orthogonal(random.standard_normal(size, np.float32), basis[:k])
            beside[k - 1] = 0
        if k == most or (k >= 2 * count and k % _BETWEEN_CHECKS == 0):
            values, eigenvectors = np.linalg.eigh(
                np.diag(diagonal[:k]) + np.diag(beside[: k - 1], -1)
            )
            best = np.argsort(-np.abs(values), kind="stable")[:count]
            # ‖A·u − λ·u‖ = β_k · |the last entry of u in this basis|
            residuals = beside[k - 1] * np.abs(eigenvectors[-1, best])
            converged = float(np.mean(residuals <= _TOLERANCE * np.abs(values).max()))
            if converged == 1:
                break
        if ticker.due():
            yield Progress(stage, converged or None)
    return values[best], basis[:k].T @ eigenvectors[:, best].astype(np.float32)


def _orthogonal(vector: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Return `vector` with its components along the rows of `basis` removed.

    Nearly all of that lies along the last two rows, but rounding leaves a little along the others.
    """
    for rows in (basis[-2:], basis):
        before = np.linalg.norm(vector)
        vector = vector - (rows @ vector) @ rows
    if np.linalg.norm(vector) < before / 2:
        vector -= (basis @ vector) @ basis
    return vector
