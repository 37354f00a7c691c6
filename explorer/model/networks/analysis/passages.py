"""Finding the passages that drive a unit, or whose states are like those of a span."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.base.ranking import top_rows
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.text.corpus import Corpus

_MOST_TOKENS = 60_000
_FEWEST_EXAMPLES = 10
_MOST_VALUES = 16_000_000
_CONTEXT = {"word": (12, 5), "character": (36, 12)}  # tokens before and after


class MatchingPassage(NamedTuple):
    score: float
    tokens: list[str]
    places: slice  # where those tokens are in `Passages.states`
    found: slice  # the part of `tokens` that earned the score


@dataclass(frozen=True, eq=False)
class Passages:
    """Passages of text, with one layer's hidden state at each of their tokens."""

    unit: str
    tokens: list[str]
    texts: Ragged
    states: np.ndarray  # (tokens, units)
    borrowed_from: str = ""  # the name of a corpus, if the model has too few passages of its own

    def driving(self, unit: int, sign: int, top: int) -> list[MatchingPassage]:
        """Return the passages in which a unit is highest, or lowest if `sign` is -1."""
        values = self.states[:, unit]
        return self._best(sign * values, values, 1, top)

    def matching(self, span: np.ndarray, top: int) -> list[MatchingPassage]:
        """Return the passages whose states are most like those of the span.

        The score is the mean cosine, token by token, after the mean state has been subtracted.
        """
        mean = self.states.mean(axis=0)
        states, span = (_unit_rows(rows - mean) for rows in (self.states, span.astype(np.float32)))
        count = max(len(states) - len(span) + 1, 0)
        scores = np.mean([states[at : at + count] @ row for at, row in enumerate(span)], axis=0)
        ends = np.repeat(self.texts.starts + self.texts.lengths, self.texts.lengths)[:count]
        fitting = np.where(np.arange(count) + len(span) <= ends, scores, -np.inf)
        return self._best(fitting, scores, len(span), top)

    def _best(
        self, ranks: np.ndarray, scores: np.ndarray, length: int, top: int
    ) -> list[MatchingPassage]:
        (before, after) = _CONTEXT[self.unit]
        found = list[MatchingPassage]()
        for at in top_rows(ranks, 100 * top).tolist():
            if len(found) == top or not np.isfinite(ranks[at]):
                break
            text = np.searchsorted(self.texts.starts, at, side="right") - 1
            start = int(self.texts.starts[text])
            end = start + int(self.texts.lengths[text])
            places = slice(max(at - before, start), min(at + length + after, end))
            tokens = self.tokens[places]
            if not any(
                other.places.start <= at < other.places.stop or other.tokens == tokens
                for other in found
            ):
                own = slice(at - places.start, at - places.start + length)
                found.append(MatchingPassage(float(scores[at]), tokens, places, own))
        return found


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def read_passages(network: Network, layer: int, corpus: Corpus | None = None) -> Work[Passages]:
    """Return the passages that the model keeps of its corpus, with their states at a layer.

    If it keeps very few, documents of `corpus` are added.
    """
    from explorer.model.networks.forward import hidden_states

    room = min(_MOST_TOKENS, _MOST_VALUES // network.record.settings["hidden"])
    tokens: list[str] = []
    texts = []
    own = [example.text for example in network.examples if example.text]
    documents = range(
        min(corpus.documents, 10_000) if corpus and len(own) < _FEWEST_EXAMPLES else 0
    )
    others = (corpus.document_text(document)[:8000] for document in documents if corpus)
    for at, passage in enumerate(chain(own, others)):
        text = network.source.split(passage)[: min(room - len(tokens), 1000)]
        ids = network.source.encode(text)
        if text and (at < len(own) or (ids != UNKNOWN).mean() > 0.7):
            tokens += text
            texts.append(ids)
        if len(tokens) == room:
            break
        if at % 50 == 0:
            yield Progress(_("Reading the passages"), len(tokens) / room)
    borrowed = corpus.name if corpus and len(texts) > len(own) else ""
    ragged = Ragged.of(texts)
    states = yield from hidden_states(network, ragged, layer)
    return Passages(network.source.unit, tokens, ragged, states, borrowed)
