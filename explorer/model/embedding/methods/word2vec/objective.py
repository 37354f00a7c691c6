"""The loss and gradients of skip-gram with negative sampling, written out plainly.

The One update view shows these functions, and the kernels must agree with them.

v_c is the centre word's vector. The rows of u are the true context's vector u_o, and then those of
the noise words n_1 … n_k.

CBOW is the same, with the mean of a window's vectors for v_c and the word in its middle for o. With
subwords, a word's vector is a mean too. As in word2vec, each vector in a mean takes the mean's
whole gradient and not its share, so the mean moves by just that step.
"""

import numpy as np


def sigmoid(x: np.ndarray) -> np.ndarray:
    # σ(x) = 1 / (1 + e^−x), without overflow
    return np.exp(-np.logaddexp(0, -x))


def losses(v_c: np.ndarray, u: np.ndarray) -> np.ndarray:
    """Return the terms of the loss, one for each row of u."""
    # loss = −log σ(u_o · v_c) − Σ_m log σ(−u_{n_m} · v_c),  where −log σ(x) = log(1 + e^−x)
    return np.append(np.logaddexp(0, -u[0] @ v_c), np.logaddexp(0, u[1:] @ v_c))


def errors(v_c: np.ndarray, u: np.ndarray) -> np.ndarray:
    # e_j = ∂loss / ∂(u_j · v_c) = σ(u_j · v_c) − 1 for the true context, and − 0 for a noise word
    return sigmoid(u @ v_c) - (np.arange(len(u)) == 0)


def gradients(v_c: np.ndarray, u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    e = errors(v_c, u)
    # ∂loss / ∂v_c = Σ_j e_j · u_j;   ∂loss / ∂u_j = e_j · v_c
    return e @ u, np.outer(e, v_c)
