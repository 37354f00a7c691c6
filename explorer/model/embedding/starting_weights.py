"""The weights that training starts from. They follow from the seed alone."""

import numpy as np


def starting_weights(kind: str, words: int, dim: int, seed: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)

    def small(reach: float) -> np.ndarray:
        values = random.random((words, dim), np.float32)
        values -= 0.5
        values *= 2 * reach / dim
        return values

    if kind == "skipgram":  # as in gensim
        return {"centre": small(1), "context": np.zeros((words, dim), np.float32)}
    biases = {name: np.zeros(words, np.float32) for name in ("centre_bias", "context_bias")}
    return {"centre": small(0.5), "context": small(0.5), **biases}
