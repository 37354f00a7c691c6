"""Random numbers inside kernels."""

import numpy as np

from explorer.model.compute.simd import inlined


@inlined
def random_bits(key: np.uint64, counter: int) -> np.uint64:
    """Return 64 random bits for a key and a counter, by SplitMix64.

    It has no state, so the draws are the same however the work is shared among threads.
    """
    x = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inlined
def below(bits: np.uint64, limit: int) -> np.int64:
    """Return a random integer in [0, limit), made from the high 32 bits."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))
