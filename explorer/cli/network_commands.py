"""predict, explain and trace."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from explorer.cli.arguments import add_command
from explorer.cli.output import run_with_bar, show_lines, show_result, warn
from explorer.model.base.decoding import read_lines
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.networks.analysis.attribution import explain
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import predict, trace
from explorer.model.networks.trace import Trace
from explorer.model.project.files.network_file import load_network


def register(commands: Any) -> None:
    def add(name: str, command: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = add_command(commands, name, command, summary)
        parser.add_argument("model", type=Path, metavar="MODEL", help=_("a trained network"))
        return parser

    parser = add("predict", _predict, _("give each line its label, continuation or translation"))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--encoding", metavar="NAME")
    parser.add_argument("--beam", type=int, default=1, metavar="N", help=_("the beam's width"))
    sampling = _("for a language model; 0 always takes the likeliest token")
    parser.add_argument("--temperature", type=float, default=0, help=sampling)
    parser.add_argument("--seed", type=int, default=1)
    parser = add("explain", _explain, _("say what each token does for the label"))
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--label", help=_("the label to explain, if not the predicted one"))
    parser = add("trace", _trace, _("print every gate and state at every token"))
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--layer", type=int, default=1, help=_("which layer, from 1"))
    parser.add_argument("--weights", action="store_true", help=_("add the weights, under --json"))


def _predict(arguments: Namespace) -> None:
    network = run_with_bar(load_network(arguments.model))
    notes = Notes()
    lines = read_lines(arguments.file, arguments.encoding, notes)
    for note in notes.lines():
        warn(note)
    choices = (arguments.beam, arguments.temperature, abs(arguments.seed))
    try:
        answers = run_with_bar(predict(network, lines, *choices))
    except WordscopeError as error:
        raise WordscopeError(f"{arguments.file}: {error}") from error
    if arguments.json:
        show_lines([json.dumps(answers, ensure_ascii=False)])
    else:
        show_lines(" ".join(each.splitlines()) for each in answers)


def _explain(arguments: Namespace) -> None:
    network = run_with_bar(load_network(arguments.model))
    found = run_with_bar(explain(network, arguments.text, arguments.label))
    pairs = zip(found.tokens, found.attributions, strict=True)
    rows = [(shown(token), f"{value:+.4f}") for token, value in pairs]
    title = _("Towards {label}").format(label=found.label)
    show_result(arguments, found._asdict(), [(_("Token"), title), *rows])


def _trace(arguments: Namespace) -> None:
    traced = trace(run_with_bar(load_network(arguments.model)), arguments.text)
    values = traced.to_json(arguments.layer - 1, arguments.weights)
    if unknown := [traced.source.tokens[at] for at in values["unknown"]]:
        warn(_("Unknown to the model: {tokens}").format(tokens=" ".join(dict.fromkeys(unknown))))
    show_result(arguments, values, _summary(traced, arguments.layer - 1))


def _summary(traced: Trace, layer: int) -> list[list[str]]:
    track = traced.tracks[traced.output_stack]
    source = traced.source.tokens
    values = {name: each for name, each in track.layers[layer].items() if name != "x"}
    alpha = traced.attention.get("alpha")
    rows = [[_("Token"), *(_("mean {name}").format(name=n) for n in values), _("Prediction"), "P"]]
    rows[0] += [] if alpha is None else [_("Attends to")]
    for step, (token, output) in enumerate(zip(track.tokens, traced.outputs, strict=True)):
        means = [f"{each[step].mean():.3f}" for each in values.values()]
        chance = f"{traced.probabilities(step)[output]:.3f}"
        rows.append([shown(token), *means, shown(traced.network.target.tokens[output]), chance])
        rows[-1] += [] if alpha is None else [shown(source[alpha[step].argmax()])]
    return rows
