"""One further token of a language model on the CPU, from a cache of keys and values.

These are the equations of `blocks.py` for a single vector, and tests hold the two equal. A step is
hundreds of small operations and some products of a matrix and a vector, and numpy is quicker than
torch at both.
"""

from collections.abc import Mapping

import numpy as np

from explorer.model.base.language import _
from explorer.model.compute.devices import require_memory
from explorer.model.networks.architectures.transformer.design import Design, design_of
from explorer.model.networks.network import Network

Arrays = Mapping[str, np.ndarray]

_FIRST_CAPACITY = 256  # tokens


class Stepper:
    """The keys and values of one text, with room for more, and the step that adds to them.

    Whatever is written at a position replaces what was there, so going back needs no work.
    """

    def __init__(self, network: Network) -> None:
        self._design = design = design_of(network)
        self._blocks = [
            (network.under(f"encoder.{at}.self"), network.under(f"encoder.{at}.feed"))
            for at in range(network.layers)
        ]
        self._final_norm = network.under("encoder.norm")
        self._frequencies = np.array(design.rope_frequencies)
        width = self._blocks[0][0]["W_K"].shape[1] // design.kv_heads
        # (blocks, K and V, heads, positions, d)
        self.cache = np.empty((network.layers, 2, design.kv_heads, 0, width), np.float32)

    def reserve(self, tokens: int) -> None:
        """Make room in the cache for so many tokens in all."""
        *outer, capacity, width = self.cache.shape
        if tokens > capacity:
            shape = (*outer, max(tokens, 2 * capacity, _FIRST_CAPACITY), width)
            remedy = _("Cut it, or close other programs.")
            require_memory(4 * int(np.prod(shape)), _("This text"), remedy)
            grown = np.empty(shape, np.float32)
            grown[..., :capacity, :] = self.cache
            self.cache = grown

    def step(self, x: np.ndarray, at: int) -> np.ndarray:
        """Return the last layer's output for the token that enters as `x` at position `at`."""
        design = self._design
        self.reserve(at + 1)
        angles = at * self._frequencies
        cos, sin = np.cos(angles, dtype=np.float32), np.sin(angles, dtype=np.float32)
        turn = (np.concatenate([cos, cos]), np.concatenate([-sin, sin]))
        for layer, (attending, feeding) in enumerate(self._blocks):
            x = x + self._attention(attending, _norm(attending, x, design), layer, at, turn)
            x = x + _feed_forward(feeding, _norm(feeding, x, design), design)
        return _norm(self._final_norm, x, design)

    def _attention(
        self, w: Arrays, x: np.ndarray, layer: int, at: int, turn: tuple[np.ndarray, np.ndarray]
    ) -> np.ndarray:
        design = self._design
        keys, values = self.cache[layer]
        width = keys.shape[-1]
        q, k, v = (_affine(w, name, x).reshape(-1, width) for name in "QKV")
        if design.qk_norm:
            q, k = _rms_norm(w["gamma_Q"], q, design), _rms_norm(w["gamma_K"], k, design)
        if design.is_rotary:
            q, k = _rotate(q, *turn), _rotate(k, *turn)
        keys[:, at], values[:, at] = k, v
        window = design.sliding_window(layer) or at + 1
        seen = slice(max(at + 1 - window, 0), at + 1)
        # The query heads that share one K and V are the rows of one matrix.
        scores = q.reshape(len(keys), -1, width) @ keys[:, seen].swapaxes(1, 2) / width**0.5
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        context = odds @ values[:, seen] / odds.sum(axis=-1, keepdims=True)
        return _affine(w, "O", context.ravel())


def _affine(w: Arrays, name: str, x: np.ndarray) -> np.ndarray:
    product = x @ w[f"W_{name}"]
    bias = w.get(f"b_{name}")
    return product if bias is None else product + bias


def _rms_norm(gamma: np.ndarray, x: np.ndarray, design: Design) -> np.ndarray:
    mean_square = (x * x).sum(axis=-1, keepdims=True) / x.shape[-1]
    return gamma * x / np.sqrt(mean_square + design.epsilon)


def _norm(w: Arrays, x: np.ndarray, design: Design) -> np.ndarray:
    if design.rms_norm:
        return _rms_norm(w["gamma"], x, design)
    return _rms_norm(w["gamma"], x - x.mean(), design) + w["beta"]


def _rotate(x: np.ndarray, cos: np.ndarray, signed_sin: np.ndarray) -> np.ndarray:
    half = x.shape[1] // 2
    return x * cos + np.concatenate([x[:, half:], x[:, :half]], axis=1) * signed_sin


def _feed_forward(w: Arrays, x: np.ndarray, design: Design) -> np.ndarray:
    if design.gated:
        half = _affine(w, "gate", x) / 2
        # silu(z) = z·σ(z) = z/2·(1 + tanh(z/2)), which cannot overflow
        return _affine(w, "down", half * (1 + np.tanh(half)) * _affine(w, "up", x))
    z = _affine(w, "1", x)
    if design.gelu == "tanh":
        share = (1 + np.tanh((2 / np.pi) ** 0.5 * (z + 0.044715 * z * z * z))) / 2
    else:
        from scipy.special import ndtr

        share = ndtr(z)
    return _affine(w, "2", z * share)
