"""One gradient step on one skip-gram window, as three small matrix products.

The word in the middle of a window is the true context o of each word c around it, and all those
pairs share one draw of noise words n₁…n_k. With s = +1 for o and −1 for a noise word,

    loss      = Σ_c Σ_j −log σ(s_j · u_j·v_c)
    g_cj      = rate · s_j · σ(−s_j · u_j·v_c)
    v_c      += Σ_j g_cj · u_j
    u_j      += Σ_c g_cj · v_c

A step takes six targets j, and more noise words take further steps. Scores are worked out in tiles
of two centres by six targets, whose twelve running sums fit in any processor's vector registers.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.compute.simd import (
    CACHE_LINE_FLOATS,
    LANES,
    element,
    inlined,
    load,
    load_eight,
    logistic_loss,
    prefetch,
    store,
    store_sums,
    zeros,
)

GROUP = 6  # targets in a step
ROW = 8  # places that one centre's scores take up: GROUP, padded
TILE = 2 * ROW

# From place 0 or ROW, this marks the places of a tile that has two centres, or only one.
_FILLED = (np.arange(TILE + ROW) < TILE).astype(np.float32)


class WindowStep(NamedTuple):
    """The centres and targets of one step. A row is given by its offset in the flat matrix."""

    centres: np.ndarray  # with room for one more
    length: int  # how many centres
    targets: np.ndarray  # GROUP of them, from `at`; the next step's are ROW further on
    signs: np.ndarray  # s of each, likewise from `at`; 0 for one to be skipped
    at: int


@inlined
def step(v: np.ndarray, u: np.ndarray, dim: int, on: WindowStep, rate: float, g: np.ndarray) -> Any:
    """Update v and u in place, and return the loss, spread over the lanes of a vector.

    No row of v may be among the centres twice. `g` is working memory: a ROW for each centre.
    """
    targets = _six(on.targets, on.at)
    _fetch_next(u, dim, on, 0)
    for c in range(0, on.length, 2):
        _score_tile(v, u, dim, element(on.centres, c), element(on.centres, c + 1), targets, g, c)
    _fetch_next(u, dim, on, 1)
    s = load_eight(on.signs, on.at)
    loss = zeros()
    for c in range(0, on.length, LANES // ROW):
        sign = s * load(_FILLED, ROW * (c + 1 == on.length))
        pair_loss, slope = logistic_loss(sign * load(g, c * ROW))
        loss = loss + pair_loss * (sign * sign)
        store(g, c * ROW, slope * (sign * rate))
    _update(v, u, dim, on, targets, g)
    return loss


@inlined
def _fetch_next(u: np.ndarray, dim: int, on: WindowStep, j: int) -> None:
    """Prefetch the next step's u_j, which may be in another core's cache.

    Whole rows come faster than scattered lines, and too many at once would stall this step.
    """
    start = element(on.targets, on.at + ROW + j)
    for d in range(0, dim, CACHE_LINE_FLOATS):
        prefetch(u, start + d, True)


@inlined
def _six(array: np.ndarray, at: int) -> Any:
    return (
        element(array, at),
        element(array, at + 1),
        element(array, at + 2),
        element(array, at + 3),
        element(array, at + 4),
        element(array, at + 5),
    )


@inlined
def _six_rows(matrix: np.ndarray, starts: Any, d: int) -> Any:
    return (
        load(matrix, starts[0] + d),
        load(matrix, starts[1] + d),
        load(matrix, starts[2] + d),
        load(matrix, starts[3] + d),
        load(matrix, starts[4] + d),
        load(matrix, starts[5] + d),
    )


@inlined
def _six_zeros() -> Any:
    return (zeros(), zeros(), zeros(), zeros(), zeros(), zeros())


@inlined
def _add_products(sums: Any, six: Any, x: Any) -> Any:
    return (
        sums[0] + six[0] * x,
        sums[1] + six[1] * x,
        sums[2] + six[2] * x,
        sums[3] + six[3] * x,
        sums[4] + six[4] * x,
        sums[5] + six[5] * x,
    )


@inlined
def _score_tile(
    v: np.ndarray, u: np.ndarray, dim: int, a: int, b: int, targets: Any, g: np.ndarray, c: int
) -> None:
    """Store in `g` the scores u_j·v_c of two centres and six targets."""
    a0 = a1 = a2 = a3 = a4 = a5 = b0 = b1 = b2 = b3 = b4 = b5 = padding = zeros()
    d = 0
    while d < dim:
        # One u at a time, which leaves AVX2's sixteen registers enough.
        both = (load(v, a + d), load(v, b + d))
        a0, b0 = _add_both(a0, b0, both, load(u, targets[0] + d))
        a1, b1 = _add_both(a1, b1, both, load(u, targets[1] + d))
        a2, b2 = _add_both(a2, b2, both, load(u, targets[2] + d))
        a3, b3 = _add_both(a3, b3, both, load(u, targets[3] + d))
        a4, b4 = _add_both(a4, b4, both, load(u, targets[4] + d))
        a5, b5 = _add_both(a5, b5, both, load(u, targets[5] + d))
        d += LANES
    sums = (a0, a1, a2, a3, a4, a5, padding, padding, b0, b1, b2, b3, b4, b5)
    store_sums(g, c * ROW, sums)


@inlined
def _add_both(a: Any, b: Any, both: Any, u_j: Any) -> Any:
    return a + both[0] * u_j, b + both[1] * u_j


@inlined
def _update(
    v: np.ndarray, u: np.ndarray, dim: int, on: WindowStep, targets: Any, g: np.ndarray
) -> None:
    fetched = 2
    d = 0
    while d < dim:
        while fetched < GROUP and (fetched - 2) * dim < (GROUP - 2) * (d + LANES):
            _fetch_next(u, dim, on, fetched)
            fetched += 1
        u_j = _six_rows(u, targets, d)
        u_change = _six_zeros()
        for c in range(on.length):
            g_c = _six(g, c * ROW)
            at = element(on.centres, c) + d
            v_c = load(v, at)
            # u_j += g_cj · v_c
            u_change = _add_products(u_change, g_c, v_c)
            # v_c += Σ_j g_cj · u_j
            for j in range(GROUP):
                v_c = v_c + u_j[j] * g_c[j]
            store(v, at, v_c)
        for j in range(GROUP):
            store(u, targets[j] + d, load(u, targets[j] + d) + u_change[j])
        d += LANES
