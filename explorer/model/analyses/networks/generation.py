"""One token at a time: a language model's prompt, its answer, and the draw of any one token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.draws import candidate_table, draw_in_words, draw_line
from explorer.model.analyses.networks.writing import TEMPERATURE
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _, in_traditional, language
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.base.settings import Option, setting
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.generation import Draw, Generation
from explorer.model.networks.inference import example_text
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.chat import ChatConfig, read_chat_config
from explorer.model.networks.prompts import chat_prompt, special_ids, token_names
from explorer.model.networks.sampling import HIGHEST_TOP_K, Sampling
from explorer.model.networks.trace import Tokens, read_input
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.tokens import ShadedTokens
from explorer.model.write_up import methods_paragraph

LONGEST_ANSWER = 2000  # tokens
_BRANCH = 20  # tokens that show where a choice leads
_QUESTIONS = ("Why is the sky blue?", "天空为什么是蓝色的？")

_TEMPLATE = Option(
    bool, N_("Chat template"), N_("Wrap the question in the marks that the model was tuned on.")
)
_TOP_K = Option(
    int,
    N_("Top-k"),
    N_("Keep only so many of the likeliest tokens. 0 keeps all."),
    (0, HIGHEST_TOP_K),
)
_TOP_P = Option(
    float,
    N_("Top-p"),
    N_("Keep the fewest tokens whose probabilities add up to this. 1 keeps all."),
    (0, 1),
)
_SEED = Option(int, N_("Seed"), N_("Another seed gives other random numbers."), (0, 999_999))


@dataclass(frozen=True)
class Settled(Progress):
    """A report that holds the question and the sampling, with what was left open filled in."""

    chosen: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class AnswerSoFar(Settled):
    """A report that holds the parts `prompt`, `answer` and `text`, as far as they are written."""

    parts: dict[str, ResultPart] = field(default_factory=dict)
    length: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class GenerationResult(Result):
    """An answer, with the draw of each of its tokens."""

    draws: Sequence[Draw]
    step: int
    is_finished: bool  # no token can follow
    has_template: bool

    @property
    def answer(self) -> str:
        """The token that was taken at the chosen step."""
        return self["answer"].tokens[self.step]


@dataclass(frozen=True, kw_only=True)
class GenerationAnalysis(NetworkAnalysis):
    """A `prompt`, the `answer` as tokens and as `text`, and one step's `draw` and `candidates`.

    Settings that are left open are the model's own. After a pick by hand, `picked` and `drawn` say
    where each of the two tokens leads.
    """

    name = "generation"
    uses = (NETWORK,)
    resets = {  # noqa: RUF012
        **dict.fromkeys(("question", "template"), ("picks", "length", "step")),
        **dict.fromkeys(("temperature", "top_k", "top_p", "seed"), ("picks",)),
    }

    question: str | None = setting(None, Option(str, N_("Prompt")))
    template: bool = setting(True, _TEMPLATE)
    temperature: float | None = setting(None, TEMPERATURE)
    top_k: int | None = setting(None, _TOP_K)
    top_p: float | None = setting(None, _TOP_P)
    seed: int = setting(1, _SEED)
    length: int = setting(1, Option(int, N_("Tokens"), limits=(1, LONGEST_ANSWER)))  # at most
    step: int | None = None  # from 0; None for the last
    picks: tuple[tuple[int, int], ...] = ()  # a step, and the rank from 0 of the token to take

    @classmethod
    def suits(cls, network: Network) -> bool:
        return network.is_causal_lm

    def picking(self, step: int, rank: int) -> Self:
        """Return these settings with a token taken by hand, and enough after it to judge it."""
        picks = (*(pick for pick in self.picks if pick[0] < step), (step, rank))
        return self.edited(picks=picks, step=step, length=min(step + _BRANCH, LONGEST_ANSWER))

    def compute(self, inputs: Inputs) -> Work[Result]:
        network, memo = inputs.network, inputs.memos[NETWORK]
        config = memo.value("chat", None, lambda: read_chat_config(network))
        is_chat = self.template and bool(config.template)
        question = self.question or _example(network, has_template=bool(config.template))
        given = {name: getattr(self, name) for name in Sampling._fields}
        sampling = config.sampling._replace(**{n: v for n, v in given.items() if v is not None})
        chosen = {"question": question, **sampling._asdict()}
        yield Settled(_("Writing"), chosen=chosen)
        prompt, generation = yield from memo.work(
            self.name, (question, is_chat), lambda: _begin(network, config, question, is_chat)
        )
        picks = dict(self.picks)

        def write(picks: dict[int, int], length: int) -> Iterator[list[Draw]]:
            return generation.write(sampling, self.seed, picks, min(length, LONGEST_ANSWER))

        # The other branch comes first, so that the cache is left with the answer itself.
        fork, other = max(picks, default=-1), list[Draw]()
        if picks:
            unpicked = {step: rank for step, rank in picks.items() if step < fork}
            for other in write(unpicked, fork + _BRANCH):  # noqa: B007
                yield Progress(_("Writing"))
        parts: dict[str, ResultPart] = {"prompt": _prompt_part(network, prompt)}
        ticker = Ticker()
        length = max(self.length, (self.step or 0) + 1)
        for draws in write(picks, length):
            if len(draws) < length and ticker.due():
                written = parts | _answer_parts(network, draws, len(draws) - 1)
                yield AnswerSoFar(_("Writing"), chosen=chosen, parts=written, length=len(draws))
        last = len(draws) - 1
        step = last if self.step is None else min(max(self.step, 0), last)
        is_end = generation.has_ended(draws[: step + 1])
        parts |= _answer_parts(network, draws, step) | _draw_parts(network, draws, step, is_end)
        if 0 <= fork <= last and draws[fork].taken != draws[fork].drawn:
            parts |= _branch_parts(network, generation, draws, other, fork)
        is_full = generation.is_full(draws) and not generation.has_ended(draws)
        full = _("The answer stops here, since the model reads at most {limit:,} tokens.")
        cautions = [full.format(limit=network.max_positions)] if is_full else []
        if generation.has_ended(draws[:1]):
            cautions.append(_ended_at_once(lacks_template=bool(config.template) and not is_chat))
        return GenerationResult(
            parts,
            cautions=cautions,
            chosen=chosen,
            write_methods=partial(_methods, network, sampling, self.seed, draws),
            draws=draws,
            step=step,
            is_finished=is_full or generation.has_ended(draws) or len(draws) == LONGEST_ANSWER,
            has_template=bool(config.template),
        )


def _example(network: Network, has_template: bool) -> str:
    """Return a first text. A question is in Chinese only for a model with whole tokens for that."""
    if not network.is_pretrained:  # its examples are whole, and would leave nothing to write
        tokens = network.source.split(example_text(network, 0))
        return network.source.join(tokens[: max(2 * len(tokens) // 3, 1)])
    if not has_template:
        return example_text(network, 0)
    english, chinese = _QUESTIONS
    if language() == "en" or len(network.source.read(chinese)[1]) > len(chinese) + 1:
        return english
    return chinese if language() == "zh-Hans" else in_traditional(chinese)


def _ended_at_once(lacks_template: bool) -> str:
    if lacks_template:
        return _("The model ended at once. Without its template, it took this for a finished text.")
    return _("The model ended at once: its first token is an end token.")


def _methods(network: Network, sampling: Sampling, seed: int, draws: Sequence[Draw]) -> str:
    message = _(
        "Tokens were sampled at a temperature of {temperature:g}, with top-k = {top_k} and then "
        "top-p = {top_p:g} (seed {seed}). Tokens picked by hand: {picked}."
    )
    picked = sum(draw.taken != draw.drawn for draw in draws)
    sampled = message.format(seed=seed, picked=picked, **sampling._asdict())
    return f"{methods_paragraph(network)} {sampled}".strip()


def _begin(
    network: Network, config: ChatConfig, question: str, is_chat: bool
) -> Work[tuple[Tokens, Generation]]:
    if is_chat:
        prompt = yield from chat_prompt(network, config, question)
    else:
        prompt = Tokens(*read_input(network, question))
    return prompt, Generation(network, prompt.ids.tolist(), config.end_tokens)


def _prompt_part(network: Network, prompt: Tokens) -> ShadedTokens:
    special = special_ids(network)
    ids = prompt.ids.tolist()
    return ShadedTokens(
        _("special token"),
        list(map(shown, prompt.tokens)),
        np.array([token_id in special for token_id in ids], float),
        Scale(colour="purple"),
        [token_id == network.source.unknown for token_id in ids],
        title=_("What the model reads"),
    )


def _ids(draws: Sequence[Draw]) -> list[int]:
    return [draw.token.id for draw in draws]


def _text(network: Network, draws: Sequence[Draw]) -> str:
    """Return the tokens as text, without a character at either end that they hold only part of."""
    return network.target.decode(_ids(draws)).strip("\ufffd")


def _answer_parts(network: Network, draws: Sequence[Draw], step: int) -> dict[str, ResultPart]:
    tokens = ShadedTokens(
        _("probability"),
        list(map(shown, token_names(network, _ids(draws)))),
        np.array([draw.token.probability for draw in draws]),
        Scale(),
        [False] * len(draws),
        step if draws else None,
        title=_("What the model wrote"),
    )
    return {"answer": tokens, "text": Statement(_text(network, draws))}


def _draw_parts(
    network: Network, draws: Sequence[Draw], step: int, is_end: bool
) -> dict[str, ResultPart]:
    draw, ids = draws[step], _ids(draws)
    before = ids[max(step - 3, 0) : step]  # a character has at most four bytes
    names = {}
    for rank, token in draw.candidates.items():
        after = ids[step + 1 : step + 4] if rank == draw.taken else []
        names[rank] = shown(token_names(network, [*before, token.id, *after])[len(before)])
    return {
        "summary": draw_in_words(draw, names, step, is_end),
        "draw": draw_line(draw, names),
        "candidates": candidate_table(draw, names),
    }


def _branch_parts(
    network: Network,
    generation: Generation,
    draws: Sequence[Draw],
    other: Sequence[Draw],
    fork: int,
) -> dict[str, ResultPart]:
    def statement(message: str, branch: Sequence[Draw]) -> Statement:
        text = " ".join(_text(network, branch[fork : fork + _BRANCH]).split())
        first = shown(network.target.tokens[branch[fork].token.id])
        more = "" if generation.has_ended(branch[: fork + _BRANCH]) else "…"
        return Statement(message.format(step=fork + 1, text=(text or first) + more))

    return {
        "picked": statement(_("From step {step}, as picked: {text}"), draws),
        "drawn": statement(_("From step {step}, as drawn: {text}"), other),
    }
