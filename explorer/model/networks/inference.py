"""What a trained network can be asked. torch is imported only once there is a question."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, run
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.beam import Branch, best_branch, path_to
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END, UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace, read_input

WIDEST_BEAM = 50
_CONTINUED = {"word": 30, "character": 80}  # tokens


def example_text(network: Network, number: int) -> str:
    """From what the model keeps of its corpus: short enough to step through."""
    source = network.source
    examples = network.examples[:300]
    texts = [each.text for each in examples if "<unk>" not in each.text] or [
        source.join(source.tokens[2:12])
    ]
    if network.kind != "recall":
        texts = [each for each in texts if 14 <= len(each.encode()) <= 90] or texts
    text = texts[number % len(texts)]
    tokens = source.split(text[:4000])
    return text if len(tokens) <= 40 or network.kind != "lm" else source.join(tokens[:40])


def trace(network: Network, text: str, changes: Sequence[Change] = ()) -> Trace:
    """Every gate and state at every token."""
    tokens, ids = read_input(network, text)
    require_torch()
    return architecture_of(network).trace(network, tokens, ids, tuple(changes))


def gradient_reach(traced: Trace, step: int, output: int) -> np.ndarray:
    """How strongly one output at this step depends on each token up to it."""
    from explorer.model.networks import forward

    ids = traced.source.ids[None, : step + 1]
    return forward.gradient_reach(traced.network, ids, output, traced.changes)[0]


def beam_tree(network: Network, text: str, width: int) -> list[Branch]:
    from explorer.model.networks.decoding import beam_search

    return beam_search(
        architecture_of(network).runner(network), read_input(network, text)[1], width
    )


def write_on(network: Network, text: str, length: int, temperature: float, seed: int) -> Work[str]:
    """A language model's continuation, with a line for each document that it starts."""
    from explorer.model.networks.forward import continuation

    start = read_input(network, text)[1] if text.strip() else np.array([END])
    written = yield from continuation(
        architecture_of(network).runner(network), start, length, temperature, seed
    )
    lines = groupby(written, lambda number: number == END)
    return "\n".join(network.target.decode(line) for is_end, line in lines if not is_end)


def predict(
    network: Network, texts: Sequence[str], beam: int = 1, temperature: float = 0, seed: int = 1
) -> Work[list[str]]:
    """For each text its label, its continuation or its translation. An empty text gives ""."""
    if not 1 <= beam <= WIDEST_BEAM or not 0 <= temperature <= 100:
        message = _("The beam must be from 1 to {widest}, and the temperature from 0 to 100.")
        raise WordscopeError(message.format(widest=WIDEST_BEAM))
    require_torch()
    inputs = {}
    for at, text in enumerate(texts):
        if len(ids := network.source.encode_typed(network.source.split(text))):
            inputs[at] = ids
        if at % 500 == 0:
            yield Progress(_("Reading"), at / len(texts))
    if all((each == UNKNOWN).all() for each in inputs.values()):
        read_input(network, " ".join(texts)[:1000])  # says which of the two it is
    answers = yield from _answers(network, list(inputs.values()), beam, temperature, seed)
    found = dict(zip(inputs, answers, strict=True))
    return [found.get(at, "") for at in range(len(texts))]


def _answers(
    network: Network, inputs: list[np.ndarray], beam: int, temperature: float, seed: int
) -> Work[list[str]]:
    from explorer.model.networks import decoding, forward

    runner = architecture_of(network).runner(network)
    target = network.target
    if target.unit == "class":
        logits = yield from forward.final_logits(runner, Ragged.of(inputs))
        return [target.tokens[each] for each in logits.argmax(axis=1)]
    if network.kind == "seq2seq" and beam == 1:
        return list(map(target.decode, (yield from decoding.translate(runner, inputs))))
    answers = []
    for at, ids in enumerate(inputs):
        yield Progress(_("Predicting"), at / len(inputs))
        if network.kind == "seq2seq":
            tree = decoding.beam_search(runner, ids, beam)
            written = [tree[each].token for each in path_to(tree, best_branch(tree))]
        else:
            length = _CONTINUED[target.unit]
            written = run(forward.continuation(runner, ids, length, temperature, seed + at))
            written = written[: [*written, END].index(END, 1)]
        answers.append(target.decode(written))
    return answers
