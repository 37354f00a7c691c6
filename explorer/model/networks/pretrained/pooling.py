"""From the vectors of a text's tokens to one vector, by the modules of sentence-transformers.

Reimers and Gurevych (2019), "Sentence-BERT".
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import N_, _


class Pooling(NamedTuple):
    title: str
    # Takes h, (tokens, units), and the position t of each of those tokens, counted from 1.
    pool: Callable[[np.ndarray, np.ndarray], np.ndarray]
    flag: str  # the flag that selects it in the older form of a Pooling module's config.json


# They are in the order in which that older form concatenates several poolings.
POOLINGS = {
    "cls": Pooling(N_("first token (CLS)"), lambda h, t: h[0], "cls_token"),
    "max": Pooling(N_("maximum"), lambda h, t: h.max(axis=0), "max_tokens"),
    "mean": Pooling(N_("mean"), lambda h, t: h.mean(axis=0), "mean_tokens"),
    "mean_sqrt_len_tokens": Pooling(
        N_("sum over √length"), lambda h, t: h.sum(axis=0) / len(h) ** 0.5, "mean_sqrt_len_tokens"
    ),
    "weightedmean": Pooling(
        N_("mean weighted by position"), lambda h, t: t @ h / t.sum(), "weightedmean_tokens"
    ),
    "lasttoken": Pooling(N_("last token"), lambda h, t: h[-1], "lasttoken"),
}


def _gelu(x: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return x * ndtr(x)


ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Identity": lambda x: x,
    "Tanh": np.tanh,
    "ReLU": lambda x: np.maximum(x, 0),
    "GELU": _gelu,
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
}


@dataclass(frozen=True, eq=False)
class Dense:
    weight: np.ndarray  # (out, in)
    bias: np.ndarray  # (out,)
    activation: str

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return ACTIVATIONS[self.activation](x @ self.weight.T + self.bias)


@dataclass(frozen=True)
class Normalize:
    def __call__(self, x: np.ndarray) -> np.ndarray:
        return x / np.linalg.norm(x, axis=-1, keepdims=True).clip(1e-12)


@dataclass(frozen=True, eq=False)
class SentenceEncoder:
    """The steps that a model's folder prescribes before and after its transformer."""

    dim: int  # the result's size, which may truncate the last module's output
    max_length: int  # in tokens, with the prompt and those that open and close a text
    pooling: tuple[str, ...] = ("mean",)  # keys of POOLINGS, whose results are joined end to end
    modules: tuple[Dense | Normalize, ...] = ()
    prompt: str = ""
    include_prompt: bool = True  # whether the prompt's tokens are pooled
    lowercase: bool = False
    is_assumed: bool = False  # the folder lists no modules

    def pool(self, h: np.ndarray, first: int) -> np.ndarray:
        """Return a text's vector, given its last layer, (tokens, units), from token `first` on."""
        t = np.arange(first + 1, len(h) + 1, dtype=h.dtype)
        return np.concatenate([POOLINGS[name].pool(h[first:], t) for name in self.pooling])

    def project(self, pooled: np.ndarray) -> np.ndarray:
        """Return the pooled vectors, (texts, width), after the Dense and Normalize modules."""
        for module in self.modules:
            pooled = module(pooled)
        return pooled[:, : self.dim]

    @property
    def steps(self) -> list[str]:
        """The names of the poolings, and then those of the modules."""
        return [*self.pooling, *(type(module).__name__ for module in self.modules)]

    @property
    def fingerprint(self) -> str:
        """A hash of all that decides the vectors, apart from the transformer itself."""
        options = (self.dim, self.max_length, self.prompt, self.include_prompt, self.lowercase)
        digest = hashlib.sha256(repr((self.steps, options, self.is_assumed)).encode())
        for module in self.modules:
            if isinstance(module, Dense):
                digest.update(module.activation.encode() + module.bias.tobytes())
                digest.update(module.weight[:8].tobytes())
        return digest.hexdigest()[:16]


def steps_in_words(steps: list[str]) -> str:
    """Return, for example, "first token (CLS) → Dense → Normalize"."""
    pooling = " + ".join(_(POOLINGS[step].title) for step in steps if step in POOLINGS)
    return " → ".join([pooling, *(step for step in steps if step not in POOLINGS)])
