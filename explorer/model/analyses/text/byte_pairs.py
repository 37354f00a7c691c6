"""How a sentence becomes tokens, by merges learnt on a corpus and by a pretrained model's."""

from dataclasses import dataclass
from functools import partial

import regex

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import LIBRARY, TEXT, Inputs
from explorer.model.analyses.text.merging import Merging
from explorer.model.analyses.text.token_cost import cost_parts
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.settings import Option, setting
from explorer.model.networks.network import CAUSAL_LM
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.project.entries import CORPUS, NETWORK, Entry
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.text.byte_pairs import count_words, learn_merges, lines_between
from explorer.model.text.corpus import Corpus

LONGEST_SENTENCE = 300  # characters
_SENTENCES = regex.compile(r"\w[^\n.!?。！？]*[.!?。！？]?")
_EXAMPLE_BYTES = 45
_SEARCHED_BYTES = 20_000  # for an example


@dataclass(frozen=True, eq=False, kw_only=True)
class BytePairResult(Result):
    ranks: tuple[list[int | None], ...]  # of the merge at each step: the corpus's, then the model's


@dataclass(frozen=True, kw_only=True)
class BytePairAnalysis(Analysis):
    """A sentence's `tokens` after `step` of the merges that change it, or else after them all.

    The parts `tokens`, `count`, `merge` and `merges` are by merges learnt on the corpus, and those
    with `model_` before their names by a pretrained model. In a project, `model` is its id, "" for
    none, or None for any that the Library has. A script gives the model itself. The table `cost`
    compares English with Chinese.
    """

    name = "byte-pairs"
    uses = (CORPUS, NETWORK, LIBRARY)
    word_fields = ("sentence",)
    resets = {"sentence": ("step",), "merges": ("step",)}  # noqa: RUF012

    sentence: str = ""  # by default, one of the corpus's
    step: int | None = None
    model: str | None = None
    merges: int = setting(1000, Option(int, N_("Merges to learn"), limits=(1, 20_000)))
    lists_all: bool = setting(
        False,
        Option(bool, N_("List all merges"), N_("Also list those that this sentence does not use.")),
    )

    def compute(self, inputs: Inputs) -> Work[Result]:
        sentence = self.sentence if self.sentence.strip() else _example(inputs.corpus)
        if len(sentence) > LONGEST_SENTENCE:
            message = _("The sentence has {count:,} characters. Shorten it to {most:,}.")
            raise WordscopeError(message.format(count=len(sentence), most=LONGEST_SENTENCE))
        learning = partial(self._learn, inputs)
        own, share = yield from inputs.memos[TEXT].work(self.name, self.merges, learning)
        entries = [entry for entry in inputs.listed(NETWORK) if "hash" in entry.summary]
        entry = self._entry(inputs, entries)
        model = yield from _model(inputs, entry)
        sides = {"": own} | ({"model_": model} if isinstance(model, Merging) else {})
        ranks = tuple([step.rank for step in side.steps(sentence)] for side in sides.values())
        last = max(map(len, ranks)) - 1
        step = last if self.step is None else min(max(self.step, 0), last)

        learnt = _learnt(len(own.merges), self.merges, share)
        parts: dict[str, ResultPart] = cost_parts(list(sides.values()))
        parts["learnt"] = Statement(learnt)
        for prefix, side in sides.items():
            shown = side.parts(sentence, step, self.lists_all)
            parts |= {prefix + name: part for name, part in shown.items()}
        methods = _(
            "Byte-level byte-pair encoding (Sennrich et al. 2016) was learnt on the text of "
            "{corpus}, cut into words as GPT-2 cuts them."
        ).format(corpus=inputs.names.get(CORPUS, ""))
        return BytePairResult(
            parts,
            ranks=ranks,
            cautions=[model] if isinstance(model, str) else [],
            chosen={"sentence": sentence, "step": step} | ({"model": entry.id} if entry else {}),
            options={
                "step": range(last + 1),
                "model": {"": _("No pretrained model")} | {e.id: e.name for e in entries},
            },
            write_methods=lambda: f"{methods} {learnt}",
        )

    def _learn(self, inputs: Inputs) -> Work[tuple[Merging, float]]:
        counting = partial(count_words, inputs.corpus)
        counts, share = yield from inputs.memos[TEXT].work("written words", None, counting)
        return Merging.of_corpus((yield from learn_merges(counts, self.merges))), share

    def _entry(self, inputs: Inputs, entries: list[Entry]) -> Entry | None:
        """Return the chosen model, or else the one in view, or else the newest language model."""

        def preference(entry: Entry) -> tuple[bool, ...]:
            is_in_view = entry == inputs.entries.get(NETWORK)
            return entry.id == self.model, is_in_view, entry.summary.get("kind") == CAUSAL_LM

        return None if self.model == "" else max(reversed(entries), key=preference, default=None)


def _model(inputs: Inputs, entry: Entry | None) -> Work[Merging | str | None]:
    """Return a pretrained model's merges, or why they cannot be had. Its weights are not kept."""

    def read() -> Merging:
        network = inputs.load(entry) if entry else inputs.network
        if not (network.folder and isinstance(network.source, Pieces)):
            raise WordscopeError(_("This network is not pretrained, so it has no merges."))
        return Merging.of_model(entry.name if entry else name_of(network.folder), network.source)

    if entry is None and (inputs.project or NETWORK not in inputs.items):
        return None
    reading = partial(uninterruptible, read, _("Reading"))
    try:
        return (yield from inputs.memos[LIBRARY].work("merges", entry, reading))
    except WordscopeError as error:
        return str(error)


def _learnt(count: int, wanted: int, share: float) -> str:
    told = [_("Merges learnt on this corpus: {count:,}.").format(count=count)]
    if count < wanted:
        told.append(_("No other pair occurs twice."))
    if share < 1:
        message = _("Counts are from a random {share:.3g}% of its text.")
        told.append(message.format(share=100 * share))
    return " ".join(told)


def _example(corpus: Corpus) -> str:
    """Return one of the corpus's first sentences, of a length that is easy to follow."""
    end = min(int(corpus.document_bytes[-1]), _SEARCHED_BYTES)
    opening = "\n".join(lines_between(corpus, 0, end))
    sentences = (" ".join(found.split()) for found in _SENTENCES.findall(opening))
    best = min(sentences, key=lambda text: abs(len(text.encode()) - _EXAMPLE_BYTES), default="")
    return best[: 2 * _EXAMPLE_BYTES] or " ".join(opening.split())[:_EXAMPLE_BYTES]
