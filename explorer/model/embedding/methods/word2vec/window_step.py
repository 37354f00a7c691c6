"""One gradient step on one skip-gram window, as three small matrix products.

The word in the middle of a window is the true context o of each word c around it, and all those
pairs share one draw of noise words n₁…n_k. With s = +1 for o and −1 for a noise word,

    loss      = Σ_c Σ_j −log σ(s_j · u_j·v_c)
    g_cj      = rate · s_j · σ(−s_j · u_j·v_c)
    v_c      += Σ_j g_cj · u_j
    u_j      += Σ_c g_cj · v_c

The work is laid out in tiles of two centres by six targets (o and the noise words), whose
twelve running sums fit in the vector registers of every current processor.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.compute.simd import (
    LANES,
    aligned_rows,
    element,
    inlined,
    load,
    logistic_loss,
    prefetch,
    store,
    store_sums,
    zeros,
)

GROUP = 6  # targets in a tile
ROW = 8  # floats that one centre's scores take up: GROUP, padded
TILE = 2 * ROW


class Scratch(NamedTuple):
    """One thread's working memory."""

    v: np.ndarray  # (centres, width) the centre vectors as they were before the step
    u: np.ndarray  # (targets, width) likewise the context vectors
    v_starts: np.ndarray  # (centres,) where each of those starts in the flattened matrix
    u_starts: np.ndarray  # (targets,)
    g: np.ndarray  # (groups × pairs of centres, TILE) scores, then g
    signs: np.ndarray  # (groups, TILE) s, or 0 where a place in the tile is unused


def target_slots(negatives: int) -> int:
    return -(-(negatives + 1) // GROUP) * GROUP


def scratch_for(window: int, negatives: int, width: int) -> Scratch:
    slots = target_slots(negatives)
    return Scratch(
        aligned_rows(2 * window, width),
        aligned_rows(slots, width),
        np.zeros(2 * window, np.int64),
        np.zeros(slots, np.int64),
        aligned_rows(window * slots // GROUP, TILE),
        aligned_rows(slots // GROUP, TILE),
    )


_FIRST_CENTRE_ONLY = (np.arange(TILE) < ROW).astype(np.float32)


@inlined
def step(
    v: np.ndarray,
    u: np.ndarray,
    centres: np.ndarray,
    targets: np.ndarray,
    upcoming: np.ndarray,
    rate: float,
    scratch: Scratch,
) -> Any:
    """Update v and u in place, and return the loss, spread over the lanes of a vector.

    `targets` holds o, the noise words, and o again as padding. A noise word equal to o is
    skipped, as in word2vec. `upcoming` is the next window's `targets`, to be prefetched.
    """
    width = v.shape[1]
    groups = len(targets) // GROUP
    pairs = (len(centres) + 1) // 2
    true_context = element(targets, 0)
    for group in range(groups):
        for j in range(GROUP):
            sign = np.float32(-1.0 if element(targets, group * GROUP + j) != true_context else 0.0)
            scratch.signs[group, j] = scratch.signs[group, ROW + j] = sign
    scratch.signs[0, 0] = scratch.signs[0, ROW] = 1.0
    _gather(v, centres, scratch.v, scratch.v_starts)
    _gather(u, targets, scratch.u, scratch.u_starts)
    for group in range(groups):
        for pair in range(pairs):
            _score_tile(scratch, width, pair, group, (group * pairs + pair) * TILE)
    loss = zeros()
    for group in range(groups):
        for pair in range(pairs):
            for lane in range(0, TILE, LANES):
                place = (group * pairs + pair) * TILE + lane
                sign = load(scratch.signs, group * TILE + lane)
                if 2 * pair + 1 == len(centres):
                    sign = sign * load(_FIRST_CENTRE_ONLY, lane)
                pair_loss, slope = logistic_loss(sign * load(scratch.g, place))
                loss = loss + pair_loss * (sign * sign)
                store(scratch.g, place, slope * (sign * rate))
    for group in range(groups):
        _update_group(v, u, len(centres), upcoming, scratch, group, pairs)
    return loss


@inlined
def _gather(matrix: np.ndarray, rows: np.ndarray, into: np.ndarray, starts: np.ndarray) -> None:
    width = matrix.shape[1]
    for index in range(len(rows)):
        starts[index] = start = element(rows, index) * width
        for d in range(0, width, LANES):
            store(into, index * width + d, load(matrix, start + d))


@inlined
def _six_rows(matrix: np.ndarray, start: int, width: int) -> Any:
    return (
        load(matrix, start),
        load(matrix, start + width),
        load(matrix, start + 2 * width),
        load(matrix, start + 3 * width),
        load(matrix, start + 4 * width),
        load(matrix, start + 5 * width),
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
def _score_tile(scratch: Scratch, width: int, pair: int, group: int, place: int) -> None:
    """u_j·v_c for two centres and six targets."""
    first, second = _six_zeros(), _six_zeros()
    for d in range(0, width, LANES):
        u = _six_rows(scratch.u, group * GROUP * width + d, width)
        first = _add_products(first, u, load(scratch.v, 2 * pair * width + d))
        second = _add_products(second, u, load(scratch.v, (2 * pair + 1) * width + d))
    padding = (zeros(), zeros())
    store_sums(scratch.g, place, first + padding + second)


@inlined
def _update_group(
    v: np.ndarray,
    u: np.ndarray,
    centres: int,
    upcoming: np.ndarray,
    scratch: Scratch,
    group: int,
    pairs: int,
) -> None:
    width = v.shape[1]
    for d in range(0, width, LANES):
        for j in range(GROUP):
            prefetch(u, element(upcoming, group * GROUP + j) * width + d, True)
        old_u = _six_rows(scratch.u, group * GROUP * width + d, width)
        u_change = _six_zeros()
        for c in range(centres):
            place = group * pairs * TILE + c * ROW
            g = (
                element(scratch.g, place),
                element(scratch.g, place + 1),
                element(scratch.g, place + 2),
                element(scratch.g, place + 3),
                element(scratch.g, place + 4),
                element(scratch.g, place + 5),
            )
            # u_j += g_cj · v_c
            u_change = _add_products(u_change, g, load(scratch.v, c * width + d))
            # v_c += Σ_j g_cj · u_j
            at = element(scratch.v_starts, c) + d
            v_c = load(v, at)
            for j in range(GROUP):
                v_c = v_c + old_u[j] * g[j]
            store(v, at, v_c)
        for j in range(GROUP):
            at = element(scratch.u_starts, group * GROUP + j) + d
            store(u, at, load(u, at) + u_change[j])
