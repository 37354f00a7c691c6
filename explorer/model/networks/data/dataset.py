"""A task's examples, ready to train on."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import TokenVocabulary

_BATCH_TOKENS = 32_000
SCORED_TOKENS = 4096  # in a batch for validation
_KEPT_CHARACTERS = 250_000


class Example(NamedTuple):
    text: str
    answer: str = ""  # its label, or its target sentence
    predicted: str | None = None  # for the examples of the test split
    # A classifier has these too.
    confidence: float | None = None  # the probability that the classifier gave to its prediction
    baseline: str | None = None  # the answer of TF-IDF with logistic regression
    source: str | None = None  # its file and row


@dataclass(frozen=True, eq=False)
class Split:
    train: np.ndarray  # rows of the examples
    validation: np.ndarray
    test: np.ndarray
    # The validation rows that repeat other text. Only a resumed split can have any.
    repeated: frozenset[int] = field(default=frozenset(), kw_only=True)

    @property
    def unseen_validation(self) -> np.ndarray:
        return self.validation[~np.isin(self.validation, list(self.repeated))]


@dataclass(frozen=True, eq=False)
class Dataset:
    source: TokenVocabulary
    target: TokenVocabulary
    inputs: Ragged
    targets: Ragged  # one class, the next token at each step, or a sentence that ends in <end>
    split: Split
    examples: list[Example]  # the test split in order, and then some others
    epoch_size: int  # below the training split's size, each epoch is a fresh sample of it
    notes: list[str] = field(default_factory=list)
    # The chance that each source token is shown as <unk> in training, which teaches that token.
    word_dropout: np.ndarray | None = None
    decodes: bool = False  # whether a target is a sequence of its own, for a decoder to write

    @cached_property
    def checksum(self) -> int:
        """A checksum that changes if the training rows or the ids of the input tokens change."""
        parts = (self.inputs.ids, self.split.train)
        return sum(zlib.crc32(np.ascontiguousarray(part).data) for part in parts)

    def most_rows(self, size: int) -> int:
        """Return how many rows fit in a batch of the longest examples."""
        fitting = _batch_tokens(size) // int(self.inputs.lengths.max())
        return max(min(size, fitting, self.epoch_size), 1)

    def tokens_in(self, rows: np.ndarray) -> int:
        """Return the number of input and target tokens in the rows, as a measure of work."""
        return int(self.inputs.lengths[rows].sum() + self.targets.lengths[rows].sum())

    def batches(self, size: int, random: np.random.Generator) -> list[np.ndarray]:
        """Return the batches of one epoch, bucketed by length so that there is little padding."""
        rows = random.permutation(self.split.train)[: self.epoch_size]
        found = []
        for pool in np.array_split(rows, len(rows) // (100 * size) + 1):
            pool = pool[np.argsort(self.targets.lengths[pool], kind="stable")]
            found += self.inputs.by_length(size, _batch_tokens(size), pool)
        return [found[at] for at in random.permutation(len(found))]


def _batch_tokens(size: int) -> int:
    return max(_BATCH_TOKENS, 100 * size)


@dataclass(frozen=True, eq=False)
class Recipe:
    """The hyperparameters that a task fixes, so that no user needs to choose them."""

    spread: float  # the standard deviation of the starting input vectors
    decay: float = 0  # AdamW's weight decay
    # Label smoothing, for all target tokens or for each. The reported loss leaves it out.
    smoothing: float | np.ndarray = 0
    calm: bool = False  # whether states are held small and steady, so that they do not saturate
    prior: np.ndarray | None = None  # the output's starting biases
    patience: int | None = None  # epochs without a new best, before an automatic run ends


def too_short(found: int, needed: int, things: str) -> WordscopeError:
    message = _(
        "The corpus is too short to split into training, validation and test parts: it has "
        "{found:,} {things}, and needs at least {needed:,}. Add text."
    )
    return WordscopeError(message.format(found=found, things=things, needed=needed))


def with_others(test: list[Example], others: Iterable[Example]) -> list[Example]:
    """Return the test examples and enough others for a model to search for passages in."""
    kept = list(test)
    room = _KEPT_CHARACTERS - sum(len(example.text) for example in test)
    for example in others:
        if room <= 0:
            break
        kept.append(example)
        room -= len(example.text)
    return kept
