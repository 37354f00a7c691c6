"""One list of merges, a corpus's or a model's, and what it makes of a sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.pretrained.byte_tokens import as_text, with_whole_characters
from explorer.model.networks.pretrained.merges import PretrainedMerges
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.results.colours import Scale
from explorer.model.results.result import Formula, ResultPart, Statement
from explorer.model.results.table import Column, Lazily, Table
from explorer.model.results.tokens import ShadedTokens
from explorer.model.text.byte_pairs import (
    LearntMerges,
    Merge,
    MergeStep,
    byte_ids,
    merge_steps,
    ranks_of,
    words_of,
)

# A Chinese character, a fragment with the first of its three bytes, or the other two alone
_CHINESE = regex.compile(r"\p{Han}|‹(?:[89AB]\w )*E[4-9]|^‹[89AB]\w [89AB]\w›$")
_REMEMBERED = 32  # sentences, so that a move of the slider merges nothing again


@dataclass(frozen=True, eq=False)
class Merging:
    """A tokenizer as the Tokens tab shows it."""

    name: str
    tokens: Sequence[str]  # by id
    merges: Sequence[Merge]
    steps: Callable[[str], list[MergeStep]]
    method: str = "BPE"
    unknown: int | None = None

    @classmethod
    def of_corpus(cls, learnt: LearntMerges) -> Self:
        ranks = ranks_of(learnt.merges)

        @lru_cache(_REMEMBERED)
        def steps(text: str) -> list[MergeStep]:
            return merge_steps(list(map(byte_ids, words_of(text))), learnt.merges, ranks)

        return cls(_("This corpus"), list(map(as_text, learnt.tokens)), learnt.merges, steps)

    @classmethod
    def of_model(cls, name: str, pieces: Pieces) -> Self:
        own = PretrainedMerges(pieces.tokenizer)
        steps = lru_cache(_REMEMBERED)(own.steps)
        return cls(name, pieces.tokens, own.merges, steps, own.method, pieces.unknown)

    @cached_property
    def chinese_merges(self) -> int:
        """How many merges make Chinese characters, or parts of them."""
        return sum(bool(_CHINESE.search(self.tokens[merge.joined])) for merge in self.merges)

    def parts(self, text: str, step: int, lists_all: bool) -> dict[str, ResultPart]:
        """Return the text's `tokens` at a step, their `count`, that `merge`, and the `merges`."""
        steps = self.steps(text)
        at = min(step, len(steps) - 1)
        now = steps[at]
        tokens = ShadedTokens(
            _("just merged"),
            list(map(shown, with_whole_characters([self.tokens[token] for token in now.ids]))),
            np.isin(np.arange(len(now.ids)), now.new).astype(float),
            Scale(colour="highlight"),
            [token == self.unknown for token in now.ids],
            next(iter(now.new), None),
            title=self.name,
        )
        template = _("Step {step} of {steps}. Tokens: *{tokens}*")
        values = {"step": at, "steps": len(steps) - 1, "tokens": len(now.ids)}
        parts: dict[str, ResultPart] = {
            "tokens": tokens,
            "count": Formula(template if self.merges else _("Tokens: *{tokens}*"), values),
            "merge": Statement(self._told(now, is_first=at == 0)),
        }
        if self.merges:
            used = dict.fromkeys(step.rank for step in steps if step.rank is not None)
            ranks = np.arange(len(self.merges)) if lists_all else np.array(list(used), int)
            parts["merges"] = self._table(ranks, now.rank)
        return parts

    def _spelled(self, rank: int) -> list[str]:
        return [shown(self.tokens[token]) for token in self.merges[rank][:3]]

    def _told(self, step: MergeStep, is_first: bool) -> str:
        if self.method != "BPE":
            message = _("A {method} tokenizer has no merges. It finds its tokens in a vocabulary.")
            return message.format(method=self.method)
        if is_first:
            return _("Nothing is merged yet. ␣ is a space, and 猫¹⁄₃ the first of three bytes.")
        if step.rank is None:
            return _("Last, a word that is in the vocabulary is taken whole.")
        left, right, joined = self._spelled(step.rank)
        count = self.merges[step.rank].frequency
        message = (
            _("Merge {number:,}: “{left}” + “{right}” → “{joined}”. A model keeps no counts.")
            if count is None
            else _("Merge {number:,}: “{left}” + “{right}” → “{joined}”, seen {count:,} times.")
        )
        return message.format(
            number=step.rank + 1, left=left, right=right, joined=joined, count=count
        )

    def _table(self, ranks: np.ndarray, current: int | None) -> Table:
        columns = [
            Column(_("Merge"), ranks + 1, "{:,}".format),
            Column(
                _("Neighbouring pair"), Lazily(lambda at: " + ".join(self._spelled(at)[:2]), ranks)
            ),
            Column(_("New token"), Lazily(lambda at: self._spelled(at)[2], ranks)),
        ]
        if self.merges[0].frequency is not None:
            counts = Lazily(lambda at: self.merges[at].frequency, ranks)
            columns.append(Column(_("Count"), counts, "{:,}".format))
        marked = next(iter(np.flatnonzero(ranks == current).tolist()), None)
        title = _("Merges: {name}").format(name=self.name)
        return Table(title, columns, marked=marked, widths="even")
