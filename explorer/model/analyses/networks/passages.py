"""The passages of the corpus that drive a unit, or whose states match those of a span."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import READING, Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.analysis.passages import MatchingPassage, Passages, read_passages
from explorer.model.networks.network import Network
from explorer.model.project.entries import CORPUS, NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column, Table

LIKE_THE_SPAN = 0

_PASSAGES = 20
_SEARCHES = {
    1: N_("Where this unit is highest"),
    -1: N_("Where this unit is lowest"),
    LIKE_THE_SPAN: N_("With states like the selection's"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class PassageTable(Table):
    """A table of scores and passages, with what is needed to colour their tokens."""

    passages: Sequence[MatchingPassage]
    separator: str  # between tokens
    # For each passage, the unit's state at each token. It is empty when a span was matched.
    states: Sequence[np.ndarray]
    scale: Scale  # of those states


@dataclass(frozen=True, kw_only=True)
class PassagesAnalysis(NetworkAnalysis):
    """The twenty `passages` that score highest, and a `caption` on where they were sought.

    A `search` of 1 or −1 finds where the cursor's unit is highest or lowest, and one of 0 finds
    states like those of `span`. A network with few passages of its own searches the given corpus.
    """

    name = "passages"
    uses = (NETWORK, READING, CORPUS)

    search: int = setting(1, Option(int, N_("Which passages"), choices=_SEARCHES))
    span: tuple[int, int] | None = None  # its first and last token; None for the cursor's

    @classmethod
    def suits(cls, network: Network) -> bool:
        """Return False for a pretrained model, which would take minutes over the passages."""
        return not network.is_pretrained

    def compute(self, inputs: Inputs) -> Work[Result]:
        cursor = inputs.reading
        if cursor.stack != cursor.trace.input_stack:
            return _only(_("Passages are searched with the encoder. Choose it above."))
        memo = inputs.memos[NETWORK]
        corpus = inputs.corpus if CORPUS in inputs.items else None
        read = partial(read_passages, inputs.network, cursor.layer, corpus)
        passages = yield from memo.work("states of passages", read.args, read)
        if not passages.tokens:
            return _only(_("Its passages did not come with it. Open a text like its own."))
        key: object = (passages, self.search, cursor.unit)
        if self.search == LIKE_THE_SPAN:
            key = (passages, cursor.trace, self._span(cursor))
        among = _("Among {tokens:,} tokens.").format(tokens=len(passages.tokens))
        caption = Statement(
            " · ".join(filter(None, (passages.borrowed_from, among))),
            _("Drag over the text above to match a span."),
        )
        table = memo.value(self.name, key, partial(self._table, passages, cursor))
        return Result({"caption": caption, "passages": table})

    def _span(self, cursor: TraceCursor) -> slice:
        if self.span and 0 <= self.span[0] <= self.span[1] < len(cursor.track.tokens):
            return slice(self.span[0], self.span[1] + 1)
        return slice(cursor.step, cursor.step + 1)

    def _table(self, passages: Passages, cursor: TraceCursor) -> PassageTable:
        values = passages.states[:, cursor.unit]
        if self.search == LIKE_THE_SPAN:
            span = cursor.track.layers[cursor.layer]["h"][self._span(cursor)]
            found = passages.matching(span, _PASSAGES)
            score, states = _("Cosine"), []
        else:
            found = passages.driving(cursor.unit, self.search, _PASSAGES)
            score, states = "h", [values[passage.places] for passage in found]
        separator = " " if passages.unit == "word" else ""
        return PassageTable(
            _("Passages"),
            [
                Column(score, [passage.score for passage in found], fixed),
                Column(_("Text"), [separator.join(passage.tokens) for passage in found]),
            ],
            passages=found,
            separator=separator,
            states=states,
            scale=Scale(max(float(abs(values).max()), 1), signed=True),
        )


def _only(caption: str) -> Result:
    return Result({"caption": Statement(caption)})
