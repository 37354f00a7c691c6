"""Writing one token at a time, with the record of each draw, and with tokens picked by hand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.incremental import IncrementalDecoder
from explorer.model.networks.network import Network
from explorer.model.networks.sampling import Sampling, distribution, random_number

_LIKELIEST = 60  # candidates that a draw lists
_STRETCH = 32  # tokens of a prompt that are read between two reports
_MOST_DRAWS = 4000  # that are kept


class Candidate(NamedTuple):
    """A token that could come next."""

    id: int
    logit: float
    probability: float  # after the temperature
    span: tuple[float, float] | None  # the random numbers that draw it; None if it was cut


class Draw(NamedTuple):
    """One step of writing."""

    # By rank from 0: the likeliest, the one that was drawn, and the first that each cut removed
    candidates: Mapping[int, Candidate]
    tokens: int  # how many there were to choose from
    within_top_k: int
    within_top_p: int
    held_by_top_k: float  # the probability of the tokens that top-k keeps
    held_by_top_p: float  # the share of that which top-p keeps
    number: float
    drawn: int  # the rank of the token that the number fell on
    taken: int  # the same, unless another was picked by hand

    @property
    def token(self) -> Candidate:
        return self.candidates[self.taken]


class Generation:
    """A language model's answers to one prompt.

    It remembers its draws, and keeps the keys and values of the last answer, so only a step that is
    new costs a pass through the network.
    """

    def __init__(self, network: Network, prompt: Sequence[int], ends: Collection[int]) -> None:
        self._network = network
        self._prompt = tuple(map(int, prompt))
        self._ends = ends
        self._decoder = IncrementalDecoder(network)
        self._draws: dict[tuple[object, ...], Draw] = {}

    def has_ended(self, draws: Sequence[Draw]) -> bool:
        """Return whether the answer closes with an end token."""
        return bool(draws) and draws[-1].token.id in self._ends

    def is_full(self, draws: Sequence[Draw]) -> bool:
        """Return whether a pretrained model has no position left for a further token."""
        network = self._network
        is_past = len(self._prompt) + len(draws) > (network.max_positions or 0)
        return network.is_pretrained and is_past

    def write(
        self, sampling: Sampling, seed: int, picks: Mapping[int, int], length: int
    ) -> Iterator[list[Draw]]:
        """Yield the answer as it grows to at most `length` tokens, and also while it is awaited.

        `picks` gives, for some steps, the rank of the token to take in place of the drawn one.
        """
        draws: list[Draw] = []
        written: tuple[int, ...] = ()
        while len(draws) < length and not (self.has_ended(draws) or self.is_full(draws)):
            key = (written, sampling, seed)
            if (draw := self._draws.get(key)) is None:
                context = self._context(written)
                while self._catch_up(context[:-1]):
                    yield draws
                draw = self._draw(context[-1], sampling, random_number(seed, len(draws)))
                if len(self._draws) >= _MOST_DRAWS:
                    del self._draws[next(iter(self._draws))]
                self._draws[key] = draw
            if (rank := picks.get(len(draws), draw.drawn)) in draw.candidates:
                draw = draw._replace(taken=rank)
            draws = [*draws, draw]
            written += (draw.token.id,)
            yield draws

    def _context(self, written: tuple[int, ...]) -> tuple[int, ...]:
        """Return the tokens to read. When the positions run out, the older half is dropped."""
        ids = self._prompt + written
        window = self._network.max_positions or len(ids)
        half = (window + 1) // 2
        return ids[max(-((window - len(ids)) // half), 0) * half :]

    def _catch_up(self, ids: tuple[int, ...]) -> bool:
        """Bring the decoder nearer to having read just these, and return whether it read any."""
        decoder = self._decoder
        pairs = enumerate(zip(decoder.ids, ids, strict=False))
        shared = next((at for at, (a, b) in pairs if a != b), min(len(decoder.ids), len(ids)))
        decoder.rewind(shared)
        # Written tokens go singly, as they did at first, so that the rounding is the same.
        in_prompt = len(self._prompt) - 1 - shared
        if unread := ids[shared : shared + min(max(in_prompt, 1), _STRETCH)]:
            decoder.feed(unread)
        return bool(unread)

    def _draw(self, last: int, sampling: Sampling, number: float) -> Draw:
        logits = self._decoder.feed([last])
        if not np.isfinite(logits).all():
            raise WordscopeError(_("This model's logits are not numbers. Its weights are damaged."))
        if (unknown := self._network.source.unknown) is not None and unknown not in self._ends:
            logits[unknown] = -np.inf
        found = distribution(logits, sampling)
        drawn, kept, edges = found.draw(number), len(found.edges) - 1, found.edges
        candidates = {
            rank: Candidate(
                int(found.ids[rank]),
                float(found.logits[rank]),
                float(found.probabilities[rank]),
                (float(edges[rank]), float(edges[rank + 1])) if rank < kept else None,
            )
            for rank in sorted({*range(_LIKELIEST), drawn, kept, found.within_top_k})
            if rank < len(found.ids)
        }
        held = float(found.probabilities[: found.within_top_k].sum())
        share = float(found.probabilities[:kept].sum()) / held
        cuts = (found.within_top_k, kept, held, share)
        return Draw(candidates, len(found.ids), *cuts, number, drawn, drawn)
