"""Inference with a trained network. torch is imported only when it is first needed."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, language
from explorer.model.base.progress import Progress, Work, run
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.beam import Branch, best_branch, path_to
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.network import CAUSAL_LM, MASKED_LM, Network
from explorer.model.networks.placed import Inference, in_batches
from explorer.model.networks.pretrained.chat import read_chat_config
from explorer.model.networks.pretrained.folder import PretrainedNetwork
from explorer.model.networks.pretrained.pieces import BLANK, BLANKS, Pieces
from explorer.model.networks.trace import Change, Trace, most_tokens, read_input, require_fitting

if TYPE_CHECKING:
    from explorer.model.networks.runner import Runner

WIDEST_BEAM = 50
_BATCH_TEXTS = 256
_BATCH_TOKENS = 4000
_CONTINUED = {"word": 30, "character": 80, "piece": 30}  # tokens
# Examples for a pretrained model, which keeps no text. The word in braces may become a blank.
_SENTENCES = (
    "The animal did not cross the street because it was too {tired}.",
    "She sat on the bank of the {river}.",
    "I was born in France, so I speak {French}.",
    "我出生在法国，所以我会说{法}语。",
    "他吃了一个又红又甜的苹{果}。",
    "小猫没有过马路，因为它太{累}了。",
)


def example_text(network: Network, number: int) -> str:
    """Return an example that is short enough to step through, from the model's corpus if kept."""
    if network.is_pretrained:
        return _sentence_for(network, number)
    source = network.source
    examples = [example for example in network.examples[:300] if example.text]
    if not examples:  # an exported network has none
        sentence = _sentence_for(network, number)
        if (source.read(sentence)[1] != source.unknown).mean() >= 0.5:
            return sentence
    texts = [example.text for example in examples if "<unk>" not in example.text] or [
        source.join(source.tokens[2:12])
    ]
    if network.kind != "recall":
        texts = [text for text in texts if 14 <= len(text.encode()) <= 90] or texts
    text = texts[number % len(texts)]
    tokens = source.split(text[:4000])
    most = min(network.max_positions or 40, 40)
    return text if len(tokens) <= most or network.kind != "lm" else source.join(tokens[:most])


def _sentence_for(network: Network, number: int) -> str:
    """Return a built-in sentence, preferring those that the network has whole tokens for."""
    source = network.source

    def strangeness(sentence: str) -> tuple[bool, bool, bool]:
        ids = source.read(regex.sub("[{}]", "", sentence))[1]
        is_chinese = not sentence.isascii()
        is_foreign = (ids == source.unknown).any() or (is_chinese and len(ids) > len(sentence))
        is_unreadable = (ids == source.unknown).mean() > 0.5
        return bool(is_unreadable), bool(is_foreign), is_chinese == (language() == "en")

    marks = list(map(strangeness, _SENTENCES))
    fitting = [
        sentence for sentence, mark in zip(_SENTENCES, marks, strict=True) if mark == min(marks)
    ]
    before, word, after = regex.split("[{}]", fitting[number % len(fitting)])
    if network.kind == CAUSAL_LM:
        return before.rstrip()
    return before + (BLANK if network.kind == MASKED_LM else word) + after


def trace(network: Network, text: str, changes: Sequence[Change] = ()) -> Trace:
    """Run the network on a text, and return its activations at every token.

    These are every gate and state of a recurrent network, or every head and layer of a transformer.
    `changes` are interventions to apply during the pass.
    """
    tokens, ids = read_input(network, text)
    require_torch()
    return architecture_of(network).trace(network, tokens, ids, tuple(changes))


def gradient_reach(traced: Trace, step: int, output: int) -> np.ndarray:
    """Return the norm of an output's gradient at each token that this step can see."""
    from explorer.model.networks import forward

    network = traced.network
    ids = traced.source.ids[None, : traced.seen_from(step)]
    return forward.gradient_reach(
        network, ids, output, traced.changes, None if network.is_classifier else step
    )[0]


def beam_tree(network: Network, text: str, width: int) -> list[Branch]:
    from explorer.model.networks.decoding import beam_search

    return beam_search(
        architecture_of(network).runner(network), read_input(network, text)[1], width
    )


def write_on(
    network: Network, text: str, length: int, temperature: float, seed: int, device: str = "auto"
) -> Work[str]:
    """Return a language model's continuation, with a line for each document that it starts.

    A chat model stops at its first end token, after which it would only begin another turn.
    """
    start = read_input(network, text)[1] if text.strip() else np.array([network.source.end])
    (written,) = yield from _continuations(network, [start], length, temperature, seed, device)
    lines = groupby(written, lambda number: number == network.source.end)
    return "\n".join(network.target.decode(line) for is_end, line in lines if not is_end)


def predict(
    network: Network,
    texts: Sequence[str],
    beam: int = 1,
    temperature: float = 0,
    seed: int = 1,
    device: str = "auto",
) -> Work[list[str]]:
    """Return each text's label, continuation or translation, or the text with its blanks filled.

    An empty text gives "". The `device` is chosen as for a training, but blanks are filled from a
    trace, which is made on the CPU.
    """
    if not 1 <= beam <= WIDEST_BEAM or not 0 <= temperature <= 100:
        message = _("The beam must be from 1 to {widest}, and the temperature from 0 to 100.")
        raise WordscopeError(message.format(widest=WIDEST_BEAM))
    require_predicting(network)
    require_torch()
    inputs = {}
    for at, text in enumerate(texts):
        if len(ids := network.source.read(text)[1]):
            inputs[at] = _fitted(network, ids)
        if at % 500 == 0:
            yield Progress(_("Reading"), at / len(texts))
    if all((ids == network.source.unknown).all() for ids in inputs.values()):
        # This raises an error that says whether the text is empty or unknown.
        read_input(network, " ".join(texts)[:1000])
    if network.kind == MASKED_LM:
        return (yield from _filled(network, texts))
    answers = yield from _answers(network, list(inputs.values()), beam, temperature, seed, device)
    found = dict(zip(inputs, answers, strict=True))
    return [found.get(at, "") for at in range(len(texts))]


def require_predicting(network: Network) -> None:
    if isinstance(network, PretrainedNetwork) and network.refused_head:
        raise WordscopeError(network.refused_head)
    if not network.predicts:
        message = _("This model has no layer that predicts: it only gives vectors. Try embed.")
        raise WordscopeError(message)


def _fitted(network: Network, ids: np.ndarray) -> np.ndarray:
    """Return the ids, truncated for a transformer classifier, or raise if there are too many.

    A transformer's work grows with the square of the length.
    """
    if network.is_classifier and isinstance(network.source, Pieces):
        return network.source.truncated(ids, most_tokens(network))
    if network.is_transformer and network.kind == "classifier":
        return ids[: network.record.settings["length"]]  # as in training
    if network.is_transformer and (network.is_pretrained or not network.is_causal_lm):
        require_fitting(network, len(ids))
    return ids


def with_blanks_filled(traced: Trace, text: str) -> str:
    network = traced.network
    chosen = traced.outputs[traced.source.ids == network.source.blank]
    words = (network.target.tokens[token_id].strip().removeprefix("##") for token_id in chosen)
    return BLANKS.sub(lambda found: next(words, found[0]), text)


def _filled(network: Network, texts: Sequence[str]) -> Work[list[str]]:
    if not any(map(BLANKS.search, texts)):
        raise WordscopeError(_("This model fills blanks. Put ___ in the place of a token."))
    answers = []
    for at, text in enumerate(texts):
        yield Progress(_("Predicting"), at / len(texts))
        answers.append(
            with_blanks_filled(trace(network, text), text) if BLANKS.search(text) else text
        )
    return answers


def _answers(
    network: Network,
    inputs: list[np.ndarray],
    beam: int,
    temperature: float,
    seed: int,
    device: str,
) -> Work[list[str]]:
    from explorer.model.networks import decoding, forward

    target = network.target
    if network.is_causal_lm:
        length = _CONTINUED[target.unit]
        written = yield from _continuations(network, inputs, length, temperature, seed, device)
        return [
            target.decode(ids[: [*ids[1:], target.end].index(target.end) + 1]) for ids in written
        ]
    is_searched = beam > 1 and not network.is_classifier
    answers = [""] * len(inputs)

    def answer(runner: "Runner", batch: np.ndarray) -> None:
        texts = [inputs[at] for at in batch]
        if network.is_classifier:
            logits = run(forward.final_logits(runner, Ragged.of(texts)))
            outputs = [target.tokens[label] for label in logits.argmax(axis=1)]
        elif is_searched:
            tree = decoding.beam_search(runner, texts[0], beam)
            outputs = [target.decode(tree[at].token for at in path_to(tree, best_branch(tree)))]
        else:
            outputs = list(map(target.decode, run(decoding.translate(runner, texts))))
        for at, output in zip(batch, outputs, strict=True):
            answers[at] = output

    most_texts = 1 if is_searched else _BATCH_TEXTS
    task = f"predicting with a beam of {beam}"
    job = in_batches(network, task, Ragged.of(inputs), answer, most_texts, _BATCH_TOKENS)
    yield from job.run(device, _("Predicting"))
    return answers


def _continuations(
    network: Network,
    starts: list[np.ndarray],
    length: int,
    temperature: float,
    seed: int,
    device: str,
) -> Work[list[list[int]]]:
    """Return up to `length` tokens for each start. Start i is sampled with `seed` + i."""
    from explorer.model.networks.forward import continuation

    written: list[list[int]] = [[] for _start in starts]
    ends = read_chat_config(network).end_tokens if network.is_chat_model else frozenset()

    def steps(runner: "Runner", done: int) -> Iterator[int]:
        # A text that was under way begins again, since its state was on the device that failed.
        for at in range(done // length, len(starts)):
            written[at] = []
            for token in islice(continuation(runner, starts[at], temperature, seed + at), length):
                if token in ends:
                    yield (at + 1) * length
                    break
                written[at].append(token)
                yield at * length + len(written[at])

    yield from Inference(network, "writing", len(starts) * length, steps).run(device, _("Writing"))
    return written
